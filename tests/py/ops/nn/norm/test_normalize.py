"""The values and the errors of normalize and cosine_similarity."""

import math

import numpy as np
import pytest

import c10lite as torch
import c10lite.nn.functional as F
from nn_checks import TOLERANCE
from support import assert_matches, random_array


@pytest.mark.parametrize("p", [1, 2, math.inf])
@pytest.mark.parametrize("dim", [0, 1, -1])
def test_normalize(p, dim):
    array = random_array((4, 30, 5))
    expected = array / np.linalg.norm(array.astype(np.float64), p, dim, keepdims=True)
    result = F.normalize(torch.from_numpy(array), p, dim)
    assert_matches(result, expected.astype(np.float32), rtol=1e-6)


def test_normalize_divides_by_no_less_than_eps():
    assert F.normalize(torch.zeros(1, 2)).tolist() == [[0, 0]]
    x = torch.tensor([[3.0, 4.0]])
    assert F.normalize(x, eps=8, out=x).tolist() == [[0.375, 0.5]]


@pytest.mark.parametrize("dtype", TOLERANCE)
@pytest.mark.parametrize("dim", [0, 1, -1])
def test_cosine_similarity_broadcasts_first(dtype, dim):
    x, y = random_array((4, 1, 37), dtype) * 300, random_array((5, 37), dtype, 1) * 300
    a, b = np.broadcast_arrays(x.astype(np.float64), y.astype(np.float64))
    expected = (a * b).sum(dim) / np.linalg.norm(a, axis=dim) / np.linalg.norm(b, axis=dim)
    result = F.cosine_similarity(torch.from_numpy(x), torch.from_numpy(y), dim)
    assert_matches(result, expected.astype(dtype), atol=TOLERANCE[dtype])


def test_cosine_similarity_divides_by_no_less_than_eps():
    x = torch.tensor([[3.0, 4.0], [0.0, 0.0]], dtype=torch.float16)
    assert torch.cosine_similarity(x, x).tolist() == [1, 0]
    assert torch.cosine_similarity(x, x.to(torch.int64), eps=10).tolist() == [0.25, 0]


def test_normalize_over_several_dimensions():
    array = random_array((4, 3, 5))
    expected = array / np.abs(array).sum((1, 2), keepdims=True)
    assert_matches(F.normalize(torch.from_numpy(array), 1, dim=(1, 2)), expected, rtol=1e-6)
