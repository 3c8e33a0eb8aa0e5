"""The values and the errors of clamp, where and masked_fill."""

import numpy as np
import pytest

import c10lite as torch
from support import assert_matches, random_array


def test_where_as_a_method():
    x = torch.arange(3)
    assert x.where(x > 0, 9).tolist() == x.where(other=x + 9, condition=x > 0).tolist() == [9, 1, 2]


def test_where_takes_a_condition_of_bytes():
    condition, x = torch.tensor([0, 1, 128], dtype=torch.uint8), torch.ones(3, requires_grad=True)
    (chosen := torch.where(condition, x, 5)).sum().backward()
    assert (chosen.tolist(), x.grad.tolist()) == ([5, 1, 1], [0, 1, 1])
    with pytest.raises(RuntimeError, match="condition must be a bool tensor, not int8"):
        torch.where(condition.char(), x, 5)


def test_masked_fill_is_row_major_and_in_finds_elements():
    x = torch.arange(6).view(3, 2).T
    assert x.masked_fill(x > 3, 9).view(-1).tolist() == [0, 2, 9, 1, 3, 9]
    assert 5 in x
    assert 6 not in x


@pytest.mark.parametrize("dtype", ["bool", "int16", "float32", "uint64", "complex128"])
def test_choosing_works_for_every_size_of_element(dtype):
    a, b = random_array((5, 70), dtype), random_array(70, dtype, seed=1)
    mask = random_array((5, 1), "bool", seed=2) ^ random_array(70, "bool")
    x, condition = torch.from_numpy(a), torch.from_numpy(mask)
    assert_matches(torch.where(condition, x, torch.from_numpy(b)), np.where(mask, a, b))
    assert_matches(x.masked_fill(~condition, 1), np.where(mask, a, a.dtype.type(1)))


def test_clamp_with_one_bound_keeps_large_integers():
    x = torch.tensor([-(2**63), 2**63 - 1])
    assert x.clamp(min=2**53 + 1).tolist() == [2**53 + 1, 2**63 - 1]
    assert x.clamp(max=torch.tensor(0)).tolist() == [-(2**63), 0]
