"""The derivatives of tril and triu."""

from gradients import check_expression, expressions, variable


@expressions("""x.tril(); x.T.tril(-1); x.triu(1); x.clone().tril_(1); x.clone().triu_()""")
def test_against_finite_differences(expression):
    check_expression(expression, x=variable(2, 3))
