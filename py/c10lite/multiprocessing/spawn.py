"""Running one function in several processes, of which the first to fail ends the others."""

from __future__ import annotations

import multiprocessing
import sys
import traceback
import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Any

from . import _lifetime

__all__ = [
    "ProcessContext",
    "ProcessExitedException",
    "ProcessRaisedException",
    "SpawnContext",
    "spawn",
    "start_processes",
]

_NOTICE_SECONDS = 30  # from SIGTERM to SIGKILL, unless a grace period is given
_CLEANUP_SECONDS = 1
_MOST_REPORT_BYTES = 60_000  # fits a pipe, so that a failed process never waits for a reader


class ProcessException(Exception):
    """Process number error_index has failed."""

    def __init__(self, msg: str, error_index: int, error_pid: int) -> None:
        super().__init__(msg)
        self.msg, self.error_index, self.error_pid = msg, error_index, error_pid
        self.pid = error_pid

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.msg, self.error_index, self.error_pid)


class ProcessRaisedException(ProcessException):
    """Its function raised an exception, whose traceback is in the message."""


class ProcessExitedException(ProcessException):
    """It exited with a code other than 0, or was killed."""

    def __init__(
        self,
        msg: str,
        error_index: int,
        error_pid: int,
        exit_code: int,
        signal_name: str | None = None,
    ) -> None:
        super().__init__(msg, error_index, error_pid)
        self.exit_code, self.signal_name = exit_code, signal_name

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (*super().__reduce__()[1], self.exit_code, self.signal_name)


def _run(fn: Callable[..., object], index: int, args: Sequence[Any], report: Connection) -> None:
    _lifetime.end_with_parent()
    try:
        fn(index, *args)
    except KeyboardInterrupt:
        pass  # the parent has had it too
    except Exception:
        text = traceback.format_exc().encode(errors="backslashreplace")
        if len(text) > _MOST_REPORT_BYTES:
            half = _MOST_REPORT_BYTES // 2
            text = text[:half] + b"\n...\n" + text[-half:]
        report.send_bytes(text)
        sys.exit(1)


class ProcessContext:
    """The processes of one start_processes."""

    def __init__(self, processes: list[BaseProcess], error_files: list[Connection]) -> None:
        self.processes = processes
        self.error_files = error_files  # the pipes through which their tracebacks come
        self.sentinels = {process.sentinel: index for index, process in enumerate(processes)}

    def pids(self) -> list[int]:
        return [process.pid or 0 for process in self.processes]

    def join(self, timeout: float | None = None, grace_period: float | None = None) -> bool:
        """Waits until one process ends, and tells whether all have.

        If it has failed, this ends the others, after grace_period seconds, and raises.
        """
        ready: list[Any] = wait(list(self.sentinels), timeout) if self.sentinels else []
        for sentinel in ready:
            index = self.sentinels.pop(sentinel)
            self.processes[index].join()
            if self.processes[index].exitcode:
                notice = _NOTICE_SECONDS if grace_period is None else grace_period
                _lifetime.end_all(self.processes, grace_period or 0, notice)
                raise self._failure_of(index)
        return not self.sentinels

    def _failure_of(self, index: int) -> ProcessException:
        pid, code = self.pids()[index], self.processes[index].exitcode or 0
        with suppress(EOFError):
            if self.error_files[index].poll():
                text = self.error_files[index].recv_bytes().decode(errors="replace")
                return ProcessRaisedException(f"process {index} raised:\n\n{text}", index, pid)
        name = _lifetime.signal_name(code)
        cause = f"signal {name}" if name else f"exit code {code}"
        message = f"process {index} terminated with {cause}"
        return ProcessExitedException(message, index, pid, code, name)


SpawnContext = ProcessContext


def start_processes(
    fn: Callable[..., object],
    args: Sequence[Any] = (),
    nprocs: int = 1,
    join: bool = True,
    daemon: bool = False,
    start_method: str = "spawn",
) -> ProcessContext | None:
    """Calls fn(index, *args) in nprocs processes. It waits for them, or gives their context."""
    starter: Any = multiprocessing.get_context(start_method)
    processes: list[BaseProcess] = []
    reports = []
    try:
        for index in range(nprocs):
            reader, writer = starter.Pipe(duplex=False)
            with writer:
                process = starter.Process(
                    target=_run, args=(fn, index, args, writer), daemon=daemon
                )
                process.start()
            processes.append(process)
            reports.append(reader)
        context = ProcessContext(processes, reports)
        while join and not context.join():
            pass
    except BaseException as error:
        # Ctrl-C at a terminal has reached them too, and they may be cleaning up.
        patience = _CLEANUP_SECONDS if isinstance(error, KeyboardInterrupt) else 0
        _lifetime.end_all(processes, patience, _NOTICE_SECONDS)
        raise
    return None if join else context


def spawn(
    fn: Callable[..., object],
    args: Sequence[Any] = (),
    nprocs: int = 1,
    join: bool = True,
    daemon: bool = False,
    start_method: str = "spawn",
) -> ProcessContext | None:
    """Is start_processes, always with new interpreters."""
    if start_method != "spawn":
        message = f"spawn ignores start_method={start_method!r}; call start_processes instead"
        warnings.warn(message, FutureWarning, stacklevel=2)
    return start_processes(fn, args, nprocs, join, daemon)
