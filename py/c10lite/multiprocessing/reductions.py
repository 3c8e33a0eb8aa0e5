"""How multiprocessing pickles tensors and storages. Importing this module switches that on."""

from __future__ import annotations

import os
import time
from functools import partial
from multiprocessing.context import get_spawning_popen
from multiprocessing.reduction import DupFd, ForkingPickler
from typing import Any
from weakref import ref

from .._binding.handles import plain_alias
from .._binding.native import Handle, OutOfMemoryError, ffi, lib, own
from .._exchange import shared_memory
from .._exchange.memory import storage_view, whole_storage
from .._tensor.tensor import Tensor
from .._types.dtype import BY_NAME
from ..nn.parameter import Parameter

__all__: list[str] = []

_PROTOCOL = 4
# A queue pickles on a thread of its own, which cannot move a tensor during another's op on it.
_MOVE_ATTEMPTS, _MOVE_PAUSE_SECONDS = 50, 0.002
_LEAST_TO_PRUNE = 64


class _Outgoing:
    """A storage in shared memory. There is one for all its tensors in a message."""

    def __init__(self, data: Tensor) -> None:
        self.data = data

    def __reduce__(self) -> tuple[Any, ...]:
        if (launch := get_spawning_popen()) is not None:
            # A new process inherits the very descriptor, which must stay open until it starts.
            vars(launch).setdefault("_c10lite_storages", []).append(self)
        descriptor = shared_memory.descriptor_of(self.data)
        assert descriptor is not None
        return _receive, (DupFd(descriptor), self.data.numel())


_outgoing: dict[int, ref[_Outgoing]] = {}  # by storage id; a pickler's memo keeps them alive
_received: dict[tuple[int, int, int], Handle] = {}  # weak references, by device, inode and size
_prune_at = _LEAST_TO_PRUNE


def _try_to_move(tensor: Tensor) -> bool:
    """Sending must not cut the tensor off from an array or a graph that has its memory too."""
    for _ in range(_MOVE_ATTEMPTS):
        try:
            shared_memory.move(tensor, may_leave_others=False)
        except BufferError:
            break
        except OutOfMemoryError:
            raise
        except RuntimeError:
            time.sleep(_MOVE_PAUSE_SECONDS)
        else:
            return True
    return False


def _outgoing_for(tensor: Tensor) -> _Outgoing:
    is_shared = _try_to_move(tensor)
    data = whole_storage(tensor)
    key = lib.c10l_storage_id(data._handle)
    known = _outgoing.get(key)
    if is_shared and known is not None and (outgoing := known()) is not None:
        return outgoing
    if not is_shared:
        size = data.numel()
        return _Outgoing(shared_memory.bytes_of(shared_memory.new_memory(size), size).copy_(data))
    outgoing = _Outgoing(data)
    _outgoing[key] = ref(outgoing, partial(_outgoing.pop, key))
    return outgoing


def _open_once(descriptor: int) -> Handle:
    """Memory that arrives again is not mapped again, and takes no second descriptor."""
    global _prune_at
    status = os.fstat(descriptor)
    key = (status.st_dev, status.st_ino, status.st_size)
    if (known := _received.get(key)) and (memory := own(lib.c10l_weak_lock, known)):
        return memory
    if len(_received) >= _prune_at:
        for other, weak in list(_received.items()):
            if lib.c10l_weak_use_count(weak) == 0:
                _received.pop(other, None)
        _prune_at = max(2 * len(_received), _LEAST_TO_PRUNE)
    memory = shared_memory.open_memory(descriptor)
    _received[key] = ffi.gc(lib.c10l_weak_new(memory), lib.c10l_weak_release)
    return memory


def _receive(offer: Any, size: int) -> Tensor:
    try:
        descriptor = offer.detach()
    except (ConnectionError, EOFError, FileNotFoundError) as error:
        raise RuntimeError(
            "a tensor cannot be received, since the process that sent it has ended; "
            "keep the sender alive until its tensors have arrived"
        ) from error
    except RuntimeError as error:  # the system has dropped the descriptor
        raise OSError("a tensor cannot be received: too many open files (ulimit -n)") from error
    try:
        return shared_memory.bytes_of(_open_once(descriptor), size)
    finally:
        os.close(descriptor)


def _rebuild_tensor(data: Tensor, kind: str, requires_grad: bool, *layout: Any) -> Tensor:
    return storage_view(data, BY_NAME[kind], *layout).requires_grad_(requires_grad)


def _needs_memory(tensor: Tensor) -> bool:
    """Any other is pickled as usual."""
    return tensor.is_cpu and tensor.numel() > 0


def check_is_leaf(tensor: Tensor) -> None:
    if tensor.requires_grad and not tensor.is_leaf:
        raise RuntimeError("a tensor's history cannot pass to another process; call detach() first")


def _reduce_tensor(tensor: Tensor) -> Any:
    check_is_leaf(tensor)
    if not _needs_memory(tensor):
        return tensor.__reduce_ex__(_PROTOCOL)
    layout = (tensor.storage_offset(), tuple(tensor.shape), tensor.stride())
    fields = (_outgoing_for(tensor), tensor.dtype._name, tensor.requires_grad, *layout)
    return _rebuild_tensor, fields, vars(tensor) or None


def _reduce_parameter(parameter: Parameter) -> Any:
    """It moves before its pickle takes an alias, which spares the search for those."""
    if _needs_memory(parameter):
        _try_to_move(parameter)
    return parameter.__reduce_ex__(_PROTOCOL)


def _reduce_subclass(tensor: Tensor) -> Any:
    check_is_leaf(tensor)
    fields = (type(tensor), plain_alias(tensor), tensor.requires_grad)
    return _rebuild_subclass, fields, tensor.__getstate__()


def _rebuild_subclass(cls: type[Tensor], data: Tensor, requires_grad: bool) -> Tensor:
    return Tensor._make_subclass(cls, data, requires_grad)


def register_class(cls: type[Tensor]) -> None:
    """A pickler knows only exact classes. One with a pickle of its own keeps that."""
    if cls is not Tensor and cls.__reduce_ex__ is Tensor.__reduce_ex__:
        ForkingPickler.register(cls, _reduce_subclass)


# Storages and subclasses of Parameter are pickled by way of a plain tensor.
ForkingPickler.register(Tensor, _reduce_tensor)
ForkingPickler.register(Parameter, _reduce_parameter)
