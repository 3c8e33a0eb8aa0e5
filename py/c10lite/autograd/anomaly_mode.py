"""Anomaly detection: finding the op whose backward fails, or gives NaN."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, partial

from .._binding.native import context_for, ffi, lib
from .._binding.warn import PACKAGE_FOLDER
from .._threads.grad_mode import FlagSetter, require_bool
from .._threads.guards import Guard

__all__ = ["detect_anomaly", "set_detect_anomaly"]


def is_anomaly_enabled() -> bool:
    return bool(lib.c10l_is_anomaly_detection_enabled())


def is_anomaly_check_nan_enabled() -> bool:
    return bool(lib.c10l_is_anomaly_nan_check_enabled())


def _describe_place(place: int, size: int) -> None:
    """Stores as many of the user's innermost frames as fit, in the form of a traceback."""
    import traceback  # slow to import

    frames = [x for x in traceback.extract_stack() if not x.filename.startswith(PACKAGE_FOLDER)]
    entries = [entry.encode(errors="backslashreplace") for entry in traceback.format_list(frames)]
    text = b"".join(entries[-1:])[: size - 1]
    for entry in reversed(entries[:-1]):
        if len(entry) + len(text) >= size:
            break
        text = entry + text
    ffi.memmove(ffi.cast("char *", place), text + b"\0", len(text) + 1)


@cache
def _start_tracing() -> None:
    lib.c10l_set_anomaly_tracer(lib.c10l_python_tracer, context_for(_describe_place)[0])


class detect_anomaly(Guard):
    """In a block, a backward that fails or gives NaN tells where its op was called. It is slow."""

    def __init__(self, check_nan: bool = True) -> None:
        super().__init__()
        self.check_nan = require_bool("detect_anomaly", check_nan)
        _start_tracing()

    @property
    def _begin(self) -> Callable[[], int]:
        return partial(lib.c10l_anomaly_detection_begin, True, self.check_nan)


class set_detect_anomaly(FlagSetter):
    """Turns anomaly detection on or off: as a plain call, in a `with` block, or as a decorator."""

    _flag = 5

    def __init__(self, mode: bool, check_nan: bool = True) -> None:
        self.check_nan = require_bool("set_detect_anomaly", check_nan)
        self._checked_before = is_anomaly_check_nan_enabled()
        require_bool("set_detect_anomaly", mode)
        _start_tracing()
        lib.c10l_set_anomaly_nan_check_enabled(check_nan)
        super().__init__(mode)

    @property
    def _begin(self) -> Callable[[], int]:
        if self._checked_before is not None:  # it is no plain call after all
            lib.c10l_set_anomaly_nan_check_enabled(self._checked_before)
            self._checked_before = None  # type: ignore[assignment]
        return partial(lib.c10l_anomaly_detection_begin, self.mode, self.check_nan)


def set_anomaly_enabled(enabled: bool, check_nan: bool = True) -> None:
    set_detect_anomaly(enabled, check_nan)
