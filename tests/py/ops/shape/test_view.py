"""The values and the errors of views."""

import numpy as np
import pytest

import c10lite as torch
from support import assert_matches, random_array


def random_step(rng, tensor, array):
    """One view of both, chosen at random."""
    dim = int(rng.integers(array.ndim)) if array.ndim else 0
    choice = rng.integers(6) if array.ndim else 0
    if choice == 0:
        return tensor.unsqueeze(dim), np.expand_dims(array, dim)
    if choice == 1:
        order = rng.permutation(array.ndim).tolist()
        return tensor.permute(order), array.transpose(order)
    if choice == 2:
        start = int(rng.integers(array.shape[dim]))
        return tensor.narrow(dim, start, array.shape[dim] - start), array[
            (slice(None),) * dim + (slice(start, None),)
        ]
    if choice == 3:
        return tensor.select(dim, -1), array[(slice(None),) * dim + (-1, ...)]
    if choice == 4:
        return tensor.expand(2, *tensor.shape), np.broadcast_to(array, (2, *array.shape))
    return tensor.squeeze(), array.squeeze()


def random_factors(rng, number):
    factors = []
    while number > 1 or rng.integers(2):
        factors.append(int(rng.choice([d for d in range(1, number + 1) if number % d == 0])))
        number //= factors[-1]
    return factors


@pytest.mark.parametrize("seed", range(10))
def test_chains_of_views_match_numpy_and_reshape_copies_when_it_does(seed):
    rng = np.random.default_rng(seed)
    for _ in range(60):
        array = base = np.arange(48).reshape(2, 4, 6)
        tensor = torch.from_numpy(base)
        for _ in range(rng.integers(5)):
            tensor, array = random_step(rng, tensor, array)
        assert_matches(tensor, array)
        assert tensor.is_contiguous() == array.flags.c_contiguous

        shape = random_factors(rng, array.size)
        expected = array.reshape(shape)
        assert_matches(tensor.reshape(shape), expected)
        if np.shares_memory(expected, base):
            assert_matches(tensor.view(shape), expected)
        else:
            with pytest.raises(RuntimeError, match="use reshape"):
                tensor.view(shape)


def test_transposes_flatten_and_squeeze():
    x = torch.empty(2, 1, 3, 4)
    assert x.T.shape == (4, 3, 1, 2)
    assert x.mT.stride() == (12, 12, 1, 4)
    assert x.flatten(1, 2).shape == (2, 3, 4)
    assert x.squeeze(0).shape == x.shape
    assert x.squeeze((0, 1)).shape == (2, 3, 4)
    assert x.squeeze(()).shape == x.shape
    assert torch.tensor(1).flatten().shape == (1,)
    assert torch.empty(0, 3).view(3, -1, 2).shape == (3, 0, 2)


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
