"""The derivatives of sums, means, products, norms and counts."""

import pytest

import c10lite as torch
from gradients import check_expression, expressions, variable


@expressions(
    """x.sum(); x.sum((0, -1)); x.sum(1, True); s.sum(0); x.mean(); x.mean(-1); x[:0].mean(1);
    x.prod(); x.prod(1); x.prod(-1, True); s.prod(0); x.norm(); x.norm(0); x.norm(1, 1);
    x.norm(2, (0, 2), True); x.norm(0.5, 0); x.norm(3, -1); x.norm(-1.5); x.norm(float('inf'), 1);
    x.norm(-float('inf')); x.nansum(1); x.nanmean(); x.dist(s, 3); x.renorm(2, 1, 1.5)"""
)
def test_against_finite_differences(expression):
    check_expression(expression, x=variable(2, 3, 2), s=variable())


@pytest.mark.parametrize("values", [[2, 0, 3], [0, 2, 0, 3, 4]])
def test_a_product_with_zeros(values):
    check_expression("x.prod()", x=torch.tensor(values, dtype=torch.float64, requires_grad=True))


@pytest.mark.parametrize(("dtype", "large"), [(torch.float32, 1e30), (torch.float64, 1e300)])
def test_a_zero_beats_factors_that_overflow(dtype, large):
    x = torch.tensor([large, large, 0, 2, large, large], dtype=dtype, requires_grad=True)
    x.prod().backward()
    assert x.grad.tolist() == [0, 0, float("inf"), 0, 0, 0]


def test_nansum_has_no_slope_at_nan_only():
    x = torch.tensor([1, float("nan"), float("inf")], requires_grad=True)
    x.nansum().backward()
    assert x.grad.tolist() == [1, 0, 1]


@pytest.mark.parametrize("order", [2, 3.5])
def test_a_norm_of_zero_has_the_tangent_zero(order):
    forward_ad = torch.autograd.forward_ad
    with forward_ad.dual_level():
        x = forward_ad.make_dual(torch.zeros(3), torch.ones(3))
        assert forward_ad.unpack_dual(x.norm(order)).tangent.item() == 0
