"""The derivatives of sums, products, maxima and minima, lerp, addcmul and addcdiv."""

import pytest

import c10lite as torch
from gradients import check_expression, expressions, variable


@expressions(
    """x + y; x.add(y, alpha=-2); x.clone().add_(y); x.sub(y, alpha=3); 2 - x; x.clone().sub_(y);
    x * y; x * 3; x * x; x.clone().mul_(y); x.maximum(y); x.minimum(y); x.lerp(y, z);
    x.clone().lerp_(y, 0.3); x.addcmul(y, z, value=2); x.clone().addcmul_(y, z);
    x.addcdiv(y, z, value=-2); x.clone().addcdiv_(y, z)"""
)
def test_against_finite_differences(expression):
    check_expression(expression, x=variable(2, 3), y=variable(3, seed=1), z=variable(2, 1, seed=2))


@pytest.mark.parametrize(
    ("function", "left", "right"),
    [
        (torch.maximum, [0.5, 0, 0.5], [0.5, 1, 0.5]),
        (torch.minimum, [0.5, 1, 0.5], [0.5, 0, 0.5]),
        (torch.pow, [0, 0, 1], [0, 0, 0]),
        (torch.atan2, [0, 0.5, 0.5], [0, 0, -0.5]),
        (torch.clamp_min, [1, 0, 1], [0, 1, 0]),
    ],
)
def test_ties_and_zeros(function, left, right):
    x = torch.tensor([0.0, 0, 1], requires_grad=True)
    y = torch.tensor([0.0, 2, 1], requires_grad=True)
    function(x, y).sum().backward()
    assert (x.grad.tolist(), y.grad.tolist()) == (left, right)


def test_each_operand_gets_its_own_dtype_and_shape():
    x = torch.tensor([1, 2], dtype=torch.float16, requires_grad=True)
    y = torch.tensor(3, dtype=torch.float64, requires_grad=True)
    (x * y * torch.tensor([1, 2])).sum().backward()
    assert (x.grad.dtype, x.grad.tolist()) == (torch.float16, [3, 6])
    assert (y.grad.dtype, y.grad.tolist()) == (torch.float64, 5)
