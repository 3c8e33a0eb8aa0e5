"""The derivatives of cat and stack."""

from gradients import check_expression, expressions, variable


@expressions(
    """torch.cat([x, y, x], 1); torch.cat([x, torch.zeros(0), y], -1); torch.stack([x, y], -1);
    torch.stack([x, torch.ones_like(y)], 1)"""
)
def test_against_finite_differences(expression):
    check_expression(expression, x=variable(2, 3, 4), y=variable(2, 3, 4, seed=1))
