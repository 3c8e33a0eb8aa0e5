"""Layouts, memory formats, and the other options of the functions that make a tensor."""

from __future__ import annotations

from collections.abc import Callable
from enum import Enum
from typing import TYPE_CHECKING

from .._binding.handles import SparseError, wrap_or_self
from .._binding.native import lib, own
from .._binding.publish import package

if TYPE_CHECKING:
    from .._tensor.tensor import Tensor


class _Constant(Enum):
    def __repr__(self) -> str:
        return f"{package.name}.{self.name}"

    __str__ = __repr__


class layout(_Constant):
    """How elements are found in memory. The C library knows only strided tensors."""

    __module__ = "c10lite"
    strided = lib.C10L_STRIDED
    sparse_coo = lib.C10L_STRIDED + 1


class memory_format(_Constant):
    """The order of a tensor's dimensions in memory."""

    __module__ = "c10lite"
    preserve_format = lib.C10L_PRESERVE_FORMAT
    contiguous_format = lib.C10L_CONTIGUOUS_FORMAT
    channels_last = lib.C10L_CHANNELS_LAST
    channels_last_3d = lib.C10L_CHANNELS_LAST_3D


_Layout = layout
_Format = memory_format


def format_code(value: object) -> int:
    if not isinstance(value, memory_format):
        raise TypeError(f"memory_format must be a memory_format, not {type(value).__name__}")
    return int(value.value)


def layout_code(value: object) -> int:
    if value is layout.sparse_coo:
        raise SparseError("the layout sparse_coo comes only from to_sparse and sparse_coo_tensor")
    if value is not layout.strided:
        raise TypeError(f"layout must be c10lite.strided, not {value!r}")
    return int(lib.C10L_STRIDED)


def to_format(tensor: Tensor, wanted: memory_format | None) -> Tensor:
    """The tensor itself if it has that format, or else a copy that has."""
    if wanted is None:
        return tensor
    return wrap_or_self(own(lib.c10l_to_format, tensor._handle, format_code(wanted)), tensor)


def make_with(
    make: Callable[[], Tensor],
    layout: _Layout | None = None,
    requires_grad: bool = False,
    pin_memory: bool | None = False,
    memory_format: _Format | None = None,
) -> Tensor:
    if layout is not None:
        layout_code(layout)
    made = to_format(make(), memory_format)
    if pin_memory:
        made = made.pin_memory()
    return made.requires_grad_(requires_grad) if requires_grad else made
