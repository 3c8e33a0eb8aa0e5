"""The spellings of vector norms."""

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


def test_no_vector_norm_stands_in_for_a_matrix_norm():
    for order in (1, 2, np.inf, "nuc"):
        with pytest.raises(NotImplementedError, match="matrix norm"):
            torch.linalg.norm(X[0], order)
    with pytest.raises(RuntimeError, match="1 or 2 dimensions to reduce, not 3"):
        torch.linalg.norm(X, 2)
    with pytest.raises(RuntimeError, match="'fro' is no norm over 1"):
        torch.linalg.norm(X, "fro", 0)
