"""diff, gradient and the trapezoid rules."""

import numpy as np
import pytest

import c10lite as torch
from support import assert_matches, random_array

Y = random_array((4, 5), "float64")
X = np.cumsum(random_array(5, "float64", 1) ** 2 + 0.1)


@pytest.mark.parametrize("dtype", ["bool", "int8", "float64"])
@pytest.mark.parametrize("n", [0, 1, 3, 99])
def test_diff(dtype, n):
    array = random_array((4, 5), dtype)
    x = torch.from_numpy(array)
    assert_matches(x.diff(n, 0, x[:2], x), np.diff(array, n, 0, array[:2], array))


@pytest.mark.parametrize("edge_order", [1, 2])
def test_gradient(edge_order):
    y = torch.from_numpy(Y)
    slopes = torch.gradient(y, spacing=[2, 0.5], edge_order=edge_order)
    for slope, expected in zip(slopes, np.gradient(Y, 2, 0.5, edge_order=edge_order), strict=True):
        assert_matches(slope, expected, 1e-12)
    (slope,) = torch.gradient(y, spacing=[torch.from_numpy(X)], dim=-1, edge_order=edge_order)
    assert_matches(slope, np.gradient(Y, X, axis=-1, edge_order=edge_order), 1e-12)


def test_trapezoids():
    y, x = torch.from_numpy(Y), torch.from_numpy(X)
    areas = (Y[:, 1:] + Y[:, :-1]) / 2
    assert_matches(torch.trapezoid(y, x), areas @ np.diff(X), 1e-12)
    assert_matches(torch.trapz(y.T, dx=3, dim=0), 3 * areas.sum(1), 1e-12)
    assert_matches(torch.cumulative_trapezoid(y, x), np.cumsum(areas * np.diff(X), 1), 1e-12)
    assert_matches(torch.cumulative_trapezoid(y), np.cumsum(areas, 1), 1e-12)


def test_bytes_do_not_wrap_around():
    y, x = torch.tensor([[200, 200], [3, 1]], dtype=torch.uint8)
    assert torch.trapezoid(y, x) == -400
    assert torch.gradient(x)[0].tolist() == [-2, -2]


@pytest.mark.parametrize(
    ("call", "text"),
    [
        (lambda y: y.diff(-1), "negative"),
        (lambda y: y[0, 0].diff(), "1 dimension"),
        (lambda y: torch.gradient(y, edge_order=3), "edge_order"),
        (lambda y: torch.gradient(y, edge_order=2), "too short"),
        (lambda y: torch.gradient(y, dim=(1, -1)), "more than once"),
        (lambda y: torch.gradient(y, spacing=[1]), "1 spacings"),
        (lambda y: torch.gradient(y, spacing=[y[0]], dim=0), "coordinates"),
        (lambda y: torch.trapezoid(y, y[:, 0]), "x has 2 elements"),
        (lambda y: torch.trapezoid(y.bool()), "bool"),
    ],
)
def test_errors(call, text):
    with pytest.raises(RuntimeError, match=text):
        call(torch.ones(2, 3))
