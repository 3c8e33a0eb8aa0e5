"""The derivatives of copies, fills and casts."""

import pytest

import c10lite as torch
from gradients import check_expression, expressions, variable


@expressions(
    """x.clone(); x.mT.contiguous(); x.to(copy=True); x.type_as(y) * y;
    x[None].contiguous(memory_format=torch.channels_last); x.clone().copy_(y[0]);
    x.clone().fill_(y[0, 0, 0]); x.clone().zero_() + y"""
)
def test_against_finite_differences(expression):
    check_expression(expression, x=variable(2, 3, 4), y=variable(2, 3, 4, seed=1))


@pytest.mark.parametrize("dtype", [torch.float32, torch.float16, torch.bfloat16, torch.complex64])
def test_a_gradient_has_the_dtype_of_its_tensor(dtype):
    x = variable(3)
    x.to(dtype).backward(torch.tensor([1, 2, 3], dtype=dtype))
    assert x.grad.dtype == torch.float64
    assert x.grad.tolist() == [1, 2, 3]
