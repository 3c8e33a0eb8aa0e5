"""A Python file over the library's atomic replacement of files, which is in src/base/os_save.c."""

import errno
import os
import stat
from collections.abc import Callable
from typing import IO

from .._binding.native import Handle, checked, encode_path, lib, own


def _system_result(result: int) -> int:
    if result < 0:
        raise OSError(-result, os.strerror(-result))
    return result


def _open(sink: Handle) -> int:
    """Opening a pipe waits for a reader. A signal whose handler returns does not end that wait."""
    while (result := lib.c10l_python_sink_open(sink)) == -errno.EINTR:
        pass
    return _system_result(result)


def replace_file(path: str | os.PathLike[str], write: Callable[[IO[bytes]], None]) -> None:
    """Has `write` fill a file, which takes the place of `path` only if all goes well."""
    sink = checked(own(lib.c10l_python_sink_new, encode_path(path)))
    try:
        descriptor = _open(sink)
        # With a buffer, closing would write, and an error in that would take the place of Ctrl-C.
        with open(descriptor, "wb", buffering=0, closefd=False) as file:
            write(file)
        # The commit syncs too. But this is the long wait, and Ctrl-C in it must stop the rename.
        if stat.S_ISREG(os.fstat(descriptor).st_mode):
            os.fsync(descriptor)
        _system_result(lib.c10l_python_sink_commit(sink))
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fsdecode(path)) from None
    finally:
        lib.c10l_python_sink_discard(sink)
