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


def each_window(x, rows, columns, reduce):
    """reduce gets a window's values, their indices in the plane, and its size with the padding."""
    height, width = x.shape[-2:]
    results = []
    for down, across in itertools.product(rows, columns):
        at = [i * width + j for i in down if 0 <= i < height for j in across if 0 <= j < width]
        values = x.reshape(*x.shape[:-2], -1)[..., at]
        results.append(reduce(values, np.array(at), len(down) * len(across)))
    return np.stack(results, -1).reshape(*x.shape[:-2], len(rows), len(columns))


def geometries(dtype, most_dilation):
    rng = np.random.default_rng(0)
    for seed in range(20):
        x = random_array((2, *rng.integers(7, [11, 40])), dtype, seed)
        kernel, stride = rng.integers(1, [[5], [4]], (2, 2)).tolist()
        padding = [int(rng.integers(k // 2 + 1)) for k in kernel]
        dilation = rng.integers(1, most_dilation + 1, 2).tolist()
        ceil_mode = seed % 2 == 0
        axes = zip(x.shape[1:], kernel, stride, padding, dilation, strict=True)
        windows = [windows_along(*axis, ceil_mode) for axis in axes]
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
    windows = [
        [range(i * size // n, math.ceil((i + 1) * size / n)) for i in range(n)]
        for size, n in ((6, counts[0] or 6), (10, counts[1] or 10))
    ]
    expected = each_window(x, *windows, lambda v, *_: v.mean(-1, np.float64)).astype(dtype)
    result = F.adaptive_avg_pool2d(torch.from_numpy(x), output_size)
    assert_matches(result, expected, TOLERANCES[dtype], TOLERANCES[dtype])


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
        (lambda x: F.adaptive_avg_pool2d([x], (2, 2)), TypeError, "must be a Tensor"),
    ],
)
def test_bad_arguments(call, error, message):
    with pytest.raises(error, match=message):
        call(torch.ones(2, 4, 4))
