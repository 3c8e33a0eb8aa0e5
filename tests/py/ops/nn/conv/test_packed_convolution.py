"""Convolution by packed weights, and the plain calls that pack theirs, against float64."""

import numpy as np
import pytest

import c10lite as torch
from fused_activations import ACTIVATIONS

F = torch.nn.functional
aten = torch.ops.aten


# The input, the weight, and the stride, padding and dilation.
LAYERS = {
    "stem": ((2, 3, 23, 30), (40, 3, 7, 7), [2], [3], [1]),
    "strided": ((1, 37, 9, 12), (70, 37, 3, 3), [2, 1], [1, 2], [1]),
    "pointwise": ((3, 300, 7, 6), (33, 300, 1, 1), [1], [0], [1]),
    "pointwise, strided": ((1, 20, 9, 9), (530, 20, 1, 1), [2], [1], [1]),
    "dilated groups": ((2, 15, 9, 11), (27, 5, 2, 3), [1], [5, 1], [3, 2]),
    "narrow groups": ((2, 8, 6, 7), (12, 2, 3, 3), [1], [1], [1]),
    "one axis": ((2, 10, 45), (24, 10, 3), [2], [1], [1]),
    "long kernel": ((2, 1, 3000), (17, 1, 400), [160], [200], [1]),
    "no batch": ((17, 13, 14), (19, 17, 3, 3), [1], [1], [1]),
    "one pixel": ((3, 24, 1, 1), (10, 24, 1, 1), [1], [0], [1]),
    "one window": ((5, 4, 2, 3), (9, 4, 2, 3), [1], [0], [1]),
    "too deep for panels": ((1, 17000, 2), (8, 17000, 1), [1], [0], [1]),
    "winograd": ((2, 70, 21, 26), (41, 70, 3, 3), [1], [1], [1]),
    "winograd, groups": ((1, 64, 14, 9), (96, 32, 3, 3), [1], [7, 0], [1]),
    "winograd, deep": ((1, 512, 7, 7), (64, 512, 3, 3), [1], [1], [1]),
    "bands, too few pixels for winograd": ((1, 48, 2, 3), (40, 48, 3, 3), [1], [1], [1]),
    "a stride that is never taken": ((40, 32, 2, 2), (16, 32, 3, 3), [2], [1], [1]),
    "depthwise": ((2, 43, 19, 21), (43, 1, 3, 3), [1], [1], [1]),
    "depthwise, large window": ((3, 72, 7, 7), (72, 1, 7, 7), [1], [3], [1]),
    "depthwise, strided": ((1, 9, 30, 41), (9, 1, 2, 5), [2, 7], [9, 2], [3, 1]),
    "depthwise, one axis": ((2, 16, 300), (16, 1, 31), [1], [15], [1]),
    "depthwise, long reach": ((1, 16, 90), (16, 1, 3), [1], [0], [40]),
}


def random(*shape):
    return torch.from_numpy(np.random.default_rng(shape).standard_normal(shape, np.float32))


def channels_last(x, axes):
    return x.movedim(-axes - 1, -1).contiguous().movedim(-1, -axes - 1)


def layer(name):
    input_size, weight_size, *options = LAYERS[name]
    groups = input_size[1 - len(weight_size)] // weight_size[1]
    return random(*input_size), random(*weight_size), random(weight_size[0]), *options, groups


def plain(x, weight, bias, stride, padding, dilation, groups):
    return torch.convolution(x, weight, bias, stride, padding, dilation, False, [0], groups)


def exact(x, weight, bias, *options):
    return plain(x.double(), weight.double(), None if bias is None else bias.double(), *options)


def packed(x, weight, bias, stride, padding, dilation, groups, *more):
    panels = aten.pack_convolution(weight, stride, dilation, groups)
    options = (stride, padding, dilation, groups)
    return aten.packed_convolution(x, panels, weight.shape, bias, *options, *more)


def assert_near(actual, expected):
    """Within 1e-5 of the largest finite value, and with the same others."""
    expected = expected.numpy()
    limit = 1e-5 * np.abs(expected[np.isfinite(expected)]).max()
    np.testing.assert_allclose(actual.numpy(), expected, rtol=0, atol=limit)


