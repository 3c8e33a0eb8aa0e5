"""Handing one call to the library, and waiting for one that was started."""

from __future__ import annotations

import math
import operator
import threading
import time
import warnings
from collections.abc import Callable, Sequence
from datetime import timedelta
from enum import IntEnum, nonmember
from typing import Any

from .._binding.handles import TensorBase
from .._binding.native import Handle, check, checked, ffi, lib, own, take_error
from .._tensor.tensor import Tensor
from .._threads.grad_mode import inference_mode
from ..futures import Future
from ._groups import Group, GroupMember, get_group_rank, handle_of, resolve

_SLICE_SECONDS = 0.05  # how long a wait in C can keep Ctrl-C waiting
_CALL = ffi.typeof("c10l_collective *")
_CALL_SIZE = ffi.sizeof("c10l_collective")
_MESSAGES = (lib.C10L_COLLECTIVE_SEND, lib.C10L_COLLECTIVE_RECV)


class ReduceOp(IntEnum):
    SUM = lib.C10L_REDUCE_SUM
    AVG = lib.C10L_REDUCE_AVG
    PRODUCT = lib.C10L_REDUCE_PRODUCT
    MIN = lib.C10L_REDUCE_MIN
    MAX = lib.C10L_REDUCE_MAX
    # Libraries name these in their tables. Every collective refuses them.
    BAND, BOR, BXOR = nonmember("BAND"), nonmember("BOR"), nonmember("BXOR")


ReduceOp.RedOpType = ReduceOp  # type: ignore[attr-defined]  # PyTorch's class of the members


def _run_finish(finish: Callable[[], None] | None) -> None:
    if finish:
        with inference_mode():  # in which any tensor may be written to
            finish()


class Work:
    """A call that goes on in the background. Its tensors are its own until it is waited for."""

    def __init__(
        self,
        handle: Handle = None,
        finish: Callable[[], None] | None = None,
        results: Sequence[Tensor] = (),
    ) -> None:
        self._handle, self._finish, self._results = handle, finish, list(results)
        self._finishing = threading.Lock()  # several threads may wait

    def wait(self, timeout: timedelta | None = None) -> bool:
        """Raises what the call has. On a device it is the current stream that waits."""
        if self._handle is None:
            return True
        seconds = timeout.total_seconds() if timeout else math.inf
        deadline = time.monotonic() + seconds
        while not lib.c10l_work_has_run(self._handle):
            left = deadline - time.monotonic()
            if left <= 0:
                raise TimeoutError(f"the call has not ended within {seconds:g} s, and goes on")
            if lib.c10l_work_wait(self._handle, int(min(left, _SLICE_SECONDS) * 1e9)):
                lib.c10l_clear_error()
        check(lib.c10l_work_wait(self._handle, 0))
        with self._finishing:
            _run_finish(self._finish)
            self._finish = None
        return True

    def get_future(self) -> Future[list[Tensor]]:
        """For use in place of `wait`. It has the results, and another thread runs its callbacks."""
        future: Future[list[Tensor]] = Future()
        threading.Thread(target=self._settle, args=[future], daemon=True).start()
        return future

    def _settle(self, future: Future[list[Tensor]]) -> None:
        try:
            self.wait()
            for device in {x.device for x in self._results if x.device.type != "cpu"}:
                check(lib.c10l_stream_synchronize(lib.c10l_current_stream(device._device_code)))
        except Exception as error:
            future.set_exception(error)
        else:
            future.set_result(self._results)

    def is_completed(self) -> bool:
        """If so, it has done what `wait` does."""
        if self._handle is None:
            return True
        is_done = ffi.new("bool *")
        check(lib.c10l_work_query(self._handle, is_done))
        return bool(is_done[0]) and self.wait()

    def source_rank(self) -> int:
        """The sender of a message that has been received, as a rank of the group."""
        self.wait()
        return int(lib.c10l_work_peer(self._handle))

    _source_rank = source_rank


def is_outsider(group: Group) -> bool:
    """A rank that is not in a group skips its calls, with a warning."""
    if group is None or group != GroupMember.NON_GROUP_MEMBER:
        return False
    warnings.warn("this rank is not in the group, and so skips the call", stacklevel=3)
    return True


def refuse(group: Group, error: Exception, **call: int) -> BaseException:
    """Shows up with a bad argument, so that the other ranks get an error too.

    It returns `error`, unless Ctrl-C or the like has ended the wait.
    """
    lib.c10l_group_run(
        handle_of(group), describe(**{"kind": lib.C10L_COLLECTIVE_ALL_REDUCE, **call})
    )
    pending = take_error()
    return error if isinstance(pending, Exception) else pending


def tensor_handle(value: Any, group: Group, **call: int) -> Handle:
    if not isinstance(value, TensorBase):
        raise refuse(group, TypeError(f"expected a Tensor, not {type(value).__name__}"), **call)
    return value._handle


def reduction(op: object, group: Group) -> ReduceOp:
    if not isinstance(op, ReduceOp):
        raise refuse(group, TypeError(f"op must be a ReduceOp, and no bitwise one, not {op!r}"))
    return op


def peer_in(group: Group, name: str, in_world: int | None, in_group: int | None) -> int:
    """The group's number for the rank that the argument `name`, or `group_name`, gives."""
    if (in_world is None) == (in_group is None):
        raise ValueError(f"give either {name} or group_{name}")
    rank = in_world if in_group is None else in_group
    try:
        number = operator.index(rank)  # type: ignore[arg-type]
    except TypeError:
        number = -1
    if not 0 <= number < 2**31:
        raise ValueError(f"{name} must be a rank, not {rank!r}")
    return number if in_group is not None else get_group_rank(group, number)


def root_in(
    group: Group, name: str, in_world: int | None, in_group: int | None, default: int | None = None
) -> int:
    if in_world is None and in_group is None:
        in_world = default
    try:
        return peer_in(group, name, in_world, in_group)
    except ValueError as error:
        raise refuse(group, error) from None


def describe(kind: int, **fields: Any) -> Handle:
    """A `c10l_collective`. The caller keeps alive what it points to."""
    return ffi.new(_CALL, {"struct_size": _CALL_SIZE, "kind": kind, **fields})


def submit(
    group: Group,
    async_op: bool,
    kind: int,
    results: Sequence[Tensor] = (),
    finish: Callable[[], None] | None = None,
    **fields: Any,
) -> Work | None:
    """Runs or starts a call. `finish` moves its output into `results`, if that is elsewhere."""
    ranks, call = resolve(group), describe(kind, **fields)
    if not async_op:
        check(lib.c10l_group_run(ranks._handle, call))
        _run_finish(finish)
        return None
    handle = checked(own(lib.c10l_group_start, ranks._handle, call))
    if kind not in _MESSAGES:
        ranks._wait_for_collectives = Work(handle).wait
    return Work(handle, finish, results)
