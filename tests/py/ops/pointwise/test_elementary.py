"""The values and the errors of roots, exponentials, logarithms and trigonometry."""

import math

import numpy as np
import pytest

import c10lite as torch
import c10lite.nn.functional as F
from pointwise_cases import ACTIVATIONS, EXACT, FLOATS, assert_close_to, sample
from support import assert_matches

NAMED_AS_IN_NUMPY = [
    "reciprocal",
    "exp2",
    "expm1",
    "log",
    "log2",
    "log10",
    "log1p",
    "sin",
    "cos",
    "tan",
    "sinh",
    "cosh",
    "tanh",
]
FLOATING = {name: getattr(np, name) for name in NAMED_AS_IN_NUMPY} | {
    "asin": np.arcsin,
    "acos": np.arccos,
    "atan": np.arctan,
    "asinh": np.arcsinh,
    "acosh": np.arccosh,
    "atanh": np.arctanh,
    "deg2rad": np.deg2rad,
    "erf": np.vectorize(math.erf),
    "rsqrt": lambda x: 1 / np.sqrt(x),
    "sigmoid": lambda x: 1 / (1 + np.exp(-x)),
}


@pytest.mark.parametrize("dtype", [*FLOATS, "int16", "bool"])
@pytest.mark.parametrize("name", FLOATING)
def test_floating_functions(name, dtype):
    array = sample(dtype)
    result = getattr(torch, name)(torch.from_numpy(array))
    assert_close_to(result, FLOATING[name], array, dtype if dtype in FLOATS else "float32")


@pytest.mark.parametrize("name", [name for name in FLOATING | EXACT if not name.startswith("is")])
def test_every_form_gives_the_same(name):
    x = torch.from_numpy(sample("float32"))
    expected = getattr(x, name)().numpy()
    if name != "relu":
        out = torch.empty(0)
        assert getattr(torch, name)(x, out=out) is out
        assert_matches(out, expected)
    assert getattr(x, f"{name}_")() is x
    assert_matches(x, expected)


def test_meta_tensors_get_the_shape_and_dtype():
    functions = [getattr(torch, name) for name in FLOATING | EXACT]
    for function in functions + [row[0] for row in ACTIVATIONS if row[0] is not F.glu]:
        result = function(torch.empty(2, 3, device="meta"))
        assert (result.shape, result.device.type) == ((2, 3), "meta")
        assert result.dtype == function(torch.ones(2, 3)).dtype
