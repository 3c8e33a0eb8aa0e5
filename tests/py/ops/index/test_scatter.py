"""The values and the errors of scatter, index_add, index_put and one_hot."""

import numpy as np
import pytest

import c10lite as torch
import c10lite.nn.functional as F
from index_cases import indices, places
from support import assert_matches, random_array

REALS = [bool, np.uint8, np.int8, np.int16, np.int32, np.int64, np.float32, np.float64]


@pytest.mark.parametrize("dtype", REALS)
@pytest.mark.parametrize(("reduce", "ufunc"), [("add", np.add), ("multiply", np.multiply)])
@pytest.mark.parametrize("dim", [0, 1])
def test_scatter_combines_in_order(dtype, reduce, ufunc, dim):
    array, src = random_array((4, 5), dtype), random_array((6, 7), dtype, seed=1)
    index = indices((4, 5), 3)
    x, at = torch.tensor(array), torch.tensor(index)
    by_number, by_tensor = array.copy(), array.copy()
    ufunc.at(by_number, places(index, dim), dtype(3))
    ufunc.at(by_tensor, places(index, dim), src[:4, :5])
    assert_matches(x.scatter(dim, at, value=3, reduce=reduce), by_number)
    assert_matches(x.scatter(dim, at, torch.tensor(src), reduce=reduce), by_tensor)
    assert x.scatter_(dim, at, torch.tensor(src), reduce=reduce) is x
    assert_matches(x, by_tensor)


def test_the_last_of_equal_indices_wins():
    x, at, values = torch.zeros(3), torch.tensor([2, 0, 2, 2]), torch.arange(1.0, 5.0)
    assert x.scatter(0, at, values).tolist() == x.index_put((at,), values).tolist() == [2, 0, 4]
    assert x.scatter(0, at, 1.5).tolist() == [1.5, 0, 1.5]
    assert x.scatter_add(0, at, values).tolist() == [2, 0, 8]
    assert x.index_put((at,), values, accumulate=True).tolist() == [2, 0, 8]
    assert x.tolist() == [0, 0, 0]


@pytest.mark.parametrize("dtype", REALS)
@pytest.mark.parametrize("dim", [0, -1])
def test_index_add(dtype, dim):
    array, source = random_array((37, 37), dtype), random_array((37, 37), dtype, seed=1)
    index, expected = indices(37, 5), array.copy()
    np.add.at(expected, index if dim == 0 else (..., index), dtype(3) * source)
    arguments = dim, torch.tensor(index), torch.tensor(source)
    x = torch.tensor(array)
    assert_matches(torch.index_add(x, *arguments, alpha=3, out=x.new_empty(0)), expected)
    assert_matches(x.index_add_(*arguments, alpha=3), expected)


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16])
def test_half_types_round_once(dtype):
    x = torch.full((3, 4), 4096, dtype=dtype)[:, ::2]
    at, ones = torch.ones(256, dtype=torch.long), torch.ones(256, 2, dtype=dtype)
    expected = [[4096, 4096], [4352, 4352], [4096, 4096]]
    assert x.index_add(0, at, ones).tolist() == expected
    assert x.scatter_add(0, at[:, None].expand(256, 2), ones).tolist() == expected
    assert x.index_put_((at,), ones[0, 0], True).tolist() == expected


def test_index_put_takes_masks_among_its_indices():
    array = random_array((3, 4, 5))
    mask, index = random_array((3, 4), bool), np.array([[4], [-5]])
    values = random_array((2, mask.sum()), seed=1)
    x = torch.tensor(array).index_put(
        (torch.tensor(mask), torch.tensor(index)), torch.tensor(values)
    )
    array[mask, index] = values
    assert_matches(x, array)
    assert_matches(x.index_put((torch.tensor(False),), torch.tensor(1.0)), array)
    assert_matches(x.index_put((torch.tensor(True),), torch.tensor(1.0), True), array + 1)


def test_no_dimensions_and_no_elements():
    one, zero, none = torch.tensor(1.0), torch.tensor(0), torch.empty(0, 2, dtype=torch.uint8)
    assert one.gather(0, zero.expand(2)).tolist() == [1, 1]
    assert one.scatter(-1, zero, 2.5).item() == 2.5
    assert one.scatter_add(0, zero, one).item() == one.index_add(0, zero[None], one).item() == 2
    assert torch.ones(3).gather(0, none).shape == (0, 2)
    assert torch.ones(3).scatter(0, none, 0).tolist() == [1, 1, 1]


def test_inputs_that_overlap_self_are_read_as_they_were():
    x = torch.tensor([1, 2, 3, 0])
    assert x.clone().scatter_(0, x, x).tolist() == [0, 1, 2, 3]
    assert x.scatter_(0, x, x).tolist() == [0, 1, 2, 3]
    assert x.index_add_(0, x.flip(0), x).tolist() == [3, 3, 3, 3]
    y = torch.tensor([1, 2, 0])
    assert y.index_put_((y,), torch.tensor([70, 80, 90])).tolist() == [90, 70, 80]
    flags = torch.tensor([True, False, True])
    assert flags.index_put_((flags,), flags[1:]).tolist() == [False, False, True]


