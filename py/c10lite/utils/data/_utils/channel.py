"""The way from a worker to its loader: messages on a socket, and tensors in shared memory.

New shared memory costs a page fault for each page in both processes, which is several times the
cost of a copy. So a worker has *slots* that it fills again and again. The loader lends each to the
program as a tensor's storage, and gives it back to the worker once that has been freed.
"""

from __future__ import annotations

import io
import os
import pickle
import socket
from array import array
from bisect import bisect_left, insort
from functools import partial
from itertools import count
from mmap import PAGESIZE
from multiprocessing.reduction import ForkingPickler
from typing import Any

from .... import Tensor, uint8
from ...._binding.native import Handle, check, lib
from ...._exchange import shared_memory
from ...._exchange.memory import bytes_of_buffer, storage_view
from ...._types.dtype import BY_NAME
from ....multiprocessing.reductions import check_is_leaf
from ....serialization import _memory_of, _packed

_HEADER_BYTES = 8
# Up to this size, bytes can go in a message, and a socket still has room for a dozen of those.
_MOST_INLINE_BYTES = 16384
# Past so many tensors of a batch, the small ones go in its pickle, as each slot is a mapping.
_MOST_SMALL_SLOTS = 16
# A program that keeps more of one worker's tensors gets copies, so that /dev/shm does not fill.
_MOST_LENT = 64

Parts = list[tuple[int, int]]  # the number of a slot, and the bytes that are used of it
Returns = list[tuple[int, bool]]  # the number of a slot, and whether it may be filled again

_forks = 0


def _count_fork() -> None:
    global _forks
    _forks += 1


os.register_at_fork(before=_count_fork)


def send(link: socket.socket, message: object, descriptor: int | None = None) -> None:
    body = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    packet = len(body).to_bytes(_HEADER_BYTES, "little") + body
    if descriptor is not None:
        rights = (socket.SOL_SOCKET, socket.SCM_RIGHTS, array("i", [descriptor]))
        packet = packet[link.sendmsg([packet], [rights], socket.MSG_NOSIGNAL) :]
    if packet:
        link.sendall(packet, socket.MSG_NOSIGNAL)


def _read(link: socket.socket, size: int, start: bytes = b"") -> bytes:
    data = start
    while len(data) < size:
        if not (more := link.recv(size - len(data), socket.MSG_WAITALL)):
            raise EOFError
        data += more
    return data


def receive(link: socket.socket) -> tuple[bytes, list[int]]:
    """A pickled message, and the descriptor that came with it, if any."""
    start, descriptors, flags, _ = socket.recv_fds(link, _HEADER_BYTES, 1)
    if flags & socket.MSG_CTRUNC:
        raise OSError("DataLoader: a batch cannot be received: too many open files (ulimit -n)")
    size = int.from_bytes(_read(link, _HEADER_BYTES, start), "little")
    return _read(link, size), descriptors


