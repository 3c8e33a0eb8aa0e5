"""Medians, kthvalue, mode and quantiles."""

import numpy as np
import pytest

import c10lite as torch
from reduce_cases import INF, NAN, layouts
from support import assert_matches, random_array


@pytest.mark.parametrize("dtype", ["uint8", "int64", "float16", "float32", "float64"])
@pytest.mark.parametrize("shape", [(1,), (3, 32), (33, 2, 70), (5001,)])
def test_ranks_are_those_of_a_stable_sort(dtype, shape):
    for tensor, array in layouts(random_array(shape, dtype)):
        assert_matches(tensor.median(), np.sort(array, None)[(array.size - 1) // 2])
        for dim, length in enumerate(array.shape):
            order, ordered = np.argsort(array, dim, kind="stable"), np.sort(array, dim)
            for rank, found in (
                ((length - 1) // 2, tensor.median(dim)),
                (length - 1, tensor.kthvalue(length, dim)),
            ):
                assert_matches(found.values, ordered.take(rank, dim))
                assert_matches(found.indices, order.take(rank, dim))


def test_keys_that_span_all_bits():
    array = np.int64([-(2**63), 2**63 - 1, *(2**i for i in range(62)), *range(200)])
    for k in (1, 50, 250, len(array)):
        assert torch.from_numpy(array).kthvalue(k).values == np.sort(array)[k - 1]


def test_nan():
    x = torch.tensor([[3, NAN, INF, NAN, 1], [NAN] * 5])
    assert x.median(1).indices.tolist() == [1, 0]
    assert_matches(x.nanmedian(1).values, np.float32([3, NAN]))
    assert x.nanmedian() == 3
    assert x.median().isnan()
    assert torch.empty(0).median().isnan()
    assert x.mode().values[0] == 1
    assert x.quantile(0.1, 1).isnan().all()
    assert_matches(x.nanquantile(0.25, 1), np.float32([2, NAN]))


def test_mode_is_the_smallest_of_the_most_frequent():
    values, indices = torch.tensor([[5, 2, 5, 2, 1], [7, 7, 7, 1, 1]]).mode(keepdim=True)
    assert (values.tolist(), indices.tolist()) == ([[2], [7]], [[3], [2]])


@pytest.mark.parametrize("method", ["linear", "lower", "higher", "nearest", "midpoint"])
@pytest.mark.parametrize("q", [0.3, [0, 1], [0.1, 0.2, 0.55, 0.7, 0.99]])
@pytest.mark.parametrize(("dim", "keepdim"), [(None, False), (None, True), (1, False), (-1, True)])
def test_quantile(method, q, dim, keepdim):
    array, shares = random_array((3, 70, 4), "float64"), torch.tensor(q, dtype=torch.float64)
    result = torch.from_numpy(array).quantile(shares, dim, keepdim, interpolation=method)
    assert_matches(result, np.quantile(array, q, dim, method=method, keepdims=keepdim), 1e-13)


def test_on_the_meta_device():
    x = torch.empty(2, 3, device="meta")
    assert x.median().shape == ()
    assert x.mode(0).indices.shape == x.kthvalue(2, 0).values.shape == (3,)
    assert x.nanquantile(x[0], 1).shape == (3, 2)


@pytest.mark.parametrize(
    ("call", "error", "text"),
    [
        (lambda x: x.kthvalue(0), RuntimeError, "kthvalue: k=0"),
        (lambda x: x.kthvalue(4), RuntimeError, "k=4 is out of range"),
        (lambda x: x[:0].median(0), IndexError, "no elements"),
        (lambda x: x.bool().median(), NotImplementedError, "bool"),
        (lambda x: x.quantile(1.5), RuntimeError, "1.5"),
        (lambda x: x.quantile(x), RuntimeError, "from 1.* to 3"),
        (lambda x: x.quantile(x[None] / 3), RuntimeError, "shape"),
        (lambda x: x.long().quantile(0.5), RuntimeError, "int64"),
        (lambda x: x[:0].quantile(0.5), RuntimeError, "no elements"),
        (lambda x: x.quantile(0.5, interpolation="cubic"), RuntimeError, "cubic"),
    ],
)
def test_errors(call, error, text):
    with pytest.raises(error, match=text):
        call(torch.tensor([3.0, 1, 2]))
