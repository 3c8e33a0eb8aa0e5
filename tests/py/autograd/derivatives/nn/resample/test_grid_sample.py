import pytest

import c10lite as torch
import c10lite.nn.functional as F
from fused_gradients import check_fused, each_float_dtype
from gradients import check_derivatives, variable


@pytest.mark.parametrize("padding", ["zeros", "border", "reflection"])
@pytest.mark.parametrize(
    ("mode", "axes"), [("bilinear", 2), ("nearest", 2), ("bicubic", 2), ("bilinear", 3)]
)
def test_derivatives(mode, axes, padding):
    image = variable(1, 2, *(3, 4, 2)[:axes])
    grid = variable(1, *(3, 2, 1)[:axes], axes, seed=1)
    check_derivatives(lambda *x: F.grid_sample(*x, mode, padding, axes == 3), image, grid)


def test_affine_grid():
    check_derivatives(lambda theta: F.affine_grid(theta, (2, 1, 3, 4), False), variable(2, 2, 3))


@each_float_dtype
@pytest.mark.parametrize("channels", [3, 300])
def test_fused(dtype, channels):
    image, grid = variable(2, channels, 3, 5, dtype=dtype), variable(2, 7, 11, 2, dtype=dtype)
    check_fused(lambda *x: F.grid_sample(*x, "bicubic", "border", True), image, grid)


def test_many_points_on_one_element_sum_accurately():
    x = torch.ones(1, 1, 1, 1, requires_grad=True)
    samples = F.grid_sample(x, torch.zeros(1, 512, 512, 2), align_corners=False)
    samples.backward(torch.full_like(samples, 0.1))
    assert x.grad.item() == pytest.approx(0.1 * 2**18, rel=1e-6)


def test_with_no_points_or_no_channels_the_gradients_are_zero():
    for channels, points in (2, 0), (0, 2):
        inputs = variable(1, channels, 3, 3), variable(1, points, 2, 2)
        gradients = torch.autograd.grad(F.grid_sample(*inputs, align_corners=True).sum(), inputs)
        assert not any(x.any() for x in gradients)
