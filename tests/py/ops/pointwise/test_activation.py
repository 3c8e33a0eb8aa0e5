"""The values and the errors of activation functions."""

import numpy as np
import pytest

import c10lite as torch
import c10lite.nn.functional as F
from pointwise_cases import ACTIVATIONS, FLOATS, assert_close_to, sample


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize(("function", "arguments", "reference"), ACTIVATIONS)
def test_activations(function, arguments, reference, dtype):
    array = sample(dtype)
    assert_close_to(function(torch.from_numpy(array), **arguments), reference, array, dtype)


def test_softplus_does_not_overflow_below_a_high_threshold():
    for dtype in (torch.float32, torch.float64):
        assert F.softplus(torch.tensor([900], dtype=dtype), threshold=1000).tolist() == [900]


def test_tanh_of_float64_is_within_3_ulp():
    x = np.concatenate([np.linspace(-21, 21, 200_001), np.geomspace(1e-320, 1, 20_001)])
    exact = np.tanh(x.astype(np.longdouble))
    found = torch.tensor(x).tanh().numpy()
    assert (abs(found - exact) <= 3 * np.spacing(abs(found))).all()
    ends = torch.tensor([-0.0, np.inf, -np.inf, np.nan], dtype=torch.float64).tanh()
    assert repr(ends.tolist()) == "[-0.0, 1.0, -1.0, nan]"
