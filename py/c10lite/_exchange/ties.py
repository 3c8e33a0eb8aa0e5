"""Finds the tied weights of a state dict: the names whose memory another name holds all of."""

from __future__ import annotations

from collections.abc import Container, Mapping
from typing import TYPE_CHECKING, NamedTuple

from .._binding.handles import TensorBase

if TYPE_CHECKING:
    from .._tensor.tensor import Tensor


class _Span(NamedTuple):
    """A tensor's addresses. Of those that begin together, the best to keep is sorted first."""

    device: str
    begin: int
    negated_end: int
    has_gaps: bool
    is_second_choice: bool
    name: str


def _span(name: str, tensor: Tensor, preferred: Container[str]) -> _Span:
    strides = tensor.stride()
    last = sum((size - 1) * stride for size, stride in zip(tensor.shape, strides, strict=True))
    end = tensor.data_ptr() + (last + 1) * tensor.element_size()
    outermost_first = sorted(range(tensor.ndim), key=strides.__getitem__, reverse=True)
    has_gaps = not tensor.permute(outermost_first).is_contiguous()
    return _Span(str(tensor.device), tensor.data_ptr(), -end, has_gaps, name not in preferred, name)


def find_ties(state: Mapping[str, Tensor], preferred: Container[str] = ()) -> dict[str, str]:
    """Maps each name that need not be stored to the name that stands for it.

    Among equals that is a preferred name, and else the first in order.
    """
    spans = [
        _span(name, tensor, preferred)
        for name, tensor in state.items()
        if isinstance(tensor, TensorBase) and tensor.numel() > 0 and not tensor.is_meta
    ]
    ties: dict[str, str] = {}
    reach: dict[str, _Span] = {}  # on each device, the span with no gaps that ends last
    first_of_view: dict[object, str] = {}
    for span in sorted(spans):
        tensor, holder = state[span.name], reach.get(span.device)
        view = (span.device, span.begin, tensor.dtype, tensor.shape, tensor.stride())
        if holder and holder.negated_end <= span.negated_end:
            ties[span.name] = holder.name
        elif not span.has_gaps:
            reach[span.device] = span
        elif first_of_view.setdefault(view, span.name) != span.name:
            ties[span.name] = first_of_view[view]
    return ties
