"""searchsorted, bucketize and isin."""

import numpy as np
import pytest

import c10lite as torch
from reduce_cases import INF, NAN
from support import assert_matches, random_array


@pytest.mark.parametrize("dtype", ["uint8", "int64", "float16", "float64"])
@pytest.mark.parametrize("side", ["left", "right"])
@pytest.mark.parametrize("length", [0, 1, 2, 77])
def test_each_row_has_its_own_sequence(dtype, side, length):
    rows, values = random_array((3, length), dtype), random_array((3, 301), dtype, 1)
    values[:, :length] = rows
    pairs = zip(np.sort(rows), values, strict=True)
    expected = np.stack([np.searchsorted(*pair, side) for pair in pairs])
    x, y = torch.from_numpy(rows), torch.from_numpy(values)
    assert_matches(torch.searchsorted(x, y, side=side, sorter=x.argsort()), expected)
    buckets = torch.bucketize(y, x[0].sort().values, right=side == "right", out_int32=True)
    assert_matches(buckets[0], expected[0].astype(np.int32))


def test_nan_is_above_all_numbers():
    ordered = torch.tensor([1, INF, NAN, NAN, NAN])
    assert torch.searchsorted(ordered, torch.tensor([0, 2, INF, NAN])).tolist() == [0, 1, 1, 5]


def test_a_number_is_neither_truncated_nor_wrapped():
    x = torch.tensor([1, 2, 44], dtype=torch.uint8)
    assert [torch.searchsorted(x, v).item() for v in (2, 2.5, 300, -1)] == [1, 2, 3, 0]
    assert not torch.isin(x, 300).any()
    assert torch.isin(44, x)
    assert torch.bucketize(0.1, torch.tensor([0.1, 1]), right=True) == 1


@pytest.mark.parametrize("invert", [False, True])
@pytest.mark.parametrize("sizes", [(9, 0), (50, 3), (3, 50), (500, 70)])
def test_isin(sizes, invert):
    x, tests = (random_array((n, 1), "int64", n).astype(np.float32) for n in sizes)
    x[0], tests[:1], tests[1:2] = NAN, NAN, x[1]
    result = torch.isin(torch.from_numpy(x), torch.from_numpy(tests).double(), invert=invert)
    assert_matches(result, np.isin(x, tests, invert=invert))


def test_on_the_meta_device():
    x = torch.empty(2, 5, device="meta")
    assert torch.bucketize(x, x[0]).shape == torch.isin(x, x).shape == (2, 5)
    assert torch.searchsorted(x[0].int(), 3).shape == ()


@pytest.mark.parametrize(
    ("call", "text"),
    [
        (lambda x: torch.searchsorted(x, x[:1]), r"shape \[2, 3\].* shape \[1, 3\]"),
        (lambda x: torch.searchsorted(x, 1), "last dimension"),
        (lambda x: torch.searchsorted(x[0, 0], x), "last dimension"),
        (lambda x: torch.searchsorted(x, x, side="left", right=True), "right=True"),
        (lambda x: torch.searchsorted(x, x, side="middle"), "middle"),
        (lambda x: torch.searchsorted(x, x, sorter=x), "sorter must be int64"),
        (lambda x: torch.searchsorted(x, x, sorter=3 * x.long()), "3"),
        (lambda x: torch.bucketize(x, x), "boundaries"),
        (lambda x: torch.isin(x, x.bool()), "bool"),
    ],
)
def test_errors(call, text):
    with pytest.raises(RuntimeError, match=text):
        call(torch.ones(2, 3))
