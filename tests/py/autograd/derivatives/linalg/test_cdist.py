"""The derivatives of cdist."""

import math

import pytest

import c10lite as torch
from fused_gradients import check_fused, each_float_dtype
from gradients import check_expression, expressions, variable


@expressions(
    """torch.cdist(x, y); torch.cdist(y, x, compute_mode='use_mm_for_euclid_dist');
    torch.cdist(x, y, 0); torch.cdist(x, y, 0.5); torch.cdist(y, x, 1); torch.cdist(x, y, 1.5);
    torch.cdist(x, y, 3); torch.cdist(x, y, float('inf')); torch.cdist(x, y[:0], 3);
    torch.cdist(x[..., :0], y[:, :0])"""
)
def test_against_finite_differences(expression):
    check_expression(expression, x=variable(2, 2, 3), y=variable(2, 3, seed=1))


@each_float_dtype
@pytest.mark.parametrize("p", [1, 1.5, 2, 3, math.inf])
def test_the_cdist_kernel(p, dtype):
    x, y = variable(2, 19, 23, dtype=dtype).mT, variable(29, 19, seed=1, dtype=dtype)
    check_fused(
        lambda x, y: torch.cdist(x, y, p, "donot_use_mm_for_euclid_dist"), x, y, also_expanded=True
    )


@each_float_dtype
def test_cdist_of_many_points(dtype):
    check_fused(
        torch.cdist,
        variable(41, 9, dtype=dtype),
        variable(2, 33, 9, seed=1, dtype=dtype),
        also_expanded=True,
    )


@pytest.mark.parametrize("create_graph", [False, True])
@pytest.mark.parametrize("mode", ["use_mm_for_euclid_dist", "donot_use_mm_for_euclid_dist"])
@pytest.mark.parametrize("p", [0.5, 1, 2, 3, math.inf])
def test_equal_points_and_equal_coordinates_add_nothing(p, mode, create_graph):
    x = torch.tensor([[1.0, 2], [1, 6]], requires_grad=True)
    (grad,) = torch.autograd.grad(torch.cdist(x, x, p, mode).sum(), x, create_graph=create_graph)
    assert grad.tolist() == [[0, -2], [0, 2]]
