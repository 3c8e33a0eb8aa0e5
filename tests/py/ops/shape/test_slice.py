"""The values and the errors of slices and splits."""

import c10lite as torch


def test_splitting():
    x = torch.tensor([[0, 1, 2, 3, 4]])
    assert [part.tolist() for part in x.split(2, dim=1)] == [[[0, 1]], [[2, 3]], [[4]]]
    assert [part.shape for part in torch.split(x, [4, 0, 1], -1)] == [(1, 4), (1, 0), (1, 1)]
    assert [part.item() for part in x.unbind(1)] == [0, 1, 2, 3, 4]
    assert [part.shape for part in torch.empty(0).split(3)] == [(0,)]
