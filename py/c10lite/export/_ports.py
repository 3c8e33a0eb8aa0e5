"""The descriptions of a program's inputs and outputs."""

from __future__ import annotations

from typing import NamedTuple

from .._binding.native import Handle, decode, lib
from .._tensor.tensor import Tensor
from .._types import dtype as _dtype

_TYPES: dict[int, type] = {
    lib.C10L_TAG_TENSOR: Tensor,
    lib.C10L_TAG_INT: int,
    lib.C10L_TAG_FLOAT: float,
    lib.C10L_TAG_BOOL: bool,
}
_NO_LIMIT = 2**63 - 1


class PortSize(NamedTuple):
    """A dimension: a number or an expression like "4*s39", its range, and its size at export."""

    text: str
    min: int
    max: int | None
    example: int


class Port(NamedTuple):
    """An input or an output: a Tensor, or a number, whose one size stands for its value."""

    name: str
    type: type
    dtype: _dtype.dtype
    sizes: tuple[PortSize, ...]
    is_written: bool


def _size(size: Handle) -> PortSize:
    most = None if size.max == _NO_LIMIT else size.max
    return PortSize(decode(size.text), size.min, most, size.example)


def read_port(port: Handle) -> Port:
    count = port.ndim if port.tag == lib.C10L_TAG_TENSOR else 1
    sizes = tuple(_size(port.sizes[dim]) for dim in range(count))
    dtype = _dtype.BY_CODE[port.dtype]
    return Port(decode(port.name), _TYPES[port.tag], dtype, sizes, port.is_written)
