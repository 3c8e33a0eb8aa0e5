import math

import numpy as np
import pytest

import c10lite as torch
import c10lite.nn.functional as F
from support import assert_matches, random_array

TOLERANCE = {np.float16: 1e-3, np.float32: 2e-6, np.float64: 1e-14}
REDUCTIONS = ["none", "sum", "mean"]
CLASS_SHAPES = [(5,), (7, 5), (3, 1500), (4, 5, 19), (2, 70, 3), (2, 5, 3, 2, 4)]
LOSSES = [F.cross_entropy, F.nll_loss, F.mse_loss, F.l1_loss, F.binary_cross_entropy_with_logits]


def tensors(*arrays):
    return [None if array is None else torch.from_numpy(array) for array in arrays]


def assert_reduces(call, losses, dtype, weights=None):
    count = losses.size if weights is None else weights.astype(np.float64).sum()
    for reduction, value in zip(
        REDUCTIONS, (losses, losses.sum(), losses.sum() / count), strict=True
    ):
        assert_matches(call(reduction), value.astype(dtype), TOLERANCE[dtype], TOLERANCE[dtype])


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


def test_a_mean_of_halves_does_not_overflow():
    x = torch.zeros(100_000, 2, dtype=torch.float16)
    target = torch.zeros(100_000, dtype=torch.int64)
    assert_matches(F.cross_entropy(x, target), np.float16(math.log(2)))
    x = torch.tensor([400.0, 0, 0, 0], dtype=torch.float16)
    assert F.mse_loss(x, x * 0).item() == F.l1_loss(x * 100, x * -100).item() * 2 == 40_000


@pytest.mark.parametrize("dtype", TOLERANCE)
@pytest.mark.parametrize("shape", [(), (19, 35)])
@pytest.mark.parametrize(("loss", "power"), [(F.mse_loss, 2), (F.l1_loss, 1)])
def test_distances(dtype, shape, loss, power):
    array, target = random_array(shape, dtype), random_array(shape[::-1], dtype, 1).T
    weight = np.asarray(np.abs(random_array(shape, dtype, 2)))
    losses = np.abs(array.astype(np.float64) - target) ** power
    x, t, w = tensors(array, target, weight)
    assert_reduces(lambda how: loss(x, t, reduction=how), losses, dtype)
    assert_reduces(lambda how: loss(x, t, None, None, how, w), losses * weight, dtype, weight)


@pytest.mark.parametrize("loss", [F.mse_loss, F.l1_loss])
def test_distances_promote_and_warn_of_broadcasting(loss):
    with pytest.warns(UserWarning, match="broadcast") as caught:
        result = loss(torch.ones(2, 1), torch.zeros(2, dtype=torch.int64), reduction="sum")
    assert_matches(result, np.float32(4))
    assert caught[0].filename == __file__


@pytest.mark.parametrize("dtype", TOLERANCE)
@pytest.mark.parametrize("has_weights", [False, True])
def test_binary_cross_entropy_with_logits(dtype, has_weights):
    array, target = random_array((19, 35), dtype) * 3, random_array((35, 19), dtype, 1).T % 1
    weight, pos_weight = (np.abs(random_array(shape, dtype, 2)) for shape in ((19, 1), 35))
    wide, share = array.astype(np.float64), target.astype(np.float64)
    negative, positive = (1 - share) * np.logaddexp(0, wide), share * np.logaddexp(0, -wide)
    losses = weight * (negative + pos_weight * positive) if has_weights else negative + positive
    x, t, w, p = tensors(array, target, *((weight, pos_weight) if has_weights else (None, None)))
    assert_reduces(
        lambda how: F.binary_cross_entropy_with_logits(x, t, w, None, None, how, p), losses, dtype
    )


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_binary_cross_entropy_of_large_logits(dtype):
    logits = np.array([1e30, -1e30, 1e30, -1e30, 50, -50, math.nan], dtype)
    given = tensors(logits, np.array([1, 0, 0, 1, 1, 0, 0], dtype))
    expected = np.array([0, 0, 1e30, 1e30, math.exp(-50), math.exp(-50), math.nan], dtype)
    result = F.binary_cross_entropy_with_logits(*given, reduction="none")
    assert_matches(result, expected, rtol=TOLERANCE[dtype])


