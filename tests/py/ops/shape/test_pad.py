"""Borders that are made of a tensor's own elements."""

import numpy as np
import pytest

import c10lite as torch
from c10lite.nn.functional import pad
from support import assert_matches, random_array

MODES = {"reflect": "reflect", "replicate": "edge", "circular": "wrap"}


def padded_by_numpy(array, widths, mode):
    pairs = list(zip(widths[::2], widths[1::2], strict=True))[::-1]
    pairs = [(0, 0)] * (array.ndim - len(pairs)) + pairs
    crop = tuple(slice(max(-before, 0), after if after < 0 else None) for before, after in pairs)
    grown = np.maximum(pairs, 0)
    if mode == "circular":
        return np.pad(array[crop], grown, MODES[mode])
    return np.pad(array, grown, MODES[mode])[crop]


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("dtype", ["uint8", "float16", "float32", "complex128"])
def test_against_numpy(mode, dtype):
    for shape, widths in [
        ((3, 5), (4, 2)),
        ((2, 3, 5), (-2, 3)),
        ((2, 3, 5), (4, -4)),
        ((0, 3, 5), (1, 1)),
        ((3, 4, 5), (0, 0, 3, -1)),
        ((2, 3, 4, 5), (1, 2, 0, 3)),
        ((2, 2, 3, 4, 5), (2, -1, 1, 3, 2, 1)),
    ]:
        array = np.arange(np.prod(shape)).reshape(shape).astype(dtype)
        expected = padded_by_numpy(array, widths, mode)
        assert_matches(pad(torch.from_numpy(array), widths, mode), expected)
        assert_matches(pad(torch.from_numpy(array.T.copy().T), widths, mode), expected)
        assert pad(torch.empty(shape, device="meta"), widths, mode).shape == expected.shape


@pytest.mark.parametrize("mode", MODES)
def test_channels_stay_last(mode):
    array = random_array((2, 3, 4, 5))
    image = torch.from_numpy(array).contiguous(memory_format=torch.channels_last)
    padded = pad(image, (1, 2, 3, 0), mode)
    assert padded.is_contiguous(memory_format=torch.channels_last)
    assert_matches(padded, padded_by_numpy(array, (1, 2, 3, 0), mode))


def test_a_replicated_border_may_lie_far_from_the_input():
    x = torch.tensor([[1, 2, 3]])
    assert pad(x, (2**63 - 1, -(2**63) + 1), "replicate").tolist() == [[1, 1, 1]]
    assert pad(x, (-(2**63), 2**63 - 1), "replicate").tolist() == [[3, 3]]


@pytest.mark.parametrize(
    ("arguments", "kind", "text"),
    [
        (((4, 0), "reflect"), RuntimeError, "pad: .*4 and 0 are too wide for size 4"),
        (((0, 5), "circular"), RuntimeError, "wrap around at most 4"),
        (((-4, 2), "circular"), RuntimeError, "leave nothing"),
        (((-2, -2), "replicate"), RuntimeError, "leave nothing"),
        (((2**62, 2**62), "replicate"), RuntimeError, "overflow"),
        (((1, 1, 1), "reflect"), RuntimeError, "two widths"),
        (((1,) * 6, "reflect"), NotImplementedError, r"for shape \[2, 3, 4\]"),
        (((1, 1), "reflect", 2), RuntimeError, "takes a value"),
    ],
)
def test_errors(arguments, kind, text):
    with pytest.raises(kind, match=text):
        pad(torch.ones(2, 3, 4), *arguments)
