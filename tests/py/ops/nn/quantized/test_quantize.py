"""Rounding a matrix to blocks, against a reading of the documented format."""

import numpy as np
import pytest

import c10lite as torch
from block_rotation import BASIS


def coordinates_of_bytes(blocks):
    """Like those of nibbles, by group, block, word, row and byte."""
    codes = blocks[..., :-64].reshape(len(blocks), -1, 16, 16, 4)
    return (codes - 128.0) * blocks[..., -64:].copy().view("<f4")[:, :, None, :, None]


def coordinates_of_nibbles(blocks):
    lines = blocks[..., :-64].reshape(len(blocks), -1, 8, 16, 4)
    codes = np.stack([lines & 15, lines >> 4], 3).reshape(len(blocks), -1, 16, 16, 4)
    words = blocks[..., -64:].copy().view("<u2").reshape(len(blocks), -1, 2, 16, 1)
    words = words.repeat(8, 2).astype(np.uint32)
    return (codes - (5.5 + (words & 15) / 4)) * (words >> 4 << 20).view(np.float32)


def decoded(blocks, bits):
    """With the padding."""
    coordinates = (coordinates_of_bytes if bits == 8 else coordinates_of_nibbles)(blocks)
    rows = 16 * len(blocks)
    return (coordinates.transpose(0, 3, 1, 4, 2).reshape(rows, -1, 64) @ BASIS).reshape(rows, -1)


def error_of(weight, bits):
    restored = torch.dequantize_weight(torch.quantize_weight(weight, bits), *weight.shape)
    return ((restored.double() - weight).norm() / weight.double().norm()).item()


@pytest.mark.parametrize("bits", [8, 4])
@pytest.mark.parametrize(("width", "depth"), [(1, 1), (16, 64), (35, 1100)])
def test_the_format_is_as_documented(bits, width, depth):
    weight = torch.randn(width, depth)
    blocks = torch.quantize_weight(weight, bits)
    assert blocks.shape == (-(-width // 16), -(-depth // 64), 128 * bits + 64)
    values = decoded(blocks.numpy(), bits)
    restored = torch.dequantize_weight(blocks, width, depth)
    np.testing.assert_allclose(values[:width, :depth], restored.numpy(), atol=1e-6)
    assert not values[width:].any()
    assert error_of(weight, bits) < (0.01 if bits == 8 else 0.1)


@pytest.mark.parametrize("scale", [1e-25, 1, 1e30])
def test_the_error_is_alike_at_any_scale_and_rivals_that_of_plain_rounding(scale):
    torch.manual_seed(0)
    weight = torch.randn(64, 256)
    spans = weight.view(-1, 32)
    step = spans.gather(1, spans.abs().argmax(1, True)) / -8
    plain = ((spans / step).round().clamp(-8, 7) * step - spans).norm() / spans.norm()
    assert error_of(weight * scale, 4) < 0.9 * plain
    blocks = weight.view(-1, 64)
    step = blocks.abs().amax(1, True) / 127
    plain = ((blocks / step).round() * step - blocks).norm() / blocks.norm()
    assert error_of(weight * scale, 8) == pytest.approx(plain.item(), rel=0.03)


def test_an_outlier_or_a_mean_leaves_the_levels_to_the_rest():
    weight = torch.randn(64, 256)
    assert error_of(weight + 10, 4) < 0.09
    weight[:, ::64] = 100
    assert error_of(weight, 8) < 0.003


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16, torch.float32, torch.float64])
def test_any_layout_and_float_dtype_gives_the_same_blocks(dtype):
    weight = torch.randn(21, 70).to(dtype)
    expected = torch.quantize_weight(weight.float(), 4)
    for same in (weight, weight.t().contiguous().t(), torch.stack([weight] * 2, 2)[..., 0]):
        assert torch.equal(torch.quantize_weight(same, 4), expected)


def test_refusals():
    with pytest.raises(ValueError, match="bits must be 8 or 4, not 2"):
        torch.quantize_weight(torch.ones(2, 2), 2)
    with pytest.raises(RuntimeError, match="must have 2 dimensions"):
        torch.quantize_weight(torch.ones(2), 8)
    with pytest.raises(RuntimeError, match="int64"):
        torch.quantize_weight(torch.ones(2, 2).long(), 8)
    with pytest.raises(RuntimeError, match="do not hold a matrix of 1099511627776 rows"):
        torch.dequantize_weight(torch.quantize_weight(torch.ones(2, 2), 8), 2**40, 2)
