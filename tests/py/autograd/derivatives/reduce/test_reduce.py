import math

import pytest

import c10lite as torch
from gradients import check_expression, expressions, variable


@expressions(
    """x.sum(); x.sum((0, -1)); x.sum(1, True); s.sum(0); x.mean(); x.mean(-1); x[:0].mean(1);
    x.max(); x.min(); x.amax((0, 2)); x.amin(1, True); x.max(1).values; x.min(-1, True).values;
    s.max(0).values; x.prod(); x.prod(1); x.prod(-1, True); s.prod(0); x.var();
    x.var((0, 1), False); x.var(1, correction=0.5, keepdim=True); x.std(); x.std(1); x.norm();
    x.norm(0); x.norm(1, 1); x.norm(2, (0, 2), True); x.norm(0.5, 0); x.norm(3, -1); x.norm(-1.5);
    x.norm(float('inf'), 1); x.norm(-float('inf')); x.logsumexp((0, 1)); x.logsumexp(-1, True);
    s.logsumexp(0); x.cumsum(1); x.clone().cumsum_(-1); s.cumsum(0)"""
)
def test_against_finite_differences(expression):
    check_expression(expression, x=variable(2, 3, 2), s=variable())


@pytest.mark.parametrize("values", [[2, 0, 3], [0, 2, 0, 3, 4]])
def test_a_product_with_zeros(values):
    check_expression("x.prod()", x=torch.tensor(values, dtype=torch.float64, requires_grad=True))


@pytest.mark.parametrize(
    ("expression", "values", "expected"),
    [
        ("x.max()", [2, 1, 2], [0.5, 0, 0.5]),
        ("x.amin(0)", [1, 1, 2], [0.5, 0.5, 0]),
        ("x.max(0).values", [2, 1, 2], [1, 0, 0]),
        ("x.max()", [math.nan, 1, math.nan], [0.5, 0, 0.5]),
        ("x.min()", [0, math.nan], [0, 1]),
        ("x.norm(math.inf)", [-2, 1, 2], [-0.5, 0, 0.5]),
        ("x.norm()", [0, 0], [0, 0]),
        ("x.norm(0.5)", [0, 4], [0, 1]),
        ("x.norm(3)", [0, 0], [0, 0]),
        ("x.std()", [3, 3], [0, 0]),
        ("x.logsumexp(0)", [-math.inf, 5], [0, 1]),
        ("x.prod()", [], []),
    ],
)
def test_edges(expression, values, expected):
    x = torch.tensor(values, dtype=torch.float32, requires_grad=True)
    eval(expression, {"x": x, "math": math}).backward()
    assert x.grad.tolist() == expected
