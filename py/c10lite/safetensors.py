"""Reading and writing safetensors files, with the names of `safetensors.torch`."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Self

from ._binding.arguments import DeviceLike
from ._binding.handles import wrap
from ._binding.native import (
    FormatError,
    Handle,
    check,
    checked,
    decode,
    encode_path,
    ffi,
    lib,
    own,
    with_room,
)
from ._devices import device as _device
from ._exchange.ties import find_ties
from ._tensor.tensor import Tensor
from ._types.dtype import BY_NAME

if TYPE_CHECKING:
    from .nn import Module

__all__ = [
    "SafetensorError",
    "load",
    "load_file",
    "load_model",
    "safe_open",
    "save",
    "save_file",
    "save_model",
    "storage_ptr",
    "storage_size",
]

SafetensorError = FormatError


def _encode(text: str, what: str) -> bytes:
    if not isinstance(text, str):
        raise TypeError(f"{what} must be a str, not {type(text).__name__}")
    if "\0" in text:
        raise ValueError(f"{what} cannot contain a null character: {text!r}")
    return text.encode()


def _c_strings(texts: Iterable[str], what: str) -> list[Handle]:
    return [ffi.new("char[]", _encode(text, what)) for text in texts]


def _names(file: Handle) -> list[str]:
    count = lib.c10l_safetensors_count(file)
    return [decode(lib.c10l_safetensors_name(file, i)) for i in range(count)]


def _tensor(file: Handle, name: str) -> Tensor:
    return wrap(own(lib.c10l_safetensors_tensor, file, _encode(name, "get_tensor: the name")))


def _describe(file: Handle, name: str) -> Any:
    """A c10l_safetensors_info, whose pointers are valid while the file lives."""
    info = ffi.new("c10l_safetensors_info *")
    check(lib.c10l_safetensors_tensor_info(file, _encode(name, "get_slice: the name"), info))
    return info


class _Slice:
    """A tensor in a file. Indexing it gives that part, and only that goes to the device."""

    def __init__(self, file: Handle, name: str, device: DeviceLike, copies: bool) -> None:
        self._file, self._name, self._device, self._copies = file, name, device, copies
        self._info = _describe(file, name)

    def get_shape(self) -> list[int]:
        return [self._info.sizes[dim] for dim in range(self._info.ndim)]

    def get_dtype(self) -> str:
        """The format's name for it, such as "F32"."""
        return decode(self._info.dtype_name)

    @cached_property
    def _whole(self) -> Tensor:
        return _tensor(self._file, self._name)

    def __getitem__(self, index: Any) -> Tensor:
        return self._whole[index].to(self._device, copy=self._copies)


class safe_open:
    """An open file, or the shards that a model.safetensors.index.json lists.

    On the CPU its tensors lie in a copy-on-write mapping, and may outlive it. Writing to them never
    changes the file, but overwriting the file in place changes them, or kills the process. With
    `copy=True` or `backend="pread"` they are copies. A damaged file raises FormatError.
    """

    def __init__(
        self,
        filename: str | os.PathLike[str],
        framework: str = "pt",
        device: DeviceLike = "cpu",
        *,
        backend: str = "mmap",
        copy: bool = False,
    ) -> None:
        if framework not in ("pt", "torch", "pytorch"):
            raise ValueError(f"safe_open: the framework must be 'pt', not {framework!r}")
        if backend not in ("mmap", "pread"):
            raise ValueError(f"safe_open: the backend must be 'mmap' or 'pread', not {backend!r}")
        self._device = _device.device(device)
        self._copies = bool(copy) or backend == "pread"
        open_file = lib.c10l_safetensors_open_copying if self._copies else lib.c10l_safetensors_open
        self._handle: Handle = checked(own(open_file, encode_path(filename)))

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
        return _names(self._file())

    def offset_keys(self) -> list[str]:
        """The tensors' names, in the order of their data."""
        file = self._file()

        def place(name: str) -> tuple[str, int, int]:
            info = _describe(file, name)
            return decode(info.shard), info.offset, info.bytes

        return sorted(_names(file), key=place)

    def metadata(self) -> dict[str, str] | None:
        """The file's metadata, or its first shard's. None if there is none."""
        file = self._file()
        count = lib.c10l_safetensors_metadata_count(file)
        keys = [lib.c10l_safetensors_metadata_key(file, i) for i in range(count)]
        return {decode(k): decode(lib.c10l_safetensors_metadata(file, k)) for k in keys} or None

    def get_tensor(self, name: str) -> Tensor:
        """Raises NotImplementedError for a dtype that we lack; the other tensors stay readable."""
        return _tensor(self._file(), name).to(self._device)

    def get_tensors(self) -> dict[str, Tensor]:
        """All the tensors, in the order of their names."""
        return {name: self.get_tensor(name) for name in _names(self._file())}

    def get_slice(self, name: str) -> _Slice:
        """An object to index as the tensor, with `get_shape` and `get_dtype`."""
        return _Slice(self._file(), name, self._device, self._copies)


