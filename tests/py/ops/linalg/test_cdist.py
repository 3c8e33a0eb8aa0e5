"""The values and the errors of cdist."""

import numpy as np
import pytest

import c10lite as torch
from support import assert_matches, random_array

ORDERS = [0, 0.5, 1, 2, 3, np.inf]
MODES = [
    "use_mm_for_euclid_dist_if_necessary",
    "use_mm_for_euclid_dist",
    "donot_use_mm_for_euclid_dist",
]


def distances(a, b, p):
    gaps = a[..., :, None, :].astype(np.float64) - b[..., None, :, :]
    return np.linalg.norm(gaps, p, axis=-1).astype(a.dtype)


@pytest.mark.parametrize(("dtype", "rtol"), [("float16", 1e-3), ("float32", 1e-6), ("f8", 1e-14)])
@pytest.mark.parametrize("p", ORDERS)
def test_batches_broadcast(dtype, rtol, p):
    a, b = random_array((2, 1, 7, 5), dtype), random_array((3, 5, 70), dtype, 1).swapaxes(1, 2)
    result = torch.cdist(torch.from_numpy(a), torch.from_numpy(b), p)
    assert_matches(result, distances(a, b, p), rtol)


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("scale", [1, 1e3, 1e19])
def test_near_points_far_from_the_origin(mode, scale):
    centres = random_array((2, 3, 40), seed=1).repeat(90, 1)
    points = (centres + random_array((2, 270, 40)) * 1e-4) * np.float32(scale)
    x = torch.from_numpy(points)
    near = np.kron(np.eye(3), np.ones((90, 90))) == 1
    result = torch.cdist(x, x, compute_mode=mode).numpy()
    np.testing.assert_allclose(result[:, near], distances(points, points, 2)[:, near], rtol=1e-6)


@pytest.mark.parametrize("p", ORDERS)
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_nan_and_infinity(p, dtype):
    a = np.zeros((33, 70), dtype)
    a[:2, 1] = np.nan, np.inf
    result = torch.cdist(torch.from_numpy(a), torch.from_numpy(np.zeros_like(a)), p)
    assert_matches(result[:3, 0], np.array([np.nan, np.inf if p else 1, 0], dtype))


def test_empty_and_meta_tensors():
    assert_matches(torch.cdist(torch.ones(2, 0), torch.ones(3, 0)), np.zeros((2, 3), np.float32))
    assert torch.cdist(torch.ones(0, 4, 5), torch.ones(3, 5)).shape == (0, 4, 3)
    x = torch.empty(2, 4, 5, device="meta")
    assert torch.cdist(x, x).shape == (2, 4, 4)


@pytest.mark.parametrize(
    ("call", "error", "text"),
    [
        (lambda x: torch.cdist(x, x, -1), RuntimeError, "p must be"),
        (lambda x: torch.cdist(x, x, np.nan), RuntimeError, "p must be"),
        (lambda x: torch.cdist(x, x, compute_mode="fast"), ValueError, "not 'fast'"),
        (lambda x: torch.cdist(x[0], x), RuntimeError, "at least 2 dimensions"),
        (lambda x: torch.cdist(x, x.t()), RuntimeError, "differ in length"),
        (lambda x: torch.cdist(x, x.to(torch.float64)), RuntimeError, "float32 and float64"),
        (lambda x: torch.cdist(x > 0, x > 0), RuntimeError, "floating-point"),
    ],
)
def test_errors(call, error, text):
    with pytest.raises(error, match=text):
        call(torch.ones(2, 3))


@pytest.mark.parametrize(("dtype", "rtol"), [("float16", 1e-3), ("float32", 1e-6), ("f8", 1e-14)])
@pytest.mark.parametrize("count", [0, 1, 2, 64, 65, 129, 200])
def test_pdist_is_the_upper_triangle(count, dtype, rtol):
    points = random_array((5, count), dtype).T
    for p in (1, 2, np.inf):
        expected = distances(points, points, p)[np.triu_indices(count, 1)]
        assert_matches(torch.pdist(torch.from_numpy(points), p), expected, rtol)
