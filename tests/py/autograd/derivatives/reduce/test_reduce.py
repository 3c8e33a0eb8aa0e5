"""The gradients of reductions at ties, zeros and NaN."""

import math

import pytest

import c10lite as torch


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