def arguments_for(loss, device="cpu"):
    x = torch.full((2, 3), 0.25, device=device)
    has_classes = loss in (F.cross_entropy, F.nll_loss)
    return x, torch.ones(2, dtype=torch.int64, device=device) if has_classes else x * 2


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize(
    ("size_average", "reduce", "reduction"),
    [(True, None, "mean"), (None, True, "mean"), (False, None, "sum"), (True, False, "none")],
)
def test_deprecated_arguments(loss, size_average, reduce, reduction):
    given = arguments_for(loss)
    with pytest.warns(UserWarning, match=f"reduction='{reduction}'") as caught:
        result = loss(*given, size_average=size_average, reduce=reduce, reduction="unused")
    assert torch.equal(result, loss(*given, reduction=reduction))
    assert caught[0].filename == __file__


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("reduction", REDUCTIONS)
def test_meta(loss, reduction):
    result = loss(*arguments_for(loss, "meta"), reduction=reduction)
    assert result.device.type == "meta"
    assert result.shape == loss(*arguments_for(loss), reduction=reduction).shape


@pytest.mark.parametrize(
    ("call", "error", "text"),
    [
        (lambda x, t: F.cross_entropy(x, t + 7), IndexError, "target 7 is out of range"),
        (lambda x, t: F.nll_loss(x, t - 1), IndexError, "target -1 is out of range"),
        (lambda x, t: F.cross_entropy(x, t[:1]), ValueError, "needs class indices of shape"),
        (lambda x, t: F.nll_loss(x[0], t), ValueError, "needs class indices of shape"),
        (lambda x, t: F.nll_loss(x, t[:, None]), RuntimeError, "needs class indices of shape"),
        (lambda x, t: F.nll_loss(x[0, 0], t[0]), ValueError, "0-d"),
        (lambda x, t: F.nll_loss(x, t.to(torch.int32)), RuntimeError, "int32"),
        (lambda x, t: F.nll_loss(x > 0, t), NotImplementedError, "bool"),
        (lambda x, t: F.nll_loss(x, t, x[:, 0]), RuntimeError, "3 classes"),
        (lambda x, t: F.nll_loss(x, t, x[0].to(torch.float64)), RuntimeError, "float64"),
        (lambda x, t: F.cross_entropy(x, t, label_smoothing=2), RuntimeError, "between 0 and 1"),
        (lambda x, t: F.cross_entropy(x, x, label_smoothing=-1), RuntimeError, "between 0 and 1"),
        (lambda x, t: F.cross_entropy(x, x, x[:, 0]), RuntimeError, "3 classes"),
        (lambda x, t: F.cross_entropy(x, x > 0), RuntimeError, "floating point"),
        (lambda x, t: F.cross_entropy(x, x, ignore_index=0), RuntimeError, "ignore_index"),
        (lambda x, t: F.cross_entropy(x[0, 0], x[0, 0]), IndexError, "0-d"),
        (lambda x, t: F.mse_loss(x, x, reduction="max"), ValueError, "'max'"),
        (lambda x, t: F.mse_loss(t, t), NotImplementedError, "int64"),
        (lambda x, t: F.l1_loss(x, x, weight=x[0]), ValueError, "weight has shape"),
        (lambda x, t: F.binary_cross_entropy_with_logits(x, x[0]), ValueError, "target has shape"),
        (lambda x, t: F.binary_cross_entropy_with_logits(x, x > 0), RuntimeError, "floating"),
        (lambda x, t: F.binary_cross_entropy_with_logits(x, x, x[None]), RuntimeError, "weight"),
    ],
)
def test_errors(call, error, text):
    with pytest.raises(error, match=text):
        call(torch.ones(2, 3), torch.zeros(2, dtype=torch.int64))
