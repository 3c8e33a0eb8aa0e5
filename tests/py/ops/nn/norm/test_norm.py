import numpy as np
import pytest

import c10lite as torch
import c10lite.nn.functional as F
from support import assert_matches, random_array

TOLERANCE = {np.float16: 1e-3, np.float32: 2e-6, np.float64: 1e-14}
LAYOUTS = {
    "contiguous": np.ascontiguousarray,
    "channels_last": lambda array: np.moveaxis(np.moveaxis(array, 1, -1).copy(), -1, 1),
    "reversed": np.asfortranarray,
}
CHANNEL_SHAPES = [(5, 6), (200, 6, 3), (3, 6, 9, 11), (2, 6, 3, 4, 5), (67, 522)]


def standardized(array, count, eps=1e-5):
    dims = tuple(range(-count, 0))
    wide = array.astype(np.float64)
    return (wide - wide.mean(dims, keepdims=True)) / np.sqrt(wide.var(dims, keepdims=True) + eps)


def standardized_channels(array, eps=1e-5):
    return standardized(array.swapaxes(0, 1), array.ndim - 1, eps).swapaxes(0, 1)


def standardized_groups(array, groups, eps=1e-5):
    return standardized(array.reshape(len(array), groups, -1), 1, eps).reshape(array.shape)


def per_channel(vector, array):
    return vector.astype(np.float64).reshape(-1, *[1] * (array.ndim - 2))


def tensors(*arrays):
    return [torch.from_numpy(array) for array in arrays]


def assert_close(result, expected, dtype):
    assert_matches(result, expected.astype(dtype), TOLERANCE[dtype], TOLERANCE[dtype])


@pytest.mark.parametrize("dtype", TOLERANCE)
@pytest.mark.parametrize(("shape", "count"), [((1,), 1), ((5, 47), 1), ((3, 40, 70), 2)])
@pytest.mark.parametrize("has_weight", [False, True])
@pytest.mark.parametrize("has_bias", [False, True])
def test_layer_norm(dtype, shape, count, has_weight, has_bias):
    array = random_array(shape[::-1], dtype).T
    weight, bias = (random_array(shape[-count:], dtype, seed) for seed in (1, 2))
    expected = standardized(array, count, 0.01) * (weight if has_weight else 1) + bias * has_bias
    result = F.layer_norm(
        torch.from_numpy(array),
        shape[-count:],
        torch.from_numpy(weight) if has_weight else None,
        torch.from_numpy(bias) if has_bias else None,
        eps=0.01,
    )
    assert_matches(result, expected.astype(dtype), rtol=TOLERANCE[dtype], atol=TOLERANCE[dtype])


@pytest.mark.parametrize("length", [7, 768, 100003])
def test_layer_norm_with_a_large_mean(length):
    array = random_array((3, length)) + np.float32(1e6)
    array[2] = 1234567.9
    result = F.layer_norm(torch.from_numpy(array), [length])
    assert_matches(result, standardized(array, 1).astype(np.float32), atol=2e-6)


def test_layer_norm_of_halves_with_float32_parameters():
    x = torch.tensor([1.0, 3.0], dtype=torch.float16)
    result = F.layer_norm(x, [2], torch.tensor([1e5, 2.0]), torch.tensor([1e5, 1.0]), 0)
    assert_matches(result, np.float16([0, 3]))


@pytest.mark.parametrize("dtype", TOLERANCE)
@pytest.mark.parametrize(("shape", "count"), [((1,), 1), ((5, 47), 1), ((3, 40, 70), 2)])
def test_rms_norm(dtype, shape, count):
    array, weight = random_array(shape[::-1], dtype).T * 300, random_array(shape[-count:], seed=1)
    wide = array.astype(np.float64)
    expected = wide / np.sqrt((wide**2).mean(tuple(range(-count, 0)), keepdims=True) + 900)
    x, w = tensors(array, weight)
    assert_close(F.rms_norm(x, weight.shape, eps=900), expected, dtype)
    assert_close(torch.rms_norm(x, weight.shape, w, 900), expected * weight, dtype)


@pytest.mark.parametrize(
    ("dtype", "eps"), [(np.float16, 2**-23), (np.float32, 2**-23), (np.float64, 2**-52)]
)
def test_default_eps_of_rms_norm(dtype, eps):
    result = F.rms_norm(torch.from_numpy(np.array([2**-12], dtype)), [1])
    assert_close(result, np.array([2**-12 / (2**-24 + eps) ** 0.5]), dtype)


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


@pytest.mark.parametrize("shape", [(0, 2, 3), (3, 2, 0), (3, 0, 2)])
def test_empty_inputs(shape):
    x, mean, var = torch.empty(shape), torch.ones(shape[1]), torch.ones(shape[1])
    assert F.layer_norm(x, shape[1:]).shape == F.rms_norm(x, shape[1:]).shape == shape
    assert F.group_norm(x, 2).shape == F.batch_norm(x, mean, var).shape == shape
    assert F.batch_norm(x, mean, var, training=True).shape == shape
    assert mean.tolist() == var.tolist() == [1] * shape[1]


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
