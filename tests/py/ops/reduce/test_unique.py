"""unique and unique_consecutive."""

import numpy as np
import pytest

import c10lite as torch
from reduce_cases import NAN, layouts
from support import assert_matches, random_array


@pytest.mark.parametrize("dtype", ["bool", "uint8", "uint64", "float16", "float64"])
@pytest.mark.parametrize("dim", [None, 0, -1])
def test_unique(dtype, dim):
    for tensor, array in layouts((random_array((300, 2, 3), "int64") % 3).astype(dtype)):
        results = tensor.unique(return_inverse=True, return_counts=True, dim=dim)
        values, inverse, counts = np.unique(array, False, True, True, dim)
        inverse = inverse.reshape(array.shape if dim is None else -1)
        for result, expected in zip(results, (values, inverse, counts), strict=True):
            assert_matches(result, expected)


@pytest.mark.parametrize("width", [1, 3, 300])
def test_consecutive_rows(width):
    counts = random_array(200, "int64") % 4 + 1
    rows = np.zeros((200, width), np.float32)
    rows[1::2, -1] = 1
    x = torch.from_numpy(rows.repeat(counts, 0))
    results = torch.unique_consecutive(x, True, True, 0)
    for result, expected in zip(
        results, (rows, np.arange(200).repeat(counts), counts), strict=True
    ):
        assert_matches(result, expected)


def test_long_groups():
    x = torch.arange(1000) // 300
    assert x.unique_consecutive(return_counts=True)[1].tolist() == [300, 300, 300, 100]


def test_no_nan_equals_another_but_the_zeros_do():
    x = torch.tensor([NAN, NAN, 0.0, -0.0])
    assert_matches(x.unique(), np.float32([0, NAN, NAN]))
    assert x.unique_consecutive(return_counts=True)[1].tolist() == [1, 1, 2]


def test_odd_tensors():
    values, inverse = torch.tensor(4).unique(return_inverse=True)
    assert (values.tolist(), inverse.tolist()) == ([4], 0)
    assert torch.empty(0, 3).unique().shape == (0,)
    assert torch.empty(0, 3).unique(dim=0).shape == (0, 3)


@pytest.mark.parametrize(
    ("call", "error", "text"),
    [
        (lambda x: x.unique(dim=1), IndexError, "dim"),
        (lambda x: x.cfloat().unique(), NotImplementedError, "complex64"),
        (lambda x: x.to("meta").unique(), NotImplementedError, "no data"),
    ],
)
def test_errors(call, error, text):
    with pytest.raises(error, match=text):
        call(torch.ones(3))
