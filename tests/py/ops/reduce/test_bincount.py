"""The values and the errors of bincount."""

import numpy as np
import pytest

import c10lite as torch
from support import assert_matches, random_array


@pytest.mark.parametrize("dtype", ["uint8", "int8", "int16", "int32", "int64"])
@pytest.mark.parametrize("minlength", [0, 200])
def test_bincount(dtype, minlength):
    numbers = np.abs(random_array(3001, np.int64)).astype(dtype)[::2]
    tensor = torch.from_numpy(numbers)
    assert_matches(tensor.bincount(minlength=minlength), np.bincount(numbers, None, minlength))
    for given, result in [("float32", "float32"), ("float16", "float64"), ("int8", "float64")]:
        weights = random_array(numbers.size, given)
        expected = np.bincount(numbers, weights, minlength).astype(result)
        assert_matches(torch.bincount(tensor, torch.from_numpy(weights), minlength), expected)


def test_bincount_of_nothing():
    nothing = torch.empty(0, dtype=torch.int32)
    assert_matches(nothing.bincount(), np.int64([]))
    assert_matches(nothing.bincount(minlength=2), np.int64([0, 0]))
