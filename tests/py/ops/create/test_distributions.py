"""The statistical tests are seeded, with bounds that a sound sampler misses once in a million."""

import math

import numpy as np
import pytest

import c10lite as torch
from sample_statistics import distance_from_uniform, doubles, gamma_cdf, normal_cdf, worst_deviation

N = 100_000
DTYPES = [torch.float32, torch.float64]


@pytest.fixture(autouse=True)
def _seed():
    torch.manual_seed(1)


@pytest.mark.parametrize("dtype", DTYPES)
def test_continuous_fills(dtype):
    x = torch.empty(N, dtype=dtype)
    assert distance_from_uniform(np.arctan((doubles(x.cauchy_(2, 3)) - 2) / 3) / np.pi + 0.5) < 2.7
    assert distance_from_uniform(np.exp(-2.5 * doubles(x.exponential_(2.5)))) < 2.7
    assert distance_from_uniform(normal_cdf((np.log(doubles(x.log_normal_())) - 1) / 2)) < 2.7


def test_an_exponential_value_is_never_rounded_to_zero():
    assert torch.empty(N, dtype=torch.float16).exponential_(1e6).min() > 0
    assert not torch.empty(9).exponential_(math.inf).any()


@pytest.mark.parametrize("dtype", [*DTYPES, torch.int16])
def test_geometric(dtype):
    counts = torch.empty(N, dtype=dtype).geometric_(0.3).long().clamp(max=20).numpy()
    assert worst_deviation(counts, [0, *(0.3 * 0.7**k for k in range(19)), 0.7**19]) < 5.5


@pytest.mark.parametrize("dtype", [torch.uint8, torch.int8, torch.int32, torch.int64])
def test_geometric_integers_stop_at_the_largest(dtype):
    assert torch.empty(9, dtype=dtype).geometric_(1e-30).tolist() == [torch.iinfo(dtype).max] * 9


def worst_count(samples, log_mass, mean, spread):
    """worst_deviation, with the tails pooled where they are too thin to count."""
    first = max(0, int(mean - 8 * spread))
    masses = np.exp([log_mass(k) for k in range(first, int(mean + 8 * spread) + 12)])
    low, high = np.flatnonzero(masses * N > 20)[[0, -1]]
    pooled = np.bincount(np.arange(len(masses)).clip(low, high) - low, masses)
    assert (samples == samples.floor()).all()
    return worst_deviation((samples.long().numpy() - first).clip(low, high) - low, pooled)


def log_poisson(k, mean):
    return k * math.log(mean) - mean - math.lgamma(k + 1)


@pytest.mark.parametrize("mean", [0.05, 1, 9.9, 10, 17.3, 400])
def test_poisson(mean):
    samples = torch.poisson(torch.full((N,), float(mean)))
    assert worst_count(samples, lambda k: log_poisson(k, mean), mean, mean**0.5) < 5.5


@pytest.mark.parametrize(("n", "p"), [(1, 0.3), (19, 0.5), (20, 0.5), (60, 0.9), (900, 0.8)])
def test_binomial(n, p):
    def log_mass(k):
        return (
            -math.inf
            if k > n
            else math.log(math.comb(n, k)) + k * math.log(p) + (n - k) * math.log(1 - p)
        )

    samples = torch.binomial(torch.full((N,), float(n)), torch.tensor(p))
    assert worst_count(samples, log_mass, n * p, (n * p * (1 - p)) ** 0.5) < 5.5


def test_counts_with_huge_means_are_normal():
    mean = torch.full((N,), 1e16, dtype=torch.float64)
    binomial = torch.binomial(4 * mean, torch.tensor(0.25).double())
    for samples, variance in [(torch.poisson(mean), 1e16), (binomial, 0.75e16)]:
        assert distance_from_uniform(normal_cdf(doubles(samples - mean) / variance**0.5)) < 2.7


def test_certain_outcomes():
    assert torch.poisson(torch.tensor([0, math.inf])).tolist() == [0, math.inf]
    counts, chances = torch.tensor([0.0, 50, 50]), torch.tensor([0.5, 0, 1])
    assert torch.binomial(counts, chances).tolist() == [0, 0, 50]
    extremes = torch._standard_gamma(torch.tensor([0, math.inf]))
    assert extremes.tolist() == [torch.finfo(torch.float32).tiny, math.inf]


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("concentration", [0.2, 0.99, 1, 2.5, 40])
def test_gamma(concentration, dtype):
    samples = torch._standard_gamma(torch.full((N,), concentration, dtype=dtype))
    assert distance_from_uniform(gamma_cdf(concentration, doubles(samples))) < 2.7


def test_dirichlet():
    shares = torch._sample_dirichlet(torch.tensor([1.0, 0.5, 2.5]).expand(N, 3))
    torch.testing.assert_close(shares.sum(1), torch.ones(N))
    assert distance_from_uniform((1 - doubles(shares[:, 0])) ** 3) < 2.7
    sparse = torch._sample_dirichlet(torch.full((1000, 2), 0.01))
    assert 0 < sparse.min() < sparse.max() < 1


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda x: x.cauchy_(0, 0), "cauchy_: sigma must be positive, but is 0"),
        (lambda x: x.exponential_(-1), "lambd must be positive, but is -1"),
        (lambda x: x.log_normal_(0, math.nan), "std must be positive, but is nan"),
        (lambda x: x.geometric_(1), "above 0 and below 1, but is 1"),
        (lambda x: x.long().exponential_(), "int64"),
        (lambda x: torch.poisson(-x), "poisson: each rate must be at least 0, but one is -2"),
        (lambda x: torch.binomial(x, x), "from 0 to 1, but one is 2"),
        (lambda x: torch.binomial(x / 0, x / 4), "finite"),
        (lambda x: torch.binomial(x, x.double()), "float32 and float64"),
        (lambda x: torch._standard_gamma(x * math.nan), "concentration"),
    ],
)
def test_a_bad_parameter_takes_no_draw_and_writes_nothing(call, message):
    x, state = torch.full((3,), 2.0), torch.get_rng_state()
    with pytest.raises(RuntimeError, match=message):
        call(x)
    assert x.tolist() == [2, 2, 2]
    assert torch.equal(torch.get_rng_state(), state)
