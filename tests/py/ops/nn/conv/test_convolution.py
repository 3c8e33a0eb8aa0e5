"""The values and the errors of conv1d and conv2d."""

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

import c10lite as torch
from support import assert_matches, random_array

F = torch.nn.functional


def reference(x, weight, bias=None, stride=(1, 1), padding=(0, 0), dilation=(1, 1), groups=1):
    """Each padding is one width, or the widths before and after."""
    dtype = x.dtype
    wide = np.float64 if dtype.kind == "f" else np.int64
    x = np.pad(x.astype(wide), [(0, 0), (0, 0), *(np.broadcast_to(p, 2) for p in padding)])
    extent = [(k - 1) * d + 1 for k, d in zip(weight.shape[2:], dilation, strict=True)]
    windows = sliding_window_view(x, extent, (2, 3))
    windows = windows[:, :, :: stride[0], :: stride[1], :: dilation[0], :: dilation[1]]
    pairs = zip(np.split(windows, groups, 1), np.split(weight.astype(wide), groups), strict=True)
    result = np.concatenate([np.einsum("nchwij,fcij->nfhw", *pair) for pair in pairs], 1)
    return (result if bias is None else result + bias[:, None, None]).astype(dtype)


def whole_numbers(*shapes, dtype=np.float32):
    """Their sums are exact, in any order."""
    return [(random_array(s, np.int64, i) % 7 - 3).astype(dtype) for i, s in enumerate(shapes)]


def tensors(arrays):
    return map(torch.from_numpy, arrays)


@pytest.mark.parametrize(
    "dtype",
    [np.float16, np.float32, np.float64, np.uint8, np.int8, np.int16, np.int32, np.int64],
)
def test_random_geometries(dtype):
    rng = np.random.default_rng(0)
    for _ in range(40):
        groups, channels, filters = rng.integers(1, [4, 4, 11]).tolist()
        kernel, stride, dilation = rng.integers(1, 4, (3, 2)).tolist()
        padding = rng.integers(0, 4, 2).tolist()
        size = rng.integers(7, [12, 40]).tolist()
        arrays = whole_numbers(
            (2, groups * channels, *size),
            (groups * filters, channels, *kernel),
            groups * filters,
            dtype=dtype,
        )
        options = (stride, padding, dilation, groups)
        assert_matches(F.conv2d(*tensors(arrays), *options), reference(*arrays, *options))


def test_named_padding():
    arrays = whole_numbers((2, 3, 6, 7), (4, 3, 2, 4))
    assert_matches(torch.conv2d(*tensors(arrays), padding="valid"), reference(*arrays))
    assert_matches(
        torch.conv2d(*tensors(arrays), padding="same"), reference(*arrays, padding=((0, 1), (1, 2)))
    )
    assert_matches(
        torch.conv2d(*tensors(arrays), padding="same", dilation=(2, 3)),
        reference(*arrays, padding=(1, (4, 5)), dilation=(2, 3)),
    )


@pytest.mark.parametrize(("padding", "widths", "stride"), [(2, 2, 2), ("same", (4, 5), 1)])
def test_conv1d(padding, widths, stride):
    x, weight, bias = whole_numbers((2, 4, 30), (6, 2, 4), 6)
    expected = reference(
        x[:, :, None], weight[:, :, None], bias, (1, stride), (0, widths), (1, 3), 2
    )[:, :, 0]
    assert_matches(torch.conv1d(*tensors([x, weight, bias]), stride, padding, 3, 2), expected)
    assert_matches(F.conv1d(*tensors([x[1], weight, bias]), stride, padding, 3, 2), expected[1])


def test_layouts():
    x, weight, bias = whole_numbers((2, 6, 7, 3), (4, 3, 3, 3), 8)
    x = x.transpose(0, 3, 1, 2)
    expected = reference(x, weight, bias[::2])
    result = F.conv2d(*tensors([x, weight, bias[::2]]))
    assert_matches(result, expected)
    assert result.permute(0, 2, 3, 1).is_contiguous()
    assert_matches(F.conv2d(*tensors([x[1], weight, bias[::2]])), expected[1])
    arrays = [np.ascontiguousarray(x)[..., ::2], weight.swapaxes(2, 3)]
    result = F.conv2d(*tensors(arrays))
    assert_matches(result, reference(*arrays))
    assert result.is_contiguous()


def test_a_nan_reaches_only_the_windows_that_hold_it():
    x, weight = whole_numbers((1, 1, 5, 6), (3, 1, 3, 3))
    x[0, 0, 2, 5] = np.nan
    assert_matches(F.conv2d(*tensors([x, weight]), padding=1), reference(x, weight, padding=(1, 1)))


def test_enormous_steps():
    x, weight = torch.arange(6.0).view(1, 2, 3), torch.ones(1, 1, 1, 1)
    assert F.conv2d(x, weight, stride=2**63 - 1, dilation=2**63 - 1).tolist() == [[[0]]]
    assert F.conv2d(x + 1, weight, stride=2**59, padding=2**59)[0, 1].tolist() == [0, 1, 0]


def test_shapes_without_data():
    weight = torch.ones(4, 3, 3, 3)
    assert F.conv2d(torch.ones(0, 3, 5, 6), weight).shape == (0, 4, 3, 4)
    assert F.conv2d(torch.ones(2, 0, 5, 6), weight[:, :0]).shape == (2, 0, 3, 4)
    x = torch.empty(2, 3, 9, device="meta")
    result = F.conv1d(x, torch.empty(4, 3, 2, device="meta"), padding="same")
    assert (result.shape, result.device.type) == ((2, 4, 9), "meta")


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"input": torch.ones(5, 5)}, "input of 3 dimensions, or 4"),
        ({"input": torch.ones(1, 3, 5, 5)}, "needs 2 channels"),
        ({"input": torch.ones(1, 2, 0, 5), "padding": 2}, "may be empty"),
        ({"weight": torch.ones(4, 2, 3)}, "weight of 4 dimensions"),
        ({"weight": torch.ones(4, 2, 0, 3)}, "kernel_size must be at least 1"),
        ({"weight": torch.ones(4, 2, 3, 3, dtype=torch.float64)}, "dtype float32"),
        ({"bias": torch.ones(3)}, "each of 4 filters"),
        ({"bias": torch.ones(4, dtype=torch.int64)}, "dtype float32"),
        ({"stride": (1, 0)}, "stride must be at least 1"),
        ({"stride": (1, 1, 1)}, "one value or two"),
        ({"padding": -1}, "padding must be at least 0"),
        ({"padding": 2**62}, "overflow"),
        ({"padding": 2**40}, "overflow"),
        ({"padding": "full"}, "'valid' or 'same'"),
        ({"padding": "same", "stride": 2}, "stride of 1"),
        ({"dilation": 3}, "window of 7 does not fit"),
        ({"dilation": 2**63 - 1}, "overflow"),
        ({"groups": 0}, "groups must be at least 1"),
        ({"groups": 3}, "3 equal groups"),
    ],
)
def test_bad_arguments(changes, message):
    arguments = {"input": torch.ones(1, 2, 5, 5), "weight": torch.ones(4, 2, 3, 3)}
    with pytest.raises(RuntimeError, match=message):
        F.conv2d(**arguments | changes)
