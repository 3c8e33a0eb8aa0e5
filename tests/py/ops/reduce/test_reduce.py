import itertools
import math

import numpy as np
import pytest

import c10lite as torch
from support import assert_matches, random_array

INTEGERS = [np.uint8, np.int8, np.int16, np.int32, np.int64]
FLOATS = [np.float16, np.float32, np.float64]
EPSILON = {np.float16: 1e-3, np.float32: 3e-7, np.float64: 1e-15}
SHAPES = [(), (1,), (5000,), (3, 17), (300, 70), (1100, 3), (2, 1100), (4, 1, 19, 33), (2, 3, 2, 5)]


def layouts(array):
    """The array, then views of it in another order, with gaps, and with a stride of 0."""
    tensor = torch.from_numpy(array)
    yield tensor, array
    if array.ndim:
        yield tensor.permute(list(range(array.ndim))[::-1]), array.T
        yield torch.from_numpy(array[..., ::2]), array[..., ::2]
        yield torch.from_numpy(array[:1]).expand(array.shape), array[[0] * len(array)]


def cases(dtype):
    for shape in SHAPES:
        for tensor, array in layouts(random_array(shape, dtype)):
            yield tensor, array, None
            for count in range(1, array.ndim + 1):
                for dims in itertools.combinations(range(array.ndim), count):
                    yield tensor, array, dims


def exact_sum(array, dims):
    return array.astype(np.longdouble).sum(dims).astype(np.float64)


def assert_near(tensor, expected, dtype, scale):
    """Within a few roundings of `scale`, which bounds every partial result."""
    actual = tensor.numpy()
    assert (actual.dtype, actual.shape) == (dtype, np.shape(expected))
    assert np.all(np.abs(actual.astype(np.float64) - expected) <= 4 * EPSILON[dtype] * scale)


@pytest.mark.parametrize("dtype", FLOATS)
def test_sum_and_mean_of_floats(dtype):
    for tensor, array, dims in cases(dtype):
        total, scale = exact_sum(array, dims), exact_sum(np.abs(array), dims)
        count = array.size // total.size
        assert_near(tensor.sum(dims), total, dtype, scale)
        assert_near(tensor.mean(dims), total / count, dtype, scale / count)


@pytest.mark.parametrize("dtype", [np.bool_, np.uint16, *INTEGERS])
def test_sum_of_integers(dtype):
    for tensor, array, dims in cases(dtype):
        assert_matches(tensor.sum(dims, True), array.sum(dims, np.int64, keepdims=True))


@pytest.mark.parametrize("dtype", FLOATS)
def test_norm(dtype):
    for tensor, array, dims in cases(dtype):
        sizes = np.abs(array).astype(np.float64)
        for p, expected in [(1, exact_sum(sizes, dims)), (2, exact_sum(sizes**2, dims) ** 0.5)]:
            assert_near(tensor.norm(p, dims), expected, dtype, expected)
        assert_matches(tensor.norm(math.inf, dims), np.abs(array).max(dims))
        assert_matches(tensor.norm(-math.inf, dims), np.abs(array).min(dims))


def test_norm_of_order_zero_counts():
    x = torch.tensor([[0.0, -0.0, 1e-40, math.nan], [0.0, 0.0, 0.0, -2.0]])
    assert_matches(x.norm(0, 1), np.float32([2, 1]))


@pytest.mark.parametrize("dtype", [np.bool_, *INTEGERS, *FLOATS])
@pytest.mark.parametrize("end", ["max", "min"])
def test_extremes(end, dtype):
    for tensor, array, dims in cases(dtype):
        values = getattr(array, end)(dims)
        assert_matches(getattr(tensor, f"a{end}")(dims), values)
        if dims and len(dims) > 1:
            continue
        dim = dims and dims[0]
        indices = getattr(array, f"arg{end}")(dim)
        if dtype != np.bool_:
            assert_matches(getattr(tensor, f"arg{end}")(dim), indices)
        if dims:
            found = getattr(torch, end)(tensor, dim - array.ndim)
            assert_matches(found.values, values)
            assert_matches(found.indices, indices)


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize("dim", [None, 0, 1])
def test_the_first_tie_or_nan_wins(dtype, dim):
    rng = np.random.default_rng(0)
    choices, chances = [-np.inf, -0.0, 0.0, np.inf, np.nan], [0.003, 0.5, 0.492, 0.003, 0.002]
    for tensor, array in layouts(rng.choice(choices, (400, 350), p=chances).astype(dtype)):
        assert_matches(tensor.argmax(dim), array.argmax(dim))
        assert_matches(tensor.argmin(dim), array.argmin(dim))
        assert_matches(tensor.amax(dim), array.max(dim))
        assert_matches(tensor.amin(dim), array.min(dim))


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64])
def test_signs_of_zero(dtype):
    x = torch.tensor([[-0.0, 0.0], [0.0, -0.0]], dtype=dtype)
    for dim in (0, 1):
        assert np.signbit(x.amax(dim).numpy()).tolist() == [False, False]
        assert np.signbit(x.amin(dim).numpy()).tolist() == [True, True]
        assert np.signbit(torch.max(x, dim).values.numpy()).tolist() == [True, False]


