"""Tensors over a storage, over a part of one, and over a Python buffer."""

from __future__ import annotations

from collections.abc import Sequence
from operator import index
from typing import TYPE_CHECKING, Any

from .. import _ops
from .._binding.handles import wrap
from .._binding.native import NULL, Handle, anchor_of, ffi, hold, lib, own
from .._types.dtype import BY_NAME, dtype

if TYPE_CHECKING:
    from .._tensor.tensor import Tensor

_BYTE = BY_NAME["uint8"]


def storage_view(
    tensor: Tensor,
    kind: dtype,
    offset: int,
    shape: Sequence[int],
    strides: Sequence[int] | None = None,
) -> Tensor:
    """Any layout over the tensor's storage, with no history. No strides mean row-major."""
    if strides is not None and len(strides) != len(shape):
        raise RuntimeError(f"the shape {shape} and the strides {strides} differ in length")
    layout = (shape, NULL if strides is None else strides, len(shape), kind._dtype_code, offset)
    return wrap(own(lib.c10l_storage_view, tensor._handle, *layout))


def whole_storage(tensor: Tensor, kind: dtype = _BYTE) -> Tensor:
    return storage_view(tensor, kind, 0, [lib.c10l_storage_bytes(tensor._handle) // kind.itemsize])


def _borrow(data: Handle, count: int, kind: dtype, is_read_only: bool, owner: Handle) -> Tensor:
    layout = ([count], NULL, 1, kind._dtype_code)
    return wrap(own(lib.c10l_tensor_from_blob, data, *layout, is_read_only, owner))


def part_of(values: Tensor, start: int, count: int) -> Tensor:
    """Some elements of a dense tensor of one dimension, as a storage of their own."""
    if values.is_meta or count == 0:
        return _ops.empty(count, dtype=values.dtype, device=values.device)
    if not values.is_cpu:
        raise NotImplementedError(f"a storage on {values.device} cannot be sliced")
    owner = anchor_of(values._handle)
    data = ffi.cast("char *", lib.c10l_data(owner)) + start * values.itemsize
    return _borrow(data, count, values.dtype, lib.c10l_is_read_only(owner), owner)


def bytes_of_buffer(function: str, buffer: Any, kind: dtype, count: int, offset: int) -> Tensor:
    """Over `count` elements from byte `offset` on, or over all of them if that is negative."""
    try:
        view = memoryview(buffer)
    except TypeError:
        raise ValueError(f"{function}: a {type(buffer).__name__} is no buffer") from None
    if not view.c_contiguous:
        raise ValueError(f"{function}: the buffer is not contiguous")
    left = view.nbytes - index(offset)
    size = left if count < 0 else index(count) * kind.itemsize
    if offset < 0 or not 0 <= size <= left or size % kind.itemsize:
        wanted = "a whole number of" if count < 0 else count
        raise ValueError(
            f"{function}: a buffer of {view.nbytes} bytes does not hold {wanted} elements of "
            f"{kind} from byte {offset} on"
        )
    memory = ffi.from_buffer(view)
    return _borrow(memory + offset, size, _BYTE, view.readonly, hold(memory))
