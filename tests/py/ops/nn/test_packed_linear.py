"""The values and the errors of linear layers with packed weights."""

import numpy as np
import pytest

import c10lite as torch
from fused_activations import ACTIVATIONS
from support import assert_matches, random_array

F = torch.nn.functional
aten = torch.ops.aten


def tensors(*shapes):
    return [torch.from_numpy(random_array(x, np.float32, seed)) for seed, x in enumerate(shapes)]


def linear(x, weight, *more):
    return aten.packed_linear(x, aten.pack_linear(weight), len(weight), *more)


@pytest.mark.parametrize("rows", [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 23, 301])
@pytest.mark.parametrize(("depth", "width"), [(0, 5), (3, 0), (1, 1), (37, 32), (515, 211)])
def test_sizes(rows, depth, width):
    x, weight, bias = tensors((rows, depth), (width, depth), (width,))
    expected = F.linear(x.double(), weight.double(), bias.double()).float().numpy()
    assert_matches(linear(x, weight, bias), expected, rtol=1e-5, atol=2e-7 * depth)


def test_any_strides():
    x, weight, bias, residual = tensors((40, 3, 2), (40, 50), (100,), (50, 2, 3))
    given = [x.permute(2, 1, 0), weight.T, bias[::2], residual.permute(1, 2, 0)]
    results = [
        linear(x, weight, bias, 0, None, None, residual)
        for x, weight, bias, residual in (given, [t.contiguous() for t in given])
    ]
    assert torch.equal(*results)


@pytest.mark.parametrize("activation", range(len(ACTIVATIONS)))
@pytest.mark.parametrize("depth", [0, 20])
def test_the_epilogue_has_the_bits_of_separate_ops(activation, depth):
    x, weight, up, bias, up_bias, residual = tensors(
        (11, depth), (70, depth), (70, depth), (70,), (70,), (11, 70)
    )
    activated = ACTIVATIONS[activation](linear(x, weight, bias))
    assert torch.equal(linear(x, weight, bias, activation), activated)
    fused = linear(x, weight, bias, activation, aten.pack_linear(up), up_bias, residual)
    assert torch.equal(fused, activated * linear(x, up, up_bias) + residual)


def test_a_row_does_not_depend_on_the_others():
    x, weight = tensors((200, 700), (100, 700))
    whole = linear(x, weight)
    assert torch.equal(linear(x[7], weight), whole[7])
    assert torch.equal(linear(x[150:163], weight), whole[150:163])


def test_a_deep_product_stays_accurate():
    depth = 1 << 19
    result = linear(torch.full((2, depth), 0.1), torch.ones(3, depth))
    assert_matches(result, np.full((2, 3), np.float32(0.1) * depth), rtol=5e-6, atol=0)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"input": torch.ones(())}, "at least 1 dimension"),
        ({"input": torch.ones(2, 4).double()}, "input must be float32"),
        ({"input": torch.ones(2, 5)}, "packed weight must be"),
        ({"width": 17}, "packed weight must be"),
        ({"width": -1}, "must not be negative"),
        ({"bias": torch.ones(4)}, "bias must be"),
        ({"activation": len(ACTIVATIONS)}, "no activation"),
        ({"up_weight": torch.ones(3, 4)}, "packed up_weight must be"),
        ({"up_bias": torch.ones(3)}, "needs up_weight"),
        ({"residual": torch.ones(3)}, "residual must be"),
    ],
)
def test_errors(change, message):
    good = {"input": torch.ones(2, 4), "weight": aten.pack_linear(torch.ones(3, 4)), "width": 3}
    with pytest.raises(RuntimeError, match=message):
        aten.packed_linear(**good | change)


@pytest.mark.parametrize("weight", [torch.ones(3), torch.ones(3, 4).half()])
def test_only_float32_matrices_are_packed(weight):
    with pytest.raises(RuntimeError, match="weight must be"):
        aten.pack_linear(weight)
