"""The derivatives of the unary and the elementary functions."""

import math

import pytest

import c10lite as torch
from gradients import check_derivatives, variable

NAMES = """
    sign floor ceil trunc round abs neg square sqrt rsqrt reciprocal exp exp2 expm1 log log2 log10
    log1p sin cos tan asin acos atan sinh cosh erf nan_to_num"""


@pytest.mark.parametrize("name", NAMES.split())
def test_against_finite_differences(name):
    sign = 1 if name.startswith(("sqrt", "rsqrt", "log")) else -1
    x = torch.tensor([0.3, 0.8 * sign], dtype=torch.float64, requires_grad=True)
    check_derivatives(lambda x: (getattr(x, name)(), getattr(x.clone(), f"{name}_")()), x)


def test_the_magnitude_of_a_complex_number():
    check_derivatives(torch.abs, variable(3, dtype=torch.complex128))


@pytest.mark.parametrize("dtype", [torch.float32, torch.complex64])
def test_abs_is_flat_at_zero(dtype):
    x = torch.zeros(1, dtype=dtype, requires_grad=True)
    (first,) = torch.autograd.grad(x.abs(), x, create_graph=True)
    (second,) = torch.autograd.grad(first, x, torch.ones_like(x), materialize_grads=True)
    assert first.tolist() == second.tolist() == [0]


def test_what_nan_to_num_replaces_has_no_gradient():
    x = torch.tensor([math.nan, math.inf, -math.inf, 2], requires_grad=True)
    x.nan_to_num().backward(torch.ones(4))
    assert x.grad.tolist() == [0, 0, 0, 1]
