"""The derivatives of medians, quantiles and modes."""

import c10lite as torch
from gradients import check_expression, expressions, variable


@expressions(
    """x.median(); x.nanmedian(); x.median(0).values; x.nanmedian(1, True).values;
    x.kthvalue(2).values; x.mode(0).values; x.quantile(0.3); x.nanquantile(q, 1)"""
)
def test_against_finite_differences(expression):
    q = torch.tensor([0.1, 0.6], dtype=torch.float64, requires_grad=True)
    check_expression(expression, x=variable(3, 4), q=q)


def test_equal_medians_share_the_gradient():
    x = torch.tensor([2, 1, float("nan"), 2, 3], requires_grad=True)
    assert torch.autograd.grad(x.nanmedian(), x)[0].tolist() == [0.5, 0, 0, 0.5, 0]
    assert torch.autograd.grad(x.median(), x)[0].tolist() == [0, 0, 1, 0, 0]
