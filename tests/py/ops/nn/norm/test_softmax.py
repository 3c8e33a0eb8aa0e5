"""The values and the errors of softmax and log_softmax."""

import math

import numpy as np
import pytest

import c10lite as torch
import c10lite.nn.functional as F
from nn_checks import TOLERANCE
from support import assert_matches, random_array


def softmax(array, dim):
    wide = array.astype(np.float64)
    powers = np.exp(wide - wide.max(dim, keepdims=True))
    return (powers / powers.sum(dim, keepdims=True)).astype(array.dtype)


def log_softmax(array, dim):
    shifted = array.astype(np.float64) - array.max(dim, keepdims=True)
    return (shifted - np.log(np.exp(shifted).sum(dim, keepdims=True))).astype(array.dtype)


@pytest.mark.parametrize("dtype", TOLERANCE)
@pytest.mark.parametrize("shape", [(1,), (1500,), (5, 16), (3, 37, 20), (7, 300)])
def test_softmax(dtype, shape):
    for array in (random_array(shape, dtype), random_array(shape, dtype).T):
        for dim in range(-1, array.ndim):
            result = F.softmax(torch.from_numpy(array), dim=dim)
            smallest = np.finfo(dtype).smallest_subnormal
            assert_matches(result, softmax(array, dim), rtol=TOLERANCE[dtype], atol=smallest)
            result = F.log_softmax(torch.from_numpy(array), dim=dim)
            assert_matches(result, log_softmax(array, dim), TOLERANCE[dtype], TOLERANCE[dtype])


@pytest.mark.parametrize("dtype", TOLERANCE)
def test_softmax_of_extreme_values(dtype):
    inf, nan = math.inf, math.nan
    rows = [[-inf, 3, 3], [-inf] * 3, [1, nan, 2], [1, inf, 2], [6e4, -6e4, 0], [-6e4, -inf, -6e4]]
    expected = [[0, 0.5, 0.5], [nan] * 3, [nan] * 3, [nan] * 3, [1, 0, 0], [0.5, 0, 0.5]]
    x = torch.from_numpy(np.array(rows, dtype))
    assert_matches(x.softmax(1), np.array(expected, dtype))
    assert_matches(x.t().softmax(0), np.array(expected, dtype).T)


@pytest.mark.parametrize(("shape", "dim"), [((2, 2**20), 1), ((2**20, 2), 0)])
def test_long_softmax_keeps_its_accuracy(shape, dim):
    array = random_array(shape)
    assert_matches(torch.from_numpy(array).softmax(dim), softmax(array, dim), rtol=2e-6)


def test_softmax_forms():
    assert_matches(torch.tensor([4, 4]).softmax(0, torch.float64), np.float64([0.5, 0.5]))
    assert_matches(torch.tensor(3.0).softmax(0), np.float32(1))
    assert torch.empty(3, 0).softmax(1).shape == (3, 0)
    x = torch.ones(4, dtype=torch.bfloat16)
    assert torch.softmax(x, 0, out=x).tolist() == [0.25] * 4


@pytest.mark.parametrize("dtype", TOLERANCE)
def test_log_softmax_of_extreme_values(dtype):
    inf, nan, half = math.inf, math.nan, math.log(0.5)
    rows = [[-inf, 6e4, 6e4], [-inf] * 3, [1, nan, 2], [1, inf, 2], [1000, -1000, 0]]
    expected = np.array([[-inf, half, half], *[[nan] * 3] * 3, [0, -2000, -1000]], dtype)
    x = torch.from_numpy(np.array(rows, dtype))
    assert_matches(x.log_softmax(1), expected, rtol=TOLERANCE[dtype])
    assert_matches(x.t().log_softmax(0), expected.T, rtol=TOLERANCE[dtype])


def test_log_softmax_forms():
    assert_matches(F.log_softmax(torch.tensor([4]), 0, dtype=torch.float64), np.float64([0]))
    assert_matches(torch.tensor(3.0).log_softmax(0), np.float32(0))
    assert torch.empty(3, 0).log_softmax(1).shape == (3, 0)
    x = torch.tensor([0.0, -200.0])
    assert torch.log_softmax(x, 0, out=x).tolist() == [0, -200]


@pytest.mark.parametrize("function", [F.softmax, F.log_softmax])
@pytest.mark.parametrize(("ndim", "dim"), [(0, 0), (1, 0), (2, 1), (3, 0), (4, 1)])
def test_implicit_dimension(function, ndim, dim):
    x = torch.from_numpy(random_array((3,) * ndim))
    with pytest.warns(UserWarning, match="Implicit dimension") as caught:
        assert torch.equal(function(x), function(x, dim))
    assert caught[0].filename == __file__


@pytest.mark.parametrize(
    ("call", "error", "text"),
    [
        (lambda x: x.softmax(2), IndexError, "out of range"),
        (lambda x: x.to(torch.int32).softmax(0), NotImplementedError, "int32"),
        (lambda x: x.log_softmax(-3), IndexError, "out of range"),
        (lambda x: F.cosine_similarity(x, x, 2), IndexError, "out of range"),
        (lambda x: F.cosine_similarity(x, x, eps=-1), RuntimeError, "eps"),
        (lambda x: F.cosine_similarity(x > 0, x > 0), RuntimeError, "floating point"),
    ],
)
def test_errors(call, error, text):
    with pytest.raises(error, match=text):
        call(torch.ones(2, 3))
