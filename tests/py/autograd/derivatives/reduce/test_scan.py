"""The derivatives of cumsum."""

from gradients import check_expression, expressions, variable


@expressions("""x.cumsum(1); x.clone().cumsum_(-1); s.cumsum(0)""")
def test_against_finite_differences(expression):
    check_expression(expression, x=variable(2, 3, 2), s=variable())
