"""The functions that make a tensor over memory from elsewhere, and the names of storages."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any

from .. import _ops
from .._binding.arguments import DeviceLike
from .._binding.handles import TensorBase
from .._devices.device import or_default
from .._exchange.dlpack import from_dlpack
from .._exchange.memory import bytes_of_buffer, whole_storage
from .._exchange.numpy import from_numpy, is_numpy_array, is_numpy_value
from .._tensor import lists
from .._types.dtype import as_dtype, dtype, get_default_dtype
from ..storage import _LEGACY_TYPES, TypedStorage, UntypedStorage

if TYPE_CHECKING:
    from .._tensor.tensor import Tensor

__all__ = [
    "Storage",
    "TypedStorage",
    "UntypedStorage",
    "asarray",
    "from_file",
    "frombuffer",
    "is_storage",
]
__all__ += list(_LEGACY_TYPES)
globals().update(_LEGACY_TYPES)
Storage = _LEGACY_TYPES["FloatStorage"]

_WIDEST_ALIGNMENT = 8  # of any dtype


def _over_buffer(function: str, buffer: Any, kind: dtype, count: int, offset: int) -> Tensor:
    """No tensor can lie at an address that is not aligned, so such data is copied."""
    data = bytes_of_buffer(function, buffer, kind, count, offset)
    if data.numel() == 0:
        raise ValueError(f"{function}: there are no elements to take from the buffer")
    if data.data_ptr() % min(kind.itemsize // (1 + kind.is_complex), _WIDEST_ALIGNMENT) == 0:
        return whole_storage(data, kind)
    if not memoryview(buffer).readonly:
        raise ValueError(f"{function}: byte {offset} of the buffer is not aligned for {kind}")
    return whole_storage(data.clone(), kind)


def frombuffer(
    buffer: Any, *, dtype: dtype, count: int = -1, offset: int = 0, requires_grad: bool = False
) -> Tensor:
    """A tensor of one dimension over a buffer's memory. If that is read-only, so is the tensor."""
    made = _over_buffer("frombuffer", buffer, as_dtype(dtype), count, offset)
    return made.requires_grad_(requires_grad)


def from_file(
    filename: str | os.PathLike[str],
    shared: bool | None = None,
    size: int | None = 0,
    *,
    dtype: dtype | None = None,
    device: DeviceLike | None = None,
    requires_grad: bool = False,
) -> Tensor:
    """Maps the first `size` elements of a file. Writes reach the file only if `shared`."""
    kind = get_default_dtype() if dtype is None else as_dtype(dtype)
    if not _ops.empty(0, device="cpu" if device is None else device).is_cpu:
        raise RuntimeError(f"from_file: a file can be mapped on the CPU, not on {device}")
    storage = UntypedStorage.from_file(filename, bool(shared), (size or 0) * kind.itemsize)
    return whole_storage(storage._values, kind).requires_grad_(requires_grad)


def _of_storage(storage: UntypedStorage | TypedStorage, copy: bool | None) -> Tensor:
    """A part of a file is copied if a dtype that divides its size would not be aligned there.

    safetensors' reader takes each tensor as bytes first, and older files have no padding.
    """
    values, size = storage._values, storage.nbytes()
    alignment = min(size & -size, _WIDEST_ALIGNMENT) or 1
    if storage._is_private_file and copy is None and values.data_ptr() % alignment:
        return values.clone()
    return whole_storage(values, values.dtype)


def _alias(obj: Any, kind: dtype | None, copy: bool | None) -> Tensor | None:
    """A tensor over the object's memory, if it has any."""
    if isinstance(obj, TensorBase):
        return obj  # type: ignore[return-value]
    if isinstance(obj, UntypedStorage | TypedStorage):
        return _of_storage(obj, copy)
    if is_numpy_value(obj):
        return from_numpy(obj) if is_numpy_array(obj) else None
    if hasattr(obj, "__dlpack__") or type(obj).__name__ == "PyCapsule":
        return from_dlpack(obj)
    try:
        memoryview(obj)
    except TypeError:
        return None
    return _over_buffer("asarray", obj, kind or get_default_dtype(), -1, 0)


def asarray(
    obj: Any,
    *,
    dtype: dtype | None = None,
    device: DeviceLike | None = None,
    copy: bool | None = None,
    requires_grad: bool | None = None,
) -> Tensor:
    """A tensor from another, or an array, storage, buffer, number or nested lists.

    It shares the memory where it can. With copy=True it never does, and with copy=False it must.
    """
    alias = _alias(obj, None if dtype is None else as_dtype(dtype), copy)
    if alias is None:
        made = lists.tensor(obj, dtype=dtype, device=device)
    else:
        made = _ops.to(alias, dtype, or_default(device), bool(copy))
    if copy is False and made is not alias:
        found = (
            type(obj).__name__ if alias is None else f"tensor of {alias.dtype} on {alias.device}"
        )
        raise ValueError(f"asarray: copy=False, but the result cannot share a {found}")
    if requires_grad is None or requires_grad == made.requires_grad:
        return made
    return made.requires_grad_() if requires_grad else made.detach()


def is_storage(obj: object, /) -> bool:
    return isinstance(obj, (TypedStorage, UntypedStorage))
