"""Holds a fused backward kernel against the formula that it stands in for."""

import numpy as np
import pytest

import c10lite as torch
from gradients import variable

TOLERANCES = {torch.float64: 1e-12, torch.float32: 2e-6, torch.float16: 2e-3, torch.bfloat16: 2e-2}

in_every_float_dtype = pytest.mark.parametrize("dtype", TOLERANCES, ids=str)


def check_fused_gradients(function, *inputs):
    """For a dense gradient and an expanded one. Errors go by the largest, going in or out."""
    wide = [x.detach().double().requires_grad_() for x in inputs]
    torch.manual_seed(0)
    result = function(*inputs)
    torch.manual_seed(0)
    reference = function(*wide)
    dense = variable(*result.shape, seed=7, dtype=result.dtype).detach()
    for grad in (dense, dense[..., :1, :].expand_as(dense)):
        fused = torch.autograd.grad(result, inputs, grad, retain_graph=True)
        plain = torch.autograd.grad(reference, wide, grad.double(), create_graph=True)
        for x, actual, expected in zip(inputs, fused, plain, strict=True):
            assert (actual.dtype, actual.shape) == (x.dtype, x.shape)
            exact = expected.detach().numpy()
            error = np.abs(actual.double().numpy() - exact).max()
            assert error <= TOLERANCES[x.dtype] * max(np.abs(exact).max(), grad.abs().max().item())
