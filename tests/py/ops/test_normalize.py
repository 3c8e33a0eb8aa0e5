import math

import numpy as np
import pytest

import c10lite as torch
import c10lite.nn.functional as F
from support import assert_matches, random_array

TOLERANCE = {np.float16: 1e-3, np.float32: 2e-6, np.float64: 1e-14}


def softmax(array, dim):
    wide = array.astype(np.float64)
    powers = np.exp(wide - wide.max(dim, keepdims=True))
    return (powers / powers.sum(dim, keepdims=True)).astype(array.dtype)


def standardized(array, count, eps=1e-5):
    dims = tuple(range(-count, 0))
    wide = array.astype(np.float64)
    return (wide - wide.mean(dims, keepdims=True)) / np.sqrt(wide.var(dims, keepdims=True) + eps)


@pytest.mark.parametrize("dtype", TOLERANCE)
@pytest.mark.parametrize("shape", [(1,), (1500,), (5, 16), (3, 37, 20), (7, 300)])
def test_softmax(dtype, shape):
    for array in (random_array(shape, dtype), random_array(shape, dtype).T):
        for dim in range(-1, array.ndim):
            result = F.softmax(torch.from_numpy(array), dim=dim)
            smallest = np.finfo(dtype).smallest_subnormal
            assert_matches(result, softmax(array, dim), rtol=TOLERANCE[dtype], atol=smallest)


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
@pytest.mark.parametrize(("shape", "count"), [((1,), 1), ((5, 47), 1), ((3, 40, 70), 2)])
@pytest.mark.parametrize("has_weight", [False, True])
@pytest.mark.parametrize("has_bias", [False, True])
def test_layer_norm(dtype, shape, count, has_weight, has_bias):
    array = random_array(shape[::-1], dtype).T
    weight, bias = (random_array(shape[-count:], dtype, seed) for seed in (1, 2))
    expected = standardized(array, count, 0.01) * (weight if has_weight else 1) + bias * has_bias
    result = F.layer_norm(
        torch.from_numpy(array),
        shape[-count:],
        torch.from_numpy(weight) if has_weight else None,
        torch.from_numpy(bias) if has_bias else None,
        eps=0.01,
    )
    assert_matches(result, expected.astype(dtype), rtol=TOLERANCE[dtype], atol=TOLERANCE[dtype])


@pytest.mark.parametrize("length", [7, 768, 100003])
def test_layer_norm_with_a_large_mean(length):
    array = random_array((3, length)) + np.float32(1e6)
    array[2] = 1234567.9
    result = F.layer_norm(torch.from_numpy(array), [length])
    assert_matches(result, standardized(array, 1).astype(np.float32), atol=2e-6)


def test_layer_norm_of_halves_with_float32_parameters():
    x = torch.tensor([1.0, 3.0], dtype=torch.float16)
    result = F.layer_norm(x, [2], torch.tensor([1e5, 2.0]), torch.tensor([1e5, 1.0]), 0)
    assert_matches(result, np.float16([0, 3]))


@pytest.mark.parametrize("p", [1, 2, math.inf])
@pytest.mark.parametrize("dim", [0, 1, -1])
def test_normalize(p, dim):
    array = random_array((4, 30, 5))
    expected = array / np.linalg.norm(array.astype(np.float64), p, dim, keepdims=True)
    result = F.normalize(torch.from_numpy(array), p, dim)
    assert_matches(result, expected.astype(np.float32), rtol=1e-6)


def test_normalize_divides_by_no_less_than_eps():
    assert F.normalize(torch.zeros(1, 2)).tolist() == [[0, 0]]
    x = torch.tensor([[3.0, 4.0]])
    assert F.normalize(x, eps=8, out=x).tolist() == [[0.375, 0.5]]


@pytest.mark.parametrize(
    ("call", "error", "text"),
    [
        (lambda x: x.softmax(2), IndexError, "out of range"),
        (lambda x: x.to(torch.int32).softmax(0), NotImplementedError, "int32"),
        (lambda x: F.layer_norm(x, []), RuntimeError, "at least one"),
        (lambda x: F.layer_norm(x, [2]), RuntimeError, "does not end with"),
        (lambda x: F.layer_norm(x, [3], x), RuntimeError, "weight has shape"),
        (lambda x: F.layer_norm(x, [2, 3], x, x.to(torch.float64)), RuntimeError, "bias"),
    ],
)
def test_errors(call, error, text):
    with pytest.raises(error, match=text):
        call(torch.ones(2, 3))
