"""The derivatives of the piecewise activations."""

import pytest

import c10lite as torch
import c10lite.nn.functional as F
from gradients import check_expression, expressions, variable


@expressions(
    """F.hardtanh(x); F.hardtanh_(x.clone()); F.relu6(9 * x); F.relu6(9 * x, inplace=True);
    F.hardsigmoid(4 * x); F.hardswish(4 * x); F.hardswish(4 * x, inplace=True); F.prelu(x, w);
    F.prelu(x, w[:1]); F.softshrink(x); F.hardshrink(x); F.threshold(x, 0.1, 2)"""
)
def test_against_finite_differences(expression):
    check_expression(expression, x=variable(2, 3), w=variable(3, seed=1))


@pytest.mark.parametrize("create_graph", [False, True])
@pytest.mark.parametrize("inplace", [False, True])
def test_a_bound_that_is_rounded_still_stops_the_gradient(inplace, create_graph):
    x = torch.tensor([-1, 0, 1], dtype=torch.float16, requires_grad=True)
    total = F.hardtanh(x.clone(), -0.1, 0.1, inplace).sum()
    assert torch.autograd.grad(total, x, create_graph=create_graph)[0].tolist() == [0, 1, 0]
