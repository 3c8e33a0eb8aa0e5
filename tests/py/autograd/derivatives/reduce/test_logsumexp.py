"""The derivatives of logsumexp."""

from gradients import check_expression, expressions, variable


@expressions("""x.logsumexp((0, 1)); x.logsumexp(-1, True); s.logsumexp(0)""")
def test_against_finite_differences(expression):
    check_expression(expression, x=variable(2, 3, 2), s=variable())
