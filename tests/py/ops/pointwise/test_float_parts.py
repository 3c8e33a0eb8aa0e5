"""The ops on the parts of floats, and the other functions of two floats, at awkward values."""

import numpy as np
import pytest

import c10lite as torch
from pointwise_cases import FLOATS, SPECIAL
from support import assert_matches

each_dtype = pytest.mark.parametrize("dtype", FLOATS)


def edges(dtype):
    info = np.finfo(dtype)
    return np.array([*SPECIAL, info.max, info.tiny, -info.smallest_subnormal], dtype)


@each_dtype
@pytest.mark.parametrize(
    "name", ["copysign", "nextafter", "fmax", "fmin", "hypot", "logaddexp", "logaddexp2"]
)
def test_every_pair(name, dtype):
    x = edges(dtype)
    with np.errstate(all="ignore"):
        expected = getattr(np, name)(x[:, None], x)
    result = getattr(torch, name)(torch.from_numpy(x)[:, None], torch.from_numpy(x))
    rtol = 2 * np.finfo(dtype).eps if name.startswith(("log", "hypot")) else 0
    assert_matches(result, expected, rtol=rtol, atol=0)


@each_dtype
def test_ldexp_undoes_frexp(dtype):
    x = edges(dtype)
    mantissa, exponent = torch.frexp(torch.from_numpy(x))
    assert_matches(mantissa, np.frexp(x)[0], rtol=0, atol=0)
    assert_matches(exponent, np.where(np.isfinite(x), np.frexp(x)[1], 0))
    assert_matches(torch.ldexp(mantissa, exponent), x, rtol=0, atol=0)
    assert_matches(mantissa.signbit(), np.signbit(x))


def test_ldexp_takes_any_exponent():
    exponents = torch.tensor([2**62, -(2**62)])
    assert torch.ldexp(torch.ones(2), exponents).tolist() == [np.inf, 0]
    assert torch.ldexp(torch.zeros(2), exponents).tolist() == [0, 0]
