"""The derivatives of quotients and remainders."""

from gradients import check_expression, expressions, variable


@expressions(
    """x / y; x / 4; 2 / x; x.clone().div_(y); x // y; x.div(y, rounding_mode='trunc'); x % y;
    2 % y; x.clone().remainder_(y); x.fmod(y); x.clone().fmod_(0.7)"""
)
def test_against_finite_differences(expression):
    check_expression(expression, x=variable(2, 3), y=variable(3, seed=1))
