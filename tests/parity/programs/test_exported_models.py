"""Models that PyTorch exports, run as they are and decomposed, on other sizes than were traced."""

import copy

import pytest
import torch

import c10lite
from architectures import ARCHITECTURES, build
from exporting import (
    assert_close,
    assert_same_gradients,
    assert_same_outputs,
    our_copies,
    our_module,
)

pytestmark = pytest.mark.filterwarnings(
    "ignore:::(torch|timm|transformers|copyreg).*", "ignore:The tensor attributes"
)


def both_forms(case):
    sizes = torch.export.ShapesCollection()
    for traced, checked in zip(case.traced, case.checked, strict=True):
        changed = [d for d in range(traced.ndim) if traced.shape[d] != checked.shape[d]]
        sizes[traced] = dict.fromkeys(changed, torch.export.Dim.DYNAMIC)
    program = torch.export.export(case.model, case.traced, dynamic_shapes=sizes)
    return our_module(program), our_module(program.run_decompositions())


def check_run(module, model, inputs):
    ours, theirs = assert_same_outputs(module(*our_copies(inputs)), model(*inputs))
    leaves = {name: x for name, x in model.named_parameters() if x.requires_grad}
    our_leaves = dict(module.named_parameters(remove_duplicate=False))
    assert assert_same_gradients(ours, theirs, our_leaves, leaves) > 0


@pytest.mark.parametrize("name", ARCHITECTURES)
def test_outputs_and_gradients(name):
    case = build(name)
    for module in both_forms(case):
        with torch.no_grad(), c10lite.no_grad():
            assert_same_outputs(module(*our_copies(case.checked)), case.model(*case.checked))
        check_run(module, case.model, case.checked)


def test_batch_norm_trains():
    case = build("resnet")
    case.model.train()
    for module in both_forms(case):
        model = copy.deepcopy(case.model)
        for inputs in (case.checked, case.traced):
            module.zero_grad()
            check_run(module, model, inputs)
        buffers = dict(module.named_buffers())
        assert buffers["bn1.num_batches_tracked"].item() == 2
        for name, buffer in model.named_buffers():
            assert_close(buffers[name], buffer, name)
