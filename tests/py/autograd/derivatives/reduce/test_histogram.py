"""The derivative of a histogram for its weights."""

import c10lite as torch
from gradients import check_derivatives, variable


def test_against_finite_differences():
    x = torch.tensor([[0, 0.5, 1], [2, -1, float("nan")]], dtype=torch.float64)
    check_derivatives(lambda w: x.histogram(4, range=(0, 2), weight=w).hist, variable(2, 3))
