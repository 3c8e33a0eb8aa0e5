"""What all norms share: statistics, empty inputs and errors."""

import numpy as np
import pytest

import c10lite as torch
import c10lite.nn.functional as F
from support import assert_matches


def test_kernels_return_their_statistics():
    x = torch.tensor([[[1.0, 7.0], [1.0, 7.0]]], dtype=torch.float16)
    aten = torch.ops.aten
    _, mean, rstd = aten.native_layer_norm(x, [2], None, None, 7.0)
    assert_matches(mean, np.float32([[[4], [4]]]))
    assert_matches(rstd, np.float32([[[0.25], [0.25]]]))
    assert_matches(aten.native_rms_norm(x, [2, 2], None, 39.0)[1], np.float32([[[0.125]]]))
    _, mean, rstd = aten.native_group_norm(x, 1, None, None, 7.0)
    assert (mean.tolist(), rstd.tolist()) == ([[4]], [[0.25]])
    _, *measured = aten.native_batch_norm(x, None, None, None, None, True, 7.0)
    assert [item.tolist() for item in measured] == [[4, 4], [0.25, 0.25], [18, 18]]
    _, mean, rstd, _ = aten.native_batch_norm(x, x[0, 0], x[0, :, 1], None, None, False, 9.0)
    assert (mean.tolist(), rstd.tolist()) == ([1, 7], [0.25, 0.25])


@pytest.mark.parametrize("shape", [(0, 2, 3), (3, 2, 0), (3, 0, 2)])
def test_empty_inputs(shape):
    x, mean, var = torch.empty(shape), torch.ones(shape[1]), torch.ones(shape[1])
    assert F.layer_norm(x, shape[1:]).shape == F.rms_norm(x, shape[1:]).shape == shape
    assert F.group_norm(x, 2).shape == F.batch_norm(x, mean, var).shape == shape
    assert F.batch_norm(x, mean, var, training=True).shape == shape
    assert mean.tolist() == var.tolist() == [1] * shape[1]


@pytest.mark.parametrize(
    ("call", "error", "text"),
    [
        (lambda x: F.layer_norm(x, []), RuntimeError, "at least one"),
        (lambda x: F.layer_norm(x, [2]), RuntimeError, "does not end with"),
        (lambda x: F.layer_norm(x, [3], x), RuntimeError, "weight has shape"),
        (lambda x: F.layer_norm(x, [2, 3], x, x.to(torch.float64)), RuntimeError, "bias"),
        (lambda x: F.rms_norm(x, [1, 2, 3]), ValueError, "does not end with"),
        (lambda x: F.rms_norm(x, [3], x), RuntimeError, "weight has shape"),
        (lambda x: F.rms_norm(x > 0, [3]), NotImplementedError, "bool"),
        (lambda x: F.group_norm(x[0], 1), RuntimeError, "at least 2 dimensions"),
        (lambda x: F.group_norm(x, 2), RuntimeError, "2 equal groups"),
        (lambda x: F.group_norm(x, 0), RuntimeError, "0 equal groups"),
        (lambda x: F.group_norm(x[:1], 3), ValueError, "more than 1 value"),
        (lambda x: F.batch_norm(x[0], x[0], x[1]), RuntimeError, "at least 2 dimensions"),
        (lambda x: F.batch_norm(x, None, None), RuntimeError, "evaluation needs"),
        (lambda x: F.batch_norm(x, x[0], None, training=True), ValueError, "or neither"),
        (lambda x: F.batch_norm(x[:1], None, None, training=True), ValueError, "more than 1"),
        (lambda x: F.batch_norm(x, None, None, training=True, eps=0), ValueError, "eps"),
        (lambda x: F.batch_norm(x, x[0], x[1].to(torch.float16)), RuntimeError, "running_var"),
    ],
)
def test_errors(call, error, text):
    with pytest.raises(error, match=text):
        call(torch.ones(2, 3))
