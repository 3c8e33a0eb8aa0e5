"""The derivatives of var and std."""

from gradients import check_expression, expressions, variable


@expressions(
    """x.var(); x.var((0, 1), False); x.var(1, correction=0.5, keepdim=True); x.std(); x.std(1)"""
)
def test_against_finite_differences(expression):
    check_expression(expression, x=variable(2, 3, 2))
