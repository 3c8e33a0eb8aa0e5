"""The float8 dtypes are stored, moved and cast, and have no arithmetic."""

import copy
import math
import pickle

import pytest

import c10lite as torch
from dtype_cases import FLOAT_OPS, OPS, sample
from exchange_cases import FLOAT8_DTYPES, assert_same

# Bits of fraction, the exponent's bias, the last finite code, and what a larger number becomes.
FORMATS = {
    "float8_e4m3fn": (3, 7, 0x7E, 448),
    "float8_e5m2": (2, 15, 0x7B, math.inf),
    "float8_e4m3fnuz": (3, 8, 0x7F, math.nan),
    "float8_e5m2fnuz": (2, 16, 0x7F, math.nan),
}

MOVES = {
    "clone": lambda x: x.t().clone(),
    "deepcopy": copy.deepcopy,
    "pickle": lambda x: pickle.loads(pickle.dumps(x.t())),
    "dlpack": torch.from_dlpack,
    "cat": lambda x: torch.cat([x, x.t()]),
    "stack": lambda x: torch.stack([x, x], 2),
    "index": lambda x: x[[15, 7, 15], 1:],
    "mask": lambda x: x[torch.eye(16) > 0],
    "gather": lambda x: x.gather(1, torch.tensor([[15, 0]] * 16)),
    "embedding": lambda x: torch.nn.functional.embedding(torch.tensor([15, 7]), x),
    "index_put": lambda x: x.clone().index_put_((torch.tensor([0, 1]),), x[14:]),
    "where": lambda x: torch.where(torch.eye(16) > 0, x, x.t()),
    "flip": lambda x: x.flip(0),
    "repeat": lambda x: x.repeat(2, 1),
}

WITHOUT_ARITHMETIC = {"eq", "where", "fill", "to_float", "cat", "flip", "tril", "index_select"}


@pytest.fixture(params=FLOAT8_DTYPES)
def dtype(request):
    return getattr(torch, request.param)


def codes_of(values, dtype):
    return torch.tensor(values).to(dtype).view(torch.uint8).tolist()


@pytest.mark.parametrize("name", FORMATS)
def test_each_value_widens_exactly_and_a_tie_goes_to_even(name):
    fraction_bits, bias, last, overflow = FORMATS[name]
    dtype, values = getattr(torch, name), []
    for code in range(last + 1):
        exponent, fraction = divmod(code, 1 << fraction_bits)
        significand = (exponent > 0) + fraction / (1 << fraction_bits)
        values.append(math.ldexp(significand, max(exponent, 1) - bias))
    codes = torch.arange(last + 1, dtype=torch.uint8)
    assert codes.view(dtype).tolist() == values
    assert (codes[1:] + 128).view(dtype).tolist() == [-value for value in values[1:]]
    assert torch.finfo(dtype).max == values[-1]

    ties = [(values[code] + values[code + 1]) / 2 for code in range(last)]
    assert codes_of(ties, dtype) == [code + code % 2 for code in range(last)]
    assert codes_of([tie * (1 - 2**-23) for tie in ties], dtype) == list(range(last))
    assert codes_of([tie * (1 + 2**-23) for tie in ties], dtype) == list(range(1, last + 1))
    beyond = torch.tensor([1e6, -math.inf, math.nan, -0.0]).to(dtype).tolist()
    zero = 0.0 if name.endswith("uz") else -0.0
    assert repr(beyond) == repr([float(overflow), -float(overflow), math.nan, zero])


def test_e8m0_holds_powers_of_two():
    dtype = torch.float8_e8m0fnu
    *powers, last = torch.arange(256, dtype=torch.uint8).view(dtype).tolist()
    assert powers == [2.0**exponent for exponent in range(-127, 128)]
    assert math.isnan(last)
    assert codes_of(powers, dtype) == list(range(255))
    assert codes_of([0, 1.49, 1.5, -3, 3e38, math.inf], dtype) == [0, 127, 128, 129, 255, 255]
    assert (torch.finfo(dtype).min, dtype.is_signed) == (2.0**-127, False)


@pytest.mark.parametrize("move", MOVES)
def test_moving_keeps_every_bit(dtype, move):
    codes = torch.arange(256, dtype=torch.uint8).view(16, 16)
    assert_same(MOVES[move](codes.view(dtype)), MOVES[move](codes).view(dtype))


def test_single_elements(dtype):
    x = torch.ones(3, dtype=dtype)
    x[1], x[2] = 4, math.nan
    assert (x[1].item(), x.element_size(), x.is_floating_point()) == (4.0, 1, True)
    assert repr(x) == f"tensor([1., 4., nan], dtype={dtype})"
    assert (x == 4).tolist() == [False, True, False]
    assert (x != x).tolist() == x.isnan().tolist() == (~x.isfinite()).tolist() == [0, 0, 1]
    torch.testing.assert_close(x, x.clone(), equal_nan=True)
    with pytest.raises(RuntimeError, match=r"1e\+39 cannot be converted to float8"):
        x.fill_(1e39)


def test_infinity_is_no_argument_for_a_dtype_without_it():
    assert torch.full((2,), -math.inf, dtype=torch.float8_e5m2).isinf().all()
    with pytest.raises(RuntimeError, match="-inf cannot be converted to float8_e4m3fn"):
        torch.full((2,), -math.inf, dtype=torch.float8_e4m3fn)


def test_a_gradient_passes_through_a_cast(dtype):
    x = torch.ones(2, requires_grad=True)
    x.to(dtype).float().backward(torch.tensor([2.0, 0.5]))
    assert x.grad.tolist() == [2, 0.5]


def test_arithmetic_is_an_error_that_names_the_op_and_the_dtype(dtype):
    x, name = sample(dtype), str(dtype).removeprefix("c10lite.")
    mixed = [lambda x: x + x.float(), lambda x: x * 1j, lambda x: x.long() * x[0, 0]]
    ops = [op for key, op in (OPS | FLOAT_OPS).items() if key not in WITHOUT_ARITHMETIC]
    for op in [*ops, *mixed, torch.rand_like, torch.Tensor.random_, torch.sort]:
        with pytest.raises((RuntimeError, TypeError, IndexError), match=rf"^\w+: .*{name}"):
            op(x)


def test_what_else_is_refused(dtype):
    with pytest.raises(RuntimeError, match="no common dtype"):
        torch.promote_types(dtype, torch.float32)
    with pytest.raises(TypeError, match="has no arithmetic"):
        torch.set_default_dtype(dtype)
    with pytest.raises(TypeError, match="NumPy has no float8"):
        sample(dtype).numpy()
