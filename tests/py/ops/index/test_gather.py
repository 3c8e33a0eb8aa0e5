"""The values and the errors of index_select and gather."""

import numpy as np
import pytest

import c10lite as torch
from index_cases import indices, places
from support import assert_matches, random_array


@pytest.mark.parametrize("dim", [0, 1, -1])
@pytest.mark.parametrize("picks", [[], [2], [1, 1, 0, 2]])
def test_index_select(array, dim, picks):
    x, index = torch.from_numpy(array), torch.tensor(picks, dtype=torch.long)
    expected = array.take(index.numpy(), dim)
    assert_matches(x.index_select(dim, index), expected)
    out = torch.empty(0)
    assert torch.index_select(x, dim, index, out=out) is out
    assert_matches(out, expected)


def test_index_select_with_no_dimensions_or_an_overlapping_out():
    assert torch.tensor(3).index_select(0, torch.tensor([0])).tolist() == 3
    x = torch.tensor([2, 0, 1])
    assert x.index_select(0, torch.tensor(2)).tolist() == [1]
    assert torch.index_select(x, 0, x, out=x).tolist() == [1, 2, 0]
    with pytest.raises(RuntimeError, match="one index"):
        torch.tensor(3).index_select(0, x)
    with pytest.raises(IndexError, match="vector"):
        x.index_select(0, x[None])
    with pytest.raises(IndexError, match="index -1"):
        x.index_select(0, torch.tensor([-1]))


@pytest.mark.parametrize("dim", [0, 1, -1])
@pytest.mark.parametrize("index_dtype", [np.int32, np.int64])
def test_gather(dim, index_dtype):
    array, index = random_array((5, 4, 6), np.complex64).T, indices((3, 4, 2), 4, index_dtype)
    x, at = torch.from_numpy(array), torch.from_numpy(index)
    assert_matches(x.gather(dim, at), array[places(index, dim)])
    assert_matches(torch.gather(x, dim, at, out=x.new_empty(0)), array[places(index, dim)])
