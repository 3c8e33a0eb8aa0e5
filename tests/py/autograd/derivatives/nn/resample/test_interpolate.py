import pytest

import c10lite as torch
import c10lite.nn.functional as F
from fused_gradients import check_fused, each_float_dtype
from gradients import check_expression, expressions, variable


@expressions(
    """F.interpolate(x, (7, 2)); F.interpolate(x, None, 1.7, 'nearest-exact');
    F.interpolate(x, (2, 9), mode='bilinear', align_corners=True);
    F.interpolate(x, None, (0.4, 1.3), 'bicubic'); F.interpolate(x[0], 1, mode='linear');
    F.interpolate(x, (5, 2), mode='lanczos', antialias=True);
    F.interpolate(x[None], (3, 2, 5), mode='trilinear')"""
)
def test_derivatives(expression):
    check_expression(expression, x=variable(1, 2, 3, 4))


@each_float_dtype
def test_each_dtype(dtype):
    x = variable(2, 3, 7, 5, dtype=dtype)
    check_fused(lambda x: F.interpolate(x, (19, 3), mode="bicubic"), x, also_expanded=True)


def test_a_long_sum_stays_accurate():
    x = torch.ones(1, 1, 1, requires_grad=True)
    F.interpolate(x, 2**18).backward(torch.full((1, 1, 2**18), 0.1))
    assert x.grad.item() == pytest.approx(0.1 * 2**18, rel=1e-6)
