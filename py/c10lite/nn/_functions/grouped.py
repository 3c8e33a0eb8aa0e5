"""The grouped matrix product of a mixture of experts."""

from __future__ import annotations

from itertools import pairwise
from typing import TYPE_CHECKING

from ... import _ops, ops
from ..._binding.error_names import NamingErrors
from ..._binding.handles import TensorBase

if TYPE_CHECKING:
    from ..._tensor.tensor import Tensor
    from ..._types.dtype import dtype as DType

__all__ = ["grouped_mm"]


def _check_offsets(offs: Tensor | None, length: int) -> list[tuple[int, int]]:
    """The start and end of each group. On the meta device all are empty."""
    if not isinstance(offs, TensorBase) or offs.ndim != 1:
        raise RuntimeError("grouped_mm: with a matrix, offs must be a vector of the groups' ends")
    if offs.is_floating_point() or offs.is_complex():
        raise RuntimeError(f"grouped_mm: offs must be integers, not {offs.dtype}")
    ends = [0] * len(offs) if offs.is_meta else offs.tolist()
    groups = list(pairwise([0, *ends]))
    if not all(start <= end <= length for start, end in groups):
        raise RuntimeError(f"grouped_mm: offs must rise from 0 to at most {length}, but is {ends}")
    return groups


def _product(a: Tensor, b: Tensor, offs: Tensor | None) -> Tensor:
    if a.ndim == b.ndim == 3:
        if offs is not None:
            raise RuntimeError("grouped_mm: two batches of matrices take no offs")
        return _ops.bmm(a, b)
    if a.ndim == 3:
        return _product(b.mT, a.mT, offs).mT.contiguous()
    if b.ndim == 3:
        _check_offsets(offs, a.size(0))
        rows: Tensor = ops.aten._grouped_mm(a, b, offs)
        return rows
    groups = _check_offsets(offs, a.size(1))
    return _ops.stack([_ops.mm(a[:, start:end], b[start:end]) for start, end in groups])


def grouped_mm(
    mat_a: Tensor,
    mat_b: Tensor,
    *,
    offs: Tensor | None = None,
    bias: Tensor | None = None,
    out_dtype: DType | None = None,
) -> Tensor:
    """A matrix product for each group. An operand of three dimensions has a matrix for each.

    One of two is cut where offs ends each group: mat_a by rows, mat_b by columns, and both along
    the summed dimension if both are such. Rows and columns after the last group give zeros.
    """
    if not (isinstance(mat_a, TensorBase) and isinstance(mat_b, TensorBase)):
        raise TypeError("grouped_mm: mat_a and mat_b must be tensors")
    if not {mat_a.ndim, mat_b.ndim} <= {2, 3} or mat_a.size(-1) != mat_b.size(-2):
        shapes = f"{list(mat_a.shape)} and {list(mat_b.shape)}"
        raise RuntimeError(f"grouped_mm: expected matrices or batches that fit, not {shapes}")
    if bias is not None or out_dtype not in (None, mat_a.dtype):
        raise NotImplementedError("grouped_mm: a bias or another out_dtype is not implemented")
    with NamingErrors("grouped_mm"):
        return _product(mat_a, mat_b, offs)
