"""The values and the errors of convolution, plain and transposed."""

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

import c10lite as torch
from support import assert_matches, random_array

F = torch.nn.functional


def reference(x, weight, bias=None, stride=(1, 1), padding=(0, 0), dilation=(1, 1), groups=1):
    """Each padding is one width, or the widths before and after."""
    dtype = x.dtype
    wide = {"f": np.float64, "c": np.complex128}.get(dtype.kind, np.int64)
    x = np.pad(x.astype(wide), [(0, 0), (0, 0), *(np.broadcast_to(p, 2) for p in padding)])
    extent = [(k - 1) * d + 1 for k, d in zip(weight.shape[2:], dilation, strict=True)]
    axes = len(extent)
    windows = sliding_window_view(x, extent, range(2, 2 + axes))
    windows = windows[:, :, *(slice(None, None, step) for step in (*stride, *dilation))]
    pairs = zip(np.split(windows, groups, 1), np.split(weight.astype(wide), groups), strict=True)
    equation = "nc{0}{1},fc{1}->nf{0}".format("dhw"[:axes], "ijk"[:axes])
    result = np.concatenate([np.einsum(equation, *pair) for pair in pairs], 1)
    return (result if bias is None else result + bias.reshape(-1, *[1] * axes)).astype(dtype)


def transposed_reference(x, weight, bias, stride, padding, output_padding, groups, dilation):
    """Each input adds its multiple of the filters, and the padding is cut from that sum."""
    along = list(zip(x.shape[2:], weight.shape[2:], stride, dilation, output_padding, strict=True))
    sizes = [(n - 1) * s + (k - 1) * d + 1 + extra for n, k, s, d, extra in along]
    sums = np.zeros((len(x), len(bias), *sizes)) + bias.reshape(-1, *[1] * len(sizes))
    for tap in np.ndindex(weight.shape[2:]):
        pairs = zip(np.split(x, groups, 1), np.split(weight[:, :, *tap], groups), strict=True)
        terms = np.concatenate([np.einsum("nc...,cf->nf...", *pair) for pair in pairs], 1)
        at = [
            slice(i * d, i * d + (n - 1) * s + 1, s)
            for i, (n, _, s, d, _) in zip(tap, along, strict=True)
        ]
        sums[:, :, *at] += terms
    return sums[:, :, *(slice(p, -p or None) for p in padding)].astype(x.dtype)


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


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64, np.int64])
def test_conv3d(dtype):
    rng = np.random.default_rng(0)
    for _ in range(25):
        groups, channels, filters = rng.integers(1, [3, 4, 11]).tolist()
        kernel, stride, dilation = rng.integers(1, [[4], [4], [3]], (3, 3)).tolist()
        options = (stride, rng.integers(0, 3, 3).tolist(), dilation, groups)
        arrays = whole_numbers(
            (2, groups * channels, *rng.integers(5, [8, 8, 20])),
            (groups * filters, channels, *kernel),
            groups * filters,
            dtype=dtype,
        )
        assert_matches(F.conv3d(*tensors(arrays), *options), reference(*arrays, *options))


@pytest.mark.parametrize("dtype", [np.float32, np.int16])
def test_conv3d_with_a_window_over_all_of_the_input(dtype):
    x, weight, bias = arrays = whole_numbers((5, 3, 2, 4, 4), (7, 3, 2, 4, 4), 7, dtype=dtype)
    expected = reference(*arrays, (1, 1, 1), (0, 0, 0), (1, 1, 1))
    assert_matches(F.conv3d(*tensors(arrays), stride=(2, 4, 4)), expected)
    assert_matches(F.conv3d(*tensors([x[1], weight, bias])), expected[1])


