"""The derivatives of clamp, where and masked_fill."""

from gradients import check_expression, expressions, variable


@expressions(
    """x.clamp(-0.3, 0.3); x.clamp(min=0); x.clone().clamp_(max=0); x.clamp(y, z); x.clamp(min=y);
    x.clone().clamp_(max=y); torch.where(x > 0, y, z); torch.where(x > 0, 1.0, x);
    x.masked_fill(y > 0, 2); x.clone().masked_fill_(y > 0, z[0, 0])"""
)
def test_against_finite_differences(expression):
    check_expression(expression, x=variable(2, 3), y=variable(3, seed=1), z=variable(2, 1, seed=2))
