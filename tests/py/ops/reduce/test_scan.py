"""The scans, and the errors of logsumexp and bincount."""

import numpy as np
import pytest

import c10lite as torch
from reduce_cases import INF, NAN
from support import assert_matches, random_array


@pytest.mark.parametrize("dtype", ["bool", "uint8", "int32", "int64", "float16", "float32"])
@pytest.mark.parametrize("dim", [0, 1, -1])
def test_cumsum_rounds_once(dtype, dim):
    array = random_array((7, 300, 5), dtype).transpose(2, 1, 0)
    is_float = array.dtype.kind == "f"
    expected = np.cumsum(array, dim, np.float64 if is_float else np.int64)
    result = torch.from_numpy(array).cumsum(dim)
    assert_matches(result, expected.astype(dtype) if is_float else expected)


def test_cumsum_of_a_long_row_keeps_growing():
    array = np.full(300_001, 0.1, np.float32)
    expected = np.cumsum(array, dtype=np.float64).astype(np.float32)
    assert_matches(torch.from_numpy(array).cumsum(0), expected)


def test_cumsum_of_probabilities_never_falls():
    array = random_array(100_001, np.float64) ** 40
    assert (np.diff(torch.from_numpy(array).cumsum(0).numpy()) >= 0).all()


def test_cumsum_converts_before_it_adds():
    x = torch.tensor([1.5, 1.5, 126.0])
    assert_matches(x.cumsum(0, dtype=torch.int8), np.int8([1, 2, -128]))
    assert_matches(torch.cumsum(x, 0, out=torch.empty(0, dtype=torch.int32)), np.int32([1, 2, 128]))
    narrow = torch.tensor([1, 2, 3], dtype=torch.int16)
    assert narrow.cumsum_(0) is narrow
    assert_matches(narrow, np.int16([1, 3, 6]))


def test_cumsum_of_odd_tensors():
    assert_matches(torch.tensor(3).cumsum(-1), np.int64(3))
    assert torch.empty(0, 2).cumsum(0).shape == (0, 2)
    assert torch.empty(2, 3, device="meta").cumsum(1).shape == (2, 3)
    result = torch.tensor([1, INF, 1, 1, -INF, 1]).cumsum(0)
    assert_matches(result, np.float32([1, INF, INF, INF, NAN, NAN]))


@pytest.mark.parametrize("dtype", ["bool", "int8", "float32", "float64", "complex128"])
@pytest.mark.parametrize("dim", [0, 1, -1])
def test_cumprod(dtype, dim):
    array = random_array((7, 30, 5), dtype).transpose(2, 1, 0)
    array = array * (1 - 0.5j) if dtype == "complex128" else array
    expected = np.cumprod(array, dim, np.float64 if dtype == "float32" else None)
    expected = expected.astype(dtype) if dtype == "float32" else expected
    assert_matches(torch.from_numpy(array).cumprod(dim), expected, 1e-13 * (dtype == "complex128"))


def test_a_zero_ends_a_long_product_that_would_overflow():
    x = torch.full((30_000,), 2.0)
    x[0] = 0
    assert not x.cumprod(0).any()


@pytest.mark.parametrize("columns", [1, 3])
def test_the_last_extreme_wins_and_then_the_last_nan(columns):
    x = torch.tensor([-INF, 2, 1, 2, NAN, 5, NAN])[:, None].expand(7, columns)
    values, indices = x.cummax(0)
    assert_matches(values[:, -1], np.float32([-INF, 2, 2, 2, NAN, NAN, NAN]))
    assert indices[:, -1].tolist() == [0, 1, 1, 3, 4, 4, 6]
    assert (-x).cummin(0).indices.equal(indices)


def test_extremes_of_integers_are_exact():
    x = torch.tensor([2**62 + 1, 2**62, -(2**63)])
    assert x.cummin(0).values.tolist() == x.tolist()
    assert x.cummax(0).indices.tolist() == [0, 0, 0]


def test_logcumsumexp_of_a_slow_rise_keeps_its_digits():
    array = np.linspace(-1, 2, 300_001, dtype=np.float32)
    expected = np.log(np.cumsum(np.exp(array.astype(np.float64)))).astype(np.float32)
    assert_matches(torch.from_numpy(array).logcumsumexp(0), expected, 3e-7, 1e-7)


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64])
def test_logcumsumexp_of_special_values(dtype):
    x = torch.tensor([-INF, -INF, 0, -50, 1e30, INF, INF, 1, NAN, 1], dtype=dtype)
    expected = np.array([-INF, -INF, 0, np.exp(-50), 1e30, INF, INF, INF, NAN, NAN])
    assert_matches(x.logcumsumexp(0).double(), expected, 2e-7)


@pytest.mark.parametrize(
    ("call", "error", "text"),
    [
        (lambda x: x.cumsum(1), IndexError, "dim"),
        (lambda x: x.cumsum(0, dtype=torch.bool), NotImplementedError, "bool"),
        (lambda x: x.cumsum_(0, dtype=torch.float32), RuntimeError, "dtype float32"),
        (lambda x: x.cummax(1), IndexError, "dim"),
        (lambda x: torch.cummin(x, 0, out=(x, x)), RuntimeError, "same tensor"),
        (lambda x: x.logcumsumexp(0), NotImplementedError, "int64"),
        (lambda x: x.logsumexp((0, -1)), RuntimeError, "dim"),
        (lambda x: torch.logsumexp(x, 0, out=x), RuntimeError, "floating point"),
        (lambda x: (x - 2).bincount(), RuntimeError, "element 1 is -1, which is negative"),
        (lambda x: (-x).bincount(), RuntimeError, "negative"),
        (lambda x: x.bincount(minlength=-1), RuntimeError, "minlength"),
        (lambda x: x[None].bincount(), RuntimeError, "1 dimension"),
        (lambda x: x.bincount(x[1:]), RuntimeError, "weights has shape"),
        (lambda x: (x / 2).bincount(), NotImplementedError, "float32"),
        (lambda x: (x + (2**63 - 4)).bincount(), RuntimeError, "too many bins"),
        (lambda x: x.to("meta").bincount(), NotImplementedError, "no data"),
    ],
)
def test_errors(call, error, text):
    with pytest.raises(error, match=text):
        call(torch.tensor([3, 1, 2]))
