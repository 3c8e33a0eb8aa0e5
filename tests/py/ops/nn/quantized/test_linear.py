"""Products with a quantized weight, against NumPy's with the dequantized one."""

import numpy as np
import pytest

import c10lite as torch
from block_rotation import BASIS
from fused_activations import ACTIVATIONS

F = torch.nn.functional
fused = torch.ops.aten.fused_quantized_linear


def rounded_input(x):
    """Each 64 values of a row, in the rotated basis, with the largest value or pair at 127."""
    blocks = np.pad(x, [(0, 0), (0, -x.shape[1] % 64)]).reshape(len(x), -1, 64)
    blocks = blocks @ BASIS.T
    pairs = blocks.reshape(len(x), -1, 2, 2, 16).sum(3).reshape(len(x), -1, 32)
    largest = np.abs(np.concatenate([blocks, pairs], 2)).max(2, keepdims=True)
    codes = np.rint(blocks * (np.float32(127) / largest.astype(np.float32)))
    return (codes * (largest / 127) @ BASIS / 64).reshape(len(x), -1)


@pytest.mark.parametrize("bits", [8, 4])
@pytest.mark.parametrize(
    ("rows", "width", "depth"),
    [(1, 1, 1), (1, 70, 129), (15, 47, 64), (7, 130, 33), (261, 17, 200)],
)
def test_it_is_the_product_of_the_rounded_factors(bits, rows, width, depth):
    torch.manual_seed(0)
    x = (torch.randint(-2000, 2000, (depth, rows)) / 1024).t()  # whose rotation is exact
    bias = torch.randn(2 * width)[::2]
    blocks = torch.quantize_weight(torch.randn(width, depth), bits)
    weight = torch.dequantize_weight(blocks, width, depth + -depth % 64).numpy()
    result = torch.quantized_linear(x, blocks, width, bias)
    expected = rounded_input(x.numpy()) @ weight.T + bias.numpy()
    np.testing.assert_allclose(result.numpy(), expected, atol=2e-5)
    for row in (0, rows - 1):
        assert torch.equal(torch.quantized_linear(x[row], blocks, width, bias), result[row])


@pytest.mark.parametrize("activation", range(len(ACTIVATIONS)))
def test_the_fused_steps_have_the_bits_of_the_separate_ones(activation):
    x, residual = torch.randn(2, 5, 40), torch.randn(70, 5, 2).permute(2, 1, 0)
    gate, up = (torch.quantize_weight(torch.randn(70, 40), bits) for bits in (8, 4))
    bias, up_bias = torch.randn(2, 70)
    first = ACTIVATIONS[activation](torch.quantized_linear(x, gate, 70, bias))
    expected = first * torch.quantized_linear(x, up, 70, up_bias) + residual
    assert torch.equal(fused(x, gate, 70, bias, activation, up, up_bias, residual), expected)


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16, torch.float64])
def test_other_dtypes_are_computed_in_float32(dtype):
    x, blocks = torch.randn(3, 40).to(dtype), torch.quantize_weight(torch.randn(5, 40), 8)
    expected = torch.quantized_linear(x.float(), blocks, 5).to(dtype)
    result = torch.quantized_linear(x, blocks, 5)
    assert result.dtype == dtype
    assert torch.equal(result, expected)


@pytest.mark.parametrize("bits", [8, 4])
@pytest.mark.parametrize("bad", [np.inf, -np.inf, np.nan])
def test_what_is_not_finite_spoils_only_its_own_results(bits, bad):
    x, weight = torch.randn(3, 70), torch.randn(20, 70)
    x[1, 69], x[2], weight[4, 3] = bad, 0, bad
    expected = np.zeros((3, 20), bool)
    expected[1] = expected[:, 4] = True
    result = torch.quantized_linear(x, torch.quantize_weight(weight, bits), 20)
    assert (result.isnan().numpy() == expected).all()
    assert (result[2, 5:] == 0).all()


def test_empty_sizes():
    blocks = torch.quantize_weight(torch.ones(3, 0), 4)
    assert torch.quantized_linear(torch.ones(2, 0), blocks, 3, torch.ones(3)).eq(1).all()
    assert torch.quantized_linear(torch.ones(0, 0), blocks, 3).shape == (0, 3)


def test_blocks_may_lie_anywhere():
    x, blocks = torch.randn(2, 64), torch.quantize_weight(torch.randn(16, 64), 4)
    odd = torch.cat([blocks.new_zeros(1), blocks.flatten()])[1:].view(blocks.shape)
    assert torch.equal(torch.quantized_linear(x, odd, 16), torch.quantized_linear(x, blocks, 16))


def test_gradients_are_those_of_the_dequantized_weight_or_raise():
    x, bias = torch.randn(2, 3, 40, requires_grad=True), torch.randn(5, requires_grad=True)
    blocks, grad = torch.quantize_weight(torch.randn(5, 40), 4), torch.randn(2, 3, 5)
    plain = F.linear(x, torch.dequantize_weight(blocks, 5, 40), bias)
    torch.testing.assert_close(
        torch.autograd.grad(torch.quantized_linear(x, blocks, 5, bias), (x, bias), grad),
        torch.autograd.grad(plain, (x, bias), grad),
    )
    with pytest.raises(NotImplementedError, match="fused activation"):
        fused(x, blocks, 5, None, 1).sum().backward()


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"input": torch.ones(2, 65)}, r"not the blocks of a matrix of shape \[5, 65\]"),
        ({"input": torch.ones(())}, "at least 1 dimension"),
        ({"input": torch.ones(2, 40).long()}, "int64"),
        ({"width": 17}, "not the blocks"),
        ({"width": -1}, "not the blocks"),
        ({"weight": torch.ones(5, 40)}, "must be blocks from quantize_weight, but is float32"),
        ({"bias": torch.ones(4)}, "bias must have shape"),
        ({"activation": 7}, "no activation 7"),
        ({"up_weight": torch.ones(1, 1, 9).byte()}, "up_weight must be blocks"),
        ({"up_bias": torch.ones(5)}, "needs an up_weight"),
        ({"residual": torch.ones(5)}, "residual must have shape"),
    ],
)
def test_refusals(changes, message):
    blocks = torch.quantize_weight(torch.ones(5, 40), 8)
    with pytest.raises((RuntimeError, ValueError), match=message):
        fused(**{"input": torch.ones(2, 40), "weight": blocks, "width": 5, **changes})
