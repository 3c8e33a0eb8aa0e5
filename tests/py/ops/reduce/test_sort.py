"""The values and the errors of sort, argsort and topk."""

import numpy as np
import pytest

import c10lite as torch
from support import assert_matches, random_array

DTYPES = ["bool", "uint8", "int8", "int16", "int32", "int64", "uint32", "uint64"]
DTYPES += ["float16", "float32", "float64"]


def stable_order(array, dim, descending):
    if not descending:
        return np.argsort(array, dim, kind="stable")
    return array.shape[dim] - 1 - np.flip(np.argsort(np.flip(array, dim), dim, kind="stable"), dim)


def check_ordering(array, dim, k):
    tensor = torch.from_numpy(array)
    for descending in (False, True):
        order = stable_order(array, dim, descending)
        result = tensor.sort(dim, descending)
        assert_matches(result.indices, order)
        assert result.values.numpy().tobytes() == np.take_along_axis(array, order, dim).tobytes()
        assert_matches(torch.argsort(tensor, dim=dim, descending=descending, stable=True), order)
        if array.dtype != bool:
            best = np.take(order, range(k), dim)
            values, indices = tensor.topk(k, dim, largest=descending)
            assert_matches(indices, best)
            assert_matches(values, np.take_along_axis(array, best, dim))


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("dim", [0, 1, -1])
def test_each_dimension_of_a_strided_tensor(dtype, dim):
    check_ordering(random_array((5, 601, 6), dtype)[:, :, ::2].transpose(1, 0, 2), dim, 3)


@pytest.mark.parametrize("dtype", DTYPES[1:])
@pytest.mark.parametrize("length", [40, 5001])
def test_any_bit_patterns(dtype, length):
    data = np.random.default_rng(0).bytes(length * np.dtype(dtype).itemsize)
    check_ordering(np.frombuffer(data, dtype).copy(), 0, 17)


def test_integers_that_span_all_64_bits():
    array = random_array(5000, np.int64)
    array[[7, 4000]] = np.iinfo(np.int64).max, np.iinfo(np.int64).min
    check_ordering(array, 0, 5)


@pytest.mark.parametrize("k", [1, 50, 6000, 50257])
def test_logits_with_masked_and_special_values(k):
    logits = random_array((2, 50257))
    logits[0, 30:] = -np.inf
    logits[1, [5, 900, 50000, 50256]] = np.nan, -0.0, 0.0, np.inf
    check_ordering(logits, 1, k)


def test_input_that_is_in_order_already():
    check_ordering(np.arange(3000, dtype=np.float32), 0, 10)


def test_scalar_empty_expanded_and_meta_tensors():
    for result in (torch.tensor(2.0).sort(), torch.tensor(2.0).topk(1, 0)):
        assert_matches(result.values, np.float32(2))
        assert_matches(result.indices, np.int64(0))
    assert torch.empty(3, 0).sort().indices.shape == (3, 0)
    assert torch.ones(3, 2).topk(0).values.shape == (3, 0)
    assert torch.ones(1).expand(900).topk(3).indices.tolist() == [0, 1, 2]
    assert torch.empty(4, 9, device="meta").topk(2, 0).indices.shape == (2, 9)


def test_out_may_be_the_input():
    x, indices = torch.tensor([3, 1, 2]), torch.empty(0, dtype=torch.int64)
    assert torch.sort(x, out=(x, indices)).values is x
    assert (x.tolist(), indices.tolist()) == ([1, 2, 3], [1, 2, 0])


@pytest.mark.parametrize(
    ("call", "error", "text"),
    [
        (lambda x: x.sort(1), IndexError, "dim"),
        (lambda x: x.topk(4), RuntimeError, "k=4 is out of range"),
        (lambda x: x.topk(-1), RuntimeError, "k=-1 is out of range"),
        (lambda x: x.to(torch.bool).topk(1), RuntimeError, "bool"),
        (lambda x: x.to(torch.complex64).sort(), RuntimeError, "no order"),
        (lambda x: torch.sort(x, out=(x, x)), RuntimeError, "the same tensor"),
        (lambda x: torch.sort(x, out=(x, torch.ones(3))), RuntimeError, "dtype int64"),
    ],
)
def test_errors(call, error, text):
    with pytest.raises(error, match=text):
        call(torch.tensor([3, 1, 2]))


def test_the_results_for_a_transposed_tensor_are_contiguous():
    x = torch.tensor([[3.0, 1, 2], [0, 5, 4]]).T
    values, indices = x.sort()
    assert values.tolist() == [[0, 3], [1, 5], [2, 4]]
    assert values.stride() == indices.stride() == x.argsort().stride() == (2, 1)
