"""What the tests of the norms and the losses share."""

import numpy as np

import c10lite as torch
from support import assert_matches

TOLERANCE = {np.float16: 1e-3, np.float32: 2e-6, np.float64: 1e-14}
REDUCTIONS = ["none", "sum", "mean"]


def tensors(*arrays):
    return [None if array is None else torch.from_numpy(array) for array in arrays]


def assert_reduces(call, losses, dtype, weights=None):
    count = losses.size if weights is None else weights.astype(np.float64).sum()
    for reduction, value in zip(
        REDUCTIONS, (losses, losses.sum(), losses.sum() / count), strict=True
    ):
        assert_matches(call(reduction), value.astype(dtype), TOLERANCE[dtype], TOLERANCE[dtype])


def standardized(array, count, eps=1e-5):
    dims = tuple(range(-count, 0))
    wide = array.astype(np.float64)
    return (wide - wide.mean(dims, keepdims=True)) / np.sqrt(wide.var(dims, keepdims=True) + eps)


def assert_close(result, expected, dtype):
    assert_matches(result, expected.astype(dtype), TOLERANCE[dtype], TOLERANCE[dtype])
