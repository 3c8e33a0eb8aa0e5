"""Task pools and launch, with the interface of concurrent.futures."""

from __future__ import annotations

import atexit
import os
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor, Future
from functools import cache, partial
from operator import index
from typing import Any, TypeVar

from .._binding.arguments import text
from .._binding.native import (
    NULL,
    Handle,
    check,
    checked,
    context_for,
    ffi,
    lib,
    non_negative,
    own,
    take_error,
)

T = TypeVar("T")

_SLICE_SECONDS = 0.05  # how long a wait in C can keep Ctrl-C waiting
_unfinished: set[_Future[Any]] = set()
_exiting = False
_this_thread = threading.local()


def _begin_to_wait_for(task: Handle) -> None:
    """In a launch: has a spare worker stand in for this one, and take that task first.

    The task is never run on this thread, where it would share the waiter's Python state.
    """
    if lib.c10l_in_launch() and lib.c10l_future_wait_for(task, 0):
        lib.c10l_clear_error()
    lib.c10l_enter_blocking()


class _Waiters(list[object]):
    """concurrent.futures.wait and as_completed put themselves here while they block."""

    task: Handle = NULL

    def append(self, waiter: object) -> None:
        super().append(waiter)
        _begin_to_wait_for(self.task)

    def remove(self, waiter: object) -> None:
        super().remove(waiter)
        lib.c10l_exit_blocking()


class _Future(Future[T]):
    """A future that a launched task can wait for without holding up the inter-op pool."""

    _waiters: _Waiters  # type: ignore[assignment]

    def __init__(self, owner: object) -> None:
        super().__init__()
        self._waiters = _Waiters()
        self._owner = owner

    def _await(self, get: Callable[[float | None], Any], timeout: float | None) -> Any:
        if self.done() or not lib.c10l_in_launch():
            return get(timeout)
        _begin_to_wait_for(self._waiters.task)
        try:
            return get(timeout)
        finally:
            lib.c10l_exit_blocking()

    def result(self, timeout: float | None = None) -> T:
        try:
            return self._await(super().result, timeout)  # type: ignore[no-any-return]
        finally:
            del self  # an exception's traceback would otherwise keep its own future alive

    def exception(self, timeout: float | None = None) -> BaseException | None:
        return self._await(super().exception, timeout)  # type: ignore[no-any-return]

    def _fail_in_child(self) -> None:
        # The lock may have been held by a thread that the child does not have.
        self._condition = threading.Condition()
        self._waiters.clear()
        self._done_callbacks.clear()  # type: ignore[attr-defined]
        if self._state == "CANCELLED":  # and no worker has yet told those who wait for it
            self.set_running_or_notify_cancel()
        elif not self.done():
            self.set_exception(
                RuntimeError("the task belongs to the parent of this forked process")
            )


def _run(job: list[Any], *worker: int) -> None:
    """Empties the job, since C lets go of it only later and it may hold large arguments."""
    future, call = job
    job.clear()
    _this_thread.runs_tasks = True
    try:
        if future.set_running_or_notify_cancel():
            try:
                finish = partial(future.set_result, call(*worker))
            except BaseException as error:
                finish = partial(future.set_exception, error)
            del call
            if future in _unfinished:  # or else the task forked, and this is the child
                finish()
    finally:
        _unfinished.discard(future)
        future = finish = None  # type: ignore[assignment]


def _in_unfinished_task() -> bool:
    in_task = getattr(_this_thread, "runs_tasks", False) or lib.c10l_in_parallel_region()
    return bool(in_task and _unfinished)


@cache
def _finish_tasks_if_a_worker_process_ends(pid: int) -> None:
    """A forked child of multiprocessing ends without running atexit, but runs these."""
    util = sys.modules.get("multiprocessing.util")
    if util and sys.modules["multiprocessing"].parent_process():
        util.Finalize(None, _finish_tasks, exitpriority=100)


def _start(owner: object, call: Callable[..., T], *submit: Any) -> Future[T]:
    """`submit` is a C function and its arguments up to the task's context."""
    if _exiting and not _in_unfinished_task():
        raise RuntimeError("cannot start a task while the interpreter is exiting")
    _finish_tasks_if_a_worker_process_ends(os.getpid())
    future: _Future[T] = _Future(owner)
    try:
        _unfinished.add(future)
        future._waiters.task = checked(own(*submit, *context_for(partial(_run, [future, call]))))
    except BaseException:
        if future.cancel():
            _unfinished.discard(future)
        raise
    return future


