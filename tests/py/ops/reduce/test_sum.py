"""The values and the errors of sums, means, products, norms and counts."""

import math

import numpy as np
import pytest

import c10lite as torch
from reduce_cases import DIMS, FLOATS, INTEGERS, cases
from support import assert_matches, random_array

EPSILON = {np.float16: 1e-3, np.float32: 3e-7, np.float64: 1e-15}


def exact_sum(array, dims):
    return array.astype(np.longdouble).sum(dims).astype(np.float64)


def assert_near(tensor, expected, dtype, scale):
    """Within a few roundings of `scale`, which bounds every partial result."""
    actual = tensor.numpy()
    assert (actual.dtype, actual.shape) == (dtype, np.shape(expected))
    assert np.all(np.abs(actual.astype(np.float64) - expected) <= 4 * EPSILON[dtype] * scale)


@pytest.mark.parametrize("dtype", FLOATS)
def test_sum_and_mean_of_floats(dtype):
    for tensor, array, dims in cases(dtype):
        total, scale = exact_sum(array, dims), exact_sum(np.abs(array), dims)
        count = array.size // total.size
        assert_near(tensor.sum(dims), total, dtype, scale)
        assert_near(tensor.mean(dims), total / count, dtype, scale / count)


@pytest.mark.parametrize("dtype", [np.bool_, np.uint16, *INTEGERS])
def test_sum_of_integers(dtype):
    for tensor, array, dims in cases(dtype):
        assert_matches(tensor.sum(dims, True), array.sum(dims, np.int64, keepdims=True))


@pytest.mark.parametrize("dtype", FLOATS)
def test_norm(dtype):
    for tensor, array, dims in cases(dtype):
        sizes = np.abs(array).astype(np.float64)
        for p, expected in [(1, exact_sum(sizes, dims)), (2, exact_sum(sizes**2, dims) ** 0.5)]:
            assert_near(tensor.norm(p, dims), expected, dtype, expected)
        assert_matches(tensor.norm(math.inf, dims), np.abs(array).max(dims))
        assert_matches(tensor.norm(-math.inf, dims), np.abs(array).min(dims))


def test_norm_of_order_zero_counts():
    x = torch.tensor([[0.0, -0.0, 1e-40, math.nan], [0.0, 0.0, 0.0, -2.0]])
    assert_matches(x.norm(0, 1), np.float32([2, 1]))


def test_dtype_converts_the_elements_first():
    x = torch.tensor([0.75, 0.75, 200.0, 100.0])
    assert_matches(x.sum(dtype=torch.int32), np.int32(300))
    assert_matches(x.sum(dtype=torch.uint8), np.uint8(44))
    assert_matches(torch.tensor([1, -1]).sum(dtype=torch.bool), np.True_)
    assert_matches(torch.tensor([2049.0, -2048.0]).sum(dtype=torch.float16), np.float16(0))
    assert_matches(torch.tensor([1, 2]).mean(dtype=torch.float64), np.float64(1.5))
    assert_matches(torch.tensor([3e30, 0]).norm(dtype=torch.float64), np.float64(np.float32(3e30)))


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16])
def test_half_types_accumulate_in_float32(dtype):
    x = torch.ones(100000, 2, dtype=dtype)
    assert x.mean(0).tolist() == [1, 1]
    assert x.mean().dtype == dtype
    assert torch.ones(4096, dtype=dtype).sum().item() == 4096


def test_long_sums_do_not_stall():
    assert torch.ones(1, 2).expand(2**25, 2).mean(0).tolist() == [1, 1]
    assert torch.ones(1).expand(2**28).norm().item() == 16384
    assert torch.ones(1, dtype=torch.uint8).expand(2**31 + 5).sum().item() == 2**31 + 5


@pytest.mark.parametrize("dim", [*DIMS, ()])
@pytest.mark.parametrize("shape", [(2, 3, 2), (2, 0, 3)])
def test_any_and_all(dim, shape):
    a = random_array(shape, bool) * np.float32(0.25)
    x = torch.from_numpy(a)
    assert_matches(x.any(dim), a.any(dim))
    assert_matches(x.all(dim, keepdim=True), a.all(dim, keepdims=True))


def test_any_and_all_keep_uint8():
    x = torch.tensor([2, 0, 4], dtype=torch.uint8)
    assert_matches(x.any(), np.uint8(1))
    assert_matches(x.all(), np.uint8(0))
    assert_matches(torch.any(x, out=torch.tensor(False)), np.True_)
    with pytest.raises(RuntimeError, match="`out`"):
        torch.any(x, out=torch.empty(0))


@pytest.mark.parametrize("dim", DIMS)
def test_count_nonzero(dim):
    a = random_array((4, 5, 300), bool) * 0.5
    assert_matches(torch.from_numpy(a).count_nonzero(dim), np.count_nonzero(a, dim))


@pytest.mark.parametrize("dim", [None, 0, -1])
def test_prod(dim):
    a, ints = random_array((3, 19)), random_array((3, 19), np.int8) | 1
    expected = a.prod(dim, np.float64)
    assert_matches(torch.from_numpy(a).prod(dim), expected.astype(np.float32), rtol=4e-6)
    assert_matches(torch.from_numpy(a).prod(dim, dtype=torch.float64), expected, rtol=1e-14)
    assert_matches(torch.from_numpy(ints).prod(dim), ints.prod(dim, np.int64))
    assert_matches(torch.empty(0).prod(), np.float32(1))


@pytest.mark.parametrize(("dtype", "rtol"), [(np.float32, 5e-6), (np.float64, 1e-13)])
@pytest.mark.parametrize("p", [3, 0.5, -1, -2.5])
@pytest.mark.parametrize("dim", [0, 1])
def test_a_norm_of_any_order(dtype, rtol, p, dim):
    array = random_array((301, 67), dtype)
    array[0, 0] = 0
    with np.errstate(divide="ignore"):
        expected = np.linalg.norm(array.astype(np.float64), p, dim)
    assert_matches(torch.from_numpy(array).norm(p, dim), expected.astype(dtype), rtol)


@pytest.mark.parametrize("dtype", FLOATS)
def test_nansum(dtype):
    array = random_array((131, 277), dtype)
    array[array < -0.5] = np.nan
    numbers = np.nan_to_num(array)
    for dim in (0, 1, None):
        total, scale = exact_sum(numbers, dim), exact_sum(np.abs(numbers), dim)
        assert_near(torch.from_numpy(array).nansum(dim), total, dtype, scale)
    assert torch.tensor([math.inf, math.nan]).nansum() == math.inf