def test_layouts_and_the_meta_device():
    for device in ("cpu", "meta"):
        x, at = torch.ones(3, 2, device=device).T, torch.zeros(2, dtype=torch.long, device=device)
        assert x.index_put((at,), x).stride() == x.index_put((at == 0,), x).stride() == (1, 2)
        assert x.index_add(0, at, x).stride() == x.scatter(1, at[None], 1).stride() == (3, 1)
        assert x.gather(1, at[None]).shape == (1, 2)
        assert F.one_hot(at, 4).shape == (2, 4)
        x[x > 0] = x[at] = 0


AT, BAD = torch.tensor([[0], [1]]), torch.tensor([[0], [2]])
ONES = torch.ones(2, 2)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda x: x.gather(0, BAD), RuntimeError, "index 2 is out of bounds for dimension 0"),
        (lambda x: x.gather(0, -AT), RuntimeError, "index -1 is out of bounds"),
        (lambda x: x.gather(2, AT), IndexError, "out of range"),
        (lambda x: x.gather(0, AT[0]), RuntimeError, "as many dimensions"),
        (lambda x: x.gather(0, AT.expand(2, 3)), RuntimeError, "larger than self"),
        (lambda x: x.gather(0, ONES), RuntimeError, "not float32"),
        (lambda x: x.gather(0, AT, sparse_grad=True), NotImplementedError, "sparse"),
        (lambda x: torch.gather(x, 0, AT, out=x[:, :1]), RuntimeError, "shares memory"),
        (lambda x: x.scatter_(0, BAD, 1), RuntimeError, "index 2 is out of bounds"),
        (lambda x: torch.scatter(ONES, 0, BAD, 1, out=x), RuntimeError, "out of bounds"),
        (lambda x: x[:0].scatter_(0, AT, 1), RuntimeError, "with size 0"),
        (lambda x: x.scatter_(0, AT, 1e300), RuntimeError, "overflow"),
        (lambda x: x.scatter_(0, AT, 1, reduce="max"), RuntimeError, "not 'max'"),
        (lambda x: x.scatter_(0, AT), TypeError, "one of 'src' and 'value'"),
        (lambda x: x.scatter_(0, AT, ONES[:1]), RuntimeError, "none smaller"),
        (lambda x: x.scatter_add_(0, AT, AT), RuntimeError, "dtype of self"),
        (lambda x: x[0].expand(2, 2).scatter_(0, AT, 1), RuntimeError, "single memory location"),
        (lambda x: x.index_add_(0, BAD[:, 0], ONES), IndexError, "index 2 is out of bounds"),
        (lambda x: x.index_add_(0, AT[0], ONES), RuntimeError, r"have shape \[1, 2\]"),
        (lambda x: x.index_add_(0, AT, ONES), IndexError, "vector"),
        (lambda x: x.index_put_((AT, BAD), ONES[0, 0]), IndexError, "dimension 1"),
        (lambda x: x.index_put_((AT[0],), ONES), RuntimeError, "does not broadcast"),
        (lambda x: x.index_put_((ONES > 0,), ONES[0]), RuntimeError, r"to shape \[4\]"),
        (lambda x: x.index_put_((AT > 0,), ONES), IndexError, "does not match"),
        (lambda x: x.index_put_((AT, ONES > 0), ONES), IndexError, "too many"),
        (lambda x: x.index_put_((AT,), AT[0]), RuntimeError, "dtype of self"),
    ],
)
def test_a_refused_call_writes_nothing(call, error, message):
    x = torch.zeros(2, 2)
    with pytest.raises(error, match=message):
        call(x)
    assert (x.tolist(), x._version) == ([[0, 0], [0, 0]], 0)


@pytest.mark.parametrize("shape", [(), (7,), (2, 3)])
def test_one_hot(shape):
    classes = np.asarray(indices(shape, 5))
    x = torch.tensor(classes)
    assert_matches(F.one_hot(x, 6), np.eye(6, dtype=np.int64)[classes])
    assert_matches(F.one_hot(x), np.eye(classes.max() + 1, dtype=np.int64)[classes])


@pytest.mark.parametrize(
    ("classes", "count", "message"),
    [
        (torch.tensor([-1]), -1, "index -1"),
        (torch.tensor([2]), 2, "index 2"),
        (torch.tensor([0]), 0, "size 0"),
        (torch.tensor([0]), -2, "negative"),
        (torch.tensor([0]).int(), 2, "int64"),
        (torch.arange(0), -1, "num_classes"),
    ],
)
def test_one_hot_refuses_bad_classes(classes, count, message):
    with pytest.raises(RuntimeError, match=message):
        F.one_hot(classes, count)
