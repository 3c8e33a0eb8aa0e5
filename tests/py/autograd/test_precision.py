"""The precision of formulas: numbers are doubles, integers are promoted, and halves round once."""

import math

import numpy as np
import pytest

import c10lite as torch
import c10lite.nn.functional as F
from c10lite.autograd import forward_ad


def gradient(function, values, dtype, create_graph=False):
    x = torch.tensor(values, dtype=dtype, requires_grad=True)
    (result,) = torch.autograd.grad(function(x).sum(), x, create_graph=create_graph)
    assert result.dtype == dtype
    return result.tolist()


def tangent(function, values, dtype):
    """Of each input by itself, which is the gradient."""
    x = torch.tensor(values, dtype=dtype)
    slopes = []
    for direction in torch.eye(len(values), dtype=dtype):
        with forward_ad.dual_level():
            dual = function(forward_ad.make_dual(x, direction))
            slopes.append(forward_ad.unpack_dual(dual).tangent.double().sum().item())
    return slopes


def uint8(*values):
    return torch.tensor(values, dtype=torch.uint8)


CASES = {
    "a base near 1": (lambda x: 0.999**x, [100], "bfloat16", [0.999**100 * math.log(0.999)]),
    "a base in double": (lambda x: 10.0**x, [1], "float64", [10 * math.log(10)]),
    "a base beyond float16": (lambda x: 1e5**x, [-0.5], "float16", [1e5**-0.5 * math.log(1e5)]),
    "a base below float32": (
        lambda x: 1e-60**x,
        [0.01],
        "float64",
        [1e-60**0.01 * math.log(1e-60)],
    ),
    "an exponent near 1": (lambda x: x**0.999, [2.0**100], "bfloat16", [0.999 * 2**-0.1]),
    "an exponent of uint8": (lambda x: x ** uint8(0, 3), [2, 2], "float32", [0, 12]),
    "a weight near 1": (
        lambda x: x.lerp(torch.ones_like(x), 1 - 1e-9),
        [0],
        "float64",
        [1 - (1 - 1e-9)],
    ),
    "a factor of uint8": (lambda x: x.addcmul(x, uint8(200), value=3), [1], "float32", [601]),
    "a 0-d uint8": (lambda x: x.addcmul(uint8(200)[0], x, value=3), [1], "float16", [601]),
    "a side of uint8": (lambda x: torch.atan2(x, uint8(200)), [0], "float64", [1 / 200]),
    "large logits": (lambda x: x.logsumexp(0), [-1e9] * 4, "float32", [0.25] * 4),
    "half logits": (lambda x: x.logsumexp(0), [4096] * 4, "float16", [0.25] * 4),
    "a tiny 3-norm": (lambda x: x.norm(3), [2e-4], "float16", [1]),
    "a norm beyond float16": (lambda x: x.norm(), [48000, 64000], "float16", [0.6, 0.8]),
    "a square beyond float16": (lambda x: x.atan() * 1024, [512], "float16", [1024 / 262145]),
    "a sine near 1": (torch.asin, [1 - 2**-20], "float32", [(2**-19 - 2**-40) ** -0.5]),
    "a tiny spread": (torch.std, [0, 2**-24], "float16", [-(0.5**0.5), 0.5**0.5]),
}


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("mode", ["backward", "recorded", "forward"])
def test_slopes_are_rounded_once(case, mode):
    function, values, name, expected = CASES[case]
    dtype = getattr(torch, name)
    if mode == "forward":
        slopes = tangent(function, values, dtype)
    else:
        slopes = gradient(function, values, dtype, create_graph=mode == "recorded")
    assert slopes == pytest.approx(expected, rel=2 * torch.finfo(dtype).eps, abs=0)


def test_a_broadcast_gradient_is_summed_before_it_is_rounded():
    factors = torch.tensor([400, -399.75], dtype=torch.float16)
    assert gradient(lambda x: x * factors * 256, [2**-10], torch.float16) == [64]


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16])
def test_a_composite_is_its_float32_result_rounded(dtype):
    x = torch.tensor([[0, 0, 0], [48000, 64000, 0], [1e-7, 2e-7, 3e-7], [1, 2, 3]], dtype=dtype)
    result = F.normalize(x)
    assert result.dtype == dtype
    assert result.tolist() == F.normalize(x.float()).to(dtype).tolist()
    assert result[0].tolist() == [0, 0, 0]


@pytest.mark.parametrize(
    ("function", "value"),
    [
        (lambda x: x + 70000, -60000),
        (lambda x: x - 0.9999, 1),
        (lambda x: 1e5**x, 0.5),
        (lambda x: x % (2 * math.pi), 1000),
    ],
)
def test_a_number_is_not_rounded_to_a_half_type(function, value):
    result = function(torch.tensor([value], dtype=torch.float16))
    assert result.dtype == torch.float16
    assert result.item() == pytest.approx(function(np.float64(value)), rel=1e-3)


def test_a_number_is_compared_as_the_elements_were_rounded():
    assert (torch.tensor([0.1], dtype=torch.float16) == 0.1).item()
