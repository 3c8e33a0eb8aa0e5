"""Holds a fused backward kernel against the differentiable formula in float64."""

import numpy as np
import pytest

import c10lite as torch
from gradients import variable

TOLERANCE = {torch.float64: 1e-13, torch.float32: 2e-6, torch.float16: 1e-3, torch.bfloat16: 8e-3}
each_float_dtype = pytest.mark.parametrize("dtype", TOLERANCE, ids=str)


def check_fused(function, *inputs, grad=None, also_expanded=False):
    """Errors are measured against the largest element of each gradient."""
    wide = [x.detach().double().requires_grad_() for x in inputs]
    torch.manual_seed(0)
    output = function(*inputs)
    torch.manual_seed(0)
    reference = function(*wide)

    def compare(grad, least_scale=0.0, roundings=1):
        fused = torch.autograd.grad(output, inputs, grad, retain_graph=True)
        plain = torch.autograd.grad(reference, wide, grad.double(), create_graph=True)
        for x, actual, expected in zip(inputs, fused, plain, strict=True):
            assert (actual.dtype, actual.shape) == (x.dtype, x.shape)
            exact = expected.detach().numpy()
            allowed = roundings * TOLERANCE[x.dtype] * max(np.abs(exact).max(), least_scale)
            np.testing.assert_allclose(actual.double().numpy(), exact, 0, allowed, equal_nan=False)

    if grad is None:
        grad = variable(*output.shape, seed=7, dtype=output.dtype).detach()
    compare(grad)
    if also_expanded:
        # Equal terms may cancel, so their own size counts too, or magnify a half's rounded result.
        row = grad[..., :1, :]
        compare(row.expand_as(grad), row.abs().max().item(), 2 if row.element_size() == 2 else 1)
