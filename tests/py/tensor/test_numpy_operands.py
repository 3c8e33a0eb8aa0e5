"""Arrays and NumPy's scalars on either side of each operator."""

import operator

import numpy as np
import pytest

import c10lite as torch
from support import assert_matches

ARITHMETIC = ["add", "sub", "mul", "truediv", "floordiv", "mod", "pow"]
BITWISE = ["and", "or", "xor", "lshift", "rshift"]
COMPARISONS = ["eq", "ne", "lt", "le", "gt", "ge"]


def operator_named(name):
    return getattr(operator, f"__{name}__")


@pytest.mark.parametrize("name", ARITHMETIC + BITWISE + COMPARISONS)
@pytest.mark.parametrize("tensor_shape", [(), (2,)])
@pytest.mark.parametrize("array_shape", [(), (2,)])
def test_an_array_of_any_shape_promotes_as_in_numpy(name, tensor_shape, array_shape):
    function = operator_named(name)
    pairs = [(np.uint8, np.int64), (np.int32, np.int8), (np.uint8, np.int8)]
    if name not in BITWISE:
        pairs += [(np.float32, np.float64), (np.float32, np.int64), (np.int64, np.float16)]
    for ours, theirs in pairs:
        held, array = np.full(tensor_shape, 7, ours), np.full(array_shape, 6, theirs)
        x, rtol = torch.from_numpy(held), 0 if name in COMPARISONS else 1e-14
        assert_matches(function(x, array), function(held, array), rtol)
        assert_matches(function(array, x), function(array, held), rtol)


@pytest.mark.parametrize("data", [200, [200]])
def test_a_0_d_array_does_not_wrap_around(data):
    x = torch.tensor(data, dtype=torch.uint8)
    assert (x + np.array(100)).item() == (np.array(100) + x).item() == 300
    assert (x < np.array(300)).item()
    x //= np.array(300)
    assert x.item() == 0


@pytest.mark.parametrize("name", ARITHMETIC + COMPARISONS)
@pytest.mark.parametrize("scalar", [np.float64(0.1), np.int64(3), np.float32(2)])
def test_a_numpy_scalar_is_a_number(name, scalar):
    function, x = operator_named(name), torch.tensor([0.1, 3])
    assert_matches(function(x, scalar), function(x, scalar.item()).numpy())
    assert_matches(function(scalar, x), function(scalar.item(), x).numpy())


@pytest.mark.parametrize("name", ARITHMETIC + BITWISE)
@pytest.mark.parametrize("shape", [(), (2,)])
def test_an_in_place_operator_writes_to_its_left_side(name, shape):
    function, dtype = operator_named(f"i{name}"), np.int32 if name in BITWISE else np.float32
    left, right = np.array([5, 7], dtype), np.full(shape, 2, dtype)
    expected, x = function(left.copy(), right), torch.tensor(left)
    assert function(x, right) is x
    assert_matches(x, expected)
    assert function(left, torch.from_numpy(right)) is left
    np.testing.assert_array_equal(left, expected)


@pytest.mark.parametrize("name", [*ARITHMETIC, "matmul"])
@pytest.mark.parametrize("order", [1, -1])
def test_gradients_pass_an_array(name, order):
    function, array = operator_named(name), np.array([[1.5, 2], [3, 4.5]])
    x = torch.tensor([[2.0, 4], [1, 3]], requires_grad=True)
    actual = function(*(x, array)[::order])
    expected = function(*(x.double(), torch.from_numpy(array))[::order])
    assert_matches(actual.detach(), expected.detach().numpy())
    if name != "floordiv":
        gradients = [torch.autograd.grad(y.sum(), x)[0] for y in (actual, expected)]
        assert torch.equal(*gradients)


def test_tensors_that_numpy_cannot_read_take_arrays_too():
    array = np.array([1, 2], np.float32)
    for x in (torch.ones(2, dtype=torch.bfloat16), torch.ones(2, device="sim")):
        assert (array - x).tolist() == (-x + array).tolist() == [0, 1]
        assert (array @ x).item() == (x @ array).item() == 3
    forward_ad = torch.autograd.forward_ad
    with forward_ad.dual_level():
        dual = forward_ad.make_dual(torch.ones(2), torch.ones(2))
        assert forward_ad.unpack_dual(array * dual).tangent.tolist() == [1, 2]


def test_an_array_of_text_is_refused():
    with pytest.raises(TypeError, match="no tensor dtype"):
        torch.ones(1) + np.array(["a"])
