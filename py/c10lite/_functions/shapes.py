"""The functions that take any number of arguments."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from .. import _ops
from .._binding.error_names import NamingErrors
from .._types.size import Size

if TYPE_CHECKING:
    from .._tensor.tensor import Tensor

__all__ = [
    "atleast_1d",
    "atleast_2d",
    "atleast_3d",
    "block_diag",
    "broadcast_shapes",
    "broadcast_tensors",
    "cartesian_prod",
    "chain_matmul",
]


def _one_or_each(op: Callable[[Any], Tensor], given: Sequence[Any]) -> Any:
    if len(given) != 1:
        return tuple(map(op, given))
    return tuple(map(op, given[0])) if isinstance(given[0], (list, tuple)) else op(given[0])


def atleast_1d(*tensors: Tensor | Sequence[Tensor]) -> Any:
    """Each tensor with 1 or more dimensions: one for one, and a tuple for several or a list."""
    return _one_or_each(_ops.atleast_1d, tensors)


def atleast_2d(*tensors: Tensor | Sequence[Tensor]) -> Any:
    """Each tensor with 2 or more dimensions: one for one, and a tuple for several or a list."""
    return _one_or_each(_ops.atleast_2d, tensors)


def atleast_3d(*tensors: Tensor | Sequence[Tensor]) -> Any:
    """Each tensor with 3 or more dimensions: one for one, and a tuple for several or a list."""
    return _one_or_each(_ops.atleast_3d, tensors)


def block_diag(*tensors: Tensor) -> Tensor:
    """A matrix with the given ones along its diagonal, and zeros elsewhere."""
    return _ops.block_diag(tensors)


def broadcast_tensors(*tensors: Tensor) -> tuple[Tensor, ...]:
    """A view of each tensor, expanded to the shape that all broadcast to."""
    return _ops.broadcast_tensors(tensors)


def broadcast_shapes(*shapes: Sequence[int] | int) -> Size:
    """The shape that tensors of these shapes broadcast to."""
    with NamingErrors("broadcast_shapes"):
        views = _ops.broadcast_tensors([_ops.empty(shape, device="meta") for shape in shapes])
    return views[0].shape if views else Size()


def cartesian_prod(*tensors: Tensor) -> Tensor:
    """A row for each way to take one element from each vector."""
    rows = _ops.cartesian_prod(tensors)
    return tensors[0] if len(tensors) == 1 else rows


def chain_matmul(*matrices: Tensor, out: Tensor | None = None) -> Tensor:
    """The older form of linalg.multi_dot, which also takes a single matrix, but no vector."""
    return _ops.chain_matmul(matrices, out=out)
