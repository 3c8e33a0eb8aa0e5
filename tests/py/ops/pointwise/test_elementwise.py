"""What all pointwise ops share: operators, broadcasting, promotion and writes."""

import math
import operator

import numpy as np
import pytest

import c10lite as torch
import c10lite.nn.functional as F
from support import assert_matches, random_array

ARITHMETIC = [operator.add, operator.sub, operator.mul]
COMPARISONS = [operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge]
BITWISE = [operator.and_, operator.or_, operator.xor]
INTEGERS = ["uint8", "int8", "int16", "int32", "int64"]
FLOATS = ["float16", "float32", "float64"]


def cases(functions, dtypes):
    return [(function, dtype) for function in functions for dtype in dtypes]


@pytest.mark.parametrize(
    ("function", "dtype"),
    cases(ARITHMETIC + COMPARISONS, INTEGERS + FLOATS)
    + cases(BITWISE, INTEGERS)
    + cases([operator.add, operator.mul, *COMPARISONS, *BITWISE], ["bool"])
    + cases([operator.truediv], FLOATS),
)
def test_operators_broadcast_as_numpy_does(function, dtype):
    a, b = random_array((37, 1, 5), dtype), random_array((5, 19), dtype, seed=1).T
    with np.errstate(over="ignore"):
        assert_matches(function(torch.from_numpy(a), torch.from_numpy(b)), function(a, b))


@pytest.mark.parametrize("function", [*ARITHMETIC, operator.truediv, *COMPARISONS])
@pytest.mark.parametrize("number", [2, 0.25, np.float32(0.5)])
def test_numbers_go_on_either_side(function, number):
    array = random_array(21)
    assert_matches(function(torch.from_numpy(array), number), function(array, number))
    assert_matches(function(number, torch.from_numpy(array)), function(number, array))


def test_an_array_on_the_right_is_an_operand():
    x, array = torch.ones(2), np.array([1, 2], np.float32)
    assert (x == array).tolist() == (array == x).tolist() == [True, False]
    x += array
    assert_matches(x * array, array * (array + 1))


def test_a_resized_out_keeps_its_memory_if_that_has_room():
    whole = torch.zeros(2, 3)
    with pytest.warns(UserWarning, match=r"\[3\] was resized to \[1, 3\]") as caught:
        torch.add(torch.ones(1, 3), 1, out=whole[1])
    assert caught[0].filename == __file__
    torch.neg(torch.ones(2), out=whole[0, :0])
    assert whole.tolist() == [[-1, -1, 0], [2, 2, 2]]


def test_equal_numbers_of_different_kinds_stay_apart():
    ones = torch.ones(1, dtype=torch.bool)
    assert [(ones * n).dtype for n in (True, 1, 1.0)] == [torch.bool, torch.int64, torch.float32]
    assert [(1 / (torch.ones(1) * zero)).item() for zero in (0.0, -0.0)] == [math.inf, -math.inf]


def test_promotion_follows_pytorch():
    small = torch.tensor([1, 2], dtype=torch.uint8)
    assert (small + 255).tolist() == [0, 1]
    assert (small + torch.tensor([-3], dtype=torch.int8)).dtype is torch.int16
    assert (small / small).dtype is small.exp().dtype is small.clamp(0.5).dtype is torch.float32
    assert (small.half() * torch.tensor(2.0).double()).dtype is torch.float16
    assert torch.result_type(small, 1.0) is torch.float32
    assert (torch.tensor([0.1]).half() == 0.1).item()
    assert (torch.tensor([1e-3]).half() * 1e5).item() == pytest.approx(100, rel=1e-3)


def test_in_place_operators_keep_the_tensor_and_count_versions():
    x = original = torch.tensor([1.0, 2.0])
    x += 1
    x *= x
    x -= torch.tensor([1, 1])
    x /= 2
    assert x is original
    assert (x.tolist(), x._version) == ([1.5, 4], 4)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_unary_functions(dtype):
    array = random_array((3, 50), dtype)
    x, exact = torch.from_numpy(array), array.astype(np.float64)
    tolerance = 8 * np.finfo(dtype).eps
    assert_matches(-x, -array)
    assert_matches(abs(x).sqrt(), np.sqrt(abs(array)))
    assert_matches(x.exp(), np.exp(exact).astype(dtype), rtol=tolerance)
    gelu = exact * np.vectorize(math.erfc)(-exact / math.sqrt(2)) / 2
    assert_matches(F.gelu(x), gelu.astype(dtype), rtol=tolerance)
    inner = math.sqrt(2 / math.pi) * (exact + 0.044715 * exact**3)
    estimate = exact * (1 + np.tanh(inner)) / 2
    assert_matches(F.gelu(x, approximate="tanh"), estimate.astype(dtype), atol=tolerance)


def test_more_elements_than_32_bits_can_count():
    size = 2**31 + 5
    x = torch.zeros(size, dtype=torch.uint8)
    x.narrow(0, size - 1, 1).fill_(9)
    assert x.clone().narrow(0, size - 2, 2).tolist() == [0, 9]


@pytest.mark.parametrize("dtype", [torch.uint8, torch.int8])
@pytest.mark.parametrize(
    "op",
    "add sub mul maximum minimum eq ne lt le gt ge bitwise_and bitwise_or bitwise_xor "  # noqa: SIM905
    "bitwise_left_shift bitwise_right_shift".split(),
)
def test_all_pairs_of_bytes_agree_with_int32(op, dtype):
    values, function = torch.arange(256).to(dtype), getattr(torch, op)
    result = function(values[:, None], values)
    assert result.equal(function(values[:, None].int(), values.int()).to(result.dtype))


def test_bytes_are_shifted_by_one_count():
    for count in (*range(10), 255):
        assert (torch.arange(256).byte() >> count).tolist() == [x >> count for x in range(256)]


@pytest.mark.parametrize("bounds", [(16, 235), (None, 9), (200, None), (9, 3), (0, 255)])
def test_bytes_are_clamped_and_scaled_as_int32(bounds):
    values = torch.arange(256).byte()
    assert values.clamp(*bounds).equal(values.int().clamp(*bounds).byte())
    assert values.sub(values, alpha=3).equal((values.int() * -2).byte())
