"""The values of the logarithms of probability, where their factors meet 0."""

import numpy as np

import c10lite as torch
from support import assert_matches


def test_a_factor_of_zero_cancels_all_but_nan():
    y = torch.tensor([0, -1, np.inf, np.nan])
    for function in (torch.xlogy, torch.special.xlog1py):
        assert_matches(function(0, y), np.array([0, 0, 0, np.nan], "float32"))
    assert_matches(torch.xlogy(2, y), np.array([-np.inf, np.nan, np.inf, np.nan], "float32"))


def test_logit_clamps_only_with_eps():
    p = torch.tensor([-1, 0, 0.5, 1], dtype=torch.float64)
    assert_matches(p.logit(), np.array([np.nan, -np.inf, 0, np.inf]))
    assert_matches(p.logit(0.25), np.log([1 / 3, 1 / 3, 1, 3]))
