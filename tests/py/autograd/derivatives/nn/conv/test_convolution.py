"""The derivatives of convolution, plain and transposed."""

import pytest

import c10lite as torch
from c10lite.nn import functional as F
from gradients import check_derivatives, check_expression, expressions, variable


@expressions(
    """F.conv2d(x, w, b); F.conv2d(x[0], w, b, padding=1); F.conv2d(x, w, stride=2, padding=(2, 1));
    F.conv2d(x, w, stride=(1, 3), dilation=(1, 2)); F.conv2d(x, w, None, 2, 2, 2);
    F.conv2d(x, w[:, :1], b, groups=2); F.conv2d(x, w[:2, :1], padding=1, groups=2);
    F.conv2d(x, w[..., :1, :1], stride=2); F.conv2d(x, w, padding='valid');
    F.conv2d(x, w, b, padding='same', dilation=2); F.conv2d(x, w, padding='same');
    F.conv2d(x.contiguous(memory_format=torch.channels_last), w, b); F.conv2d(x.mT, w.mT).sum();
    F.conv1d(x[:, :, 0], w[..., 0], b, stride=2, padding=1);
    F.conv1d(x[0, :, 0], w[:, :1, 0], b, dilation=2, groups=2);
    F.conv1d(x[:, :, 0], w[..., 0], padding='same');
    F.conv1d(x[:, :, 0], w[:, :, 0], padding='same')"""
)
def test_against_finite_differences(expression):
    x, w, b = variable(2, 2, 4, 5), variable(4, 2, 3, 2, seed=1), variable(4, seed=2)
    check_expression(expression, x=x, w=w, b=b)


@expressions(
    """F.conv3d(x, w, b, (2, 1, 2), 1); F.conv3d(x[0], w[:, :1], b, groups=2, padding='same');
    F.conv_transpose3d(x, w, b, (1, 2, 1), 1, (0, 1, 0));
    F.conv_transpose2d(x[0, :, 0], w[:, :1, 0], b, 3, 1, 2, groups=2);
    F.conv_transpose2d(x[:, :, 0], w[:, :, 0], None, (1, 2), 1, (2, 1), dilation=3);
    F.conv_transpose1d(x[:, :, 0, 0], w[:, :, 0, 0], b, 2, 0, 2, dilation=3);
    F.conv_transpose1d(x[:, :, 0, 0, :1], w[:, :, 0, 0], b, 4, 0, 3)"""
)
def test_three_axes_and_transposes_against_finite_differences(expression):
    x, w, b = variable(1, 2, 3, 2, 3), variable(2, 2, 2, 2, 2, seed=1), variable(2, seed=2)
    check_expression(expression, x=x, w=w, b=b)


@pytest.mark.parametrize("function", [F.conv3d, F.conv_transpose3d])
def test_an_empty_batch_gives_zeros(function):
    operands = variable(0, 2, 3, 3, 3), variable(2, 2, 2, 2, 2), variable(2)
    function(*operands).sum().backward()
    for operand in operands:
        assert torch.equal(operand.grad, torch.zeros_like(operand))


def test_third_derivatives():
    def gradients(x, w):
        loss = F.conv2d(x, w, stride=2, padding=1).sin().sum()
        return torch.autograd.grad(loss, (x, w), create_graph=True)

    check_derivatives(gradients, variable(1, 2, 3, 4), variable(2, 2, 2, 3, seed=1))


@pytest.mark.parametrize(("batch", "channels"), [(0, 2), (2, 0)])
def test_an_empty_input_gives_zeros(batch, channels):
    operands = variable(batch, channels, 4, 4), variable(3, channels, 2, 2), variable(3)
    F.conv2d(*operands).sum().backward()
    for operand in operands:
        assert torch.equal(operand.grad, torch.zeros_like(operand))


def test_channels_last_goes_through_backward():
    x, w = variable(2, 3, 5, 5), variable(4, 3, 2, 2, seed=1)
    last = x.contiguous(memory_format=torch.channels_last)
    (grad,) = torch.autograd.grad(F.conv2d(last, w).square().sum(), last)
    assert grad.stride() == last.stride()


def test_only_the_other_operand_is_saved():
    x, w = variable(1, 2, 3, 3).clone(), variable(2, 2, 2, 2).detach()
    y = F.conv2d(x, w).sum()
    x.zero_()
    y.backward(retain_graph=True)
    w.zero_()
    with pytest.raises(RuntimeError, match="ConvolutionBackward0"):
        y.backward()


@expressions(
    """F.conv2d(x, w, b, 2, 1); F.conv3d(x[..., None], w[..., None], b);
    F.conv_transpose2d(x, w, b, 2, 1, 1)"""
)
def test_complex_numbers_against_finite_differences(expression):
    shapes = {"x": (1, 2, 2, 3), "w": (2, 2, 2, 2), "b": (2,)}
    values = {
        name: variable(*shape, seed=sum(shape), dtype=torch.complex128)
        for name, shape in shapes.items()
    }
    check_expression(expression, **values)
