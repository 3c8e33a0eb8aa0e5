"""scatter_reduce, index_reduce and masked_scatter."""

import numpy as np
import pytest

import c10lite as torch
from support import assert_matches

REDUCTIONS = {"sum": np.sum, "prod": np.prod, "mean": np.mean, "amax": np.max, "amin": np.min}


@pytest.mark.parametrize("reduce", REDUCTIONS)
@pytest.mark.parametrize("include_self", [True, False])
def test_scatter_reduce(reduce, include_self):
    index = np.array([2, 0, 2, 2, 0])
    for dtype in ["uint8", "int8", "int16", "int32", "int64", "float16", "float32", "float64"]:
        own = np.array([3, -7, -1]).astype(dtype)
        values = np.array([-3, 2, 1, -2, 4]).astype(dtype)
        expected = own.copy()
        for place in (0, 2):
            group = np.append(values[index == place], own[place : place + include_self])
            exact = REDUCTIONS[reduce](group)
            if own.dtype.kind != "f" and reduce == "mean":
                exact = group.sum(dtype=dtype) // len(group)
            expected[place] = np.array(exact).astype(dtype)
        x, *rest = map(torch.from_numpy, (own, index, values))
        if reduce != "sum":
            assert_matches(x.index_reduce(0, *rest, reduce, include_self=include_self), expected)
        assert_matches(x.scatter_reduce_(0, *rest, reduce, include_self=include_self), expected)


@pytest.mark.parametrize(("width", "means"), [(3, [3, 11 / 3, 13 / 3]), (2, [3, 11 / 3, 1])])
def test_a_mean_through_an_expanded_index(width, means):
    index, values = torch.zeros(2, 1).long().expand(2, width), torch.arange(2.5, 8).view(2, 3)
    found = torch.ones(2, 3).scatter_reduce(0, index, values, "mean")
    assert found.tolist() == [pytest.approx(means), [1, 1, 1]]


@pytest.mark.parametrize("reduce", ["amax", "amin"])
def test_a_nan_wins_wherever_it_comes(reduce):
    values = torch.tensor([torch.nan, 1, 1, torch.nan, 1])
    found = torch.zeros(3).scatter_reduce(0, torch.tensor([0, 0, 1, 1, 2]), values, reduce)
    assert found.isnan().tolist() == [True, True, False]


@pytest.mark.parametrize("dtype", ["int8", "float16", "float32", "int64", "complex128"])
def test_masked_scatter(dtype):
    mask = np.array([0] * 9 + [1] * 17 + [0, 1, 1] * 5, bool)
    expected, source = (
        np.zeros((2, len(mask)), dtype),
        np.arange(1, 61).astype(dtype).reshape(6, 10),
    )
    found = torch.from_numpy(expected[:, :1]).masked_scatter(
        *map(torch.from_numpy, (mask, source.T))
    )
    np.place(expected, np.stack([mask, mask]), source.T)
    assert_matches(found, expected)


@pytest.mark.parametrize(
    ("expression", "text"),
    [
        ("x.masked_scatter_(x > 0, t.zeros(2))", "picks 3 places, but source has only 2"),
        ("x.masked_scatter_(x.long(), x)", "must be bool"),
        ("x.masked_scatter_(x > 0, x.double())", "dtype of self"),
        ("x.masked_scatter_(x.expand(2, 3) > 0, t.zeros(6))", "shape"),
        ("x.scatter_reduce_(0, t.tensor([0, 3]), x * 2, 'amax', include_self=False)", "index 3"),
        ("x.scatter_reduce_(0, t.tensor([0]), x.half(), 'mean')", "dtype of self"),
        ("x.scatter_reduce_(0, t.tensor([0]), x, 'max')", "not 'max'"),
    ],
)
def test_an_error_writes_nothing(expression, text):
    x = torch.ones(3)
    with pytest.raises(RuntimeError, match=text):
        eval(expression, {"t": torch, "x": x})
    assert x.tolist() == [1, 1, 1]


@pytest.mark.parametrize("dtype", [torch.complex64, torch.complex128])
def test_complex_numbers(dtype):
    own, values = torch.tensor([[1j, 2, 3], [1 + 1j, 2j, 2]], dtype=dtype)
    index = torch.tensor([0, 2, 0])
    sums = [3 + 2j, 2, 3 + 2j]
    assert own.scatter_add(0, index, values).tolist() == sums
    assert own.index_put((index,), values, accumulate=True).tolist() == sums
    assert own.index_add(0, index, values, alpha=1j).tolist() == [-1 + 4j, 2, 1]
    assert own.scatter_reduce(0, index, values, "prod").tolist() == [-2 + 2j, 2, 6j]
    means = own.index_reduce(0, index, values, "mean", include_self=False)
    assert means.tolist() == [1.5 + 0.5j, 2, 2j]
    with pytest.raises(NotImplementedError, match="complex"):
        own.scatter_reduce_(0, index, values, "amax", include_self=False)
    assert own.tolist() == [1j, 2, 3]
