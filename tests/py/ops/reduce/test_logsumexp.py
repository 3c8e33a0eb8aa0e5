"""The values and the errors of logsumexp."""

import numpy as np
import pytest

import c10lite as torch
from reduce_cases import INF, NAN
from support import assert_matches, random_array


@pytest.mark.parametrize(("dtype", "rtol"), [("float16", 1e-3), ("float32", 2e-7), ("f8", 1e-14)])
@pytest.mark.parametrize("dim", [0, 1, -1, (0, 2), (0, 1, 2)])
def test_logsumexp_of_large_numbers(dtype, rtol, dim):
    array = (random_array((3, 301, 37), np.float64) * 5 + 1000).astype(dtype)
    expected = 1000 + np.log(np.exp(array.astype(np.float64) - 1000).sum(dim, keepdims=True))
    assert_matches(torch.from_numpy(array).logsumexp(dim, True), expected.astype(dtype), rtol)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("length", [3, 9001])
def test_logsumexp_of_special_values(dtype, length):
    array = np.full((6, length), -INF, dtype)
    array[:, 0] = -INF, INF, 2, NAN, INF, 0
    array[:, -1] = -INF, INF, -INF, INF, NAN, INF
    expected = np.array([-INF, INF, 2, NAN, NAN, INF], dtype)
    assert_matches(torch.logsumexp(torch.from_numpy(array), 1), expected)
    assert_matches(torch.logsumexp(torch.from_numpy(array.T.copy()), 0), expected)


def test_logsumexp_of_odd_tensors():
    assert_matches(torch.empty(0, 2).logsumexp(0), np.float32([-INF, -INF]))
    assert_matches(torch.tensor(3).logsumexp(0), np.float32(3))
    assert_matches(torch.tensor([False, False]).logsumexp(0), np.float32(np.log(2)), 1e-7)
    assert torch.empty(2, 3, device="meta").logsumexp(1).shape == (2,)
