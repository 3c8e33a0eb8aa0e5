import numpy as np
import pytest

import c10lite as torch
from support import assert_matches, random_array


def test_new_tensors_follow_their_model():
    x = torch.zeros(1, dtype=torch.int16)
    assert_matches(x.new_zeros(2, 3), np.zeros((2, 3), np.int16))
    assert_matches(x.new_ones((2,), dtype=torch.float64), np.ones(2))
    assert_matches(x.new_full((2,), 7.9), np.full(2, 7, np.int16))
    assert_matches(x.new_tensor([[1.5, 2]]), np.array([[1, 2]], np.int16))
    assert x.new_tensor(x).data_ptr() != x.data_ptr()
    meta = x.to("meta")
    for made in (meta.new_empty(2), meta.new_full((2,), 1), meta.new_tensor([1, 2])):
        assert (made.is_meta, made.dtype, made.shape) == (True, torch.int16, (2,))
    assert meta.new_ones(1, device="cpu").tolist() == [1]


def test_as_tensor_copies_only_to_convert():
    array = random_array(3)
    x = torch.as_tensor(array)
    assert np.shares_memory(x.numpy(), array)
    assert torch.as_tensor(x, torch.float32) is x
    assert_matches(torch.as_tensor(array, torch.float64), array.astype(np.float64))
    assert_matches(torch.as_tensor([1, 2]), np.array([1, 2]))
    assert_matches(torch.as_tensor(np.int8(3)), np.int8(3))


@pytest.mark.parametrize("sizes", [(0,), (3,), (2, 5), (5, 2), (2, 0)])
def test_eye(sizes):
    assert_matches(torch.eye(*sizes), np.eye(*sizes, dtype=np.float32))
    out = torch.full((sizes[0], sizes[-1]), 7)
    assert_matches(torch.eye(*sizes, out=out), np.eye(*sizes, dtype=np.int64))
    assert torch.eye(*sizes, device="meta").shape == np.eye(*sizes).shape


@pytest.mark.parametrize("steps", [0, 1, 2, 7, 600])
@pytest.mark.parametrize(("start", "end"), [(1, 9), (0.7, -2.1), (1j, 3 - 2j)])
def test_linspace(start, end, steps):
    expected = np.linspace(start, end, steps)
    single = np.complex64 if isinstance(start, complex) else np.float32
    assert_matches(torch.linspace(start, end, steps), expected.astype(single), 2**-23, 1e-15)
    out = torch.from_numpy(np.zeros_like(expected))
    assert_matches(torch.linspace(start, end, steps, out=out), expected, atol=4e-15)
    assert torch.linspace(start, end, steps, device="meta").shape == (steps,)


def test_integer_linspace_drops_the_fractions_of_its_bounds_first():
    assert torch.linspace(0.9, 3.9, 3, dtype=torch.int32).tolist() == [0, 1, 3]


@pytest.mark.parametrize("indexing", ["ij", "xy"])
@pytest.mark.parametrize("count", [1, 2, 3])
def test_meshgrid(indexing, count):
    arrays = [random_array(7)[1::2], random_array(2), random_array(())][:count]
    vectors = [torch.from_numpy(array) for array in arrays]
    expected = np.meshgrid(*arrays, indexing=indexing)
    for given in (vectors, [vectors]):
        for grid, reference in zip(
            torch.meshgrid(*given, indexing=indexing), expected, strict=True
        ):
            assert_matches(grid, reference)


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


@pytest.mark.parametrize(
    ("call", "kind", "text"),
    [
        (lambda: torch.eye(2, -1), RuntimeError, "negative"),
        (lambda: torch.eye(2, dtype=torch.int8, out=torch.empty(0)), RuntimeError, "dtype int8"),
        (lambda: torch.linspace(0, 1, -1), RuntimeError, "negative"),
        (lambda: torch.linspace(0, 300, 2, dtype=torch.int8), RuntimeError, "overflow"),
        (lambda: torch.linspace(0, 1j, 1, dtype=torch.float32), RuntimeError, "complex bound"),
        (lambda: torch.linspace(0, 1, 2, dtype=torch.bool), NotImplementedError, "bool"),
        (lambda: torch.meshgrid([]), RuntimeError, "at least one"),
        (lambda: torch.meshgrid(torch.eye(2)), RuntimeError, "at most 1"),
        (lambda: torch.meshgrid([torch.ones(1)] * 65), RuntimeError, "64 dimensions"),
        (lambda: torch.meshgrid(torch.ones(1), torch.arange(1)), RuntimeError, "differ in dtype"),
        (lambda: torch.meshgrid(torch.ones(1), indexing="ji"), RuntimeError, "not 'ji'"),
    ],
)
def test_errors(call, kind, text):
    with pytest.raises(kind, match=text):
        call()
