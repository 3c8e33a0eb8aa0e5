"""The derivatives of unfold and fold."""

from gradients import check_expression, expressions, variable


@expressions(
    """F.unfold(x, 2); F.unfold(x[0], (2, 3), (2, 1), 1, (1, 2)); F.fold(x[0], (2, 4), 2);
    F.fold(x[0, 0], (1, 4), 2, (2, 1), 1, (1, 2))"""
)
def test_against_finite_differences(expression):
    check_expression(expression, x=variable(2, 2, 4, 3))
