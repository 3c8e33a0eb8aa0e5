"""Logical ops, shifts, and closeness."""

import numpy as np
import pytest

import c10lite as torch
from c10lite import allclose, equal
from support import assert_matches


@pytest.mark.parametrize("name", ["logical_and", "logical_or", "logical_xor"])
def test_logical_ops_take_any_real_dtype(name):
    a, b = np.array([[0.0], [-0.0], [1e-300], [np.nan]]), np.int16([0, 256, -1])
    expected = getattr(np, name)(a, b)
    x, y = torch.from_numpy(a), torch.from_numpy(b)
    assert_matches(getattr(torch, name)(x, y), expected)
    assert_matches(getattr(torch, name)(x, y, out=torch.empty(0)), expected.astype(np.float32))
    assert_matches(getattr(y, name + "_")(x[2]), expected[2].astype(np.int16))


def test_logical_not():
    x = torch.tensor([0.0, 0.5, float("nan")])
    assert_matches(torch.logical_not(x), [True, False, False])
    assert_matches(x.logical_not_(), np.float32([1, 0, 0]))


@pytest.mark.parametrize("dtype", [np.uint8, np.int8, np.int16, np.int32, np.int64])
def test_shifts_by_any_count(dtype):
    limits = np.iinfo(dtype)
    a, counts = np.array([[limits.min], [limits.max], [5]], dtype), np.arange(-3, 70).astype(dtype)
    x, y = torch.from_numpy(a), torch.from_numpy(counts)
    assert_matches(x << y, a << counts)
    assert_matches(x >> y, a >> counts)
    assert_matches(1 << y, 1 << counts)
    expected = a >> 1
    x >>= 1
    assert_matches(x, expected)


def test_floats_cannot_be_shifted():
    with pytest.raises(NotImplementedError):
        torch.ones(2) << 1


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize(
    "options", [{}, {"equal_nan": True}, {"rtol": 0.5, "atol": 0}, {"rtol": 0, "atol": 1}]
)
def test_isclose(dtype, options):
    b = np.array([0, 1e-9, 1, 1.000001, 1.001, 2, np.inf, -np.inf, np.nan], dtype)
    actual = torch.isclose(torch.from_numpy(b[:, None]), torch.from_numpy(b), **options)
    assert_matches(actual, np.isclose(b[:, None], b, **options))


def test_isclose_checks_its_arguments():
    with pytest.raises(RuntimeError, match="float32 and int64"):
        torch.isclose(torch.ones(1), torch.tensor([1]))
    with pytest.raises(RuntimeError, match="at least 0"):
        torch.isclose(torch.ones(1), torch.ones(1), atol=-1)


def test_equal_and_allclose():
    x, nan = torch.tensor([1.0, 1.0]), torch.tensor(float("nan"))
    assert equal(x, torch.tensor([1, 1])) is True
    assert equal(x[:0], x[:0])
    assert not equal(x, x[:1])
    assert not equal(x, torch.tensor([1.0, 2.0]))
    assert not equal(nan, nan)
    assert allclose(x, x[:1] + 1e-6) is True
    assert not allclose(x, torch.tensor([1.0, 1.1]))
    assert allclose(nan, nan, equal_nan=True)
    with pytest.raises(TypeError, match="'other' must be a Tensor"):
        equal(x, 1)
