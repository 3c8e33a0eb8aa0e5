"""The values and the errors of logical ops and shifts."""

import numpy as np
import pytest

import c10lite as torch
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
