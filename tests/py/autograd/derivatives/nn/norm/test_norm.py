"""The derivatives of layer, RMS, group and batch norm, which share their cases."""

import math

import pytest

import c10lite as torch
import c10lite.nn.functional as F
from c10lite.autograd import forward_ad
from fused_gradients import check_fused, each_float_dtype
from gradients import check_expression, expressions, variable


@expressions(
    """F.layer_norm(x, [3]); F.layer_norm(x.mT, [4], w, b); F.layer_norm(x, [4, 3], x[0], x[1]);
    F.layer_norm(x.mT, [4], None, b, 0.5); F.layer_norm(torch.ones(2, 4).double().tril(), [4], w);
    F.rms_norm(x, [4, 3]); F.rms_norm(x.mT, [4], w, 0.5); F.rms_norm(x[0, 0], [3], w[:3]);
    F.group_norm(x, 2); F.group_norm(x, 2, w, b); F.group_norm(x[..., 0], 1, w, None, 0.5);
    F.group_norm(x[..., None].contiguous(memory_format=torch.channels_last), 4, None, b);
    F.batch_norm(x, None, None, training=True); F.batch_norm(x, None, None, w, b, True);
    F.batch_norm(x.mT.reshape(6, 4), None, None, w, None, True, eps=0.5);
    F.batch_norm(x, torch.ones(4).double(), torch.ones(4).double(), None, b, True);
    F.batch_norm(x, torch.arange(4).double(), torch.arange(1, 5).double(), w, b);
    F.batch_norm(x[..., 0], torch.ones(4).double(), torch.ones(4).double())"""
)
def test_against_finite_differences(expression):
    check_expression(expression, x=variable(2, 4, 3), w=variable(4, seed=1), b=variable(4, seed=2))


def layer_norm(x, w, b):
    return F.layer_norm(x, w.shape, w, b)


def rms_norm(x, w, b):
    return F.rms_norm(x, w.shape, w, 1e-5) + b


def group_norm(x, w, b):
    return F.group_norm(x, 3, w, b)


def training(x, w, b):
    return F.batch_norm(x, None, None, w, b, True)


def evaluation(x, w, b):
    return F.batch_norm(x, b.detach(), w.detach().abs(), w, b)


NORMS = [layer_norm, rms_norm, group_norm, training, evaluation]


def parameters(x):
    return [variable(x.shape[1], seed=seed, dtype=x.dtype) for seed in (1, 2)]


@each_float_dtype
@pytest.mark.parametrize("norm", [layer_norm, rms_norm])
@pytest.mark.parametrize("shape", [(1501, 45), (35, 1043), (2, 65541)])
def test_fused_rows(norm, shape, dtype):
    x = variable(*shape, dtype=dtype)
    check_fused(norm, x, *parameters(x))


@each_float_dtype
@pytest.mark.parametrize("norm", [group_norm, training, evaluation])
@pytest.mark.parametrize("shape", [(4, 9, 1043), (67, 531), (701, 9, 7), (2, 9, 43, 49)])
def test_fused_channels(norm, shape, dtype):
    x = variable(*shape, dtype=dtype)
    if x.ndim == 4:
        x = x.contiguous(memory_format=torch.channels_last)
    check_fused(norm, x, *parameters(x))


@pytest.mark.parametrize("norm", NORMS)
def test_fused_with_strides_and_each_gradient_alone(norm):
    x, w, b = variable(12, 70)[::2].T, variable(12, seed=1)[::2], variable(6, seed=2)
    check_fused(norm, x, w, b, grad=variable(70, 1).detach().expand(70, 6))
    check_fused(lambda x: norm(x, w.detach(), b.detach()), x)
    check_fused(lambda w: norm(x.detach(), w, b.detach()), w)
    check_fused(lambda b: norm(x.detach(), w.detach(), b), b)


@pytest.mark.parametrize("norm", [layer_norm, group_norm, training])
def test_a_large_mean_costs_no_accuracy(norm):
    x = (variable(50, 99) + 1e5).float()
    check_fused(norm, x, *parameters(x))


@pytest.mark.parametrize("norm", [layer_norm, training])
def test_halves_with_float32_parameters(norm):
    x = variable(50, 99, dtype=torch.bfloat16)
    check_fused(norm, x, *parameters(x.float()))


@pytest.mark.parametrize("norm", [layer_norm, training])
def test_a_long_sum_does_not_drift(norm):
    x = variable(2, 3, dtype=torch.float32).detach().repeat(200_000, 1)
    w, b = parameters(x)
    norm(x, w, b).backward(torch.full_like(x, 0.1))
    assert b.grad.tolist() == pytest.approx([40_000] * 3, rel=1e-6)


@pytest.mark.parametrize("create_graph", [False, True])
@pytest.mark.parametrize("norm", NORMS)
@pytest.mark.parametrize("shape", [(0, 6), (2, 0)])
def test_empty_inputs(norm, shape, create_graph):
    x = variable(*shape)
    inputs = [x, *parameters(x)]
    grads = torch.autograd.grad(norm(*inputs).sum(), inputs, create_graph=create_graph)
    assert all(map(torch.equal, grads, map(torch.zeros_like, inputs)))


@pytest.mark.parametrize("shape", [(3, 2), (1, 2, 3)])
def test_evaluation_does_not_read_the_input_for_its_gradient(shape):
    x = torch.full(shape, math.inf, requires_grad=True)
    F.batch_norm(x, torch.zeros(2), torch.full((2,), 4.0), eps=0).sum().backward()
    assert x.grad.flatten().tolist() == [0.5] * 6


@pytest.mark.parametrize("first_trains", [True, False])
def test_an_update_leaves_earlier_calls_differentiable(first_trains):
    x, y = variable(5, 3), variable(4, 3, seed=3)
    w, b = parameters(x)
    running = [torch.zeros(3).double(), torch.ones(3).double()]
    first = F.batch_norm(x, *running, w, b, first_trains).pow(3).sum()
    (expected,) = torch.autograd.grad(first, x, retain_graph=True)
    (first + F.batch_norm(y, *running, w, b, True).pow(3).sum()).backward()
    assert torch.equal(x.grad, expected)
    assert running[0].count_nonzero().item() == 3
    assert not any(statistic.requires_grad for statistic in running)


def test_running_statistics_gain_no_tangent():
    x, running = variable(5, 3), [torch.zeros(3).double(), torch.ones(3).double()]
    with forward_ad.dual_level():
        output = F.batch_norm(forward_ad.make_dual(x, x * x), *running, training=True)
        assert forward_ad.unpack_dual(output).tangent is not None
        assert all(forward_ad.unpack_dual(statistic).tangent is None for statistic in running)
    assert torch.allclose(running[0], 0.1 * x.mean(0))


@pytest.mark.parametrize("trains", [True, False])
def test_running_statistics_have_no_derivative(trains):
    x, mean, variance = variable(5, 3), torch.zeros(3).double(), torch.ones(3).double()
    with pytest.raises(RuntimeError, match="running_var, but it requires grad"):
        F.batch_norm(x, mean, variable(3).exp(), training=trains)
    with forward_ad.dual_level(), pytest.raises(RuntimeError, match="running_var, but it has a"):
        F.batch_norm(x, mean, forward_ad.make_dual(variance, variance.clone()), training=trains)
    assert mean.tolist() == [0, 0, 0]
