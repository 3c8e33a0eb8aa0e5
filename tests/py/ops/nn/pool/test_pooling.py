"""The values and the errors of max and average pooling."""

import itertools
import math

import numpy as np
import pytest

import c10lite as torch
from support import assert_matches, random_array

F = torch.nn.functional
TOLERANCES = {np.float16: 1e-3, np.float32: 1e-6, np.float64: 1e-14}


def windows_along(size, kernel, stride, padding, dilation, ceil_mode):
    """For each output, the positions that it reads, with those in the padding."""
    extent = (kernel - 1) * dilation + 1
    last = (math.ceil if ceil_mode else math.floor)((size + 2 * padding - extent) / stride)
    starts = [i * stride - padding for i in range(last + 1) if i * stride - padding < size]
    return [range(start, min(start + extent, size + padding), dilation) for start in starts]


def each_window(x, *windows_and_reduce):
    """reduce gets a window's values, their indices in the plane, and its size with the padding."""
    *windows, reduce = windows_and_reduce
    leading, plane = x.shape[: -len(windows)], x.shape[-len(windows) :]
    results = []
    for window in itertools.product(*windows):
        inside = [[i for i in taps if 0 <= i < n] for taps, n in zip(window, plane, strict=True)]
        at = np.ravel_multi_index(np.ix_(*inside), plane).ravel()
        values = x.reshape(*leading, -1)[..., at]
        results.append(reduce(values, at, math.prod(map(len, window))))
    return np.stack(results, -1).reshape(*leading, *map(len, windows))


