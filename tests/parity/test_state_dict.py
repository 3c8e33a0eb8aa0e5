"""C's reader of checkpoints, on files that PyTorch writes."""

import argparse

import pytest
import torch

from c10lite import FormatError
from checkpoint_cases import StateDict, dotted_leaves
from test_checkpoint import DTYPES

pytestmark = pytest.mark.filterwarnings("ignore")


@pytest.fixture
def opened(tmp_path):
    def save_and_open(value, **options):
        torch.save(value, tmp_path / "model.pt", **options)
        return StateDict(tmp_path / "model.pt")

    return save_and_open


def describe(x):
    return str(x.dtype).split(".")[1], tuple(x.shape), x.stride(), x.storage_offset(), x.tolist()


def assert_holds(file, value):
    expected = dotted_leaves(value, torch.Tensor)
    assert file.keys() == sorted(expected)
    assert [describe(file[name]) for name in expected] == [*map(describe, expected.values())]


class Subclass(torch.Tensor):
    pass


@pytest.mark.parametrize("protocol", range(2, 6))
def test_a_training_checkpoint(opened, protocol):
    nn = torch.nn
    model = nn.Sequential(nn.Embedding(5, 4), nn.BatchNorm1d(4), nn.Linear(4, 5))
    model[2].weight = model[0].weight
    optimizer = torch.optim.AdamW(model.parameters())
    model(torch.arange(5)).square().sum().backward()
    optimizer.step()
    noted = nn.Parameter(torch.ones(2))
    noted.note = "text"
    value = {
        "model": model.state_dict(),
        "optimizer": optimizer.state_dict(),
        "parameters": [*model.parameters(), noted, torch.ones(2).as_subclass(Subclass)],
        "images": torch.randn(2, 3, 2, 2).to(memory_format=torch.channels_last),
        "random": torch.get_rng_state(),
        "others": [argparse.Namespace(lr=0.1), torch.device("cuda"), torch.__version__, nn.GELU()],
    }
    assert_holds(file := opened(value, pickle_protocol=protocol), value)
    assert file["model.0.weight"].data_ptr() == file["model.2.weight"].data_ptr()


@pytest.mark.parametrize("dtype", DTYPES)
def test_views_of_every_dtype(opened, dtype):
    x = torch.arange(1.0, 13.0).view(3, 4).to(getattr(torch, dtype))
    views = [x[1:, 1::2], x, x.T, x[0].expand(2, 4), x[1, 2], x[:0], x.new_empty(0, 2)]
    assert_holds(opened(views), views)


def test_tensors_from_cuda(opened, monkeypatch, tmp_path):
    monkeypatch.setattr(torch.serialization, "location_tag", lambda storage: "cuda:1")
    assert_holds(opened(value := {"w": torch.randn(2, 3)}), value)
    assert b"cuda:1" in (tmp_path / "model.pt").read_bytes()


def test_conjugated_and_negated_views(opened):
    x = torch.randn(3, dtype=torch.complex64)
    file = opened(views := [x, x.conj(), x._neg_view(), x.conj()._neg_view()])
    for index, view in enumerate(views):
        assert file[str(index)].tolist() == view.resolve_conj().resolve_neg().tolist()


def test_tensors_that_we_lack_leave_the_others_readable(opened):
    x = torch.eye(2)
    lacking = {
        "sparse": x.to_sparse(),
        "qtensor": torch.quantize_per_tensor(x, 0.1, 0, torch.qint8),
        "nested": torch.nested.nested_tensor([x, x]),
        "meta": torch.nn.Parameter(x.to("meta")),
        "float4": torch.zeros(2, dtype=torch.uint8).view(torch.float4_e2m1fn_x2),
    }
    file = opened({"dense": x, **lacking})
    assert file["dense"].tolist() == x.tolist()
    for name in lacking:
        with pytest.raises(NotImplementedError, match=f"it needs .*{name}"):
            file[name]


def test_other_files_are_refused_by_name(opened, tmp_path):
    model, path = torch.nn.Linear(2, 2), tmp_path / "other.pt2"
    with pytest.raises(FormatError, match=r"whole module, a 'torch\.nn\.modules\.linear\.Linear'"):
        opened(model)
    with pytest.raises(FormatError, match=r"before 1\.6"):
        opened(model.state_dict(), _use_new_zipfile_serialization=False)
    torch.jit.save(torch.jit.script(model), path)
    with pytest.raises(FormatError, match="TorchScript"):
        StateDict(path)
    torch.export.save(torch.export.export(model, (torch.ones(2),)), path)
    with pytest.raises(FormatError, match="exported program"):
        StateDict(path)
