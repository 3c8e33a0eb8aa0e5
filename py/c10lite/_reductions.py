"""Reductions whose second argument can mean several things."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, overload

from . import _ops
from ._binding.handles import TensorBase

if TYPE_CHECKING:
    from ._binding.arguments import Number
    from ._tensor.tensor import Tensor
    from ._types.dtype import dtype as DType

_Op = Callable[..., Any]
Dims = Sequence[int] | int | None


def _choose(
    name: str,
    ops: tuple[_Op, _Op, _Op],
    input: Tensor,
    args: tuple[Any, ...],
    keywords: dict[str, Any],
) -> Any:
    of_all, along_dim, of_pairs = ops
    if "other" in keywords or (args and isinstance(args[0], TensorBase)):
        return of_pairs(input, *args, **keywords)
    if args or "dim" in keywords or "axis" in keywords:
        return along_dim(input, *args, **keywords)
    if unexpected := keywords.keys() - {"out"}:
        raise TypeError(f"{name}: with no dim, got the unexpected arguments {sorted(unexpected)}")
    return of_all(input, **keywords)


@overload
def max(input: Tensor, *, out: Tensor | None = None) -> Tensor: ...
@overload
def max(input: Tensor, other: Tensor, *, out: Tensor | None = None) -> Tensor: ...
@overload
def max(
    input: Tensor, dim: int, keepdim: bool = False, *, out: Sequence[Tensor] | None = None
) -> _ops.max_dim_result: ...
def max(input: Tensor, *args: Any, **keywords: Any) -> Any:
    """The largest element, the largest along dim with their indices, or the largest of pairs."""
    return _choose("max", (_ops.amax, _ops.max_dim, _ops.maximum), input, args, keywords)


@overload
def min(input: Tensor, *, out: Tensor | None = None) -> Tensor: ...
@overload
def min(input: Tensor, other: Tensor, *, out: Tensor | None = None) -> Tensor: ...
@overload
def min(
    input: Tensor, dim: int, keepdim: bool = False, *, out: Sequence[Tensor] | None = None
) -> _ops.min_dim_result: ...
def min(input: Tensor, *args: Any, **keywords: Any) -> Any:
    """The smallest element, the smallest along dim with their indices, or the smallest of pairs."""
    return _choose("min", (_ops.amin, _ops.min_dim, _ops.minimum), input, args, keywords)


def norm(
    input: Tensor,
    p: Number | str | None = "fro",
    dim: Dims = None,
    keepdim: bool = False,
    out: Tensor | None = None,
    dtype: DType | None = None,
) -> Tensor:
    """The vector p-norm over dim, or of all elements. 'fro' is the same as 2."""
    if p == "nuc":
        raise NotImplementedError("norm: the nuclear norm needs an SVD, which c10lite lacks")
    if isinstance(p, str):
        if p != "fro":
            raise RuntimeError(f"norm: p must be a number or 'fro', not {p!r}")
        p = 2
    return _ops.norm(input, p, dim, keepdim, out=out, dtype=dtype)


def var(
    input: Tensor,
    dim: Dims = None,
    unbiased: bool = True,
    keepdim: bool = False,
    *,
    correction: Number | None = None,
    out: Tensor | None = None,
    **numpy_names: Any,
) -> Tensor:
    """The variance over dim, or of all. The divisor is the count less correction."""
    if isinstance(dim, bool):
        unbiased = dim
        dim = None
    return _ops.var(input, dim, unbiased, keepdim, correction=correction, out=out, **numpy_names)


def std(
    input: Tensor,
    dim: Dims = None,
    unbiased: bool = True,
    keepdim: bool = False,
    *,
    correction: Number | None = None,
    out: Tensor | None = None,
    **numpy_names: Any,
) -> Tensor:
    """The standard deviation: the square root of var."""
    if isinstance(dim, bool):
        unbiased = dim
        dim = None
    return _ops.std(input, dim, unbiased, keepdim, correction=correction, out=out, **numpy_names)