def adaptive_windows(sizes, counts):
    return [
        [range(i * size // n, math.ceil((i + 1) * size / n)) for i in range(n)]
        for size, n in zip(sizes, counts, strict=True)
    ]


def geometries(dtype, most_dilation, largest=(11, 40), count=20):
    axes = len(largest)
    rng = np.random.default_rng(0)
    for seed in range(count):
        x = random_array((2, *rng.integers(7, largest)), dtype, seed)
        kernel, stride = rng.integers(1, [[5], [4]], (2, axes)).tolist()
        padding = [int(rng.integers(k // 2 + 1)) for k in kernel]
        dilation = rng.integers(1, most_dilation + 1, axes).tolist()
        ceil_mode = seed % 2 == 0
        along = zip(x.shape[1:], kernel, stride, padding, dilation, strict=True)
        windows = [windows_along(*axis, ceil_mode) for axis in along]
        yield x, windows, (kernel, stride, padding), dilation, ceil_mode


@pytest.mark.parametrize("dtype", [*TOLERANCES, np.uint8, np.int8, np.int16, np.int32, np.int64])
def test_max_pool2d(dtype):
    for x, windows, options, dilation, ceil_mode in geometries(dtype, 2):
        arguments = (torch.from_numpy(x), *options, dilation, ceil_mode)
        expected = each_window(x, *windows, lambda values, *_: values.max(-1))
        values, indices = F.max_pool2d(*arguments, return_indices=True)
        assert_matches(values, expected)
        assert_matches(torch.max_pool2d(*arguments), expected)
        assert_matches(indices, each_window(x, *windows, lambda v, at, _: at[v.argmax(-1)]))


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64])
def test_max_pool2d_on_nan_infinity_and_ties(dtype):
    nan, inf = math.nan, math.inf
    x = torch.tensor([[[-inf, nan, nan, -0.0, 0.0, nan, inf, 1.0, 1.0]]], dtype=dtype)
    expected = "[[[-inf, nan, -0.0, nan, 1.0]]]"
    values, indices = F.max_pool2d(x, (1, 2), padding=(0, 1), return_indices=True)
    assert (str(values.tolist()), indices.tolist()) == (expected, [[[0, 2, 3, 5, 7]]])
    assert str(F.max_pool2d(x, (1, 2), padding=(0, 1)).tolist()) == expected


@pytest.mark.parametrize(
    ("dtype", "lowest"), [(torch.float32, -math.inf), (torch.int8, -128), (torch.int64, -(2**63))]
)
def test_a_window_of_padding_alone(dtype, lowest):
    x = torch.ones(1, 4, 2, dtype=dtype)
    values, indices = F.max_pool2d(x, (1, 2), 1, (0, 1), 3, return_indices=True)
    assert (values.tolist(), indices.tolist()) == ([[[lowest]] * 4], [[[-1]] * 4])


@pytest.mark.parametrize("dtype", TOLERANCES)
@pytest.mark.parametrize(("counts_padding", "divisor"), [(True, None), (False, None), (True, -3)])
def test_avg_pool2d(dtype, counts_padding, divisor):
    def average(values, at, padded_size):
        terms = padded_size if counts_padding else len(at)
        return values.sum(-1, np.float64) / (divisor or terms)

    for x, windows, options, _, ceil_mode in geometries(dtype, 1):
        result = F.avg_pool2d(torch.from_numpy(x), *options, ceil_mode, counts_padding, divisor)
        expected = each_window(x, *windows, average).astype(dtype)
        assert_matches(result, expected, TOLERANCES[dtype], TOLERANCES[dtype])


def test_avg_pool2d_out():
    x = torch.from_numpy(random_array((2, 5, 6, 3))).permute(0, 3, 1, 2)
    expected = F.avg_pool2d(x, 3, 1, 1).numpy()
    assert_matches(F.avg_pool2d(x, 3, 1, 1, out=torch.empty(0)), expected)
    assert F.avg_pool2d(x, 3, 1, 1, out=x) is x
    assert_matches(x, expected)


def test_avg_pool2d_of_int64_rounds_toward_zero():
    x = torch.tensor([[[-3, -4, 2**62, 3, -(2**63), 0]]])
    assert F.avg_pool2d(x, (1, 2)).tolist() == [[[-3, 2**61 + 1, -(2**62)]]]
    assert F.avg_pool2d(x, (1, 2), divisor_override=-1).tolist() == [[[7, -(2**62) - 3, -(2**63)]]]


@pytest.mark.parametrize("dtype", TOLERANCES)
@pytest.mark.parametrize("output_size", [1, 2, (4, 7), (None, 3), (9, None), (1, 25)])
def test_adaptive_avg_pool2d(dtype, output_size):
    x = random_array((2, 3, 6, 10), dtype)
    counts = (output_size,) * 2 if isinstance(output_size, int) else output_size
    windows = adaptive_windows((6, 10), (counts[0] or 6, counts[1] or 10))
    expected = each_window(x, *windows, lambda v, *_: v.mean(-1, np.float64)).astype(dtype)
    result = F.adaptive_avg_pool2d(torch.from_numpy(x), output_size)
    assert_matches(result, expected, TOLERANCES[dtype], TOLERANCES[dtype])


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("largest", [(20,), (400,), (8, 9, 12)])
def test_one_and_three_axes(largest, dtype):
    max_pool, avg_pool = (getattr(F, f"{kind}_pool{len(largest)}d") for kind in ("max", "avg"))
    for x, windows, options, dilation, ceil_mode in geometries(dtype, 2, largest, 6):
        arguments = (torch.from_numpy(x), *options, dilation, ceil_mode)
        expected = each_window(x, *windows, lambda values, *_: values.max(-1))
        values, indices = max_pool(*arguments, return_indices=True)
        assert_matches(values, expected)
        assert_matches(max_pool(*arguments), expected)
        assert_matches(indices, each_window(x, *windows, lambda v, at, _: at[v.argmax(-1)]))
    for x, windows, options, _, ceil_mode in geometries(dtype, 1, largest, 6):
        expected = each_window(x, *windows, lambda v, _, n: v.sum(-1, np.float64) / n)
        result = avg_pool(torch.from_numpy(x), *options, ceil_mode)
        assert_matches(result, expected.astype(dtype), TOLERANCES[dtype], TOLERANCES[dtype])


@pytest.mark.parametrize(
    "counts", [(1,), (5,), (13,), (3, 2), (4, 7), (1, 1, 1), (2, 3, 5), (3, 4, 11)]
)
def test_adaptive_pooling_over_any_axes(counts):
    x = random_array((2, *(4, 6, 10)[-len(counts) :]))
    windows = adaptive_windows(x.shape[1:], counts)
    means = getattr(F, f"adaptive_avg_pool{len(counts)}d")(torch.from_numpy(x), counts)
    assert_matches(means, each_window(x, *windows, lambda v, *_: v.mean(-1)), 1e-6, 1e-6)
    max_pool = getattr(F, f"adaptive_max_pool{len(counts)}d")
    values, indices = max_pool(torch.from_numpy(x), counts, return_indices=True)
    assert_matches(values, each_window(x, *windows, lambda v, *_: v.max(-1)))
    assert_matches(indices, each_window(x, *windows, lambda v, at, _: at[v.argmax(-1)]))
    assert torch.equal(max_pool(torch.from_numpy(x), counts), values)


@pytest.mark.parametrize("order", [1, 2.5, math.inf, -math.inf])
@pytest.mark.parametrize("axes", [1, 2, 3])
def test_lp_pool(axes, order):
    x = abs(random_array((2, *(4, 5, 6)[:axes])))
    windows = [windows_along(size, 3, 2, 0, 1, False) for size in x.shape[1:]]
    expected = each_window(x, *windows, lambda v, *_: np.linalg.norm(v, order, -1))
    result = getattr(F, f"lp_pool{axes}d")(torch.from_numpy(x), order, 3, 2)
    assert_matches(result, expected, 1e-6, 1e-6)


def test_lp_pool_of_float16_does_not_overflow_on_the_way():
    assert F.lp_pool1d(torch.tensor([[300.0, 400]]).half(), 2, 2).tolist() == [[500]]


def test_a_stride_of_none_is_the_kernel_size():
    x = torch.arange(4.0).view(1, 1, 1, 4)
    assert F.avg_pool1d(x[0], 2, None).tolist() == [[[0.5, 2.5]]]
    assert F.avg_pool3d(x, (1, 1, 2), None).tolist() == [[[[0.5, 2.5]]]]


@pytest.mark.parametrize("pool", [F.max_pool3d, F.avg_pool3d, F.adaptive_max_pool3d])
def test_layouts_and_shapes_without_data_over_three_axes(pool):
    x = torch.from_numpy(random_array((2, 4, 5, 4, 3))).permute(0, 4, 1, 2, 3)
    result = pool(x, 2)
    assert_matches(result, pool(x.contiguous(), 2).numpy())
    assert result.is_contiguous(memory_format=torch.channels_last_3d)
    assert pool(x[:0], 2).shape == (0, 3, 2, 2, 2)
    assert pool(x.to("meta"), 2).shape == (2, 3, 2, 2, 2)


def test_an_enormous_window_costs_no_more_than_its_input():
    x = torch.arange(6.0).view(1, 2, 3)
    assert F.max_pool2d(x, 2**50 + 1, 1, 2**49).tolist() == [[[5] * 3] * 2]
    assert F.max_pool2d(x, 1, 2**63 - 1, ceil_mode=True).tolist() == [[[0]]]


@pytest.mark.parametrize("pool", [F.max_pool2d, F.avg_pool2d, F.adaptive_avg_pool2d])
def test_layouts_and_shapes_without_data(pool):
    x = torch.from_numpy(random_array((2, 9, 10, 4))).permute(0, 3, 1, 2)
    result = pool(x, 3)
    assert_matches(result, pool(x.contiguous(), 3).numpy())
    assert result.permute(0, 2, 3, 1).is_contiguous()
    assert pool(x[:0], 3).shape == (0, 4, 3, 3)
    assert pool(x.to("meta"), 3).shape == (2, 4, 3, 3)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda x: F.max_pool2d(x[0], 2), RuntimeError, "input of 3 dimensions, or 4"),
        (lambda x: F.max_pool2d(x[:0], 2), RuntimeError, "must not be empty"),
        (lambda x: F.max_pool2d(x, 0), RuntimeError, "kernel_size must be at least 1"),
        (lambda x: F.max_pool2d(x, 5), RuntimeError, "window of 5 does not fit"),
        (lambda x: F.max_pool2d(x, 3, padding=2), RuntimeError, "at most half"),
        (lambda x: F.max_pool2d(x > 0, 2), NotImplementedError, "bool"),
        (lambda x: F.avg_pool2d(x, 2, divisor_override=0), RuntimeError, "must not be 0"),
        (lambda x: F.avg_pool2d(x.to(torch.int32), 2), NotImplementedError, "int32"),
        (lambda x: F.adaptive_avg_pool2d(x, (2,)), RuntimeError, "two values"),
        (lambda x: F.adaptive_avg_pool2d(x, -1), RuntimeError, "cannot make -1 outputs"),
        (lambda x: F.adaptive_avg_pool2d(x[0], (2, 2)), ValueError, "more than 2 dimensions"),
        (lambda x: F.max_pool1d(x[None], 2), RuntimeError, "max_pool1d.* 2 dimensions, or 3"),
        (lambda x: F.avg_pool3d(x, 2), RuntimeError, "avg_pool3d.* 4 dimensions, or 5"),
        (lambda x: F.max_pool3d(x[None], (2, 2)), RuntimeError, "one value or three"),
        (lambda x: F.adaptive_max_pool1d(x, (2, 2)), RuntimeError, "one value"),
        (lambda x: F.lp_pool2d(x, 0, 2), ValueError, "norm_type must not be 0"),
        (lambda x: F.adaptive_avg_pool2d([x], (2, 2)), TypeError, "must be a Tensor"),
    ],
)
def test_bad_arguments(call, error, message):
    with pytest.raises(error, match=message):
        call(torch.ones(2, 4, 4))


