"""The values and the errors of max_unpool."""

import pytest

import c10lite as torch
from support import random_array

F = torch.nn.functional


@pytest.mark.parametrize("axes", [1, 2, 3])
def test_the_maxima_go_back_among_zeros(axes):
    x = torch.from_numpy(random_array((2, 3, *(5, 4, 7)[:axes])))
    values, indices = getattr(F, f"max_pool{axes}d")(x, 2, return_indices=True)
    unpool = getattr(F, f"max_unpool{axes}d")
    result = unpool(values, indices, 2, output_size=x.shape)
    assert torch.equal(result, torch.where(result == 0, 0, x))
    assert torch.equal(result[result != 0].sort().values, values.flatten().sort().values)
    assert torch.equal(unpool(values[1], indices[1], 2, output_size=x.shape[2:]), result[1])
    assert unpool(values.to("meta"), indices.to("meta"), 2).shape == (2, 3, *(4, 4, 6)[:axes])


def test_an_element_that_wins_twice_is_not_added_up():
    values, indices = F.max_pool1d(torch.tensor([[1.0, 5, 2]]), 2, 1, return_indices=True)
    assert F.max_unpool1d(values, indices, 2, 1).tolist() == [[0, 5, 0]]


@pytest.mark.parametrize(
    ("changes", "error", "message"),
    [
        ({"indices": torch.full((1, 2, 2), 16)}, RuntimeError, "16"),
        ({"indices": torch.full((1, 2, 2), -1)}, RuntimeError, "-1"),
        ({"indices": torch.zeros(1, 2, 2)}, RuntimeError, "int64 indices"),
        ({"indices": torch.zeros(1, 2, 1).long()}, RuntimeError, "int64 indices of shape"),
        ({"input": torch.ones(2, 2)}, RuntimeError, "too few dimensions"),
        ({"input": torch.ones(0, 2, 2)}, RuntimeError, "not empty"),
        ({"output_size": (4, 6)}, ValueError, "less than a stride"),
        ({"stride": (2, 2, 2)}, ValueError, "one value for each axis"),
        ({"padding": 3}, ValueError, "negative"),
    ],
)
def test_bad_arguments(changes, error, message):
    arguments = {"input": torch.ones(1, 2, 2), "indices": torch.zeros(1, 2, 2).long()}
    with pytest.raises(error, match=f"max_unpool2d.*{message}"):
        F.max_unpool2d(**arguments | changes, kernel_size=2)
