"""The derivatives of activation functions."""

import pytest

import c10lite as torch
import c10lite.nn.functional as F
from fused_gradients import check_fused, each_float_dtype
from gradients import check_expression, expressions, variable

FUSED = {
    "relu": F.relu,
    "leaky_relu": lambda x: F.leaky_relu(x, 0.3),
    "sigmoid": torch.sigmoid,
    "tanh": torch.tanh,
    "silu": F.silu,
    "mish": F.mish,
    "selu": F.selu,
    "glu": F.glu,
    "gelu": F.gelu,
    "gelu_tanh": lambda x: F.gelu(x, approximate="tanh"),
}


@expressions(
    """x.relu(); x.clone().relu_(); x.sigmoid(); x.clone().sigmoid_(); x.tanh(); x.clone().tanh_();
    F.silu(x); F.silu(x.clone(), inplace=True); F.leaky_relu(x); F.leaky_relu(x, -2.0);
    F.leaky_relu_(x.clone(), 0.2); F.elu(x); F.elu(x, -0.5); F.elu_(x.clone(), 2.0); F.softplus(x);
    F.softplus(x, -2, 1); F.gelu(x); F.gelu(x, approximate='tanh'); F.mish(x); F.selu(x);
    F.celu_(x.clone(), -2); F.logsigmoid(x); F.glu(x, 0); F.softsign(x); F.tanhshrink(x)"""
)
def test_against_finite_differences(expression):
    check_expression(expression, x=variable(2, 3))


@each_float_dtype
@pytest.mark.parametrize("name", FUSED)
def test_elementwise_kernels(name, dtype):
    check_fused(FUSED[name], variable(263, 263, dtype=dtype)[::2].T, also_expanded=True)


@pytest.mark.parametrize("create_graph", [False, True])
@pytest.mark.parametrize(
    ("name", "slopes"),
    [
        ("relu", [0, 0, 1]),
        ("leaky_relu", [0.3, 0.3, 1]),
        ("sigmoid", [0, 0.25, 0]),
        ("tanh", [0, 1, 0]),
        ("silu", [0, 0.5, 1]),
        ("gelu", [0, 0.5, 1]),
        ("gelu_tanh", [0, 0.5, 1]),
    ],
)
def test_slopes_at_zero_and_far_from_it(name, slopes, create_graph):
    x = torch.tensor([-1e6, 0, 1e6], requires_grad=True)
    (grad,) = torch.autograd.grad(FUSED[name](x).sum(), x, create_graph=create_graph)
    assert grad.tolist() == pytest.approx(slopes)


@pytest.mark.parametrize("function", [F.leaky_relu_, F.elu_])
def test_in_place_with_a_negative_factor_raises_in_backward(function):
    loss = function(variable(3).clone(), -1.0).sum()
    with pytest.raises(RuntimeError, match="negative factor -1"):
        loss.backward()


@pytest.mark.parametrize("inplace", [False, True])
@pytest.mark.parametrize("function", [F.relu, F.leaky_relu])
def test_a_piecewise_linear_one_has_a_second_derivative_of_zero(function, inplace):
    x = torch.tensor([-1.0, 2.0, float("inf")], requires_grad=True)
    (slope,) = torch.autograd.grad(function(x * 1, inplace=inplace).sum(), x, create_graph=True)
    assert slope[1:].tolist() == [1, 1]
    assert torch.autograd.grad(slope.sum(), x)[0].tolist() == [0, 0, 0]
