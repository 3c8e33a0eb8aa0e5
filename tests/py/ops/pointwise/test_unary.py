"""The values and the errors of signs, squares and rounding."""

import math

import numpy as np
import pytest

import c10lite as torch
import c10lite.nn.functional as F
from pointwise_cases import EXACT, FLOATS, sample
from support import assert_matches

INTEGERS = ["uint8", "int8", "int16", "int32", "int64"]


@pytest.mark.parametrize("dtype", INTEGERS + FLOATS)
@pytest.mark.parametrize("name", EXACT)
def test_exact_functions(name, dtype):
    array = sample(dtype)
    assert_matches(getattr(torch.from_numpy(array), name)(), EXACT[name](array))


def test_bools():
    array = np.array([True, False])
    x = torch.from_numpy(array)
    assert_matches(x.sign(), array)
    assert_matches(x.nan_to_num(), array)
    assert_matches(x.square(), array.astype(np.int64))
    assert (x.isnan().tolist(), x.isfinite().tolist()) == ([False, False], [True, True])
    for function in (torch.floor, torch.round, F.relu, F.silu):
        with pytest.raises(RuntimeError, match="bool"):
            function(x)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("decimals", [-2, 1, 3])
def test_round_to_decimals(decimals, dtype):
    array = sample(dtype) * 300
    assert_matches(torch.from_numpy(array).round(decimals=decimals), np.round(array, decimals))


def test_nan_to_num_takes_replacements():
    x = torch.tensor([math.nan, math.inf, -math.inf, 7], dtype=torch.bfloat16)
    largest = (2 - 2**-7) * 2.0**127
    assert x.nan_to_num().tolist() == [0, largest, -largest, 7]
    assert x.nan_to_num(math.inf, neginf=-1).tolist() == [math.inf, largest, -1, 7]
    assert x.to(torch.float64).nan_to_num(1, 2, 3).tolist() == [1, 2, 3, 7]
