"""The values and the errors of quotients and remainders."""

import operator

import numpy as np
import pytest

import c10lite as torch
from support import assert_matches, random_array

INTEGERS = [np.uint8, np.int8, np.int16, np.int32, np.int64]


def operands(dtype):
    a, b = random_array((7, 33), dtype), random_array((33,), dtype, seed=1)
    b[b == 0] = 3
    return a, b


@pytest.mark.parametrize("dtype", [*INTEGERS, np.float16, np.float32, np.float64])
@pytest.mark.parametrize("name", ["floor_divide", "remainder", "fmod"])
def test_each_form_matches_numpy(name, dtype):
    a, b = operands(dtype)
    expected = getattr(np, name)(a.astype(np.float64), b.astype(np.float64)).astype(dtype)
    x, y = torch.from_numpy(a), torch.from_numpy(b)
    assert_matches(getattr(torch, name)(x, y), expected)
    assert_matches(getattr(torch, name)(x, y, out=torch.empty(0, dtype=x.dtype)), expected)
    assert getattr(x, name + "_")(y) is x
    assert_matches(x, expected)


def test_rounding_modes():
    x = torch.tensor([7, -7])
    assert_matches(torch.div(x, 2), np.float32([3.5, -3.5]))
    assert_matches(torch.div(x, 2, rounding_mode="trunc"), np.int64([3, -3]))
    assert_matches(torch.div(x, 2.0, rounding_mode="floor"), np.float32([3, -4]))
    with pytest.raises(RuntimeError, match="not 'round'"):
        torch.div(x, 2, rounding_mode="round")


@pytest.mark.parametrize("op", [operator.floordiv, operator.mod, operator.ifloordiv, operator.imod])
def test_operators_follow_python(op):
    values = [-(2**62) - 1, -7, 3, 2**62 + 1]
    assert op(torch.tensor(values), -3).tolist() == [op(value, -3) for value in values]
    assert op(10, torch.tensor(values)).tolist() == [op(10, value) for value in values]


@pytest.mark.parametrize("name", ["floor_divide", "remainder", "fmod"])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_special_floats(name, dtype):
    b = np.array([0.0, -0.0, 0.1, 1, -1, 2.0**100, np.inf, -np.inf, np.nan], dtype)
    a = b[:, None]
    with np.errstate(all="ignore"):
        expected = getattr(np, name)(a, b)
    assert_matches(getattr(torch, name)(torch.from_numpy(a), torch.from_numpy(b)), expected)


def test_float32_fmod_is_exact_for_quotients_of_any_size():
    b = random_array(40000)
    multiples = (b * np.floor(2 ** np.linspace(-1, 40, b.size))).astype(np.float32)
    a = np.stack([multiples, np.nextafter(multiples, 0), np.nextafter(-multiples, np.inf)])
    actual, expected = torch.from_numpy(a).fmod(torch.from_numpy(b)), np.fmod(a, b)
    assert actual.numpy().tobytes() == expected.tobytes()


def test_an_integer_zero_divisor_raises_before_any_write():
    x, y = torch.full((70001,), 9), torch.full((70001,), 2)
    y[-1] = 0
    with pytest.raises(RuntimeError, match="ZeroDivisionError"):
        x //= y
    assert_matches(x, np.full(70001, 9))
    with pytest.raises(RuntimeError, match="ZeroDivisionError"):
        torch.ones(2, dtype=torch.uint8) % 256


def test_bad_dtypes():
    floats, ints = torch.ones(2), torch.tensor([1, 2])
    with pytest.raises(RuntimeError, match="expected end"):
        torch.lerp(floats, ints, 0.5)
    with pytest.raises(RuntimeError, match="expected weight"):
        torch.lerp(floats, floats, ints)
    with pytest.raises(RuntimeError, match="must be floating point"):
        torch.addcdiv(floats, ints, ints)
    with pytest.raises(NotImplementedError):
        (ints > 0) % (ints > 0)


def test_meta():
    x = torch.empty(2, 3, dtype=torch.int32, device="meta")
    for result in (x // 0, x % x, x.fmod(2), x.addcmul(x, x)):
        assert (result.shape, result.dtype, result.device) == (x.shape, x.dtype, x.device)


@pytest.mark.parametrize("dtype", ["uint8", "int32", "int64"])
@pytest.mark.parametrize("name", ["gcd", "lcm"])
def test_common_divisors_and_multiples(name, dtype):
    x = np.arange(0 if dtype == "uint8" else -15, 16).astype(dtype)
    result = getattr(torch, name)(torch.from_numpy(x)[:, None], torch.from_numpy(x))
    assert_matches(result, getattr(np, name)(x[:, None], x))


@pytest.mark.parametrize(("dtype", "reach"), [(np.float32, 40), (np.float64, 70)])
def test_fmod_is_exact_beside_whole_quotients(dtype, reach):
    rng = np.random.default_rng(0)
    b = (rng.standard_normal(5001) * 2.0 ** rng.integers(-140, 60, 5001)).astype(dtype)
    whole = (b * np.round(2.0 ** rng.uniform(0, reach, b.size))).astype(dtype)
    for a in (whole, np.nextafter(whole, dtype(0)), -np.nextafter(whole, dtype(np.inf))):
        found = torch.fmod(torch.tensor(a), torch.tensor(b)).numpy()
        assert found.tobytes() == np.fmod(a, b).tobytes()
