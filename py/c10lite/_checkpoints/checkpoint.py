"""`save` and `load`, for PyTorch's checkpoint files. Their parts are imported on first use."""

from __future__ import annotations

import io
import os
from collections.abc import Callable, Mapping
from typing import IO, TYPE_CHECKING, Any

from .._binding.arguments import DeviceLike

if TYPE_CHECKING:
    from .._tensor.tensor import Tensor

File = str | os.PathLike[str] | IO[bytes]
MapLocation = (
    DeviceLike | Mapping[str, DeviceLike] | Callable[["Tensor", str], "Tensor | None"] | None
)

DEFAULT_PROTOCOL = 2  # the only one that PyTorch reads with weights_only=True


def _require_binary_file(name: str, f: object, method: str) -> None:
    if not hasattr(f, method) or isinstance(f, io.TextIOBase):
        raise TypeError(f"{name}: expected a path or a binary file, not {type(f).__name__}")


def save(
    obj: object,
    f: File,
    pickle_module: Any = None,
    pickle_protocol: int = DEFAULT_PROTOCOL,
    _use_new_zipfile_serialization: bool = True,
    _disable_byteorder_record: bool = False,
) -> None:
    """Writes tensors, and whatever holds them, to a file that PyTorch can load too.

    A view is written with all of its storage. If saving to a path fails, the old file is whole.
    """
    from .pickler import pickle_checkpoint
    from .replace_file import replace_file

    if not isinstance(f, (str, os.PathLike)):
        _require_binary_file("save", f, "write")
    is_legacy = not _use_new_zipfile_serialization
    pickled = pickle_checkpoint(obj, pickle_module, pickle_protocol, is_legacy)

    def write(file: IO[bytes]) -> None:
        if is_legacy:
            pickled.write_legacy(file)
        else:
            pickled.write_archive(file, with_byte_order=not _disable_byteorder_record)

    if isinstance(f, (str, os.PathLike)):
        replace_file(f, write)
    else:
        write(f)
        if hasattr(f, "flush"):
            f.flush()


def _is_set(variable: str) -> bool:
    return os.environ.get(variable, "").lower() in ("1", "y", "yes", "true")


def _is_weights_only(given: bool | None, pickle_module: object) -> bool:
    is_default = pickle_module is None and not _is_set("TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD")
    weights_only = is_default if given is None else bool(given)
    weights_only |= _is_set("TORCH_FORCE_WEIGHTS_ONLY_LOAD")
    if weights_only and pickle_module is not None:
        raise RuntimeError("load: weights_only=True cannot be kept with a pickle_module")
    return weights_only


def load(
    f: File,
    map_location: MapLocation = None,
    pickle_module: Any = None,
    *,
    weights_only: bool | None = None,
    mmap: bool | None = None,
    **pickle_load_args: Any,
) -> Any:
    """Reads what `save` or PyTorch wrote. A damaged file raises FormatError.

    map_location is the device for all tensors, a dict from saved devices to new ones, or a function
    that gets a storage's bytes on the CPU and its saved device, and returns those bytes or None.
    Only tensors, plain data and safe globals are loaded, unless weights_only=False or a
    pickle_module lets the file run any code. With mmap=True, tensors are copy-on-write pages of the
    file, which must not be overwritten in place while they live.
    """
    from .reader import has_checkpoint, read_checkpoint, read_safetensors
    from .storages import Placement

    placement = Placement(map_location)
    how = (bool(mmap), _is_weights_only(weights_only, pickle_module), pickle_module)
    if isinstance(f, (str, os.PathLike)):
        with open(path := os.fsdecode(f), "rb") as file:
            if path.endswith(".safetensors") and not has_checkpoint(file):
                return read_safetensors(path, placement, bool(mmap))
            return read_checkpoint(file, placement, *how, pickle_load_args)
    _require_binary_file("load", f, "seek")
    if mmap:
        raise ValueError(f"load: mmap=True needs a path, not a {type(f).__name__}")
    return read_checkpoint(f, placement, *how, pickle_load_args)


def get_unsafe_globals_in_checkpoint(f: File) -> list[str]:
    """The full names in a file that are neither plain data nor safe globals. None of it runs."""
    from .reader import unsafe_globals

    if isinstance(f, (str, os.PathLike)):
        with open(f, "rb") as file:
            return unsafe_globals(file)
    _require_binary_file("get_unsafe_globals_in_checkpoint", f, "seek")
    return unsafe_globals(f)
