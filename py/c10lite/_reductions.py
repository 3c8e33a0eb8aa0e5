"""max and min, whose second argument chooses among three ops."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, overload

from . import _ops
from ._handles import TensorBase

if TYPE_CHECKING:
    from ._tensor import Tensor

_Op = Callable[..., Any]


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
    if args or "dim" in keywords:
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
