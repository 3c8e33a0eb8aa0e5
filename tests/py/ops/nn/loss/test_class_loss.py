"""The values and the errors of cross_entropy and nll_loss."""

import math

import numpy as np
import pytest

import c10lite as torch
import c10lite.nn.functional as F
from nn_checks import TOLERANCE, assert_reduces, tensors
from support import assert_matches, random_array

CLASS_SHAPES = [(5,), (7, 5), (3, 1500), (4, 5, 19), (2, 70, 3), (2, 5, 3, 2, 4)]


def classes_last(array):
    return np.moveaxis(array.astype(np.float64), min(array.ndim - 1, 1), -1)


def surprisals(logits):
    wide = classes_last(logits)
    return np.logaddexp.reduce(wide.astype(np.longdouble), -1, keepdims=True) - wide


@pytest.mark.parametrize("dtype", TOLERANCE)
@pytest.mark.parametrize("shape", CLASS_SHAPES)
@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("has_weight", [False, True])
def test_class_indices(dtype, shape, order, has_weight):
    array = np.asarray(random_array(shape, dtype), order=order)
    *batch, classes = classes_last(array).shape
    target = np.asarray(random_array(batch, np.int64, 1) % classes, order=order)
    weight = np.abs(random_array(2 * classes, dtype, 2))[::2] if has_weight else np.ones(classes)
    ignored = int(target.flat[0]) if batch else -100
    x, t, w = tensors(array, target, weight if has_weight else None)
    one_hot = target[..., None] == np.arange(classes)
    kept = (target != ignored)[..., None] * weight.astype(np.float64)

    picks = -(classes_last(array) * one_hot * kept).sum(-1)
    assert_reduces(
        lambda how: F.nll_loss(x, t, w, None, ignored, None, how), picks, dtype, one_hot * kept
    )
    for smoothing in (0, 0.25):
        shares = one_hot * (1 - smoothing) + smoothing / classes
        assert_reduces(
            lambda how, s=smoothing: F.cross_entropy(x, t, w, None, ignored, None, how, s),
            (surprisals(array) * shares * kept).sum(-1),
            dtype,
            one_hot * kept,
        )


@pytest.mark.parametrize("dtype", TOLERANCE)
@pytest.mark.parametrize("shape", CLASS_SHAPES)
@pytest.mark.parametrize("smoothing", [0, 0.25])
def test_class_probabilities(dtype, shape, smoothing):
    array, target = random_array(shape, dtype), np.abs(random_array(shape, dtype, 1))
    classes = classes_last(array).shape[-1]
    weight = np.abs(random_array(classes, dtype, 2)) if smoothing else None
    shares = classes_last(target) * (1 - smoothing) + smoothing / classes
    losses = (surprisals(array) * shares * (weight if smoothing else 1)).sum(-1)
    given = tensors(array, target, weight)
    assert_reduces(
        lambda how: F.cross_entropy(*given, reduction=how, label_smoothing=smoothing), losses, dtype
    )


@pytest.mark.parametrize("padding", [0, 100])
def test_cross_entropy_of_extreme_logits(padding):
    inf, nan = math.inf, math.nan
    x = torch.tensor([[1e30, 1e30], [-1e4, 1e4], [0, -inf], [-inf, 0], [0, nan], [nan, inf]])
    x = F.pad(x, [0, padding], value=-inf)
    result = F.cross_entropy(x, torch.tensor([0, 0, 0, 0, 0, -100]), reduction="none")
    assert_matches(result, np.float32([math.log(2), 2e4, 0, inf, nan, 0]), rtol=2e-7)


def test_the_kernel_returns_what_a_backward_needs():
    x = torch.tensor([[3.0, -200.0], [1.0, 2.0]], dtype=torch.bfloat16)
    target, weight = torch.tensor([1, 9], dtype=torch.uint8), torch.tensor([5.0, 2.0])
    results = torch.ops.aten.native_cross_entropy(x, target, weight, 9, 0.0)
    for result, expected in zip(results, ([406, 0], [2, 0], [3, 0], [0, 0]), strict=True):
        assert_matches(result, np.float32(expected))


@pytest.mark.parametrize("loss", [F.cross_entropy, F.nll_loss])
def test_class_losses_with_nothing_to_count(loss):
    for shape in ((0, 3), (2, 3), (2, 0), (2, 3, 0)):
        x, target = torch.ones(shape), torch.full((shape[0], *shape[2:]), -100)
        assert math.isnan(loss(x, target).item())
        assert loss(x, target, reduction="sum").item() == 0
    assert loss(torch.zeros(2), torch.tensor([-100]), reduction="none").tolist() == 0
