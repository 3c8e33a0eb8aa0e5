"""Loads the C library, and turns its errors into exceptions."""

import atexit
import ctypes
import os
from collections.abc import Callable
from typing import Any

from . import _ffi

Handle = Any  # a cffi pointer


class OutOfMemoryError(RuntimeError, MemoryError):
    """An allocation failed."""


class FormatError(ValueError):
    """A file is damaged, or is not of the expected kind."""


def installed_path(*parts: str) -> str:
    """The path of a file that the build put into the package."""
    path = os.path.join(os.path.dirname(__file__), *parts)
    if os.path.exists(path):
        return path
    # An editable install keeps built files elsewhere. This import is too slow to do always.
    from importlib.resources import files

    return str(files(__package__).joinpath("/".join(parts)))


LIBRARY_PATH = installed_path("lib", "libc10lite.so")
ffi: Any = _ffi.ffi
lib: Any = ffi.dlopen(LIBRARY_PATH)
NULL: Handle = ffi.NULL
NONE: Handle = lib.c10l_none()

_bridge = ctypes.PyDLL(LIBRARY_PATH)
_bridge.c10l_python_start.argtypes = [ctypes.py_object, ctypes.py_object]
_bridge.c10l_python_start.restype = ctypes.py_object
_bridge.c10l_python_stop.restype = None
atexit.register(_bridge.c10l_python_stop)

# own(function, *args) calls a function that returns a new reference, and ties its release to the
# life of the result. See native/bridge.c.
own: Callable[..., Handle]
_hold: Callable[[object], int]
own, _hold = _bridge.c10l_python_start(ffi.gc, lib.c10l_release)

_EXCEPTIONS: dict[int, type[Exception]] = {
    lib.C10L_ERROR_VALUE: ValueError,
    lib.C10L_ERROR_TYPE: TypeError,
    lib.C10L_ERROR_INDEX: IndexError,
    lib.C10L_ERROR_NOT_IMPLEMENTED: NotImplementedError,
    lib.C10L_ERROR_OUT_OF_MEMORY: OutOfMemoryError,
    lib.C10L_ERROR_IO: OSError,
    lib.C10L_ERROR_FILE_NOT_FOUND: FileNotFoundError,
    lib.C10L_ERROR_FORMAT: FormatError,
}


def hold(value: object) -> Handle:
    """A capsule that keeps a Python object alive for as long as C refers to it."""
    return own(ffi.cast, "c10l_capsule *", _hold(value))


def decode(text: Handle) -> str:
    raw: bytes = ffi.string(text)
    return raw.decode(errors="backslashreplace")


def take_error() -> BaseException:
    """Clears this thread's pending error and returns it as an exception."""
    status, message = lib.c10l_last_error(), decode(lib.c10l_last_error_message())
    lib.c10l_clear_error()
    return _EXCEPTIONS.get(status, RuntimeError)(message)


def check(status: int) -> None:
    if status:
        raise take_error()


def checked(handle: Handle) -> Handle:
    if not handle:
        raise take_error()
    return handle


def non_negative(result: int) -> int:
    """For the functions whose failure is a negative number."""
    if result < 0:
        raise take_error()
    return result
