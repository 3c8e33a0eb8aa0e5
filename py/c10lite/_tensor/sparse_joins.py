"""The sparse ops that pair stored slices by their indices, as a database joins rows.

Each takes and gives indices and values. None needs memory in proportion to a tensor's size.
"""

from .. import _ops
from .tensor import Tensor

Parts = tuple[Tensor, Tensor]


def _equal_pairs(left: Tensor, right: Tensor) -> tuple[Tensor, Tensor]:
    """The places i and j of all pairs with left[i] == right[j], in the order of i."""
    keys, order = _ops.sort(right, stable=True)
    starts = _ops.searchsorted_tensor(keys, left)
    counts = _ops.searchsorted_tensor(keys, left, right=True) - starts
    i = _ops.repeat_interleave_indices(counts)
    within_run = _ops.ones_like(i).cumsum(0) - 1 - (counts.cumsum(0) - counts)[i]
    return i, order[starts[i] + within_run]


def pick(parts: Parts, dim: int, index: Tensor) -> Parts:
    """`index_select` along a sparse dimension."""
    indices, values = parts
    new, stored = _equal_pairs(index, indices[dim])
    picked = indices[:, stored]
    picked[dim] = new
    return picked, values[stored]


def multiply_matrices(left: Parts, right: Parts) -> Parts:
    """Every term of the product, so that equal indices are still to be summed."""
    (left_indices, left_values), (right_indices, right_values) = left, right
    i, j = _equal_pairs(left_indices[1], right_indices[0])
    return _ops.stack([left_indices[0, i], right_indices[1, j]]), left_values[i] * right_values[j]


def multiply_elements(left: Parts, right: Parts) -> Parts:
    (left_indices, left_values), (right_indices, right_values) = left, right
    # Numbers the distinct indices, since an offset into a large size could overflow.
    _, keys, _ = _ops.unique_dim(_ops.cat([left_indices, right_indices], 1), 1, True, True)
    i, j = _equal_pairs(keys[: len(left_values)], keys[len(left_values) :])
    return left_indices[:, i], left_values[i] * right_values[j]
