"""PyTorch's own objects in checkpoints, and what weights_only=True makes of them."""

import argparse
import collections
import io
import math
import pickle

import numpy as np
import pytest
import torch

import c10lite


def saved(value, **options):
    torch.save(value, file := io.BytesIO(), **options)
    return file.getvalue()


def loaded(value, **options):
    return c10lite.load(io.BytesIO(saved(value)), **options)


def assert_close(ours, theirs):
    np.testing.assert_allclose(ours.detach().numpy(), theirs.detach().numpy(), rtol=1e-4, atol=1e-5)


def test_no_more_names_are_allowed_than_in_pytorch():
    from c10lite._checkpoints import counterparts, tensors, weights_unpickler

    ours = {*counterparts.PLAIN_NAMES, *tensors.MAKERS, *weights_unpickler._PLAIN_DATA}
    theirs = set(torch._weights_only_unpickler._get_allowed_globals())
    assert ours - theirs == {"builtins.bytes", "builtins.frozenset"}  # c10lite 0.1.0 wrote these


@pytest.mark.parametrize(
    ("theirs", "ours"),
    [
        (torch.__version__, c10lite.torch_version.TorchVersion(str(torch.__version__))),
        (torch.nn.functional.relu, c10lite.nn.functional.relu),
        (torch.nn.functional.gelu, c10lite.nn.functional.gelu),
        (torch.nn.LayerNorm, c10lite.nn.LayerNorm),
        (torch.optim.AdamW, c10lite.optim.AdamW),
        (torch.tanh, c10lite.tanh),
        (torch.Tensor.float, c10lite.Tensor.float),
        (collections.defaultdict(int, a=1), {"a": 1}),
        (np.float32(2), 2),
    ],
    ids=lambda value: getattr(value, "__name__", type(value).__name__),
)
def test_what_needs_trust_in_both(theirs, ours):
    unsafe = []
    for library in (torch, c10lite):
        with pytest.raises(pickle.UnpicklingError, match="weights_only"):
            library.load(io.BytesIO(saved(theirs)))
        unsafe += [
            library.serialization.get_unsafe_globals_in_checkpoint(io.BytesIO(saved(theirs)))
        ]
    assert sorted(unsafe[0]) == unsafe[1]
    assert loaded(theirs, weights_only=False) == ours


@pytest.mark.parametrize(("writer", "reader"), [(torch, c10lite), (c10lite, torch)])
def test_safe_globals(writer, reader):
    version = writer.torch_version.TorchVersion("2.13.0")
    value = argparse.Namespace(version=version, best=writer.arange(3).max(0), array=np.arange(2))
    writer.save(value, file := io.BytesIO())
    file.seek(0)
    safe = [argparse.Namespace, reader.torch_version.TorchVersion, reader.return_types.max]
    safe += [np.ndarray, np.dtype, np.dtypes.Int64DType, np.arange(0).__reduce__()[0]]
    with reader.serialization.safe_globals(safe):
        result = reader.load(file)
    assert (result.version > "2.9", type(result.best)) == (True, reader.return_types.max)
    assert (result.best.indices.item(), result.array.tolist()) == (2, [0, 1])


def test_plain_values_stand_in():
    values = [
        torch.device("mps"),
        torch.device("xpu", 1),
        torch.sparse_csr,
        torch.per_tensor_affine,
    ]
    assert loaded(values) == [*map(c10lite.device, ("mps", "xpu:1")), *map(str, values[2:])]
    c10lite.save(loaded(values[:2]), file := io.BytesIO())
    assert torch.load(io.BytesIO(file.getvalue())) == values[:2]
    assert c10lite.ones(1).type(loaded(torch.HalfTensor)).dtype is c10lite.float16
    keys = loaded(torch.nn.Linear(1, 1).load_state_dict({}, strict=False), weights_only=False)
    assert keys.missing_keys == ["weight", "bias"]


@pytest.mark.filterwarnings("ignore:TypedStorage is deprecated")
@pytest.mark.parametrize("is_zip", [True, False])
def test_storages_buffers_and_lazy_views(is_zip):
    x, z = torch.arange(3.0), torch.tensor([1 + 2j, 3 - 4j])
    values = [x, x.storage(), x.byte().untyped_storage(), torch.nn.Buffer(x, persistent=False)]
    values += [z, z.conj()[1:], torch._neg_view(z.conj()), torch._neg_view(x.expand(2, 3))]
    data = saved(values, _use_new_zipfile_serialization=is_zip)
    result = c10lite.load(io.BytesIO(data))
    assert [each.tolist() for each in result] == [each.tolist() for each in values]
    assert (result[0].data_ptr(), result[3].persistent) == (result[1].data_ptr(), False)


