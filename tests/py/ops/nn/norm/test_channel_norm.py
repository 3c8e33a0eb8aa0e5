"""The values and the errors of group_norm and batch_norm."""

import numpy as np
import pytest

import c10lite as torch
import c10lite.nn.functional as F
from nn_checks import TOLERANCE, assert_close, standardized, tensors
from support import random_array

LAYOUTS = {
    "contiguous": np.ascontiguousarray,
    "channels_last": lambda array: np.moveaxis(np.moveaxis(array, 1, -1).copy(), -1, 1),
    "reversed": np.asfortranarray,
}
CHANNEL_SHAPES = [(5, 6), (200, 6, 3), (3, 6, 9, 11), (2, 6, 3, 4, 5), (67, 522)]


def standardized_channels(array, eps=1e-5):
    return standardized(array.swapaxes(0, 1), array.ndim - 1, eps).swapaxes(0, 1)


def standardized_groups(array, groups, eps=1e-5):
    return standardized(array.reshape(len(array), groups, -1), 1, eps).reshape(array.shape)


def per_channel(vector, array):
    return vector.astype(np.float64).reshape(-1, *[1] * (array.ndim - 2))


@pytest.mark.parametrize("dtype", TOLERANCE)
@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("shape", CHANNEL_SHAPES)
def test_group_norm(dtype, layout, shape):
    array = LAYOUTS[layout](random_array(shape, dtype))
    weight, bias = random_array((shape[1], 2), dtype, 1).T
    for groups in (1, 2, 6):
        expected = standardized_groups(array, groups, 0.01)
        assert_close(F.group_norm(torch.from_numpy(array), groups, eps=0.01), expected, dtype)
        result = F.group_norm(torch.from_numpy(array), groups, *tensors(weight, bias), 0.01)
        assert_close(
            result, expected * per_channel(weight, array) + per_channel(bias, array), dtype
        )


@pytest.mark.parametrize(
    ("dtype", "parameter_dtype"),
    [*zip(TOLERANCE, TOLERANCE, strict=True), (np.float16, np.float32)],
)
@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("shape", CHANNEL_SHAPES)
def test_batch_norm(dtype, parameter_dtype, layout, shape):
    array = LAYOUTS[layout](random_array(shape, dtype))
    mean, var, weight, bias = np.abs(random_array((shape[1], 4), parameter_dtype, 1)).T
    x, running_mean, running_var, *affine = tensors(array, mean, var, weight, bias)
    scale, offset = per_channel(weight, array), per_channel(bias, array)

    expected = (array - per_channel(mean, array)) / np.sqrt(per_channel(var, array) + 0.01)
    result = F.batch_norm(x, running_mean, running_var, *affine, eps=0.01)
    assert_close(result, expected * scale + offset, dtype)
    assert (running_mean._version, running_var._version) == (0, 0)

    lines = array.swapaxes(0, 1).reshape(shape[1], -1).astype(np.float64)
    new_mean = 0.75 * mean.astype(np.float64) + 0.25 * lines.mean(1)
    new_var = 0.75 * var.astype(np.float64) + 0.25 * lines.var(1, ddof=1)
    result = F.batch_norm(x, running_mean, running_var, *affine, True, 0.25, 0.01)
    assert_close(result, standardized_channels(array, 0.01) * scale + offset, dtype)
    assert_close(running_mean, new_mean, parameter_dtype)
    assert_close(running_var, new_var, parameter_dtype)
    assert (running_mean._version, running_var._version) == (1, 1)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(("dtype", "mean"), [(np.float32, 1e6), (np.float64, 1e14)])
def test_channel_norms_with_a_large_mean(layout, dtype, mean):
    array = LAYOUTS[layout](random_array((3, 4, 101, 103), dtype) + dtype(mean))
    array[:, 2:] = mean * 1.2345679
    exact = array - array[:1, [0, 0, 2, 2], :1, :1]
    x = torch.from_numpy(array)
    assert_close(F.batch_norm(x, None, None, training=True), standardized_channels(exact), dtype)
    assert_close(F.group_norm(x, 2), standardized_groups(exact, 2), dtype)


@pytest.mark.parametrize("device", ["cpu", "meta"])
def test_channels_last_is_kept(device):
    images = torch.ones(2, 3, 5, 4, device=device).permute(0, 3, 1, 2)
    for x, strides in ((images, (60, 1, 20, 4)), (images.transpose(2, 3), (60, 15, 3, 1))):
        running = torch.ones(2, 4, device=device).unbind()
        assert F.batch_norm(x, *running, training=True).stride() == strides
        assert F.group_norm(x, 2).stride() == strides


def test_a_failed_batch_norm_updates_nothing():
    frozen = np.ones(3, np.float32)
    frozen.flags.writeable = False
    with torch.inference_mode():
        inferred = torch.ones(3)
    mean = torch.zeros(3)
    for var in (torch.from_numpy(frozen), inferred, torch.ones(1).expand(3), torch.ones(2)):
        with pytest.raises(RuntimeError):
            F.batch_norm(torch.ones(2, 3), mean, var, training=True)
        assert (mean.tolist(), mean._version) == ([0, 0, 0], 0)
