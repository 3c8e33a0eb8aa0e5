"""The values and the errors of activation functions."""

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