@pytest.mark.parametrize("name", LAYERS)
def test_each_method_in_each_layout(name):
    x, weight, bias, *options = layer(name)
    axes = weight.ndim - 2
    expected = exact(x, weight, bias, *options)
    result = packed(x, weight, bias, *options)
    assert_near(result, expected)
    assert result.movedim(-axes - 1, -1).is_contiguous()
    assert_near(plain(x, weight, bias, *options), expected)

    x, weight = channels_last(x, axes), channels_last(weight, axes)
    assert torch.equal(packed(x, weight, bias.repeat_interleave(2)[::2], *options), result)
    assert_near(plain(x, weight, None, *options), exact(x, weight, None, *options))


@pytest.mark.parametrize("name", ["strided", "narrow groups", "winograd", "depthwise", "one axis"])
def test_residual_and_activation_have_the_bits_of_separate_ops(name):
    arguments = layer(name)
    sums = packed(*arguments)
    residual = random(*sums.shape)
    for code, activation in enumerate(ACTIVATIONS):
        assert torch.equal(packed(*arguments, None, code), activation(sums))
        assert torch.equal(packed(*arguments, residual, code), activation(sums + residual))


@pytest.mark.parametrize(
    "name",
    ["winograd", "pointwise", "one pixel", "one window", *(x for x in LAYERS if "depthwise" in x)],
)
@pytest.mark.parametrize("is_last", [False, True])
def test_gradients(name, is_last):
    x, weight, bias, *options = layer(name)
    x = channels_last(x, weight.ndim - 2) if is_last else x
    wide = [each.double().requires_grad_() for each in (x, weight)]
    y = plain(x.requires_grad_(), weight.requires_grad_(), bias, *options)
    grad = channels_last(random(*y.shape), weight.ndim - 2) if is_last else random(*y.shape)
    y.backward(grad)
    exact(*wide, bias, *options).backward(grad.double())
    assert_near(x.grad, wide[0].grad)
    assert_near(weight.grad, wide[1].grad)


@pytest.mark.parametrize("value", [np.nan, np.inf, 3e37])
@pytest.mark.parametrize("convolve", [plain, packed])
def test_winograd_spreads_no_nan_or_infinity(convolve, value):
    x, weight, bias, *options = layer("winograd")
    x[1, 5, 10, 10] = value
    assert_near(convolve(x, weight, bias, *options), exact(x, weight, bias, *options))


def test_winograd_is_accurate_where_all_terms_have_one_sign():
    x, weight, bias, *options = layer("winograd, deep")
    x, weight = x.abs() + 1, weight.abs()
    assert_near(packed(x, weight, bias, *options), exact(x, weight, bias, *options))


def test_empty_batch():
    assert packed(random(0, 4, 5), random(8, 4, 3), None, [1], [0], [1], 1).shape == (0, 8, 3)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"weight_size": [8, 4, 3, 2]}, "no packed weight"),
        ({"weight_size": [8, 36]}, "3 or 4 dimensions"),
        ({"weight_size": [-8, -4, 3, 3]}, "negative size"),
        ({"weight_size": [2**40, 2**40, 3, 3]}, "overflows"),
        ({"weight": torch.zeros(608)[::2]}, "no packed weight"),
        ({"input": torch.zeros(1, 5, 6, 6)}, "needs 4 channels"),
        ({"input": torch.zeros(1, 4, 6, 6).double()}, "dtype"),
        ({"bias": torch.zeros(7)}, "bias"),
        ({"residual": torch.zeros(1, 8, 4, 1)}, "residual"),
        ({"residual": torch.zeros(1, 8, 4, 4).half()}, "residual"),
        ({"stride": [0]}, "stride"),
        ({"groups": 3}, "groups"),
        ({"activation": 7}, "no activation"),
    ],
)
def test_errors(change, message):
    weight = aten.pack_convolution(torch.zeros(8, 4, 3, 3), [1], [1], 1)
    good = {"input": torch.zeros(1, 4, 6, 6), "weight": weight, "weight_size": [8, 4, 3, 3]}
    good |= {"bias": None, "stride": [1], "padding": [0], "dilation": [1], "groups": 1}
    with pytest.raises(RuntimeError, match=message):
        aten.packed_convolution(**good | change)


def test_errors_of_packing():
    with pytest.raises(RuntimeError, match="equal groups"):
        aten.pack_convolution(torch.zeros(8, 4, 3), [1], [1], 0)
    with pytest.raises(RuntimeError, match="float64"):
        aten.pack_convolution(torch.zeros(8, 4, 3).double(), [1], [1], 1)
