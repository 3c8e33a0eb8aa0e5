"""The norms of vectors and matrices, and their spellings."""

import numpy as np
import pytest

import c10lite as torch
from support import assert_matches, random_array

ARRAY = random_array((2, 3, 4), np.float64)
X = torch.from_numpy(ARRAY)


@pytest.mark.parametrize("order", [0, 1, 2, -1.5, np.inf, -np.inf])
def test_vector_norms(order):
    expected = np.linalg.norm(ARRAY, order, 1, True)
    assert_matches(torch.linalg.norm(X, order, 1, True), expected, 1e-12)
    assert_matches(torch.linalg.vector_norm(X, order, [1], True), expected, 1e-12)
    of_all = np.linalg.norm(ARRAY.ravel(), order)
    assert_matches(torch.linalg.norm(X.flatten(), order), of_all, 1e-12)
    assert_matches(torch.linalg.vector_norm(X, ord=order), of_all, 1e-12)


def test_the_default_and_frobenius():
    assert_matches(torch.linalg.norm(X), np.linalg.norm(ARRAY), 1e-12)
    assert_matches(torch.linalg.norm(X[0], "fro"), np.linalg.norm(ARRAY[0]), 1e-12)
    assert_matches(torch.linalg.norm(X, dim=(0, 2)), np.linalg.norm(ARRAY, axis=(0, 2)), 1e-12)
    out = torch.empty((), dtype=torch.float64)
    assert torch.linalg.norm(torch.ones(4), dtype=torch.float64, out=out).item() == out.item() == 2


@pytest.mark.parametrize("order", [1, -1, 2, -2, np.inf, -np.inf, "fro", "nuc"])
def test_matrix_norms(order):
    assert_matches(torch.linalg.norm(X[0], order), np.linalg.norm(ARRAY[0], order), 1e-12)
    expected = np.linalg.norm(ARRAY, order, (2, 0), True)
    assert_matches(torch.linalg.matrix_norm(X, order, (2, 0), True), expected, 1e-12)
    assert_matches(
        torch.linalg.cond(X[..., 1:], order), np.linalg.cond(ARRAY[..., 1:], order), 1e-9
    )


def test_the_defaults_and_the_dtypes_of_a_matrix_norm():
    assert_matches(torch.linalg.matrix_norm(X), np.linalg.norm(ARRAY, axis=(1, 2)), 1e-12)
    assert torch.linalg.matrix_norm(X, dim=(0, 1), keepdim=True).shape == (1, 1, 4)
    ones, out = torch.ones(2, 2, dtype=torch.complex64), torch.empty((), dtype=torch.float64)
    assert torch.linalg.norm(ones, 1, dtype=torch.complex128, out=out) == 2
    assert torch.linalg.norm(ones.real.double(), out=torch.empty(())) == 2
    with pytest.raises(RuntimeError, match="float32 is no wider form of the input's float64"):
        torch.linalg.matrix_norm(X, 2, dtype=torch.float32)


def test_the_nuclear_norm():
    assert_matches(X[0].norm("nuc"), np.linalg.norm(ARRAY[0], "nuc"), 1e-12)
    assert_matches(X.norm("nuc", (0, 1)), np.linalg.norm(ARRAY, "nuc", (0, 1)), 1e-12)


def test_no_vector_norm_stands_in_for_a_matrix_norm():
    with pytest.raises(RuntimeError, match="'fro' or 'nuc', not 3"):
        torch.linalg.norm(X[0], 3)
    with pytest.raises(RuntimeError, match="1 or 2 dimensions to reduce, not 3"):
        torch.linalg.norm(X, 2)
    with pytest.raises(RuntimeError, match="'fro' is no norm over 1"):
        torch.linalg.norm(X, "fro", 0)
