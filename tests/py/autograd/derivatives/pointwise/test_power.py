"""The derivatives of pow and atan2."""

import c10lite as torch
from gradients import check_expression, expressions, variable


@expressions(
    """x ** 2; x ** 3; x ** 0; x ** -1; x.abs() ** 0.5; 2 ** x; x.abs() ** y; x.abs().pow_(y);
    x ** torch.tensor([0, 1, 4]); torch.tensor([1, 2, 3]) ** x; x.atan2(y); x.clone().atan2_(y)"""
)
def test_against_finite_differences(expression):
    check_expression(expression, x=variable(2, 3), y=variable(3, seed=1))


def test_a_power_of_zero_stops_even_an_infinite_gradient():
    x = torch.tensor([2.0], requires_grad=True)
    (x ** torch.zeros(1)).backward(torch.tensor([float("inf")]))
    assert x.grad.tolist() == [0]
