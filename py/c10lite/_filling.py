"""The ops that fill with a number, which may be a 0-d tensor that has a gradient."""

from __future__ import annotations

from typing import TYPE_CHECKING, TypeGuard

from . import _ops
from ._binding.handles import TensorBase
from ._binding.native import lib

if TYPE_CHECKING:
    from ._binding.arguments import Number
    from ._tensor.tensor import Tensor


def _is_differentiated_number(value: object) -> TypeGuard[Tensor]:
    is_number = isinstance(value, TensorBase) and lib.c10l_dim(value._handle) == 0
    return is_number and lib.c10l_is_differentiated(value._handle)  # type: ignore[attr-defined]


def fill_(input: Tensor, value: Tensor | Number) -> Tensor:
    """Sets every element to value."""
    if _is_differentiated_number(value):
        return _ops.copy_(input, value)
    return _ops.fill_(input, value)


def masked_fill(input: Tensor, mask: Tensor, value: Tensor | Number) -> Tensor:
    """value where the bool mask is true, and the input elsewhere."""
    if _is_differentiated_number(value):
        return _ops.where(mask, value.to(input.dtype), input)
    return _ops.masked_fill(input, mask, value)


def masked_fill_(input: Tensor, mask: Tensor, value: Tensor | Number) -> Tensor:
    if _is_differentiated_number(value):
        return _ops.copy_(input, masked_fill(input, mask, value))
    return _ops.masked_fill_(input, mask, value)
