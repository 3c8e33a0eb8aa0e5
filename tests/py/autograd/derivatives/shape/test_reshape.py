"""The derivatives of view, reshape and flatten."""

from gradients import check_expression, expressions, variable


@expressions(
    """x.view(6, 4); x.reshape(-1); x.mT.reshape(-1); x.flatten(1); x.unflatten(2, (2, 2));
    x.view_as(x.flatten())"""
)
def test_against_finite_differences(expression):
    check_expression(expression, x=variable(2, 3, 4))
