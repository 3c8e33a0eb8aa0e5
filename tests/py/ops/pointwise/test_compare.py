"""The values and the errors of comparisons."""

import numpy as np
import pytest

import c10lite as torch
from c10lite import allclose, equal
from support import assert_matches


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