def load_file(
    filename: str | os.PathLike[str],
    device: DeviceLike = "cpu",
    *,
    backend: str = "mmap",
    copy: bool = False,
) -> dict[str, Tensor]:
    """All the tensors that `safe_open` finds, in the order of their names.

    With `copy=True` they own their memory, so the file may then be overwritten.
    """
    with safe_open(filename, device=device, backend=backend, copy=copy) as file:
        return file.get_tensors()


def load(data: bytes | bytearray | memoryview) -> dict[str, Tensor]:
    """The tensors in a file's content, which is copied."""
    if not isinstance(data, bytes | bytearray | memoryview):
        raise TypeError(f"load: expected bytes, not {type(data).__name__}; load_file takes a path")
    content = ffi.from_buffer(data)
    file = checked(own(lib.c10l_safetensors_from_data, content, len(content)))
    return {name: _tensor(file, name) for name in _names(file)}


def _arrays_to_save(
    function: str, tensors: Mapping[str, Tensor], metadata: Mapping[str, str] | None
) -> tuple[Any, ...]:
    """The arguments that C's functions for saving share."""
    metadata = {} if metadata is None else metadata
    if not isinstance(tensors, Mapping) or not isinstance(metadata, Mapping):
        raise TypeError(
            f"{function}: expected a dict of tensors, and as metadata a dict of strings"
        )
    named, notes = dict(tensors), dict(metadata)
    for name, tensor in named.items():
        if not isinstance(tensor, Tensor):
            raise TypeError(f"{function}: {name!r} must be a Tensor, not {type(tensor).__name__}")
    return (
        _c_strings(named, f"{function}: a name"),
        [tensor._handle for tensor in named.values()],
        len(named),
        _c_strings(notes, f"{function}: a key of the metadata"),
        _c_strings(notes.values(), f"{function}: a value of the metadata"),
        len(notes),
    )


def save_file(
    tensors: Mapping[str, Tensor],
    filename: str | os.PathLike[str],
    metadata: Mapping[str, str] | None = None,
) -> None:
    """Saves tensors with any strides. Those that share memory are each written in full.

    If it fails, an old file of that name is left whole. Tensors loaded from that stay valid.
    """
    arrays = _arrays_to_save("save_file", tensors, metadata)
    check(lib.c10l_safetensors_save(encode_path(filename), *arrays))


def save(tensors: Mapping[str, Tensor], metadata: Mapping[str, str] | None = None) -> bytes:
    """The bytes that `save_file` would write."""
    content = wrap(own(lib.c10l_safetensors_to_data, *_arrays_to_save("save", tensors, metadata)))
    return with_room(partial(bytes, ffi.buffer(lib.c10l_data(content._handle), content.numel())))


def save_model(
    model: Module,
    filename: str | os.PathLike[str],
    metadata: Mapping[str, str] | None = None,
    force_contiguous: bool = True,
) -> None:
    """Saves a module's state, with tied weights under one name.

    The metadata maps each name that is left out to that one. Any strides can be saved, whatever
    `force_contiguous` is.
    """
    state = model.state_dict()
    ties = find_ties(state)
    kept = {name: tensor for name, tensor in state.items() if name not in ties}
    save_file(kept, filename, {**ties, **(metadata or {})})


def _have_same_bits(first: Tensor, second: Tensor) -> bool:
    if (first.dtype, first.shape) != (second.dtype, second.shape):
        return False
    return first.flatten().view(BY_NAME["uint8"]).equal(second.flatten().view(BY_NAME["uint8"]))


def load_model(
    model: Module,
    filename: str | os.PathLike[str],
    strict: bool = True,
    device: DeviceLike = "cpu",
    *,
    backend: str = "mmap",
) -> tuple[set[str], list[str]]:
    """Copies a file into a module, and returns the names that are missing and those unexpected.

    Tied weights need only one name in the file. A second one with other values is unexpected. With
    `strict`, a missing or unexpected name raises RuntimeError, once the rest is loaded.
    """
    stored = load_file(filename, device, backend=backend)
    ties = find_ties(model.state_dict(), preferred=stored)
    covered = {name for name, kept in ties.items() if kept in stored}
    clashing = [
        name
        for name in covered & stored.keys()
        if not _have_same_bits(stored[name], stored[ties[name]])
    ]
    outcome = model.load_state_dict(stored, strict=False)
    missing, unexpected = (
        set(outcome.missing_keys) - covered,
        [*outcome.unexpected_keys, *sorted(clashing)],
    )
    if strict and (missing or unexpected):
        faults = {"Missing": missing, "Unexpected": unexpected}
        lines = [f"{kind} key(s): {sorted(names)}" for kind, names in faults.items() if names]
        raise RuntimeError(
            f"load_model: '{os.fsdecode(filename)}' does not fit {type(model).__name__}. "
            + ". ".join(lines)
        )
    return missing, unexpected


def storage_ptr(tensor: Tensor) -> int:
    """The address of the memory that the tensor is a view of, or 0 if there is none."""
    address = tensor.data_ptr()
    return address and address - tensor.storage_offset() * tensor.element_size()


def storage_size(tensor: Tensor) -> int:
    """The size of that memory in bytes."""
    return int(lib.c10l_storage_bytes(tensor._handle))
