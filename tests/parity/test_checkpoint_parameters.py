"""Parameters in checkpoints, to and from PyTorch itself."""

import pytest
import torch

import c10lite


@pytest.mark.parametrize(("writer", "reader"), [(torch, c10lite), (c10lite, torch)])
def test_parameters(writer, reader, tmp_path):
    weight, frozen = writer.nn.Parameter(writer.ones(2)), writer.nn.Parameter(writer.ones(1), False)
    frozen.role = "index"
    writer.save([weight, frozen, weight], tmp_path / "x.pt")
    first, second, tied = reader.load(tmp_path / "x.pt")
    assert (type(first), type(second)) == (reader.nn.Parameter, reader.nn.Parameter)
    assert tied is first
    assert (first.tolist(), first.requires_grad) == ([1, 1], True)
    assert (second.requires_grad, second.role) == (False, "index")
