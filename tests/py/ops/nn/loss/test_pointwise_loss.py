"""The values and the errors of the losses of each element."""

import math

import numpy as np
import pytest

import c10lite as torch
import c10lite.nn.functional as F
from nn_checks import TOLERANCE, assert_reduces, tensors
from support import assert_matches, random_array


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
