"""The derivatives of softmax and log_softmax."""

import math

import pytest

import c10lite as torch
from fused_gradients import check_fused, each_float_dtype
from gradients import check_expression, expressions, variable


@expressions(
    """x.softmax(0); x.softmax(-1); x[0, 0].softmax(0); x.softmax(1, dtype=torch.float64);
    x.log_softmax(0); x.T.log_softmax(-1); x[0, 0].log_softmax(-1); x[:, :0].softmax(1)"""
)
def test_against_finite_differences(expression):
    check_expression(expression, x=variable(2, 3))


@each_float_dtype
@pytest.mark.parametrize("function", [torch.softmax, torch.log_softmax])
@pytest.mark.parametrize("shape", [(3, 7, 1043), (3, 1043, 7)], ids=str)
@pytest.mark.parametrize("dim", [1, -1])
def test_softmax_kernels(function, shape, dim, dtype):
    x = variable(*reversed(shape), dtype=dtype).permute(2, 1, 0)
    check_fused(lambda x: function(x, dim), x, also_expanded=True)


@pytest.mark.parametrize("function", [torch.softmax, torch.log_softmax])
def test_softmax_in_another_dtype(function):
    x = variable(5, 37, dtype=torch.bfloat16)
    check_fused(lambda x: function(x, 1, dtype=torch.float32), x, also_expanded=True)


def test_a_masked_score_gets_no_gradient():
    x = torch.tensor([0, -math.inf, 0], requires_grad=True)
    assert torch.autograd.grad(x.softmax(0)[0], x)[0].tolist() == [0.25, 0, -0.25]
    assert torch.autograd.grad(x.log_softmax(0)[0], x)[0].tolist() == pytest.approx([0.5, 0, -0.5])
