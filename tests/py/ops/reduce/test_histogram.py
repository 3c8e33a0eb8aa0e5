"""histc and histogram."""

import numpy as np
import pytest

import c10lite as torch
from reduce_cases import INF, NAN
from support import assert_matches, random_array


@pytest.mark.parametrize("density", [False, True])
@pytest.mark.parametrize("bins", [1, 13, [-9, -0.1, 0, 0.01, 0.5, 0.75]])
def test_histogram(bins, density):
    x, weights = random_array((40, 30), "float64").T, random_array((30, 40), "float64", 1) ** 2
    given = bins if isinstance(bins, int) else torch.tensor(bins, dtype=torch.float64)
    result = torch.from_numpy(x).histogram(given, weight=torch.from_numpy(weights), density=density)
    hist, edges = np.histogram(x, bins, weights=weights, density=density)
    assert_matches(result.hist, hist, 1e-11)
    assert_matches(result.bin_edges, edges, 1e-14)


def test_edges_and_what_lies_outside():
    x = torch.tensor([0, 0.3, 0.7, 1, 1.1, -INF, NAN])
    assert x.histc(10, 0, 1).tolist() == [1, 0, 0, 1, 0, 0, 0, 1, 0, 1]
    assert x.histogram(torch.tensor([0, 0.3, 0.3, 1])).hist.tolist() == [1, 0, 3]
    assert x.histogram(torch.tensor([-INF, 0.5, INF])).hist.tolist() == [3, 3]


def test_a_range_with_no_width_or_too_much():
    assert torch.ones(4).histc(3).tolist() == [0, 4, 0]
    assert torch.ones(4).histogram(2).bin_edges.tolist() == [0.5, 1, 1.5]
    assert torch.full((4,), 1e30).histc(3).sum() == 4
    assert torch.tensor([-3e38, 1, 3e38]).histc(3).tolist() == [1, 1, 1]
    assert torch.tensor([-1e308, 1, 1e308], dtype=torch.float64).histc(3).tolist() == [1, 1, 1]


def test_on_the_meta_device():
    x = torch.empty(5, device="meta")
    assert x.histc(4).shape == x.histogram(4).hist.shape == x.histogram(x).hist.shape == (4,)


@pytest.mark.parametrize(
    ("call", "text"),
    [
        (lambda x: x.histc(0), "bins must be positive"),
        (lambda x: x.histc(3, 2, 1), "from 2 to 1"),
        (lambda x: (x / 0).histc(), "finite"),
        (lambda x: x.long().histc(), "int64"),
        (lambda x: x.histogram(3, range=[1]), "2 numbers"),
        (lambda x: x.histogram(x.double()), "float64"),
        (lambda x: x.histogram(3, weight=x[1:]), "weight"),
    ],
)
def test_errors(call, text):
    with pytest.raises(RuntimeError, match=text):
        call(torch.ones(3))
