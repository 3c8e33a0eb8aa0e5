"""The derivatives of max and average pooling."""

import math

import pytest

import c10lite as torch
from c10lite.autograd import forward_ad
from c10lite.nn import functional as F
from c10lite.profiler import profile
from gradients import check_expression, expressions, variable


@expressions(
    """F.max_pool2d(x, 2); F.max_pool2d(x[0], 3, 1, 1); F.max_pool2d(x, (2, 3), 2, ceil_mode=True);
    F.max_pool2d(x, 2, 1, 1, (2, 1), return_indices=True)[0]; F.max_pool2d(x.mT, 2).sum();
    F.max_pool2d(x.contiguous(memory_format=torch.channels_last), 2);
    torch._ops.max_pool2d_values(x, 2, 1); F.avg_pool2d(x, 2); F.avg_pool2d(x[0], 3, 1, 1);
    F.avg_pool2d(x, 3, 2, 1, ceil_mode=True); F.avg_pool2d(x, (2, 3), 2, 1, True, False);
    F.avg_pool2d(x, 2, 3, divisor_override=-5); F.avg_pool2d(x.mT, 2).sum();
    F.avg_pool2d(x.contiguous(memory_format=torch.channels_last), 2); F.adaptive_avg_pool2d(x, 1);
    F.adaptive_avg_pool2d(x, (2, None)); F.adaptive_avg_pool2d(x, 3);
    F.adaptive_avg_pool2d(x[0], (7, 2))"""
)
def test_against_finite_differences(expression):
    check_expression(expression, x=variable(2, 2, 4, 5))


@expressions(
    """F.max_pool1d(x[0, 0], 3, 2, 1); F.max_pool3d(x, 2, 1, (1, 0, 1), (2, 1, 1));
    F.avg_pool1d(x[0], 3, 2, 1, True, False); F.avg_pool3d(x, (3, 2, 2), (1, 2, 2), 1, True);
    F.adaptive_avg_pool1d(x[0], 3); F.adaptive_avg_pool3d(x, (2, 3, 2));
    F.adaptive_avg_pool3d(x, 1);
    F.adaptive_max_pool1d(x[0], 2); F.adaptive_max_pool2d(x, 3); F.adaptive_max_pool3d(x, 2);
    F.lp_pool1d(x[0], 2, 3, 1); F.lp_pool2d(x.abs(), 1.5, 2); F.lp_pool3d(x, float('inf'), 2);
    F.max_unpool2d(*F.max_pool2d(x, 2, return_indices=True), 2, output_size=(3, 4))"""
)
def test_any_axes_against_finite_differences(expression):
    check_expression(expression, x=variable(1, 3, 3, 4))


def test_a_window_of_zeros_has_a_gradient_of_zero_in_lp_pool():
    x = torch.tensor([[0.0, 0, 3, 4]], requires_grad=True)
    F.lp_pool1d(x, 2, 2).sum().backward()
    assert x.grad[0].tolist() == pytest.approx([0, 0, 0.6, 0.8])


def test_the_first_largest_or_the_last_nan_gets_the_gradient():
    x = torch.tensor([[[2.0, 2.0, math.nan, math.nan, -math.inf, -math.inf]]], requires_grad=True)
    F.max_pool2d(x, (1, 2)).sum().backward()
    assert x.grad.tolist() == [[[1, 0, 0, 1, 1, 0]]]


def test_a_window_of_padding_alone_has_no_derivative():
    x = variable(1, 1, 1)
    F.max_pool2d(x, 2, 1, 1, 2).backward(torch.ones(1, 1, 1, dtype=x.dtype))
    assert x.grad.item() == 0
    with forward_ad.dual_level():
        y = F.max_pool2d(forward_ad.make_dual(x, torch.ones_like(x)), 2, 1, 1, 2)
        assert forward_ad.unpack_dual(y).tangent.item() == 0


def test_an_empty_result_gives_zeros():
    x = variable(2, 3, 3)
    F.adaptive_avg_pool2d(x, (0, 2)).sum().backward()
    assert torch.equal(x.grad, torch.zeros_like(x))


@pytest.mark.parametrize("pool", [F.max_pool2d, F.avg_pool2d, F.adaptive_avg_pool2d])
def test_neither_input_nor_result_is_saved(pool):
    x = variable(1, 5, 5)
    (expected,) = torch.autograd.grad(pool(x, 2).sum(), x)
    copy = x.clone()
    y = pool(copy, 2)
    copy.zero_()
    y.add_(1).sum().backward()
    assert torch.equal(x.grad, expected)


def test_indices_are_found_only_for_a_derivative():
    def searches(function):
        with profile() as recorded:
            function()
        names = [event.name for event in recorded.events()]
        return [name.partition(".")[2] for name in names if "max_pool2d." in name]

    x = variable(1, 4, 4)
    assert searches(lambda: F.max_pool2d(x, 2).sum().backward()) == ["indices"]
    assert searches(lambda: F.max_pool2d(x.detach(), 2)) == ["values"]
    with torch.no_grad():
        assert searches(lambda: F.max_pool2d(x, 2)) == ["values"]
