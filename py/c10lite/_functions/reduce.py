"""The reductions whose arguments or results no schema can spell."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from .. import _ops

if TYPE_CHECKING:
    from .._binding.arguments import Dims, Number
    from .._tensor.tensor import Tensor

__all__ = ["gradient", "unique", "unique_consecutive"]


def gradient(
    input: Tensor,
    *,
    spacing: Number | Tensor | Sequence[Number] | Sequence[Tensor] | None = None,
    dim: Dims = None,
    edge_order: int = 1,
) -> tuple[Tensor, ...]:
    """The slope along each of dim, or of all dimensions, by central differences.

    spacing is the distance between samples, a list of one for each dimension, or a list of vectors
    with the samples' coordinates.
    """
    steps: Any = 1 if spacing is None else spacing
    has_dims = isinstance(dim, (list, tuple))
    function: Any
    if not isinstance(steps, (list, tuple)):
        function = _ops.gradient_scalararray if has_dims else _ops.gradient_scalarint
    elif any(getattr(step, "ndim", 0) > 0 for step in steps):
        function = _ops.gradient_tensorarray if has_dims else _ops.gradient_tensorarrayint
    else:
        function = _ops.gradient_scalarrayarray if has_dims else _ops.gradient_scalarrayint
    slopes: tuple[Tensor, ...] = function(input, spacing=steps, dim=dim, edge_order=edge_order)
    return slopes


def _asked_for(results: tuple[Tensor, ...], return_inverse: bool, return_counts: bool) -> Any:
    values, inverse, counts = results
    extras = [inverse] * return_inverse + [counts] * return_counts
    return (values, *extras) if extras else values


def unique(
    input: Tensor,
    sorted: bool = True,
    return_inverse: bool = False,
    return_counts: bool = False,
    dim: int | None = None,
) -> Any:
    """The distinct elements, or slices along dim, in order whatever sorted is.

    With return_inverse it also gives where each is among them, and with return_counts how often
    each occurs. No NaN equals another.
    """
    if dim is None:
        results = _ops._unique2(input, sorted, return_inverse, return_counts)
    else:
        results = _ops.unique_dim(input, dim, sorted, return_inverse, return_counts)
    return _asked_for(results, return_inverse, return_counts)


def unique_consecutive(
    input: Tensor, return_inverse: bool = False, return_counts: bool = False, dim: int | None = None
) -> Any:
    """As unique, but with no sorting: only equal neighbours are merged."""
    results = _ops.unique_consecutive(input, return_inverse, return_counts, dim)
    return _asked_for(results, return_inverse, return_counts)
