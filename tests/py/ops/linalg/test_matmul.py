"""The values and the errors of matrix products."""

import numpy as np
import pytest

import c10lite as torch
from support import assert_matches, random_array

F = torch.nn.functional
DTYPES = [np.float16, np.float32, np.float64, np.uint8, np.int8, np.int16, np.int32, np.int64]


def whole_numbers(shape, dtype=np.float32, seed=0):
    """Sums of their products are exact in any order, so results can be compared exactly."""
    return np.asarray(np.random.default_rng(seed).integers(-4, 5, shape)).astype(dtype)


def wide(array):
    return array.astype(np.float64 if array.dtype.kind == "f" else np.int64)


def layouts(array):
    """The same values with contiguous rows, with contiguous columns, and with neither."""
    yield torch.from_numpy(array)
    yield torch.from_numpy(array.swapaxes(-1, -2).copy()).transpose(-1, -2)
    yield torch.from_numpy(np.repeat(array, 2, axis=-1)[..., ::2])


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize(
    ("rows", "depth", "columns"),
    [(1, 70, 53), (1, 2100, 5), (3, 2100, 7), (17, 300, 100), (37, 530, 401), (50, 33, 1)],
)
def test_every_dtype_and_layout(dtype, rows, depth, columns):
    a, b = whole_numbers((rows, depth), dtype), whole_numbers((depth, columns), dtype, 1)
    expected = (wide(a) @ wide(b)).astype(dtype)
    for x in layouts(a):
        for y in layouts(b):
            assert_matches(x @ y, expected)


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ((5,), (5,)),
        ((5,), (5, 3)),
        ((4, 5), (5,)),
        ((5,), (2, 3, 5, 4)),
        ((2, 3, 4, 5), (5,)),
        ((2, 3, 4, 5), (5, 6)),
        ((2, 3, 1, 5), (1, 1, 1, 5, 6)),
        ((4, 5), (3, 5, 6)),
        ((2, 1, 4, 5), (3, 5, 6)),
        ((3, 4, 5), (2, 3, 5, 1)),
        ((1, 1), (1, 1)),
        ((7, 1), (1, 9)),
        ((1100, 3), (3, 2)),
        ((2, 3), (3, 4200)),
        ((0,), (0,)),
        ((2, 4, 0), (2, 0, 3)),
        ((0, 4, 5), (5, 3)),
        ((4, 5), (5, 0)),
        ((1,) * 28 + (2, 2, 3), (3, 2)),
    ],
)
def test_matmul_shapes(left, right):
    a, b = whole_numbers(left), whole_numbers(right, seed=1)
    assert_matches(torch.matmul(torch.from_numpy(a), torch.from_numpy(b)), a @ b)


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64, np.int32])
@pytest.mark.parametrize(("rows", "depth", "columns"), [(8, 16, 8), (1, 20, 19), (13, 9, 1)])
def test_long_batches_of_small_products(dtype, rows, depth, columns):
    a = whole_numbers((2, 301, rows, depth), dtype)
    b = whole_numbers((301, depth, columns), dtype, 1)
    for x in layouts(a):
        for y in layouts(b):
            assert_matches(x @ y, (wide(a) @ wide(b)).astype(dtype))


def test_batches_that_are_permuted_or_expanded():
    a, b = whole_numbers((2, 3, 4, 5)), whole_numbers((5, 6), seed=1)
    x, y = torch.from_numpy(a), torch.from_numpy(b)
    for order in [(1, 0, 2, 3), (0, 2, 1, 3), (2, 1, 0, 3)]:
        assert_matches(x.permute(order) @ y, a.transpose(order) @ b)
    assert_matches(x @ y.expand(2, 3, 5, 6), a @ b)
    ones = torch.ones(1)
    assert_matches(ones.expand(2, 30, 5) @ y, np.ones((2, 30, 5), np.float32) @ b)
    assert_matches(x @ ones.expand(5, 6), a @ np.ones((5, 6), np.float32))


@pytest.mark.parametrize("rows", [1, 8, 40])
def test_long_sums_stay_accurate(rows):
    a, b = np.abs(random_array((rows, 20000))), np.abs(random_array((20000, 20), seed=1))
    for y in layouts(b):
        assert_matches(torch.from_numpy(a) @ y, (wide(a) @ wide(b)).astype(np.float32), rtol=3e-6)


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16])
def test_half_types_are_summed_in_float32(dtype):
    product = torch.ones(2, 8192, dtype=dtype) @ torch.ones(8192, 2, dtype=dtype)
    assert product.dtype == dtype
    assert product.tolist() == [[8192, 8192], [8192, 8192]]


def test_integers_are_exact_and_wrap():
    a = np.array([[2**62 + 1, 3]])
    b = np.array([[1, 4], [1, 1]])
    assert_matches(torch.from_numpy(a) @ torch.from_numpy(b), np.array([[2**62 + 4, 7]]))


