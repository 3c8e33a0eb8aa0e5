"""any, all, count_nonzero, prod, var and std."""

import numpy as np
import pytest

import c10lite as torch
from support import assert_matches, random_array

DIMS = [None, 0, -1, (0, 2)]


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


@pytest.mark.parametrize("dim", DIMS)
@pytest.mark.parametrize("name", ["var", "std"])
@pytest.mark.parametrize(
    ("options", "ddof"), [({}, 1), ({"unbiased": False}, 0), ({"correction": 2.5}, 2.5)]
)
def test_var_and_std(name, dim, options, ddof):
    a = random_array((37, 3, 70)).T
    expected = getattr(np, name)(a.astype(np.float64), dim, ddof=ddof, keepdims=True)
    actual = getattr(torch, name)(torch.from_numpy(a), dim, keepdim=True, **options)
    assert_matches(actual, expected.astype(np.float32), rtol=2e-7)


@pytest.mark.parametrize("dim", [None, 0, 1])
def test_a_large_mean_costs_var_no_accuracy(dim):
    a = random_array((3000, 40), np.float64) + 1e12
    assert_matches(torch.from_numpy(a).var(dim), (a - 1e12).var(dim, ddof=1), rtol=1e-13)


@pytest.mark.parametrize("shape", [(), (0,), (1,)])
def test_var_with_no_degrees_of_freedom(shape):
    with pytest.warns(UserWarning, match="degrees of freedom"):
        assert_matches(torch.ones(shape).var(), np.float32("nan"))


def test_var_checks_its_arguments():
    with pytest.raises(RuntimeError, match="floating point"):
        torch.tensor([1, 2]).var()
    with pytest.raises(TypeError, match="not both"):
        torch.ones(3).var(unbiased=False, correction=1)


@pytest.mark.parametrize("name", ["any", "all", "count_nonzero", "prod", "var", "std"])
def test_meta(name):
    result = getattr(torch.empty(2, 3, device="meta"), name)(1)
    assert (result.shape, result.dtype) == ((2,), getattr(torch.ones(2, 3), name)(1).dtype)


@pytest.mark.parametrize(("dtype", "rtol"), [(np.float32, 5e-6), (np.float64, 1e-13)])
@pytest.mark.parametrize("p", [3, 0.5, -1, -2.5])
@pytest.mark.parametrize("dim", [0, 1])
def test_a_norm_of_any_order(dtype, rtol, p, dim):
    array = random_array((301, 67), dtype)
    array[0, 0] = 0
    with np.errstate(divide="ignore"):
        expected = np.linalg.norm(array.astype(np.float64), p, dim)
    assert_matches(torch.from_numpy(array).norm(p, dim), expected.astype(dtype), rtol)
