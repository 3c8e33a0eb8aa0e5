"""The functions of one tensor with their NumPy references, and inputs for them."""

import math

import numpy as np

import c10lite.nn.functional as F
from support import assert_matches, random_array

FLOATS = ["float16", "float32", "float64"]
SPECIAL = [0.0, -0.0, 0.5, -1.5, 2.5, math.inf, -math.inf, math.nan]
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
    (F.celu, {"alpha": -2}, lambda x: np.where(x > 0, x, -2 * np.expm1(x / -2))),
    (
        F.selu,
        {},
        lambda x: 1.0507009873554805 * np.where(x > 0, x, 1.6732632423543772 * np.expm1(x)),
    ),
    (F.mish, {}, lambda x: np.where(x == -np.inf, 0, x * np.tanh(np.logaddexp(0, x)))),
    (F.logsigmoid, {}, lambda x: -np.logaddexp(0, -x)),
    (F.softsign, {}, lambda x: x / (1 + abs(x))),
    (F.glu, {"dim": 0}, lambda x: x[:4] / (1 + np.exp(-x[4:]))),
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
