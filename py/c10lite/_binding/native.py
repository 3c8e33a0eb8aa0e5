"""Loads the C library, and turns its errors into exceptions."""

import atexit
import os
import sys
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from .. import _ffi
from .warn import PACKAGE_FOLDER, warn_from_c

if TYPE_CHECKING:
    from .._tensor.tensor import Tensor

Handle = Any  # a cffi pointer
_T = TypeVar("_T")


class OutOfMemoryError(RuntimeError, MemoryError):
    """An allocation failed."""


class FormatError(ValueError):
    """A file is damaged, or is not of the expected kind."""


class LinAlgError(RuntimeError):
    """A matrix is singular, or lacks the factorization that was asked for."""


def installed_path(*parts: str) -> str:
    """The path of a file that the build put into the package."""
    path = os.path.join(PACKAGE_FOLDER, *parts)
    if os.path.exists(path):
        return path
    # An editable install keeps built files elsewhere. This import is too slow to do always.
    from importlib.resources import files

    return str(files("c10lite").joinpath("/".join(parts)))


LIBRARY_PATH = installed_path("lib", "libc10lite.so.0")
ffi: Any = _ffi.ffi
lib: Any = ffi.dlopen(LIBRARY_PATH)
NULL: Handle = ffi.NULL
NONE: Handle = lib.c10l_none()


def _hash_tells_address() -> bool:
    """Whether native/ownership.c can read a pointer's address from its hash. Each bit is tried."""
    pointer = ffi.typeof("void *")
    for bits in (0x0123456789ABCDEF, 0xFEDCBA9876543210):
        rotated = (bits >> 4 | bits << 60) % 2**64
        if hash(ffi.cast(pointer, bits)) % 2**64 != rotated:
            return False
    return True


# With None, handles are released by a builtin. A call through cffi does the same more slowly.
_release = None if _hash_tells_address() else lib.c10l_release

_builtins: list[Any] = [
    ffi.gc,
    _release,
    partial(ffi.cast, ffi.typeof("c10l_capsule *")),
    warn_from_c,
    partial(ffi.cast, ffi.typeof("uintptr_t")),
]
if not lib.c10l_python_start(ffi.cast("void *", id(_builtins))):
    raise ImportError("c10lite needs CPython, and cannot find its C functions in this process")
atexit.register(_builtins.pop())  # switches callbacks off

if not lib.c10l_python_set_package_folders(os.fsencode(":".join(map(str, sys.path)))):
    raise MemoryError

# These are written in C; see native/. own(function, *args) calls a function that returns a new
# reference, and ties its release to the life of the result; new_tensor also wraps it in a Tensor.
# hold(value) makes a capsule that keeps a Python object alive for as long as C refers to it.
own: Callable[..., Handle]
new_tensor: "Callable[..., Tensor]"
prepare_new_tensor: Callable[[type, object, object, type, object], None]
hold: Callable[[object], Handle]
held: Callable[[int], object]
guard_methods: Callable[[type], tuple[Any, ...]]
export_dlpack: Callable[[int, bool, bool], object]
import_dlpack: Callable[[object, int, Callable[[int], Handle]], Handle]
array_priority: Callable[..., int]
own, new_tensor, prepare_new_tensor, hold, held, guard_methods = _builtins[:6]
export_dlpack, import_dlpack, array_priority = _builtins[6:9]

# These do the calls for which cffi is too slow. Where one gives None, Python takes the general way.
prepare_getters: Callable[[object, object, object], None]
shape_of: Callable[[Any], Any]
dtype_of: Callable[[Any], Any]
device_of: Callable[[Any], Any]
call_with_ints: "Callable[[Handle, Any, tuple[Any, ...]], Tensor | None]"
basic_subscript: "Callable[[Any, object], Tensor | None]"
number_of: Callable[[Any], Any]
lists_of: Callable[[Any], Any]
tensor_of: "Callable[[object, int | None], Tensor | None]"
import_array: "Callable[[object, object], Tensor | None]"
export_array: Callable[[Any, tuple[Any, ...]], object]
prepare_getters, shape_of, dtype_of, device_of, call_with_ints, basic_subscript = _builtins[9:15]
number_of, lists_of, tensor_of, import_array, export_array = _builtins[15:20]

base_of: "Callable[[Any], Tensor | None]"
quick_methods: Callable[..., tuple[Any, Any]]
base_of, quick_methods = _builtins[20:]

_EXCEPTIONS: dict[int, type[Exception]] = {
    lib.C10L_ERROR_VALUE: ValueError,
    lib.C10L_ERROR_TYPE: TypeError,
    lib.C10L_ERROR_INDEX: IndexError,
    lib.C10L_ERROR_NOT_IMPLEMENTED: NotImplementedError,
    lib.C10L_ERROR_OUT_OF_MEMORY: OutOfMemoryError,
    lib.C10L_ERROR_IO: OSError,
    lib.C10L_ERROR_FILE_NOT_FOUND: FileNotFoundError,
    lib.C10L_ERROR_FORMAT: FormatError,
    lib.C10L_ERROR_TIMEOUT: TimeoutError,
    lib.C10L_ERROR_BUFFER: BufferError,
    lib.C10L_ERROR_LINALG: LinAlgError,
}


def context_for(function: Callable[..., None]) -> tuple[Handle, Handle]:
    """The context and deleter with which a function of native/callbacks.h calls `function`."""
    return lib.c10l_retain(hold(function)), lib.c10l_release


def with_room(allocate: Callable[[], _T]) -> _T:
    """Makes a large Python object. If that fails, the cache of buffers gives way to another try."""
    try:
        return allocate()
    except MemoryError:
        lib.c10l_cpu_empty_cache()
    return allocate()


def address(handle: Handle) -> int:
    return int(ffi.cast("uintptr_t", handle))


def encode_path(path: str | os.PathLike[str]) -> bytes:
    encoded = os.fsencode(path)
    if b"\0" in encoded:
        raise ValueError(f"the path {path!r} contains a null character")
    return encoded


def decode(text: Handle) -> str:
    raw: bytes = ffi.string(text)
    return raw.decode(errors="backslashreplace")


def take_error() -> BaseException:
    """Clears this thread's pending error and returns it as an exception."""
    status, message = lib.c10l_last_error(), decode(lib.c10l_last_error_message())
    cause = own(lib.c10l_last_error_cause) if status == lib.C10L_ERROR_FOREIGN else NULL
    lib.c10l_clear_error()
    if cause and isinstance(original := held(address(cause)), BaseException):
        return original
    return _EXCEPTIONS.get(status, RuntimeError)(message)


def check(status: int) -> None:
    if status:
        raise take_error()


def checked(handle: Handle) -> Handle:
    if not handle:
        raise take_error()
    return handle


def anchor_of(tensor: Handle) -> Handle:
    """Keeps a tensor's present memory alive. No Tensor would, as share_memory_ can move any."""
    return checked(own(lib.c10l_untracked, tensor))


def non_negative(result: int) -> int:
    """For the functions whose failure is a negative number."""
    if result < 0:
        raise take_error()
    return result


def take_string(handle: Handle) -> str:
    """The text of a c10l_string from own()."""
    return decode(lib.c10l_string_chars(checked(handle)))
