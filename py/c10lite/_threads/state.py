"""Carrying a thread's state to another thread."""

from collections.abc import Callable
from functools import partial

from .._binding.native import checked, lib, own
from .grad_mode import require_bool
from .guards import F, Guard


class ThreadLocalState(Guard):
    """A snapshot of this thread's state, which applies it as a context manager on any thread.

    It holds all that guards set: docs/threads.md has the list.
    """

    __module__ = "c10lite"
    __slots__ = ("_snapshot",)

    def __init__(self) -> None:
        super().__init__()
        self._snapshot = checked(own(lib.c10l_snapshot_take))

    @property
    def _begin(self) -> Callable[[], int]:
        return partial(lib.c10l_snapshot_begin, self._snapshot)


def propagate_state(fn: F) -> F:
    """Wraps a callback so that, on whichever thread, it runs under this thread's present state."""
    return ThreadLocalState()(fn)


def set_flush_denormal(mode: bool) -> bool:
    """Has this thread and its ops treat denormals as zero. True means that the processor can."""
    lib.c10l_set_flush_denormal(require_bool("set_flush_denormal", mode))
    return True


def is_flush_denormal_enabled() -> bool:
    return bool(lib.c10l_is_flush_denormal_enabled())
