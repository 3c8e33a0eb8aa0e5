"""Reductions over the elements at which a mask is true. No mask stands for all elements."""

from __future__ import annotations

from collections.abc import Sequence

from . import _ops
from ._tensor.tensor import Tensor
from ._types.dtype import dtype as _Dtype

__all__ = ["mean", "var"]

_Dims = int | Sequence[int] | None


def _prepared(
    name: str, input: Tensor, dtype: _Dtype | None, mask: Tensor | None
) -> tuple[Tensor, Tensor]:
    """The values in the dtype for computing, and a mask of their shape."""
    if not isinstance(input, Tensor) or not isinstance(mask, Tensor | None):
        raise TypeError(f"masked.{name}: the input and the mask must be tensors")
    values = input if dtype is None else input.to(dtype)
    if not (values.is_floating_point() or values.is_complex()):
        values = values.float()
    mask = _ops.ones_like(values) if mask is None else mask
    return values, mask.bool().expand(values.shape)


def mean(
    input: Tensor,
    dim: _Dims = None,
    *,
    keepdim: bool = False,
    dtype: _Dtype | None = None,
    mask: Tensor | None = None,
) -> Tensor:
    """It is NaN where the mask leaves nothing."""
    values, mask = _prepared("mean", input, dtype, mask)
    return values.where(mask, 0).sum(dim, keepdim) / mask.sum(dim, keepdim)


def var(
    input: Tensor,
    dim: _Dims = None,
    unbiased: bool | None = None,
    *,
    correction: float | None = None,
    keepdim: bool = False,
    dtype: _Dtype | None = None,
    mask: Tensor | None = None,
) -> Tensor:
    """Divides by the count less `correction`, which is 1 unless `unbiased` is false."""
    if correction is None:
        correction = 1 if unbiased is None else int(unbiased)
    elif unbiased is not None:
        raise ValueError("masked.var: give `unbiased` or `correction`, but not both")
    values, mask = _prepared("var", input, dtype, mask)
    result_dtype = values.real.dtype
    if values.element_size() < 4:  # too narrow for a sum of squares
        values = values.float()
    deviations = (values - mean(values, dim, keepdim=True, mask=mask)).where(mask, 0)
    squares = (deviations * deviations.conj()).real.sum(dim, keepdim)
    count = mask.sum(dim, keepdim).to(squares.dtype)
    return (squares / (count - correction).clamp(min=0)).to(result_dtype)