def test_conv3d_with_named_padding_and_other_layouts():
    x, weight = whole_numbers((2, 3, 4, 6, 7), (4, 3, 2, 3, 4))
    expected = reference(x, weight, None, (1, 1, 1), ((0, 1), 1, (1, 2)), (1, 1, 1))
    x, weight = tensors([x, weight])
    assert_matches(torch.conv3d(x, weight, padding="same"), expected)
    assert_matches(torch.conv3d(x[1], weight, padding="same"), expected[1])
    result = F.conv3d(x.contiguous(memory_format=torch.channels_last_3d), weight, padding="valid")
    assert result.is_contiguous(memory_format=torch.channels_last_3d)
    assert_matches(result, expected[:, :, :-1, 1:-1, 1:-2])


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64, np.int64])
@pytest.mark.parametrize("axes", [1, 2, 3])
def test_transposed(axes, dtype):
    function = getattr(F, f"conv_transpose{axes}d")
    rng = np.random.default_rng(axes)
    for _ in range(20):
        groups, channels, filters = rng.integers(1, [3, 4, 7]).tolist()
        kernel, stride, dilation = rng.integers(1, [[5], [4], [4]], (3, axes)).tolist()
        size = rng.integers(1, 7, axes)
        padding = rng.integers(0, (size + 1) // 2).tolist()
        output_padding = rng.integers(0, np.maximum(stride, dilation)).tolist()
        x, weight, bias = arrays = whole_numbers(
            (2, groups * channels, *size),
            (groups * channels, filters, *kernel),
            groups * filters,
            dtype=dtype,
        )
        options = (stride, padding, output_padding, groups, dilation)
        expected = transposed_reference(*arrays, *options)
        assert_matches(function(*tensors(arrays), *options), expected)
        assert_matches(function(*tensors([x[1], weight, bias]), *options), expected[1])


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.int64])
@pytest.mark.parametrize("axes", [1, 2, 3])
def test_transposed_with_a_long_stride(axes, dtype):
    function = getattr(F, f"conv_transpose{axes}d")
    rng = np.random.default_rng(axes)
    for _ in range(20):
        groups, filters, size, taps, step, spacing = rng.integers(1, [3, 4, 7, 30, 14, 3]).tolist()
        others = [2] * (axes - 1)
        x, weight, bias = arrays = whole_numbers(
            (2, groups * 2, *others, size),
            (groups * 2, filters, *others, taps),
            groups * filters,
            dtype=dtype,
        )
        padding, extra = rng.integers(0, [(taps + 1) // 2, step]).tolist()
        options = ([*others, step], [padding * (axes == 1)] * axes, [0] * (axes - 1) + [extra])
        options += (groups, [spacing] * axes)
        expected = transposed_reference(*arrays, *options)
        assert_matches(function(*tensors(arrays), *options), expected)
        assert_matches(function(*tensors([x[1], weight, bias]), *options), expected[1])


def test_convolution_takes_its_axes_from_the_weight():
    x, weight = torch.tensor([[[1.0, 2, 3]]]), torch.tensor([[[1.0, 10]]])
    assert torch.convolution(x, weight, None, [1], [0], [1], False, [0], 1).tolist() == [[[21, 32]]]
    out = torch.convolution(x, weight, None, [1], [0], [1], True, [0], 1, out=torch.empty(0))
    assert out.tolist() == [[[1, 12, 23, 30]]]
    with pytest.raises(RuntimeError, match="weight of 3 to 5 dimensions"):
        torch.convolution(x[0], weight[0], None, [1], [0], [1], False, [0], 1)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"input": torch.ones(1, 4, 5, 5)}, "needs 2 channels"),
        ({"weight": torch.ones(2, 4, 3)}, "weight of 4 dimensions"),
        ({"bias": torch.ones(2)}, "each of 4 filters"),
        ({"groups": 3}, "channels of a weight .* 3 equal groups"),
        ({"output_padding": 2, "stride": 2}, "less than the stride 2 or the dilation 1, but is 2"),
        ({"output_padding": -1}, "output_padding must be at least 0"),
        ({"padding": 4}, "padding of 4 leaves nothing of an output of size 7"),
        ({"stride": 2**62}, "overflow"),
        ({"stride": 2**40}, "overflow"),
    ],
)
def test_bad_arguments_of_a_transposed_convolution(changes, message):
    arguments = {"input": torch.ones(1, 2, 5, 5), "weight": torch.ones(2, 4, 3, 3)}
    with pytest.raises(RuntimeError, match=f"conv_transpose2d.*{message}"):
        F.conv_transpose2d(**arguments | changes)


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
    assert F.conv_transpose2d(torch.ones(0, 4, 5, 6), weight, stride=2).shape == (0, 3, 11, 13)
    x = torch.empty(2, 3, 9, device="meta")
    assert F.conv_transpose1d(x, torch.empty(3, 4, 2, device="meta"), stride=3).shape == (2, 4, 26)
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


def test_a_transposed_volume_is_summed_by_channels():
    """In one chain, every 1 would be lost beside the first channel's sum."""
    x = torch.ones(1, 4, 3, 3, 3)
    x[:, :, 0, 0, 0] = x[:, 0] = 0
    x[0, 0, 1, 1, 1] = 2**24
    result = F.conv_transpose3d(x, torch.ones(4, 3, 3, 3, 3), padding=2)
    assert result.flatten().tolist() == [2**24 + 3 * 26] * 3


@pytest.mark.parametrize("dtype", [np.complex64, np.complex128])
@pytest.mark.parametrize("axes", [1, 2, 3])
def test_complex_numbers(dtype, axes):
    shapes = (2, 2, 4, *[4] * axes), (2, 4, 2, *[2] * axes), (2, 4)
    x, weight, bias = ((a + 1j * b).astype(dtype) for a, b in whole_numbers(*shapes))
    ones, zeros = [1] * axes, [0] * axes
    transposed = getattr(F, f"conv_transpose{axes}d")(*tensors([x, weight, bias]), 2, 1, 1, 2)
    assert_matches(
        transposed, transposed_reference(x, weight, bias, [2] * axes, ones, ones, 2, ones)
    )
    plain = getattr(F, f"conv{axes}d")(*tensors([x, weight, bias]), groups=2)
    assert_matches(plain, reference(x, weight, bias, ones, zeros, ones, 2))
