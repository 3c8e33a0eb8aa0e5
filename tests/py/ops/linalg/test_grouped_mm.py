"""The grouped matrix product, against one product for each group."""

import numpy as np
import pytest

import c10lite as torch
from c10lite.nn import functional as F

ENDS = [2, 2, 5]  # the second group is empty, and the last of 6 rows is in none
GROUPS = [slice(0, 2), slice(2, 2), slice(2, 5)]


def by_rows(a, b):
    return np.concatenate([*(a[rows] @ x for rows, x in zip(GROUPS, b, strict=True)), [[0] * 2]])


@pytest.mark.parametrize(
    ("shapes", "definition"),
    [
        ([(6, 4), (3, 4, 2)], by_rows),
        ([(3, 2, 4), (4, 6)], lambda a, b: by_rows(b.T, a.swapaxes(1, 2)).T),
        ([(2, 6), (6, 4)], lambda a, b: np.stack([a[:, x] @ b[x] for x in GROUPS])),
        ([(3, 2, 4), (3, 4, 2)], np.matmul),
    ],
)
def test_values_gradients_and_shapes_on_meta(shapes, definition):
    arrays = [np.random.default_rng(0).standard_normal(shape) for shape in shapes]
    a, b = (torch.tensor(x, requires_grad=True) for x in arrays)
    offs = None if a.ndim == b.ndim == 3 else torch.tensor(ENDS, dtype=torch.int32)
    result = F.grouped_mm(a, b, offs=offs)
    np.testing.assert_allclose(result.detach().numpy(), definition(*arrays), rtol=1e-12)
    assert torch.autograd.gradcheck(lambda a, b: F.grouped_mm(a, b, offs=offs), (a, b))
    offs = None if offs is None else offs.to("meta")
    assert F.grouped_mm(a.to("meta"), b.to("meta"), offs=offs).shape == result.shape


@pytest.mark.parametrize(
    ("shape", "ends", "message"),
    [
        ((6, 4), None, "a vector of the groups' ends"),
        ((6, 4), [3, 2, 5], "must rise"),
        ((6, 4), [-1, 2, 5], "must rise"),
        ((6, 4), [1, 2, 7], "at most 6"),
        ((6, 4), [1.0, 2, 3], "must be integers"),
        ((6, 4), [1, 2], "each of the 3 groups"),
        ((6, 5), ENDS, "that fit"),
        ((4,), ENDS, "that fit"),
        ((3, 6, 4), ENDS, "take no offs"),
    ],
)
def test_bad_groups_are_refused(shape, ends, message):
    with pytest.raises(RuntimeError, match=f"^grouped_mm: .*{message}"):
        F.grouped_mm(torch.ones(shape), torch.ones(3, 4, 2), offs=ends and torch.tensor(ends))