def _wait_in_slices(wait: Callable[[int], int], timeout: float | None) -> bool:
    deadline = time.monotonic() + (float("inf") if timeout is None else timeout)
    while True:
        left = max(deadline - time.monotonic(), 0)
        status = wait(int(min(left, _SLICE_SECONDS) * 1e9))
        if status == lib.C10L_OK:
            return True
        error = take_error()
        if status != lib.C10L_ERROR_TIMEOUT:
            raise error
        if left == 0:
            return False


@atexit.register
def _finish_tasks() -> None:
    global _exiting
    _exiting = True
    while _unfinished:
        time.sleep(0.001)


def _fail_inherited_futures() -> None:
    while _unfinished:
        _unfinished.pop()._fail_in_child()


os.register_at_fork(after_in_child=_fail_inherited_futures)


def launch(
    fn: Callable[..., T], /, *args: Any, propagate_state: bool = True, **kwargs: Any
) -> Future[T]:
    """Runs fn(*args, **kwargs) on the inter-op pool, under the caller's state unless told not to.

    A launched task may wait for other launches, even when the pool is full.
    """
    submit = lib.c10l_launch if propagate_state else lib.c10l_launch_without_state
    return _start(None, partial(fn, *args, **kwargs), submit, lib.c10l_python_task)


class _Initializer:
    """What a pool's workers and futures share, without keeping the pool itself alive."""

    def __init__(self, call: Callable[[], object] | None) -> None:
        self._call = call
        self._error: BaseException | None = None

    def __call__(self, worker: int) -> None:
        try:
            if self._call is not None:
                self._call()
        except BaseException as error:
            self._error = error

    def run_task(
        self, fn: Callable[..., T], args: tuple[Any, ...], kwargs: dict[str, Any], *worker: int
    ) -> T:
        if self._error is not None:
            raise BrokenExecutor("an initializer of the pool failed") from self._error
        return fn(*worker, *args, **kwargs)


launch.__module__ = "c10lite"


class ThreadPool(Executor):
    """Threads that take tasks from one queue, in order.

    `size` is negative or None for the default thread count. `top -H` shows the threads as
    NAME-INDEX. `numa_node` keeps them on that node. `initializer(*initargs)` runs on each of them
    first, and the thread-local state that it leaves is what each task starts from.
    """

    __module__ = "c10lite"

    def __init__(
        self,
        size: int | None = None,
        name: str | None = None,
        *,
        numa_node: int | None = None,
        initializer: Callable[..., object] | None = None,
        initargs: tuple[Any, ...] = (),
    ) -> None:
        self._initializer = _Initializer(
            None if initializer is None else partial(initializer, *initargs)
        )
        c_name = NULL if name is None else ffi.new("char[]", text(name))
        options = ffi.new("c10l_pool_options *")
        options.struct_size = ffi.sizeof("c10l_pool_options")
        options.size = -1 if size is None else index(size)
        options.name = c_name
        options.has_numa_node = numa_node is not None
        options.numa_node = index(numa_node or 0)
        if initializer is not None:
            options.init = lib.c10l_python_worker_init
            options.init_context, options.init_deleter = context_for(self._initializer)
        self._handle = checked(own(lib.c10l_pool_new, options))

    @property
    def size(self) -> int:
        return non_negative(lib.c10l_pool_size(self._handle))

    def submit(self, fn: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        call = partial(self._initializer.run_task, fn, args, kwargs)
        return _start(
            self._initializer, call, lib.c10l_pool_run, self._handle, lib.c10l_python_task
        )

    def submit_indexed(self, fn: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        """Runs fn(worker, *args, **kwargs), where no other running task has that worker's index."""
        call = partial(self._initializer.run_task, fn, args, kwargs)
        task = lib.c10l_python_indexed_task
        return _start(self._initializer, call, lib.c10l_pool_run_indexed, self._handle, task)

    def wait(self, timeout: float | None = None) -> bool:
        """Waits until no task is queued or running, and says whether that came in time."""
        lib.c10l_enter_blocking()
        try:
            return _wait_in_slices(partial(lib.c10l_pool_wait, self._handle), timeout)
        finally:
            lib.c10l_exit_blocking()

    def idle_count(self) -> int:
        """The number of workers that have no task."""
        return non_negative(lib.c10l_pool_idle_count(self._handle))

    def in_pool(self) -> bool:
        """Whether the calling thread is one of the pool's."""
        return bool(lib.c10l_pool_has_this_thread(self._handle))

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """Takes no more tasks. Those that are queued still run, unless they are cancelled."""
        check(lib.c10l_pool_shutdown(self._handle, False))
        if cancel_futures:
            for future in _unfinished.copy():
                if future._owner is self._initializer:
                    future.cancel()
        if wait and not self.in_pool():
            self.wait()
