"""Other ways in which PyTorch's users write the same ops."""

import numpy as np
import pytest

import c10lite as torch
import c10lite.nn.functional as F
from support import assert_matches, random_array

A, B = np.float32([-0.75, 0.25, 0.5]), np.float32([0.5, 0.25, -2])
UNARY = ["absolute", "negative", "arcsin", "arccos", "arctan", "fix"]
BINARY = ["arctan2", "subtract", "multiply", "divide", "true_divide"]
COMPARISONS = ["not_equal", "less", "less_equal", "greater", "greater_equal"]


@pytest.mark.parametrize("name", UNARY + BINARY + COMPARISONS)
def test_numpys_names_for_ops(name):
    arrays = [A] if name in UNARY else [A, B]
    expected = np.trunc(A) if name == "fix" else getattr(np, name)(*arrays)
    first, *rest = map(torch.tensor, arrays)
    assert_matches(getattr(torch, name)(first, *rest), expected, rtol=1e-6)
    assert_matches(getattr(first, name)(*rest), expected, rtol=1e-6)
    assert getattr(first, name + "_")(*rest) is first
    assert_matches(first, expected.astype(np.float32), rtol=1e-6)


def test_functions_that_are_better_known_from_elsewhere():
    x = torch.from_numpy(random_array((2, 4)))
    assert torch.equal(torch.layer_norm(x, (4,)), F.layer_norm(x, (4,)))
    assert torch.equal(torch.group_norm(x, 2), F.group_norm(x, 2))
    assert_matches(torch.ger(torch.tensor(A), torch.tensor(B)), np.outer(A, B))
    assert torch.fill_(x, 2).sum() == 16
    assert not torch.zero_(x).any()


def test_return_types():
    x = torch.tensor(A)
    assert isinstance(x.max(0), torch.return_types.max)
    assert isinstance(x.min(0), torch.return_types.min)
    assert isinstance(x.sort(), torch.return_types.sort)
    assert isinstance(x.topk(1), torch.return_types.topk)
