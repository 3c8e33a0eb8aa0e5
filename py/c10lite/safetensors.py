"""Reading and writing safetensors files, with the names of `safetensors.torch`."""

import os
from collections.abc import Iterable, Mapping
from typing import Self

from ._binding.arguments import DeviceLike
from ._binding.handles import wrap
from ._binding.native import Handle, check, checked, decode, encode_path, ffi, lib, own
from ._devices import device as _device
from ._tensor.tensor import Tensor

__all__ = ["load_file", "safe_open", "save_file"]


def _encode(text: str, what: str) -> bytes:
    if not isinstance(text, str):
        raise TypeError(f"{what} must be a str, not {type(text).__name__}")
    if "\0" in text:
        raise ValueError(f"{what} cannot contain a null character: {text!r}")
    return text.encode()


def _c_strings(texts: Iterable[str], what: str) -> list[Handle]:
    return [ffi.new("char[]", _encode(text, what)) for text in texts]


class safe_open:
    """An open file, or the shards that a model.safetensors.index.json lists.

    On the CPU its tensors lie in a copy-on-write mapping, and may outlive it: writing to them never
    changes the file, and nobody may truncate or overwrite that in place while they live. A damaged
    file raises FormatError.
    """

    def __init__(
        self, filename: str | os.PathLike[str], framework: str = "pt", device: DeviceLike = "cpu"
    ) -> None:
        if framework not in ("pt", "torch", "pytorch"):
            raise ValueError(f"safe_open: the framework must be 'pt', not {framework!r}")
        self._device = _device.device(device)
        self._handle: Handle = checked(own(lib.c10l_safetensors_open, encode_path(filename)))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._handle = None

    def _file(self) -> Handle:
        if (file := self._handle) is None:
            raise ValueError("safe_open: the file is closed")
        return file

    def keys(self) -> list[str]:
        """The tensors' names, sorted."""
        file = self._file()
        count = lib.c10l_safetensors_count(file)
        return [decode(lib.c10l_safetensors_name(file, i)) for i in range(count)]

    def metadata(self) -> dict[str, str] | None:
        """The file's metadata, or its first shard's. None if there is none."""
        file = self._file()
        count = lib.c10l_safetensors_metadata_count(file)
        keys = [lib.c10l_safetensors_metadata_key(file, i) for i in range(count)]
        return {decode(k): decode(lib.c10l_safetensors_metadata(file, k)) for k in keys} or None

    def get_tensor(self, name: str) -> Tensor:
        encoded = _encode(name, "get_tensor: the name")
        return wrap(own(lib.c10l_safetensors_tensor, self._file(), encoded)).to(self._device)


def load_file(filename: str | os.PathLike[str], device: DeviceLike = "cpu") -> dict[str, Tensor]:
    """All the tensors that `safe_open` finds, in the order of their names."""
    with safe_open(filename, device=device) as file:
        names = file.keys()
        return {name: file.get_tensor(name) for name in names}


def save_file(
    tensors: Mapping[str, Tensor],
    filename: str | os.PathLike[str],
    metadata: Mapping[str, str] | None = None,
) -> None:
    """Saves tensors with any strides. Those that share memory are each written in full.

    If it fails, an old file of that name is left whole. Tensors loaded from that stay valid.
    """
    metadata = {} if metadata is None else metadata
    if not isinstance(tensors, Mapping) or not isinstance(metadata, Mapping):
        raise TypeError("save_file: expected a dict of tensors, a path, and a dict of strings")
    named, notes = dict(tensors), dict(metadata)
    for name, tensor in named.items():
        if not isinstance(tensor, Tensor):
            raise TypeError(f"save_file: {name!r} must be a Tensor, not {type(tensor).__name__}")
    status = lib.c10l_safetensors_save(
        encode_path(filename),
        _c_strings(named, "save_file: a name"),
        [tensor._handle for tensor in named.values()],
        len(named),
        _c_strings(notes, "save_file: a key of the metadata"),
        _c_strings(notes.values(), "save_file: a value of the metadata"),
        len(notes),
    )
    check(status)