def test_the_ends_of_int64():
    low, high = -(2**63), 2**63 - 1
    x = torch.tensor([[low, low], [high, high], [high - 1, high], [low + 1, low]])
    assert x.argmax(1).tolist() == [0, 0, 1, 0]
    assert x.argmin(1).tolist() == [0, 0, 0, 1]
    assert x.amax(1).tolist() == [low, high, high, low + 1]


def test_dtype_converts_the_elements_first():
    x = torch.tensor([0.75, 0.75, 200.0, 100.0])
    assert_matches(x.sum(dtype=torch.int32), np.int32(300))
    assert_matches(x.sum(dtype=torch.uint8), np.uint8(44))
    assert_matches(torch.tensor([1, -1]).sum(dtype=torch.bool), np.True_)
    assert_matches(torch.tensor([2049.0, -2048.0]).sum(dtype=torch.float16), np.float16(0))
    assert_matches(torch.tensor([1, 2]).mean(dtype=torch.float64), np.float64(1.5))
    assert_matches(torch.tensor([3e30, 0]).norm(dtype=torch.float64), np.float64(np.float32(3e30)))


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16])
def test_half_types_accumulate_in_float32(dtype):
    x = torch.ones(100000, 2, dtype=dtype)
    assert x.mean(0).tolist() == [1, 1]
    assert x.mean().dtype == dtype
    assert torch.ones(4096, dtype=dtype).sum().item() == 4096


def test_long_sums_do_not_stall():
    assert torch.ones(1, 2).expand(2**25, 2).mean(0).tolist() == [1, 1]
    assert torch.ones(1).expand(2**28).norm().item() == 16384
    assert torch.ones(1, dtype=torch.uint8).expand(2**31 + 5).sum().item() == 2**31 + 5


def test_no_elements():
    x = torch.empty(0, 40)
    assert_matches(x.sum(0), np.zeros(40, np.float32))
    assert_matches(x.mean(), np.float32("nan"))
    assert_matches(x.norm(1, 0), np.zeros(40, np.float32))
    assert_matches(x.to(torch.int8).sum(), np.int64(0))
    assert_matches(x.argmax(1), np.zeros(0, np.int64))


def test_out():
    x = torch.tensor([[0.75, 1.75], [0.75, 2.5]])
    out = torch.empty(0, dtype=torch.int32)
    assert torch.sum(x, 0, out=out) is out
    assert_matches(out, np.int32([0, 3]))
    torch.amin(x, 0, out=x.select(0, 1))
    assert x.tolist() == [[0.75, 1.75], [0.75, 1.75]]


def test_the_overloads_of_max_and_min():
    x = torch.tensor([[1, 5], [7, 2]])
    assert_matches(torch.max(x), np.int64(7))
    assert_matches(torch.min(input=x), np.int64(1))
    assert torch.max(x, x.t()).tolist() == [[1, 7], [7, 2]]
    assert torch.min(x, other=x.t()).tolist() == [[1, 5], [5, 2]]
    values, indices = x.max(dim=1, keepdim=True)
    assert (values.tolist(), indices.tolist()) == ([[5], [7]], [[1], [0]])
    result = torch.min(x, 1, True, out=(values, indices))
    assert result.values is values
    assert result.indices is indices
    assert (values.tolist(), indices.tolist()) == ([[1], [2]], [[0], [1]])
    assert torch.max(torch.tensor(3), 0).values.item() == 3


@pytest.mark.parametrize(
    ("call", "error", "text"),
    [
        (lambda x: x.sum(2), IndexError, "out of range"),
        (lambda x: x.sum((0, -2)), RuntimeError, "twice"),
        (lambda x: x.to(torch.int32).mean(), RuntimeError, "floating point"),
        (lambda x: x.norm("nuc"), NotImplementedError, "nuclear"),
        (lambda x: x.norm(dtype=torch.float16), RuntimeError, "cannot hold"),
        (lambda x: x.to(torch.bool).argmax(), RuntimeError, "bool"),
        (lambda x: torch.amax(x, out=torch.tensor(0)), RuntimeError, "dtype float32"),
        (lambda x: torch.max(x, keepdim=True), TypeError, "keepdim"),
        (lambda x: torch.max(x, None), TypeError, "dim"),
        (lambda x: torch.max(x, x, dim=0), TypeError, "dim"),
    ],
)
def test_errors(call, error, text):
    with pytest.raises(error, match=text):
        call(torch.ones(2, 3))