def _capacity_for(size: int) -> int:
    """Up to an eighth more, so that batches of slightly different sizes fit one slot."""
    step = max(1 << size.bit_length() >> 4, PAGESIZE)
    return -(-size // step) * step


def _tensor_in_slot(*fields: Any) -> Tensor:
    """Only a name in pickles, for which _BatchUnpickler has a method."""
    raise NotImplementedError


class Sender:
    """A worker's end."""

    def __init__(self, link: socket.socket) -> None:
        self._link = link
        self._slots: dict[int, tuple[Tensor, int]] = {}  # the bytes and their count, by number
        self._free: list[tuple[int, int]] = []  # capacities and numbers, sorted
        self._numbers = count()
        self._parts: Parts = []

    def take_back(self, returns: Returns) -> None:
        for number, is_reusable in returns:
            if is_reusable:
                insort(self._free, (self._slots[number][1], number))
            else:
                del self._slots[number]

    def _take_slot(self, size: int) -> Tensor:
        """A free one of up to twice the size, or a new one, which replaces a smaller one."""
        capacity = _capacity_for(size)
        at = bisect_left(self._free, (size, 0))
        if at < len(self._free) and self._free[at][0] <= 2 * capacity:
            _, number = self._free.pop(at)
        else:
            memory = shared_memory.new_memory(capacity)
            replaces = at > 0 and 2 * self._free[at - 1][0] >= capacity
            number = self._free.pop(at - 1)[1] if replaces else next(self._numbers)
            self._slots[number] = shared_memory.bytes_of(memory, capacity), capacity
            send(self._link, number, lib.c10l_shared_memory_descriptor(memory))
            check(lib.c10l_shared_memory_close_descriptor(memory))
        self._parts.append((number, size))
        return self._slots[number][0]

    def _reduce(self, tensor: Tensor) -> Any:
        check_is_leaf(tensor)
        is_spared = len(self._parts) >= _MOST_SMALL_SLOTS and tensor.nbytes <= _MOST_INLINE_BYTES
        if is_spared or not tensor.is_cpu or tensor.numel() == 0:
            return tensor.__reduce_ex__(pickle.DEFAULT_PROTOCOL)
        source = tensor.detach() if tensor.requires_grad else tensor
        stored, strides = (source, source.stride()) if source.is_contiguous() else _packed(source)
        slot = self._take_slot(stored.nbytes)
        storage_view(slot, stored.dtype, 0, stored.shape, strides).copy_(stored)
        layout = (tensor.dtype._name, tuple(tensor.shape), strides, tensor.requires_grad)
        return _tensor_in_slot, (len(self._parts) - 1, *layout), vars(tensor) or None

    def pack(self, value: object) -> tuple[Parts, bytes | None]:
        """A pickle and the slots that it refers to. If it is None, it is itself in the last."""
        self._parts = []
        pickler = ForkingPickler(file := io.BytesIO(), pickle.HIGHEST_PROTOCOL)
        pickler.dispatch_table[Tensor] = self._reduce
        try:
            pickler.dump(value)
            if (size := file.tell()) <= _MOST_INLINE_BYTES:
                return self._parts, file.getvalue()
            pickled = bytes_of_buffer("DataLoader", file.getvalue(), uint8, size, 0)
            self._take_slot(size)[:size].copy_(pickled)
        except BaseException:
            self.take_back([(number, True) for number, _ in self._parts])
            raise
        return self._parts, None


class _BatchUnpickler(pickle.Unpickler):
    parts: list[Tensor]

    def find_class(self, module: str, name: str) -> Any:
        is_ours = module == __name__ and name == _tensor_in_slot.__name__
        # No bound method, which the memo would tie into a cycle that keeps the slots lent.
        return partial(_view_of_part, self.parts) if is_ours else super().find_class(module, name)


def _view_of_part(
    parts: list[Tensor], index: int, kind: str, shape: Any, strides: Any, requires_grad: bool
) -> Tensor:
    tensor = storage_view(parts[index], BY_NAME[kind], 0, shape, strides)
    return tensor.requires_grad_() if requires_grad else tensor


class Receiver:
    """The loader's end."""

    def __init__(self) -> None:
        self._slots: dict[int, Handle] = {}
        self._lent: dict[int, int] = {}  # for each slot, the count of forks when it was lent

    def add_slot(self, number: int, descriptor: int) -> None:
        try:
            self._slots[number] = memory = shared_memory.open_memory(descriptor)
        finally:
            os.close(descriptor)
        check(lib.c10l_shared_memory_close_descriptor(memory))

    def _lend(self, number: int, size: int) -> Tensor:
        data = shared_memory.bytes_of(self._slots[number], size)
        self._lent[number] = _forks
        return data if len(self._lent) <= _MOST_LENT else data.clone()

    def unpack(self, parts: Parts, pickled: bytes | None) -> Any:
        tensors = [self._lend(*part) for part in parts]
        unpickler = _BatchUnpickler(io.BytesIO(pickled or _memory_of(tensors[-1])))
        unpickler.parts = tensors
        return unpickler.load()

    def discard(self, parts: Parts) -> None:
        self._lent.update((number, _forks) for number, _ in parts)

    def collect_returns(self) -> Returns:
        """The slots that no tensor uses. One that a forked child may still use is given up."""
        unused = [x for x in self._lent if lib.c10l_use_count(self._slots[x]) == 1]
        returns = [(number, self._lent.pop(number) == _forks) for number in unused]
        for number, is_reusable in returns:
            if not is_reusable:
                del self._slots[number]
        return returns
