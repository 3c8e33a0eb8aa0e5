"""cov and corrcoef, and the other statistics that are composites."""

import numpy as np
import pytest

import c10lite as torch
from support import assert_matches, random_array

X = random_array((3, 6), "float64")
WEIGHTS = {"fweights": np.arange(6), "aweights": random_array(6, "float64", 1) ** 2}


@pytest.mark.parametrize("names", [[], ["fweights"], ["aweights"], list(WEIGHTS)])
@pytest.mark.parametrize("array", [X, X[0], X + 1j * X[::-1] ** 2])
def test_cov(array, names):
    weights = {name: WEIGHTS[name] for name in names}
    result = torch.from_numpy(array).cov(**{k: torch.from_numpy(v) for k, v in weights.items()})
    assert_matches(result, np.cov(array, **weights), 1e-12)


def test_corrcoef():
    assert_matches(torch.from_numpy(X).corrcoef(), np.corrcoef(X), 1e-12)


def test_statistics_in_pairs():
    x = torch.from_numpy(X)
    for pair, expected in (
        (x.aminmax(dim=1), (X.min(1), X.max(1))),
        (torch.var_mean(x, 0, correction=2), (X.var(0, ddof=2), X.mean(0))),
        (torch.var_mean(x, False), (X.var(), X.mean())),
        (torch.std_mean(x, 1, False), (X.std(1), X.mean(1))),
    ):
        for result, values in zip(pair, expected, strict=True):
            assert_matches(result, values, 1e-12)


def test_statistics_that_skip_nan():
    array = np.where(X > 1, np.nan, X)
    assert_matches(torch.from_numpy(array).nansum(1), np.nansum(array, 1), 1e-12)
    assert_matches(torch.from_numpy(array).nanmean(), np.nanmean(array), 1e-12)
    assert torch.full((70_000,), 3.0).half().nanmean() == 3


def test_renorm_shortens_only_long_slices():
    result = torch.tensor([[3.0, 4], [0, 1], [0, 0]]).renorm(2, 0, 2.5)
    assert_matches(result, np.float32([[1.5, 2], [0, 1], [0, 0]]), 1e-6)


def test_on_the_meta_device():
    x = torch.empty(3, 6, device="meta")
    assert x.cov(fweights=x[0].long(), aweights=x[0]).shape == x.corrcoef().shape == (3, 3)


@pytest.mark.parametrize(
    ("call", "text"),
    [
        (lambda x: x[None].cov(), "at most 2 dimensions"),
        (lambda x: x.cov(fweights=x[0]), "integers"),
        (lambda x: x.cov(aweights=x[:, 0]), "3 observations"),
        (lambda x: x.cov(aweights=-x[0]), "negative"),
        (lambda x: x.cov(aweights=0 * x[0]), "sum to 0"),
        (lambda x: x.long().nanmean(), "int64"),
        (lambda x: x.renorm(0, 0, 1), "positive"),
        (lambda x: x[0].renorm(2, 0, 1), "2 dimensions"),
    ],
)
def test_errors(call, text):
    with pytest.raises(RuntimeError, match=text):
        call(torch.ones(2, 3))
