"""The values and the errors of unfold and fold."""

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

import c10lite as torch
from support import assert_matches, random_array

F = torch.nn.functional


def unfolded(x, kernel, dilation, padding, stride):
    x = np.pad(x, [(0, 0), (0, 0), *((p, p) for p in padding)])
    extent = [(k - 1) * d + 1 for k, d in zip(kernel, dilation, strict=True)]
    windows = sliding_window_view(x, extent, (2, 3))
    windows = windows[:, :, :: stride[0], :: stride[1], :: dilation[0], :: dilation[1]]
    return windows.transpose(0, 1, 4, 5, 2, 3).reshape(len(x), -1, np.prod(windows.shape[2:4]))


def folded(columns, shape, options):
    """Unfolds each element's number, from 1 on, to learn where the columns came from."""
    numbers = unfolded(np.arange(1, np.prod(shape) + 1).reshape(shape), *options)
    sums = np.zeros(np.prod(shape) + 1, columns.dtype)
    np.add.at(sums, numbers, columns)
    return sums[1:].reshape(shape)


@pytest.mark.parametrize("dtype", [np.bool_, np.float16, np.float32, np.float64, np.complex64])
def test_random_geometries(dtype):
    rng = np.random.default_rng(0)
    for seed in range(20):
        shape = (2, 2, *rng.integers(7, [12, 40]).tolist()) if seed else (1, 1, 150, 67)
        kernel, dilation, stride = rng.integers(1, 4, (3, 2)).tolist()
        options = (kernel, dilation, rng.integers(0, 5, 2).tolist(), stride)
        x = random_array(shape, np.int64, seed) % 7 - 3
        x = (x * (1 + 2j) if dtype == np.complex64 else x).astype(dtype)
        columns = unfolded(x, *options).copy()
        assert_matches(F.unfold(torch.from_numpy(x), *options), columns)
        assert_matches(F.unfold(torch.from_numpy(x[0]), *options), columns[0])
        columns = columns[..., ::-1].copy()
        expected = folded(columns, shape, options)
        assert_matches(F.fold(torch.from_numpy(columns), shape[2:], *options), expected)
        assert_matches(F.fold(torch.from_numpy(columns[0]), shape[2:], *options), expected[0])


def test_many_overlapping_windows_are_summed_accurately():
    sums = F.fold(torch.full((1024, 1024), 0.1), (63, 63), 32)
    assert sums[0, 31, 31].item() == np.float32(0.1) * 1024


def test_layouts_and_shapes_without_data():
    x = torch.from_numpy(random_array((2, 5, 6, 3))).permute(0, 3, 1, 2)
    columns = F.unfold(x, 2)
    assert torch.equal(columns, F.unfold(x.contiguous(), 2))
    assert torch.equal(F.fold(columns.mT.contiguous().mT, (5, 6), 2), F.fold(columns, (5, 6), 2))
    assert F.fold(F.unfold(x[:0], 2), (5, 6), 2).shape == (0, 3, 5, 6)
    assert F.fold(F.unfold(x.to("meta"), 2), (5, 6), 2).shape == (2, 3, 5, 6)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda x: F.unfold(x[0], 2), "input of 3 dimensions, or 4"),
        (lambda x: F.unfold(x[:0], 2), "only the batch may be empty"),
        (lambda x: F.unfold(x, 5), "window of 5 does not fit"),
        (lambda x: F.unfold(x, 2, stride=0), "stride must be at least 1"),
        (lambda x: F.unfold(x, 2**40, padding=2**39), "overflow"),
        (lambda x: F.unfold(x, 1, padding=2**40), "overflow"),
        (lambda x: F.unfold(x.long(), 2), "int64"),
        (lambda x: F.fold(x, (3, 4), 2), "each of 2 by 3 windows"),
        (lambda x: F.fold(x, (4, 4), 3), "9 rows for each channel"),
        (lambda x: F.fold(x, (3, -3), 2), "output_size must be two sizes"),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises(RuntimeError, match=message):
        call(torch.ones(2, 4, 4))
