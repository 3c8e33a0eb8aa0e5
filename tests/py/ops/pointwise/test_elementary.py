import math

import numpy as np
import pytest

import c10lite as torch
import c10lite.nn.functional as F
from support import assert_matches, random_array

INTEGERS = ["uint8", "int8", "int16", "int32", "int64"]
FLOATS = ["float16", "float32", "float64"]
SPECIAL = [0.0, -0.0, 0.5, -1.5, 2.5, math.inf, -math.inf, math.nan]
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
    "erf": np.vectorize(math.erf),
    "rsqrt": lambda x: 1 / np.sqrt(x),
    "sigmoid": lambda x: 1 / (1 + np.exp(-x)),
}
EXACT = {
    "sign": lambda x: (x > 0).astype(x.dtype) - (x < 0).astype(x.dtype),
    "square": np.square,
    "floor": lambda x: np.floor(x).astype(x.dtype),
    "ceil": lambda x: np.ceil(x).astype(x.dtype),
    "trunc": lambda x: np.trunc(x).astype(x.dtype),
    "round": np.round,
    "relu": lambda x: np.maximum(x, 0),
    "nan_to_num": np.nan_to_num,
    "isnan": np.isnan,
    "isinf": np.isinf,
    "isfinite": np.isfinite,
}
ACTIVATIONS = [
    (F.silu, {}, lambda x: np.where(x == -np.inf, 0, x / (1 + np.exp(-x)))),
    (F.leaky_relu, {}, lambda x: np.where(x > 0, x, 0.01 * x)),
    (F.leaky_relu, {"negative_slope": -2}, lambda x: np.where(x > 0, x, -2 * x)),
    (F.elu, {}, lambda x: np.where(x > 0, x, np.expm1(x))),
    (F.elu, {"alpha": 0.5}, lambda x: np.where(x > 0, x, np.expm1(x) / 2)),
    (F.softplus, {}, lambda x: np.logaddexp(0, x)),
    (
        F.softplus,
        {"beta": 2, "threshold": 1},
        lambda x: np.where(x > 0.5, x, np.logaddexp(0, 2 * x) / 2),
    ),
]


def sample(dtype):
    """A strided array, with the special values if the dtype has them."""
    array = random_array((23, 16), dtype)
    if dtype in FLOATS:
        array[0, ::2] = SPECIAL
    return array[:, ::2].T


def assert_close_to(tensor, reference, array, dtype):
    with np.errstate(all="ignore"):
        expected = reference(array.astype(np.float64)).astype(dtype)
    info = np.finfo(dtype)
    assert_matches(tensor, expected, rtol=4 * info.eps, atol=4 * info.smallest_subnormal)


@pytest.mark.parametrize("dtype", [*FLOATS, "int16", "bool"])
@pytest.mark.parametrize("name", FLOATING)
def test_floating_functions(name, dtype):
    array = sample(dtype)
    result = getattr(torch, name)(torch.from_numpy(array))
    assert_close_to(result, FLOATING[name], array, dtype if dtype in FLOATS else "float32")


@pytest.mark.parametrize("dtype", INTEGERS + FLOATS)
@pytest.mark.parametrize("name", EXACT)
def test_exact_functions(name, dtype):
    array = sample(dtype)
    assert_matches(getattr(torch.from_numpy(array), name)(), EXACT[name](array))


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize(("function", "arguments", "reference"), ACTIVATIONS)
def test_activations(function, arguments, reference, dtype):
    array = sample(dtype)
    assert_close_to(function(torch.from_numpy(array), **arguments), reference, array, dtype)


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
    for function in functions + [row[0] for row in ACTIVATIONS]:
        result = function(torch.empty(2, 3, device="meta"))
        assert (result.shape, result.device.type) == ((2, 3), "meta")
        assert result.dtype == function(torch.ones(2, 3)).dtype


def test_bools():
    array = np.array([True, False])
    x = torch.from_numpy(array)
    assert_matches(x.sign(), array)
    assert_matches(x.nan_to_num(), array)
    assert_matches(x.square(), array.astype(np.int64))
    assert (x.isnan().tolist(), x.isfinite().tolist()) == ([False, False], [True, True])
    for function in (torch.floor, torch.round, F.relu, F.silu):
        with pytest.raises(RuntimeError, match="bool"):
            function(x)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("decimals", [-2, 1, 3])
def test_round_to_decimals(decimals, dtype):
    array = sample(dtype) * 300
    assert_matches(torch.from_numpy(array).round(decimals=decimals), np.round(array, decimals))


def test_nan_to_num_takes_replacements():
    x = torch.tensor([math.nan, math.inf, -math.inf, 7], dtype=torch.bfloat16)
    largest = (2 - 2**-7) * 2.0**127
    assert x.nan_to_num().tolist() == [0, largest, -largest, 7]
    assert x.nan_to_num(math.inf, neginf=-1).tolist() == [math.inf, largest, -1, 7]
    assert x.to(torch.float64).nan_to_num(1, 2, 3).tolist() == [1, 2, 3, 7]


def test_softplus_does_not_overflow_below_a_high_threshold():
    for dtype in (torch.float32, torch.float64):
        assert F.softplus(torch.tensor([900], dtype=dtype), threshold=1000).tolist() == [900]
