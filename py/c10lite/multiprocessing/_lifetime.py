"""Seeing to it that child processes end: with their parent, or when it tells them to."""

from __future__ import annotations

import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Sequence
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess

_POLL_SECONDS = 0.5


def end_with_parent() -> None:
    """In a child: starts a thread that ends the process once its parent has died.

    The system's own signal for that comes when the parent's *thread* ends, which may be earlier.
    """
    parent, first_parent_id = multiprocessing.parent_process(), os.getppid()
    assert parent is not None

    def watch() -> None:
        # The sentinel stays silent while another child of the parent's holds its other end.
        while os.getppid() == first_parent_id and not wait([parent.sentinel], _POLL_SECONDS):
            pass
        os._exit(1)

    threading.Thread(target=watch, name="c10lite parent watch", daemon=True).start()


def join_all(processes: Sequence[BaseProcess], seconds: float) -> None:
    deadline = time.monotonic() + seconds
    for process in processes:
        process.join(max(deadline - time.monotonic(), 0))


def end_all(processes: Sequence[BaseProcess], patience: float, notice: float) -> None:
    """Waits for `patience` seconds, then sends SIGTERM, and after `notice` more SIGKILL."""
    try:
        join_all(processes, patience)
        for process in processes:
            process.terminate()
        join_all(processes, notice)
    finally:
        for process in processes:
            process.kill()
        for process in processes:
            process.join()


def signal_name(exit_code: int) -> str | None:
    """That of the signal which ended a process, if one did."""
    if exit_code >= 0:
        return None
    return next((one.name for one in signal.Signals if one == -exit_code), f"signal {-exit_code}")


def describe_exit(exit_code: int) -> str:
    name = signal_name(exit_code)
    return f"was killed by signal {name}" if name else f"exited with exit code {exit_code}"
