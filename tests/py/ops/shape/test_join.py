"""The values and the errors of cat and stack."""

import numpy as np
import pytest

import c10lite as torch
from support import assert_matches, random_array


def tensors(arrays):
    return [torch.from_numpy(array) for array in arrays]


@pytest.mark.parametrize("dim", [0, 1, 2, -1, -3])
def test_cat_of_uneven_and_strided_parts(dim):
    whole = random_array((9, 10, 11))
    parts = np.split(whole, [0, 1, 5], dim)
    parts[2] = np.asfortranarray(parts[2])
    assert_matches(torch.cat(tensors(parts), dim), whole)


@pytest.mark.parametrize("shape", [(), (0,), (3,), (2, 0), (2, 1, 3)])
def test_stack(shape):
    parts = [random_array(shape, seed=seed) for seed in range(3)]
    for dim in range(-len(shape) - 1, len(shape) + 1):
        assert_matches(torch.stack(tuple(tensors(parts)), dim=dim), np.stack(parts, dim))


def test_promotion():
    parts = [torch.tensor([True]), torch.tensor([2]), torch.tensor([0.5], dtype=torch.half)]
    assert_matches(torch.cat(parts), np.array([1, 2, 0.5], np.float16))
    assert_matches(torch.stack(parts[:2]), np.array([[1], [2]]))


def test_an_empty_vector_goes_with_any_shape_and_counts_for_the_dtype():
    empty, matrix = torch.tensor([]), torch.tensor([[1, 2]])
    assert_matches(torch.cat([empty, matrix, empty], -1), np.array([[1, 2]], np.float32))
    assert torch.cat([empty, empty], 3).shape == (0,)


def test_out_is_resized_converted_or_an_input():
    x = torch.arange(4)
    out = torch.empty(0, dtype=torch.double)
    assert torch.stack([x, x], out=out) is out
    assert_matches(out, np.array([range(4)] * 2, np.float64))
    assert torch.cat([x[2:], x[:2]], out=x).tolist() == [2, 3, 0, 1]
    with pytest.raises(TypeError, match="can't be cast"):
        torch.cat([out[0]], out=x)


@pytest.mark.parametrize(
    ("join", "shapes", "dim", "error", "message"),
    [
        (torch.cat, [], 0, ValueError, "non-empty"),
        (torch.cat, [(1,), ()], 0, RuntimeError, "tensor 1 has no dimension"),
        (torch.cat, [(2, 2), (2,)], 0, RuntimeError, r"tensor 1 has shape \[2\]"),
        (torch.cat, [(2, 2), (0, 3)], 0, RuntimeError, "except in dimension 0"),
        (torch.cat, [(2,)], -2, IndexError, "out of range"),
        (torch.stack, [], 0, RuntimeError, "non-empty"),
        (torch.stack, [(2,), (0,)], 0, RuntimeError, "must be equal"),
        (torch.stack, [(2,)], 2, IndexError, "out of range"),
        (torch.stack, [(1,) * 64], 0, RuntimeError, "64 dimensions"),
    ],
)
def test_bad_shapes(join, shapes, dim, error, message):
    with pytest.raises(error, match=message):
        join([torch.zeros(shape) for shape in shapes], dim)


@pytest.mark.parametrize("argument", [torch.ones(2), [torch.ones(2), 1], [torch.ones(2), None]])
def test_only_lists_of_tensors_are_joined(argument):
    with pytest.raises(TypeError, match="tensors"):
        torch.cat(argument)
