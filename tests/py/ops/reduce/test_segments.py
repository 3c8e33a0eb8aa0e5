from math import inf, nan

import numpy as np
import pytest

import c10lite as torch

DATA = [1.0, 3, 2, 4, 6]
LENGTHS = [2, 0, 3]


@pytest.mark.parametrize(
    ("reduce", "initial", "expected"),
    [
        ("sum", None, [4, 0, 12]),
        ("prod", None, [3, 1, 48]),
        ("mean", None, [2, nan, 4]),
        ("mean", 6, [5, 6, 6]),
        ("max", None, [3, -inf, 6]),
        ("amin", 1.5, [1, 1.5, 1.5]),
    ],
)
def test_by_lengths_and_by_offsets(reduce, initial, expected):
    data, lengths = torch.tensor(DATA), torch.tensor(LENGTHS)
    result = torch.segment_reduce(data, reduce, lengths=lengths, initial=initial)
    np.testing.assert_array_equal(result, expected)
    rows, offsets = torch.tensor([9, *DATA, 9]).outer(torch.ones(2)), torch.tensor([1, 3, 3, 6])
    result = torch.segment_reduce(rows, reduce, offsets=offsets, initial=initial)
    np.testing.assert_array_equal(result.T, [expected] * 2)


def test_the_gradient():
    data = torch.tensor(DATA, requires_grad=True)
    torch.segment_reduce(data, "max", lengths=torch.tensor(LENGTHS)).sum().backward()
    assert data.grad.tolist() == [0, 1, 0, 0, 1]


@pytest.mark.parametrize(
    ("reduce", "lengths", "message"),
    [
        ("median", [5], "one of"),
        ("sum", None, "lengths or offsets"),
        ("sum", [6, -1], "5 rows"),
        ("sum", [2**40], "5 rows"),
        ("sum", [[5]], "axis 0"),
    ],
)
def test_refusals(reduce, lengths, message):
    with pytest.raises(RuntimeError, match=message):
        torch.segment_reduce(torch.tensor(DATA), reduce, lengths=lengths and torch.tensor(lengths))
