"""Looking up rows of a quantized table."""

import pytest

import c10lite as torch


@pytest.mark.parametrize("bits", [8, 4])
def test_it_gives_rows_of_the_dequantized_table(bits):
    blocks = torch.quantize_weight(torch.randn(37, 70), bits)
    indices = torch.tensor([[36, 0, 16], [15, 15, 1]], dtype=torch.int32).t()
    expected = torch.dequantize_weight(blocks, 37, 70)[indices]
    assert torch.equal(torch.quantized_embedding(indices, blocks, 37, 70), expected)
    halves = torch.quantized_embedding(indices, blocks, 37, 70, dtype=torch.bfloat16)
    assert halves.dtype == torch.bfloat16
    assert torch.equal(halves, expected.bfloat16())


def test_refusals():
    blocks = torch.quantize_weight(torch.ones(5, 3), 8)
    for index in (-1, 5):
        with pytest.raises(IndexError, match=f"index {index} is out of bounds for 5 embeddings"):
            torch.quantized_embedding(torch.tensor([index]), blocks, 5, 3)
    with pytest.raises(RuntimeError, match="indices must be int64 or int32"):
        torch.quantized_embedding(torch.ones(1), blocks, 5, 3)
    with pytest.raises(RuntimeError, match="not the blocks"):
        torch.quantized_embedding(torch.tensor([0]), blocks, 5, 65)
