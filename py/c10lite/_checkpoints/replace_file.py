"""Writing a file so that a failure leaves the old one whole, as src/base/os_save.c does for C."""

import errno
import os
import stat
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import IO


def _copy_permissions(file: int, old: os.stat_result) -> None:
    """This may fail and the save go on. But the old group's rights do not pass to another group."""
    mode = old.st_mode & (0o707 | (old.st_mode & stat.S_IRWXO) << 3)
    for owner in (old.st_uid, -1):
        with suppress(OSError):
            os.fchown(file, owner, old.st_gid)
            mode = old.st_mode & 0o777
            break
    with suppress(OSError):
        os.fchmod(file, mode)


def _sync_folder(path: str) -> None:
    """Makes a rename last. It has happened by now, so a failure here is not one of the save."""
    with suppress(OSError):
        folder = os.open(path, os.O_RDONLY | os.O_DIRECTORY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


@contextmanager
def _written_aside(target: str, old: os.stat_result | None) -> Iterator[IO[bytes]]:
    folder = os.path.dirname(target)
    aside = os.path.join(folder, f".c10lite-{threading.get_native_id()}-{time.time_ns()}.tmp")
    try:
        with open(aside, "xb", opener=partial(os.open, mode=0o600 if old else 0o666)) as file:
            if old and not os.access(target, os.W_OK, effective_ids=True):
                raise OSError(errno.EACCES, os.strerror(errno.EACCES))
            if old:
                _copy_permissions(file.fileno(), old)
            yield file
            file.flush()
            os.fsync(file.fileno())
        os.rename(aside, target)
    except BaseException:
        with suppress(OSError):
            os.unlink(aside)
        raise
    _sync_folder(folder or os.curdir)


def _follow_links(path: str) -> str:
    """Unlike realpath, this keeps a path relative, and keeps a slash at its end."""
    while os.path.islink(path):
        path = os.path.join(os.path.dirname(path), os.readlink(path))
    return path


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` if the block succeeds. A pipe is simply opened."""
    name = os.fsdecode(path)
    try:
        old = os.stat(name)  # this also refuses a loop of links
    except FileNotFoundError:
        old = None
    is_special = old is not None and not stat.S_ISREG(old.st_mode)
    try:
        with open(name, "wb") if is_special else _written_aside(_follow_links(name), old) as file:
            yield file
    except OSError as error:
        raise OSError(error.errno, error.strerror, name) from None
