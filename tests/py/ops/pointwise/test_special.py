"""The values and the errors of the gamma, zeta and Bessel functions."""

import math

import numpy as np
import pytest

import c10lite as torch
from c10lite import special
from support import assert_matches

TOLERANCES = {"float32": 1e-6, "float64": 1e-13}
each_dtype = pytest.mark.parametrize("dtype", TOLERANCES)


def doubles(*values):
    return torch.tensor(values, dtype=torch.float64)


@each_dtype
def test_lgamma(dtype):
    near_zeros = [1 - 2**-20, 1 + 2**-20, 2 - 2**-20, 2 + 2**-20]
    x = np.array([*np.geomspace(1e-30, 1e30, 301), *np.arange(1, 99) / 8, *near_zeros], dtype)
    expected = np.array([math.lgamma(each) for each in x], dtype)
    slack = {"float32": 0, "float64": 1e-15}[dtype]  # Python's own is rough near the zeros
    assert_matches(torch.from_numpy(x).lgamma(), expected, rtol=TOLERANCES[dtype], atol=slack)
    x = -np.arange(0.01, 30, 0.07).astype(dtype) - 2**-9
    expected = np.array([math.lgamma(each) for each in x], dtype)
    tolerance = TOLERANCES[dtype]
    assert_matches(torch.from_numpy(x).lgamma(), expected, rtol=tolerance, atol=tolerance)
    poles = torch.tensor([0, -0.0, -1, -7, -1e38, -math.inf, math.inf], dtype=getattr(torch, dtype))
    assert poles.lgamma().isposinf().all()


def test_known_values_of_polygamma_and_zeta():
    euler, apery = 0.5772156649015329, 1.2020569031595942
    half = -euler - 2 * math.log(2)
    for result, expected in [
        (doubles(1, 0.5, -0.5, 1e20).digamma(), [-euler, half, half + 2, math.log(1e20)]),
        (doubles(1, -0.5).polygamma(1), [math.pi**2 / 6, math.pi**2 / 2 + 4]),
        (doubles(1).polygamma(2), [-2 * apery]),
        (special.zeta(doubles(2, 3, 4, 2000), 1), [math.pi**2 / 6, apery, math.pi**4 / 90, 1]),
        (special.zeta(3, doubles(-0.5)), [7 * apery - 8]),
        (doubles(2).mvlgamma(2), [math.log(math.pi / 2)]),
    ]:
        assert result.tolist() == pytest.approx(expected, rel=1e-14)
    assert doubles(0, -0.0).digamma().tolist() == [-math.inf, math.inf]


def test_zeta_takes_no_longer_far_below_zero():
    assert special.zeta(2, doubles(-(2**50) - 0.5)).item() == pytest.approx(math.pi**2)
    assert special.zeta(1e300, doubles(1, 2, 0.5)).tolist() == [1, 0, math.inf]


@each_dtype
@pytest.mark.parametrize("order", [0, 1])
def test_bessel_functions_against_their_integral(order, dtype):
    x = np.arange(-87.75, 88, 0.5)
    angles = np.arange(400) * (2 * np.pi / 400)
    scaled = (np.exp(np.outer(x, np.cos(angles)) - abs(x)[:, None]) * np.cos(order * angles)).mean(
        1
    )
    given = torch.from_numpy(x.astype(dtype))
    for name, expected in ((f"i{order}e", scaled), (f"i{order}", scaled * np.exp(abs(x)))):
        result = getattr(special, name)(given)
        assert_matches(result, expected.astype(dtype), rtol=TOLERANCES[dtype], atol=0)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: torch.ones(1).polygamma(-1), RuntimeError, "polygamma: .* -1"),
        (lambda: torch.tensor([1]).polygamma_(1), RuntimeError, "int64"),
        (lambda: torch.ones(1).mvlgamma(0), RuntimeError, "mvlgamma: .* 0"),
        (lambda: special.zeta(2, 3), TypeError, "must be a tensor"),
        (lambda: torch.tensor([1j]).lgamma(), NotImplementedError, "complex64"),
    ],
)
def test_errors(call, error, message):
    with pytest.raises(error, match=message):
        call()