nn = torch.nn
IMAGE, IDS = torch.linspace(-2, 3, 200).view(2, 4, 5, 5).sin(), torch.tensor([1, 0])
ROWS = IMAGE[:, :, 0, 0]
LAYERS = [
    *((layer, [IMAGE]) for layer in [
        nn.ELU(0.5), nn.GELU("tanh"), nn.LeakyReLU(0.3), nn.ReLU(), nn.SiLU(), nn.Sigmoid(),
        nn.Softplus(2, 1), nn.Tanh(), nn.Softmax(2), nn.LogSoftmax(1), nn.Identity(),
        nn.Flatten(2), nn.Unflatten(1, (2, 2)), nn.Dropout().eval(), nn.Linear(5, 2, bias=False),
        nn.AdaptiveAvgPool2d((2, None)), nn.AvgPool2d(2, 2, 1, True, False),
        nn.AvgPool2d(2, divisor_override=3),
        nn.MaxPool2d(2, 2, 0, 2, ceil_mode=True), nn.BatchNorm2d(4, momentum=None),
        nn.GroupNorm(2, 4, 0.1), nn.LayerNorm(5, 0.1), nn.RMSNorm(5, 0.1),
        nn.Conv2d(4, 2, 2, padding="same", dilation=2, groups=2), nn.Conv2d(4, 2, 3, 2, 1),
        nn.Sequential(nn.Linear(5, 3), nn.ReLU()),
    ]),
    (nn.Conv1d(4, 2, 2), [IMAGE[0, :, 0]]),
    (nn.BatchNorm1d(4).eval(), [ROWS]),
    (nn.Embedding(3, 4, 0, max_norm=0.5), [IDS]),
    (nn.CrossEntropyLoss(torch.arange(1.0, 5), ignore_index=0, label_smoothing=0.1), [ROWS, IDS]),
    (nn.NLLLoss(torch.arange(1.0, 5), reduction="none"), [ROWS, IDS]),
    (nn.BCEWithLogitsLoss(torch.arange(4.0), pos_weight=torch.arange(4.0)), [ROWS, ROWS.abs()]),
    (nn.L1Loss(reduction="sum"), [ROWS, -ROWS]),
    (nn.MSELoss(reduction="none"), [ROWS, -ROWS]),
]  # fmt: skip


@pytest.mark.parametrize(("layer", "inputs"), LAYERS, ids=[type(x).__name__ for x, _ in LAYERS])
def test_a_whole_layer(layer, inputs):
    ours, our_inputs = loaded([layer, inputs], weights_only=False)
    assert type(ours) is getattr(c10lite.nn, type(layer).__name__)
    assert list(ours.state_dict()) == list(layer.state_dict())
    assert repr(ours).startswith(type(layer).__name__)
    assert_close(ours(*our_inputs), layer(*inputs))


def test_containers_buffers_and_hooks():
    model = nn.ModuleDict({"layers": nn.ModuleList([nn.Linear(2, 2)])})
    model.listed = nn.ParameterList([model.layers[0].weight])
    model.named = nn.ParameterDict({"bias": model.layers[0].bias})
    model.register_buffer("cache", torch.ones(1), persistent=False)
    model.layers[0].register_forward_hook(slice)
    ours = loaded(model, weights_only=False)
    assert list(ours.state_dict()) == list(model.state_dict())
    assert ours.listed[0] is ours["layers"][0].weight
    assert ours.named["bias"] is ours["layers"][0].bias
    assert [name for name, _ in ours.named_buffers()] == ["cache"]
    assert ours.layers[0](c10lite.ones(2)).start is ours.layers[0]


def test_a_module_keeps_its_backward_hooks(capsys):
    (hooked := nn.ReLU()).register_full_backward_hook(print)
    loaded(hooked, weights_only=False)(c10lite.ones(1, requires_grad=True)).backward()
    assert capsys.readouterr().out.startswith("ReLU() (tensor([1.]),)")


SCHEDULES = {"StepLR": (2, 0.5), "CosineAnnealingLR": (5,), "LambdaLR": (math.erfc,)}


@pytest.mark.parametrize("schedule", SCHEDULES)
@pytest.mark.parametrize("optimizer", ["SGD", "Adam", "AdamW"])
def test_a_whole_training_goes_on(optimizer, schedule):
    def train(model, optimizer, schedule, rows):
        for _ in range(2):
            optimizer.zero_grad()
            model(rows).square().sum().backward()
            optimizer.step()
            schedule.step()
        return model.weight

    model = nn.Linear(4, 2)
    optimizer = getattr(torch.optim, optimizer)(model.parameters(), lr=0.1, weight_decay=0.1)
    schedule = getattr(torch.optim.lr_scheduler, schedule)(optimizer, *SCHEDULES[schedule])
    train(*(theirs := [model, optimizer, schedule, ROWS]))
    assert_close(train(*loaded(theirs, weights_only=False)), train(*theirs))