@pytest.mark.parametrize(
    ("shape", "pool"),
    [
        ((2, 43, 9, 12), lambda x: F.max_pool2d(x, 3, 2, 1, ceil_mode=True)),
        ((1, 70, 40, 41), lambda x: F.max_pool2d(x, 2, 1, dilation=2)),
        ((2, 8, 2, 2), lambda x: F.max_pool2d(x, 2, 1, 1, 3)),  # its window reads only padding
        ((2, 16, 9, 12), lambda x: F.adaptive_max_pool2d(x, (4, 5))),
        ((2, 19, 4, 5, 6), lambda x: F.max_pool3d(x, 2, 1)),
        ((1, 70, 40, 41), lambda x: F.avg_pool2d(x, 3, 2, 1, True, False)),
        ((2, 9, 9, 12), lambda x: F.avg_pool2d(x, 2, divisor_override=3)),
        ((2, 33, 9, 12), lambda x: F.adaptive_avg_pool2d(x, (4, 5))),
        ((2, 19, 4, 5, 6), lambda x: F.avg_pool3d(x, 3, 1, 1)),
    ],
)
def test_pixels_are_pooled_as_planes_are(shape, pool):
    """With ties, infinities and NaN, whose winners show in the gradient."""
    values = np.round(random_array(shape, np.float32))
    values.flat[::97], values.flat[::31] = np.nan, -np.inf
    planes = torch.from_numpy(values).requires_grad_()
    pixels = planes.detach().movedim(1, -1).contiguous().movedim(-1, 1).requires_grad_()
    expected, result = pool(planes), pool(pixels)
    assert result.movedim(1, -1).is_contiguous()
    np.testing.assert_allclose(result.detach().numpy(), expected.detach().numpy(), 1e-6)
    np.testing.assert_array_equal(pool(pixels.detach()).numpy(), result.detach().numpy())
    grad = torch.empty_like(result).copy_(torch.from_numpy(random_array(result.shape, np.float32)))
    expected.backward(grad.contiguous())
    result.backward(grad)
    assert torch.equal(pixels.grad, planes.grad)
