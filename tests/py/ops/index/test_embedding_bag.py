"""embedding_bag."""

import numpy as np
import pytest

import c10lite as torch
from c10lite.nn.functional import embedding_bag
from support import assert_matches, random_array

INDICES, OFFSETS = [4, 1, 4, 0, 2, 1, 3], [0, 3, 3, 5, 6]


@pytest.mark.parametrize("mode", ["sum", "mean", "max"])
@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_against_numpy(mode, dtype):
    table = random_array((5, 531), dtype)
    bags = [[i for i in bag if i != 1] for bag in np.split(INDICES, OFFSETS[1:])]
    expected = np.stack([getattr(table[bag], mode)(0) if bag else table[0] * 0 for bag in bags])
    given = torch.tensor(INDICES).int(), torch.from_numpy(table), torch.tensor(OFFSETS)
    options = {"mode": mode, "padding_idx": -4}
    assert_matches(embedding_bag(*given, **options), expected, 1e-6)
    assert_matches(embedding_bag(*given, **options, include_last_offset=True), expected[:-1], 1e-6)
    assert embedding_bag(*(x.to("meta") for x in given), **options).shape == expected.shape


def test_rows_of_a_matrix_with_weights_and_a_largest_norm():
    table = torch.tensor([[0.0, 4], [1, 0], [8, 0]])
    weights = torch.tensor([[1.0, 2], [3, 4]])
    found = embedding_bag(
        torch.tensor([[0, 1], [1, 1]]), table, max_norm=2, mode="sum", per_sample_weights=weights
    )
    assert_matches(found, np.float32([[2, 2], [7, 0]]), 1e-6)
    assert_matches(table, np.float32([[0, 2], [1, 0], [8, 0]]), 1e-6)


def test_a_long_bag_and_its_gradient_are_accurate():
    table = torch.full((1, 3), 0.1, requires_grad=True)
    found = embedding_bag(torch.zeros(1, 300_000).long(), table)
    found.sum().backward()
    assert_matches(found.detach(), np.full((1, 3), 0.1, np.float32), 1e-5)
    assert_matches(table.grad, np.ones((1, 3), np.float32), 1e-5)


@pytest.mark.parametrize(
    ("indices", "offsets", "options", "kind", "text"),
    [
        ([0, 3], [0], {}, RuntimeError, "index 3 is out of bounds for 3 embeddings"),
        ([0, -1], [0], {}, RuntimeError, "index -1 is out"),
        ([0, 1], [1], {}, RuntimeError, "offset 0 is 1"),
        ([0, 1], [0, 2, 1], {}, RuntimeError, "offset 2 is 1"),
        ([0, 1], [0, 3], {}, RuntimeError, "at most 2, but offset 1 is 3"),
        ([[0, 1]], [0], {}, ValueError, "a matrix of indices, or vectors"),
        ([0], [0], {"mode": "min"}, ValueError, "not 'min'"),
        ([0], [0], {"padding_idx": 3}, IndexError, "padding_idx 3"),
        ([0], [0], {"per_sample_weights": torch.ones(1)}, NotImplementedError, "only a sum"),
    ],
)
def test_an_error_leaves_the_table_as_it_is(indices, offsets, options, kind, text):
    table = torch.ones(3, 2)
    with pytest.raises(kind, match=f"embedding_bag: .*{text}"):
        embedding_bag(torch.tensor(indices), table, torch.tensor(offsets), 0.5, **options)
    assert table.eq(1).all()