def test_mm_and_bmm():
    a, b = whole_numbers((2, 3, 4)), whole_numbers((2, 4, 5), seed=1)
    assert_matches(torch.from_numpy(a).bmm(torch.from_numpy(b)), a @ b)
    assert_matches(torch.mm(torch.from_numpy(a[0]), torch.from_numpy(b[0])), a[0] @ b[0])


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64, np.int32])
@pytest.mark.parametrize("columns", [1, 400])
def test_addmm_broadcasts_and_scales(dtype, columns):
    a, b = whole_numbers((30, 7), dtype), whole_numbers((7, columns), dtype, 1)
    for shape in [(), (columns,), (30, 1), (30, columns)]:
        bias = whole_numbers(shape, dtype, 2)
        tensors = [torch.from_numpy(array) for array in (bias, a, b)]
        assert_matches(torch.addmm(*tensors), bias + a @ b)
        assert_matches(torch.addmm(*tensors, beta=-2, alpha=3), -2 * bias + 3 * (a @ b))


def test_addmm_ignores_nan_under_a_factor_of_zero():
    nan = torch.full((2, 2), float("nan"))
    assert torch.addmm(nan, torch.ones(2, 3), torch.ones(3, 2), beta=0).tolist() == [[3, 3]] * 2
    assert torch.addmm(torch.ones(2), nan, nan, alpha=0).tolist() == [[1, 1]] * 2


def test_addmm_of_no_depth_is_the_scaled_term():
    result = torch.addmm(torch.ones(2), torch.ones(2, 0), torch.ones(0, 2), beta=3)
    assert result.tolist() == [[3, 3]] * 2


@pytest.mark.parametrize(
    ("shape", "weight_shape", "bias_shape"),
    [
        ((5,), (3, 5), (3,)),
        ((4, 5), (3, 5), (4, 1)),
        ((2, 4, 5), (3, 5), (3,)),
        ((2, 4, 5), (3, 5), (4, 3)),
        ((2, 4, 5), (5,), ()),
        ((2, 0, 5), (3, 5), (3,)),
        ((2, 4, 0), (3, 0), (3,)),
    ],
)
def test_linear(shape, weight_shape, bias_shape):
    arrays = [whole_numbers(s, seed=i) for i, s in enumerate((shape, weight_shape, bias_shape))]
    x, weight, bias = arrays
    tensors = [torch.from_numpy(array) for array in arrays]
    assert_matches(F.linear(*tensors[:2]), x @ weight.T)
    assert_matches(F.linear(*tensors), x @ weight.T + bias)


@pytest.mark.parametrize("op", [torch.matmul, torch.mm])
def test_out_may_be_an_input(op):
    a = whole_numbers((40, 40))
    x = torch.from_numpy(a.copy())
    assert op(x, x, out=x) is x
    assert_matches(x, a @ a)


def test_addmm_in_place_may_read_itself():
    a = whole_numbers((40, 40))
    x = torch.from_numpy(a.copy())
    assert x.addmm_(x, x) is x
    assert_matches(x, a + a @ a)


@pytest.mark.parametrize(
    ("op", "shapes", "message"),
    [
        (torch.matmul, [(2, 3), (4, 5)], r"\[2, 3\] and \[4, 5\] cannot be multiplied"),
        (torch.matmul, [(), (3,)], "at least 1 dimension"),
        (torch.matmul, [(2, 1, 3), (3, 3, 1)], "do not broadcast"),
        (torch.mm, [(3,), (3, 3)], "self must have 2 dimensions"),
        (torch.bmm, [(1, 2, 2), (3, 2, 2)], "differ in length"),
        (torch.addmm, [(3,), (2, 2), (2, 2)], "cannot be added"),
        (torch.addmm, [(2,), (2, 2), (2,)], "mat2 must have 2 dimensions"),
        (F.linear, [(2, 3), (3, 4)], "cannot be multiplied"),
        (F.linear, [(2, 3), (1, 4, 3)], "weight must have 2 dimensions"),
    ],
)
def test_bad_shapes(op, shapes, message):
    with pytest.raises(RuntimeError, match=message):
        op(*[torch.ones(shape) for shape in shapes])


def test_bad_dtypes():
    x = torch.ones(2, 2)
    with pytest.raises(RuntimeError, match="same dtype"):
        x @ x.to(torch.float64)
    with pytest.raises(RuntimeError, match="same dtype"):
        F.linear(x, x, x.to(torch.float64))
    with pytest.raises(RuntimeError, match="expected `out` to have dtype float32"):
        torch.matmul(x, x, out=x.to(torch.float64))
    with pytest.raises(NotImplementedError, match="bool"):
        x.to(torch.bool) @ x.to(torch.bool)


@pytest.mark.parametrize(
    ("name", "shape", "reference"),
    [("mv", (3, 5), np.matmul), ("dot", (5,), np.dot), ("outer", (3,), np.outer)],
)
def test_products_with_a_vector(name, shape, reference):
    a, b = random_array(shape, np.int64), random_array(10, np.int64, seed=1)[::2]
    x, y, function = torch.from_numpy(a), torch.from_numpy(b), getattr(torch, name)
    expected = reference(a, b)
    assert_matches(getattr(x, name)(y), expected)
    assert_matches(function(x.float(), y.float(), out=torch.empty(0)), np.float32(expected))
    assert function(x.to("meta"), y.to("meta")).shape == expected.shape
    for operands in ((x[None], y), (x, y[:, None])):
        with pytest.raises(RuntimeError, match="must have"):
            function(*operands)
