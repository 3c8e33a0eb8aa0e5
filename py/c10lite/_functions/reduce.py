"""The reductions whose arguments or results no schema can spell."""

from __future__ import annotations

from collections.abc import Sequence
from math import inf
from typing import TYPE_CHECKING, Any

from .. import _ops

if TYPE_CHECKING:
    from .._binding.arguments import Dims, Number
    from .._tensor.tensor import Tensor

__all__ = ["gradient", "segment_reduce", "unique", "unique_consecutive"]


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


# For each reduction of segments: its name in scatter_reduce, and what it starts from.
_SEGMENT_REDUCTIONS = {
    "sum": ("sum", 0.0),
    "mean": ("sum", 0.0),
    "prod": ("prod", 1.0),
    **dict.fromkeys(("max", "amax"), ("amax", -inf)),
    **dict.fromkeys(("min", "amin"), ("amin", inf)),
}


def segment_reduce(
    data: Tensor,
    reduce: str,
    *,
    lengths: Tensor | None = None,
    offsets: Tensor | None = None,
    axis: int = 0,
    unsafe: bool = False,
    initial: float | None = None,
) -> Tensor:
    """Reduces runs of rows, given a vector of their lengths or of their bounds.

    Each reduction starts from `initial`. The lengths are checked, whatever `unsafe` says.
    """
    if reduce not in _SEGMENT_REDUCTIONS:
        raise RuntimeError(f"segment_reduce: reduce must be one of {[*_SEGMENT_REDUCTIONS]}")
    if not data.is_floating_point():
        raise NotImplementedError(f"segment_reduce: expected floats, not {data.dtype}")
    if offsets is not None:
        lengths = offsets.diff()
    if lengths is None:
        raise RuntimeError("segment_reduce: it needs lengths or offsets")
    if lengths.ndim != 1 or axis not in (0, -data.ndim):
        raise NotImplementedError("segment_reduce: c10lite has only segments of axis 0")
    if offsets is not None:
        data = data.narrow(0, int(offsets[0]), int(lengths.sum()))
    if (lengths < 0).any() or lengths.sum() != len(data):
        raise RuntimeError(f"segment_reduce: the lengths must be counts of {len(data)} rows in all")
    name, start = _SEGMENT_REDUCTIONS[reduce]
    column = [-1] + [1] * (data.ndim - 1)
    segments = _ops.arange(len(lengths), device=data.device).repeat_interleave(lengths.long())
    result = data.new_full((len(lengths), *data.shape[1:]), start if initial is None else initial)
    result = result.scatter_reduce(0, segments.view(column).expand_as(data), data, name)
    if reduce != "mean":
        return result
    return result / (lengths if initial is None else lengths.clamp(min=1)).view(column)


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
