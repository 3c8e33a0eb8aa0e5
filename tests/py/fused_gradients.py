"""Holds a fused backward kernel against the differentiable formula in float64."""

import numpy as np
import pytest

import c10lite as torch
from gradients import variable

TOLERANCE = {torch.float64: 1e-13, torch.float32: 2e-6, torch.float16: 1e-3, torch.bfloat16: 8e-3}
each_float_dtype = pytest.mark.parametrize("dtype", TOLERANCE, ids=str)


def check_fused(function, *inputs, grad=None):
    """Errors are measured against the largest element of each gradient."""
    output = function(*inputs)
    if grad is None:
        grad = variable(*output.shape, seed=7, dtype=output.dtype).detach()
    fused = torch.autograd.grad(output, inputs, grad)
    wide = [x.detach().double().requires_grad_() for x in inputs]
    plain = torch.autograd.grad(function(*wide), wide, grad.double(), create_graph=True)
    for actual, expected in zip(fused, plain, strict=True):
        expected = expected.detach().numpy()
        allowed = TOLERANCE[actual.dtype] * np.abs(expected).max()
        np.testing.assert_allclose(actual.double().numpy(), expected, 0, allowed, equal_nan=False)
