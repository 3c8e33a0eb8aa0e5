"""pow and atan2. tests/c/cpu/pointwise/power.c has their accuracy and their special values."""

import numpy as np
import pytest

import c10lite as torch
from support import assert_matches, random_array

INTEGERS = [np.uint8, np.int8, np.int16, np.int32, np.int64]
FLOATS = [np.float16, np.float32, np.float64]


def rounded(function, a, b, dtype):
    return function(np.float64(a), np.float64(b)).astype(dtype)


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize(("name", "function"), [("pow", np.power), ("atan2", np.arctan2)])
def test_each_form_matches_numpy(name, function, dtype):
    a, b = abs(random_array((33, 7), dtype)).T + dtype(0.25), random_array((33,), dtype, seed=1)
    expected, rtol = rounded(function, a, b, dtype), 2 * np.finfo(dtype).eps
    x, y = torch.from_numpy(a), torch.from_numpy(b)
    assert_matches(getattr(torch, name)(x, y), expected, rtol)
    assert_matches(getattr(torch, name)(x, y, out=torch.empty(0, dtype=x.dtype)), expected, rtol)
    assert getattr(x, name + "_")(y) is x
    assert_matches(x, expected, rtol)


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize("number", [2, 3.0, 0.5, -0.5, -1, -2, 1, 0, 2.5, True])
def test_a_number_on_either_side(number, dtype):
    a = abs(random_array((5, 37), dtype))[:, ::2] + dtype(0.25)
    x, rtol = torch.from_numpy(a), 2 * np.finfo(dtype).eps
    expected = rounded(np.power, a, number, dtype)
    assert_matches(x**number, expected, rtol)
    assert_matches(torch.pow(x, exponent=torch.tensor(number)), expected, rtol)
    assert_matches(abs(number) ** x, rounded(np.power, abs(number), a, dtype), rtol)
    assert_matches(torch.pow(abs(number), x), rounded(np.power, abs(number), a, dtype), rtol)
    before = x
    x **= number
    assert x is before
    assert_matches(x, expected, rtol)


def test_powers_that_a_float_holds_are_exact():
    assert (10 ** torch.arange(11.0)).tolist() == [10**k for k in range(11)]
    assert ((-3) ** torch.arange(16.0)).tolist() == [(-3) ** k for k in range(16)]
    assert (torch.arange(27.0) ** 5).tolist() == [k**5 for k in range(27)]
    assert (torch.arange(50.0) ** 4).pow(0.25).tolist() == list(range(50))


@pytest.mark.parametrize("dtype", INTEGERS)
def test_integers_wrap_around(dtype):
    a, b = random_array((7, 33), dtype), abs(random_array((33,), dtype, seed=1))
    x = torch.from_numpy(a)
    assert_matches(x ** torch.from_numpy(b), a**b)
    for number in (0, 1, 2, 3, 100):
        assert_matches(x**number, a**number)
    assert_matches(3 ** torch.from_numpy(b), 3**b)


def test_promotion():
    integers, mask = torch.tensor([4, 1]), torch.tensor([True, False])
    assert_matches(integers**-0.5, np.float32([0.5, 1]))
    assert_matches(2.0**integers, np.float32([16, 2]))
    assert_matches(2**-integers, np.int64([0, 0]))
    assert_matches(mask**2, np.int64([1, 0]))
    assert_matches(mask**False, np.bool_([True, True]))
    assert_matches(torch.atan2(mask, integers * 0), np.float32([np.pi / 2, 0]))
    assert (integers.to("meta") ** 0.5).dtype is torch.float32


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: torch.tensor([2]) ** -1, RuntimeError, "negative power -1"),
        (lambda: torch.tensor([2], dtype=torch.int8) ** 200, RuntimeError, "200"),
        (lambda: torch.tensor([2]).pow_(0.5), RuntimeError, "float32"),
        (lambda: torch.tensor([True]) ** torch.tensor([True]), NotImplementedError, "bool"),
        (lambda: torch.atan2(torch.ones(1), torch.tensor(1j)), NotImplementedError, "complex64"),
        (lambda: torch.pow(2, 3), TypeError, "must be a tensor"),
        (lambda: torch.atan2(torch.ones(1), 1), TypeError, "'other'"),
    ],
)
def test_errors(call, error, message):
    with pytest.raises(error, match=message):
        call()
