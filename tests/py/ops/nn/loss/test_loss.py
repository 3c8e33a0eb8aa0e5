"""What all losses share: reductions, the meta device and errors."""

import math

import numpy as np
import pytest

import c10lite as torch
import c10lite.nn.functional as F
from nn_checks import REDUCTIONS
from support import assert_matches

LOSSES = [F.cross_entropy, F.nll_loss, F.mse_loss, F.l1_loss, F.binary_cross_entropy_with_logits]


def test_a_mean_of_halves_does_not_overflow():
    x = torch.zeros(100_000, 2, dtype=torch.float16)
    target = torch.zeros(100_000, dtype=torch.int64)
    assert_matches(F.cross_entropy(x, target), np.float16(math.log(2)))
    x = torch.tensor([400.0, 0, 0, 0], dtype=torch.float16)
    assert F.mse_loss(x, x * 0).item() == F.l1_loss(x * 100, x * -100).item() * 2 == 40_000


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
