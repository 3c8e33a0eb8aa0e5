"""The values and the errors of the largest and the smallest element."""

import numpy as np
import pytest

import c10lite as torch
from reduce_cases import FLOATS, INTEGERS, cases, layouts
from support import assert_matches


@pytest.mark.parametrize("dtype", [np.bool_, *INTEGERS, *FLOATS])
@pytest.mark.parametrize("end", ["max", "min"])
def test_extremes(end, dtype):
    for tensor, array, dims in cases(dtype):
        values = getattr(array, end)(dims)
        assert_matches(getattr(tensor, f"a{end}")(dims), values)
        if dims and len(dims) > 1:
            continue
        dim = dims and dims[0]
        indices = getattr(array, f"arg{end}")(dim)
        if dtype != np.bool_:
            assert_matches(getattr(tensor, f"arg{end}")(dim), indices)
        if dims:
            found = getattr(torch, end)(tensor, dim - array.ndim)
            assert_matches(found.values, values)
            assert_matches(found.indices, indices)


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize("dim", [None, 0, 1])
def test_the_first_tie_or_nan_wins(dtype, dim):
    rng = np.random.default_rng(0)
    choices, chances = [-np.inf, -0.0, 0.0, np.inf, np.nan], [0.003, 0.5, 0.492, 0.003, 0.002]
    for tensor, array in layouts(rng.choice(choices, (400, 350), p=chances).astype(dtype)):
        assert_matches(tensor.argmax(dim), array.argmax(dim))
        assert_matches(tensor.argmin(dim), array.argmin(dim))
        assert_matches(tensor.amax(dim), array.max(dim))
        assert_matches(tensor.amin(dim), array.min(dim))


def test_the_ends_of_int64():
    low, high = -(2**63), 2**63 - 1
    x = torch.tensor([[low, low], [high, high], [high - 1, high], [low + 1, low]])
    assert x.argmax(1).tolist() == [0, 0, 1, 0]
    assert x.argmin(1).tolist() == [0, 0, 0, 1]
    assert x.amax(1).tolist() == [low, high, high, low + 1]


def test_the_overloads_of_max_and_min():
    x = torch.tensor([[1, 5], [7, 2]])
    assert_matches(torch.max(x), np.int64(7))
    assert_matches(torch.min(input=x), np.int64(1))
    assert torch.max(x, x.t()).tolist() == [[1, 7], [7, 2]]
    assert torch.min(x, other=x.t()).tolist() == [[1, 5], [5, 2]]
    values, indices = x.max(dim=1, keepdim=True)
    assert (values.tolist(), indices.tolist()) == ([[5], [7]], [[1], [0]])
    result = torch.min(x, 1, True, out=(values, indices))
    assert result.values is values
    assert result.indices is indices
    assert (values.tolist(), indices.tolist()) == ([[1], [2]], [[0], [1]])
    assert torch.max(torch.tensor(3), 0).values.item() == 3


def test_a_tensor_is_the_other_operand_by_position_and_the_dim_by_name():
    x, one = torch.tensor([[0, 5, 3], [9, 2, 4]]), torch.tensor(1)
    assert x.max(one).tolist() == [[1, 5, 3], [9, 2, 4]]
    assert x.max(dim=one).values.tolist() == [5, 9]
    assert torch.min(x, dim=one).indices.tolist() == [0, 1]


@pytest.mark.parametrize("place", [0, 17, 99])
def test_a_long_row_of_float64_keeps_its_nan_and_the_sign_of_its_zero(place):
    for rest, odd in ((1.0, np.nan), (-0.0, 0.0), (-np.inf, np.inf), (1.0, 2.0)):
        x = torch.full((2, 100), rest, dtype=torch.float64)
        x[:, place] = odd
        assert repr(x.amax(1).tolist()) == repr([odd] * 2)
        assert repr((-x).amin(1).tolist()) == repr([-odd] * 2)
