"""The derivatives of the largest and the smallest element."""

from gradients import check_expression, expressions, variable


@expressions(
    """x.max(); x.min(); x.amax((0, 2)); x.amin(1, True); x.max(1).values; x.min(-1, True).values;
    s.max(0).values"""
)
def test_against_finite_differences(expression):
    check_expression(expression, x=variable(2, 3, 2), s=variable())
