"""The edges of paths that exist only for speed."""

import numpy as np
import pytest

import c10lite as torch
from support import assert_matches, random_array


@pytest.mark.parametrize("length", [63, 64, 65, 130, 1000])
@pytest.mark.parametrize("dim", [0, 1])
@pytest.mark.parametrize(("name", "sign"), [("max", 1), ("min", -1)])
def test_an_extreme_may_be_anywhere_and_of_any_kind(length, dim, name, sign):
    """Line k has it at k, and again later."""
    places = np.arange(length)
    for special, rest in [(9, -1), (np.nan, -1), (0.0, -0.0), (np.inf, -np.inf), (3e38, 2e38)]:
        values = np.full((length, length), rest, np.float32)
        values[places, places] = values[places, (places + length) // 2] = special
        values *= sign
        x = torch.tensor(values if dim else np.ascontiguousarray(values.T))
        extremes = getattr(x, f"a{name}")(dim).numpy()
        np.testing.assert_array_equal(extremes, np.float32(sign * special))
        assert special != 0 or (np.signbit(extremes) == (sign < 0)).all()
        assert_matches(getattr(x, f"arg{name}")(dim), getattr(values, f"arg{name}")(1))


@pytest.mark.parametrize("outlier", [2**31 - 1, 2**31, -(2**31), -(2**31) - 1, 2**63 - 1, -(2**63)])
def test_an_int64_beyond_int32_converts_among_small_ones(outlier):
    values = np.arange(-300, 300)
    values[411] = outlier
    assert_matches(torch.tensor(values).float(), values.astype(np.float32))


@pytest.mark.parametrize("width", [31, 32, 257, 8192, 9001])
@pytest.mark.parametrize("dtype", [np.float32, np.float16, np.int64])
def test_a_row_of_one_value_meets_rows_of_any_width(width, dtype):
    x, column = random_array((5, width)), random_array((5, 1), dtype, 1)
    expected = x * column.astype(np.float32)
    assert_matches(torch.tensor(x) * torch.tensor(column), expected)
    assert_matches(torch.tensor(column) * torch.tensor(x.repeat(2, 1))[:, 1::2], expected)


@pytest.mark.parametrize("rows", [1, 7, 25, 47, 49, 55, 257, 301])
@pytest.mark.parametrize(("depth", "columns"), [(1, 97), (5, 16), (257, 401), (512, 205)])
def test_products_of_whole_numbers_are_exact_on_every_path(rows, depth, columns):
    a, b = (random_array(x, np.int64) // 4 for x in [(rows, depth), (depth, columns)])
    expected = (a.astype(float) @ b.astype(float)).astype(np.float32)
    a, b = torch.tensor(a).float(), torch.tensor(b).float()
    for left in (a, a.T.contiguous().T):
        for right in (b, b.T.contiguous().T):
            assert_matches(left @ right, expected)


@pytest.mark.parametrize(("depth", "columns"), [(16387, 19), (6, 4099)])
def test_one_row_takes_more_than_its_buffers_hold(depth, columns):
    a, b = (random_array(x, np.int64) // 16 for x in [(1, depth), (depth, columns)])
    right = torch.tensor(b).float()
    for layout in (right, right.T.contiguous().T):
        assert_matches(torch.tensor(a).float() @ layout, (a @ b).astype(np.float32))
