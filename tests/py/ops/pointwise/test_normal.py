"""The values of the error function's relatives."""

import math

import numpy as np
import pytest

import c10lite as torch
from c10lite import special
from support import assert_matches

erfc = np.vectorize(math.erfc)
each_dtype = pytest.mark.parametrize(("dtype", "rtol"), [("float32", 1e-6), ("float64", 1e-13)])


@each_dtype
def test_the_tails(dtype, rtol):
    x = np.arange(-9, 26, 1 / 16)
    given = torch.from_numpy(x.astype(dtype))
    scaled = erfc(x) * np.exp(x * x)
    assert_matches(special.erfcx(given), scaled.astype(dtype), rtol=rtol, atol=0)
    logarithm = np.where(x < 0, np.log1p(-erfc(abs(x) / 2**0.5) / 2), np.log(erfc(x / 2**0.5) / 2))
    assert_matches(special.log_ndtr(-given), logarithm.astype(dtype), rtol=rtol, atol=0)
    far = torch.tensor([1e15], dtype=given.dtype)
    assert special.erfcx(far).item() * 1e15 == pytest.approx(math.pi**-0.5)
    assert special.log_ndtr(-far).item() == pytest.approx(-5e29)


@each_dtype
def test_the_inverses(dtype, rtol):
    p = np.geomspace(np.finfo(dtype).tiny, 0.49, 999).astype(dtype)
    y = special.ndtri(torch.from_numpy(p)).double().numpy()
    newton_step = (erfc(-y / 2**0.5) / 2 - p) * np.exp(y * y / 2) * (2 * np.pi) ** 0.5
    assert abs(newton_step / y).max() < rtol

    x = np.array([*np.linspace(-0.9999, 0.9999, 998), 1e-30], dtype)
    y = torch.from_numpy(x).erfinv().double().numpy()
    newton_step = (np.vectorize(math.erf)(y) - x) * np.exp(y * y) * np.pi**0.5 / 2
    assert abs(newton_step / y).max() < 10 * rtol

    ends = torch.tensor([-1, 0, 1, 2], dtype=getattr(torch, dtype))
    assert_matches(ends.erfinv(), np.array([-np.inf, 0, np.inf, np.nan], dtype))
    assert_matches(special.ndtri(ends), np.array([np.nan, -np.inf, np.inf, np.nan], dtype))
