"""The derivatives of the scans."""

import pytest

import c10lite as torch
from gradients import check_expression, expressions, variable

INF = float("inf")


@expressions(
    """x.cumsum(1); x.clone().cumsum_(-1); s.cumsum(0); x.cumprod(1); x.clone().cumprod_(0);
    s.cumprod(0); z.cumprod(0); x.cummax(1).values; x.cummin(-1).values; x.logcumsumexp(1);
    (3 * x).logcumsumexp(-1); s.logcumsumexp(0)"""
)
def test_against_finite_differences(expression):
    z = variable(3, 2, dtype=torch.complex128)
    check_expression(expression, x=variable(2, 3, 2), s=variable(), z=z)


@pytest.mark.parametrize("values", [[2, 0, 3], [0, 2, 0, 3, 4]])
def test_products_with_zeros(values):
    x = torch.tensor(values, dtype=torch.float64, requires_grad=True)
    check_expression("x.cumprod(0)", x=x)


def test_a_zero_beats_later_factors_that_overflow():
    x = torch.tensor([3, 0] + [1e30] * 20, requires_grad=True)
    x.cumprod(0).sum().backward()
    assert x.grad.tolist() == [1, INF] + [0] * 20


def test_slopes_of_large_and_infinite_exponents():
    x = torch.tensor([-INF, -INF, 1e9, 1e9], requires_grad=True)
    x.logcumsumexp(0)[2:].sum().backward()
    assert x.grad.tolist() == [0, 0, 1.5, 0.5]
