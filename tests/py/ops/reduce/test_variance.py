"""The values and the errors of var and std."""

import numpy as np
import pytest

import c10lite as torch
from reduce_cases import DIMS
from support import assert_matches, random_array


@pytest.mark.parametrize("dim", DIMS)
@pytest.mark.parametrize("name", ["var", "std"])
@pytest.mark.parametrize(
    ("options", "ddof"), [({}, 1), ({"unbiased": False}, 0), ({"correction": 2.5}, 2.5)]
)
def test_var_and_std(name, dim, options, ddof):
    a = random_array((37, 3, 70)).T
    expected = getattr(np, name)(a.astype(np.float64), dim, ddof=ddof, keepdims=True)
    actual = getattr(torch, name)(torch.from_numpy(a), dim, keepdim=True, **options)
    assert_matches(actual, expected.astype(np.float32), rtol=2e-7)


@pytest.mark.parametrize("dim", [None, 0, 1])
def test_a_large_mean_costs_var_no_accuracy(dim):
    a = random_array((3000, 40), np.float64) + 1e12
    assert_matches(torch.from_numpy(a).var(dim), (a - 1e12).var(dim, ddof=1), rtol=1e-13)


@pytest.mark.parametrize("shape", [(), (0,), (1,)])
def test_var_with_no_degrees_of_freedom(shape):
    with pytest.warns(UserWarning, match="degrees of freedom"):
        assert_matches(torch.ones(shape).var(), np.float32("nan"))


def test_var_checks_its_arguments():
    with pytest.raises(RuntimeError, match="floating point"):
        torch.tensor([1, 2]).var()
    with pytest.raises(TypeError, match="not both"):
        torch.ones(3).var(unbiased=False, correction=1)


def test_unbiased_by_position_goes_with_an_axis():
    x = torch.tensor([[1.0, 5.0], [2.0, 2.0]])
    assert x.var(False, axis=1).tolist() == [4, 0]
    assert torch.std(x, False, axis=1, keepdims=True).tolist() == [[2], [0]]
