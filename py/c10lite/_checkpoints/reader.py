"""Tells a file's format from its first bytes, and puts the parts of loading together."""

from __future__ import annotations

import io
from typing import IO, Any

from .._binding.native import FormatError
from .._tensor.tensor import Tensor
from ..serialization import _WITHOUT_MODES
from .archive import Archive, is_archive
from .legacy import LegacyFile, is_legacy
from .source import Container, Source
from .storages import Placement, Storages, map_file
from .survey import survey
from .tensors import TensorMaker
from .unpickler import unpickle_trusted
from .weights_unpickler import is_safe, modern_name, unpickle_weights

_START_BYTES = 512  # the first header of a tar file


def _open(source: Source) -> Container:
    start = source.read(_START_BYTES)
    source.seek(0)
    if is_archive(start):
        return Archive(source)
    if is_legacy(start):
        return LegacyFile(source)
    if start[257:262] == b"ustar":
        raise FormatError(
            "load: the file is a tar archive. Unpack it; or, if it is a checkpoint of PyTorch 0.1, "
            "load it in PyTorch and save it again"
        )
    found = f"it begins with {start[:8]!r}" if start else "it is empty"
    raise FormatError(f"load: the file is no checkpoint, in the zip or the legacy format: {found}")


def read_checkpoint(
    file: IO[bytes],
    placement: Placement,
    mmap: bool,
    weights_only: bool,
    pickle_module: Any,
    options: dict[str, Any],
) -> Any:
    container = _open(source := Source(file))
    options = {"encoding": "utf-8", **options}
    with _WITHOUT_MODES:
        storages = Storages(container, placement, map_file(file) if mmap else None)
        maker = TensorMaker(storages, is_trusted=not weights_only)
        if weights_only:
            result = unpickle_weights(maker, options)
        else:
            result = unpickle_trusted(maker, pickle_module, options)
    if isinstance(container, LegacyFile):
        source.seek(container.end)  # where the next of several checkpoints begins
    return result


def has_checkpoint(file: IO[bytes]) -> bool:
    start = file.read(_START_BYTES)
    file.seek(0)
    return is_archive(start) or is_legacy(start)


def read_safetensors(path: str, placement: Placement, mmap: bool) -> dict[str, Tensor]:
    from ..safetensors import load_file

    with _WITHOUT_MODES:
        tensors = load_file(path, copy=not mmap).items()
        return {name: placement.place(x, "cpu") for name, x in tensors}


def unsafe_globals(file: IO[bytes]) -> list[str]:
    container = _open(Source(file))
    found = survey(io.BytesIO(container.pickled), container.file_bytes).globals
    names = {modern_name(*each) for each in found}
    return sorted(f"{module}.{name}" for module, name in names if not is_safe(module, name))
