"""The derivatives of add_clamp."""

from gradients import check_expression, expressions, variable


@expressions("""x.add_clamp(y, -0.5, 0.5, alpha=2); x.clone().add_clamp_(y, 0, 1)""")
def test_against_finite_differences(expression):
    check_expression(expression, x=variable(2, 3), y=variable(3, seed=1))
