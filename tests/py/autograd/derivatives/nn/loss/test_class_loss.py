"""The derivatives of cross_entropy and nll_loss."""

import math

import pytest

import c10lite as torch
import c10lite.nn.functional as F
from fused_gradients import check_fused, each_float_dtype
from gradients import check_derivatives, check_expression, expressions, variable

CLASS_LOSSES = [F.cross_entropy, F.nll_loss]


def indices_for(x):
    shape = (x.shape[0], *x.shape[2:]) if x.ndim > 1 else ()
    return (torch.arange(math.prod(shape)) * 1031 % x.shape[min(1, x.ndim - 1)]).reshape(shape)


@expressions(
    """F.cross_entropy(x, y); F.cross_entropy(x[0, :, 0], y[0, :, 0], w);
    F.cross_entropy(x[..., 0], y[..., 0], w, reduction='none', label_smoothing=0.3)"""
)
def test_against_finite_differences(expression):
    check_expression(
        expression, x=variable(2, 3, 2), y=variable(2, 3, 2, seed=1), w=variable(3, seed=2)
    )


@pytest.mark.parametrize("shape", [(3,), (4, 3), (2, 3, 2, 2)])
@pytest.mark.parametrize("loss", CLASS_LOSSES)
def test_class_indices_against_finite_differences(loss, shape):
    x, weight = variable(*shape), torch.tensor([0.5, 2, 3]).double()
    target = indices_for(x)
    smoothing = {"label_smoothing": 0.3} if loss is F.cross_entropy else {}
    check_derivatives(lambda x: loss(x, target.to(torch.uint8)), x)
    check_derivatives(lambda x: loss(x, target, reduction="none", **smoothing), x)
    check_derivatives(lambda x: loss(x, target, weight, ignore_index=1, **smoothing), x)


@each_float_dtype
@pytest.mark.parametrize("shape", [(19, 1043), (901, 5), (3, 7, 301)])
def test_fused_cross_entropy(shape, dtype):
    x, soft = variable(*shape, dtype=dtype), variable(*shape, seed=1, dtype=dtype).detach().abs()
    weight, target = variable(shape[1], seed=2, dtype=dtype).detach(), indices_for(x)
    for logits in (x, x.movedim(1, -1).contiguous().movedim(-1, 1), x.mT.contiguous().mT):
        check_fused(lambda x: F.cross_entropy(x, target, reduction="sum"), logits)
        check_fused(lambda x: F.cross_entropy(x, soft.to(x.dtype), reduction="none"), logits)
        check_fused(
            lambda x: F.cross_entropy(
                x, target, weight.to(x.dtype), ignore_index=0, reduction="none", label_smoothing=0.2
            ),
            logits,
        )


@pytest.mark.parametrize("offset", [1e4, -1e30])
def test_large_logits_cost_no_accuracy(offset):
    x = (variable(5, 70) + offset).float()
    check_fused(lambda x: F.cross_entropy(x, indices_for(x)), x)


def test_a_masked_logit_has_no_gradient():
    x = torch.tensor([[0, 0, -math.inf]], requires_grad=True)
    F.cross_entropy(x, torch.tensor([1])).backward()
    assert x.grad[0].tolist() == pytest.approx([0.5, -0.5, 0])


@pytest.mark.parametrize("create_graph", [False, True])
@pytest.mark.parametrize("shape", [(0, 3), (2, 3), (2, 3, 2), (2, 0), (2, 3, 0)])
@pytest.mark.parametrize("loss", CLASS_LOSSES)
def test_a_mean_of_nothing_has_a_gradient_of_zeros(loss, shape, create_graph):
    x, target = variable(*shape), torch.full((shape[0], *shape[2:]), -100)
    (grad,) = torch.autograd.grad(loss(x, target), x, create_graph=create_graph)
    assert torch.equal(grad, torch.zeros_like(x))


@pytest.mark.parametrize("loss", CLASS_LOSSES)
def test_the_weight_of_class_indices_has_no_derivative(loss):
    x = variable(2, 3)
    with pytest.raises(NotImplementedError, match="'weight'"):
        loss(x, indices_for(x), variable(3)).backward()
