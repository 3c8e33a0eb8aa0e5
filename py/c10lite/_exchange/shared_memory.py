"""Shared memory, and moving a storage there with all of its tensors."""

from __future__ import annotations

import gc
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from .._binding.handles import TensorBase, _slot, wrap
from .._binding.late_import import import_late
from .._binding.native import NONE, Handle, check, checked, lib, own

if TYPE_CHECKING:
    from .._tensor.tensor import Tensor


def new_memory(size: int) -> Handle:
    return checked(own(lib.c10l_shared_memory_new, size))


def open_memory(descriptor: int) -> Handle:
    return checked(own(lib.c10l_shared_memory_open, descriptor))


def bytes_of(memory: Handle, size: int) -> Tensor:
    return wrap(own(lib.c10l_shared_memory_tensor, memory, size))


def memory_of(tensor: Tensor) -> Handle | None:
    memory = checked(own(lib.c10l_shared_memory_of, tensor._handle))
    return None if memory == NONE else memory


def descriptor_of(tensor: Tensor) -> int | None:
    """What another process can open its storage by. A DataLoader's batch is shared but has none."""
    memory = memory_of(tensor)
    descriptor: int = -1 if memory is None else lib.c10l_shared_memory_descriptor(memory)
    return None if descriptor < 0 else descriptor


def _subclasses(cls: type[object]) -> Iterator[type[object]]:
    for subclass in cls.__subclasses__():
        yield subclass
        yield from _subclasses(subclass)


def _handles_on_storage(handle: Handle) -> list[Handle]:
    """A storage does not list its tensors, which would cost each op. The collector knows them."""
    storage, handles = lib.c10l_storage_id(handle), [handle]
    for value in gc.get_referrers(*_subclasses(TensorBase)):
        if issubclass(type(value), TensorBase):
            with suppress(AttributeError):  # a sparse tensor has no handle
                if lib.c10l_storage_id(other := _slot.__get__(value)) == storage:
                    handles.append(other)
    return handles


def move(tensor: Tensor, may_leave_others: bool) -> None:
    """Those others are no Tensor objects: NumPy's arrays, and what a graph has saved."""
    if descriptor_of(tensor) is not None:
        return
    try:
        check(lib.c10l_share_memory_([tensor._handle], 1, False))
    except BufferError:
        handles = _handles_on_storage(tensor._handle)
        check(lib.c10l_share_memory_(handles, len(handles), may_leave_others))


def share(tensor: Tensor) -> None:
    # Or the standard multiprocessing would send a copy.
    import_late("c10lite.multiprocessing.reductions").register_class(type(tensor))
    move(tensor, may_leave_others=True)
