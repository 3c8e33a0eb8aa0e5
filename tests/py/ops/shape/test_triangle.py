"""The values and the errors of tril and triu."""

import numpy as np
import pytest

import c10lite as torch
from support import assert_matches, random_array

each_triangle = pytest.mark.parametrize("name", ["tril", "triu"])


@each_triangle
@pytest.mark.parametrize("shape", [(0, 3), (3, 0), (1, 1), (4, 7), (7, 4), (2, 3, 20, 17)])
@pytest.mark.parametrize("diagonal", [-30, -2, 0, 1, 30])
def test_all_forms_match_numpy(name, shape, diagonal):
    array = random_array(shape[::-1]).T
    expected = getattr(np, name)(array, diagonal)
    x, out = torch.from_numpy(array), torch.empty(0)
    assert_matches(getattr(x, name)(diagonal), expected)
    assert getattr(torch, name)(x, diagonal=diagonal, out=out) is out
    assert_matches(out, expected)
    assert getattr(x, f"{name}_")(diagonal) is x
    assert_matches(x, expected)


@each_triangle
def test_nans_are_cleared_and_expanded_inputs_are_read(name):
    x = torch.tensor(np.nan).expand(3, 3)
    assert_matches(getattr(torch, name)(x), getattr(np, name)(x.numpy()))
    with pytest.raises(RuntimeError, match="single memory location"):
        getattr(x, f"{name}_")()


@each_triangle
def test_bad_arguments(name):
    with pytest.raises(RuntimeError, match="2 dimensions"):
        getattr(torch, name)(torch.ones(3))
    with pytest.raises(RuntimeError, match="dtype float32"):
        getattr(torch, name)(torch.ones(2, 2), out=torch.empty(0, dtype=torch.double))
