"""`save` and `load`, for PyTorch's checkpoint files. Their parts are imported on first use."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from typing import IO, Any

from .._binding.arguments import DeviceLike
from .._tensor.tensor import Tensor

File = str | os.PathLike[str] | IO[bytes]
MapLocation = DeviceLike | Mapping[str, DeviceLike] | Callable[[Tensor, str], Tensor | None] | None


def _require_method(name: str, f: object, method: str) -> None:
    if not hasattr(f, method):
        raise TypeError(f"{name}: expected a path or a binary file, not {type(f).__name__}")


def save(obj: object, f: File) -> None:
    """Writes tensors, and whatever holds them, to a file that PyTorch can load too.

    A view is written with all of its storage. If saving to a path fails, the old file is whole.
    """
    from .archive import write_archive
    from .pickler import pickle_records
    from .replace_file import replace_file

    if isinstance(f, (str, os.PathLike)):
        records = pickle_records(obj)
        replace_file(f, lambda file: write_archive(file, records))
    else:
        _require_method("save", f, "write")
        write_archive(f, pickle_records(obj))
        if hasattr(f, "flush"):
            f.flush()


def load(f: File, map_location: MapLocation = None, *, weights_only: bool | None = True) -> Any:
    """Reads what `save` or PyTorch wrote. A damaged file raises FormatError.

    map_location is the device for all tensors, a dict from saved devices to new ones, or a function
    that gets a storage's bytes on the CPU and its saved device, and returns those bytes or None.
    Only tensors and plain data are loaded, unless weights_only=False lets the file run any code.
    """
    from .archive import Archive
    from .unpickler import unpickle

    if isinstance(f, (str, os.PathLike)):
        with open(f, "rb") as file:
            return load(file, map_location, weights_only=weights_only)
    _require_method("load", f, "seek")
    return unpickle(Archive(f), map_location, trusted=weights_only is False)
