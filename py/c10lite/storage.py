"""Storages: the memory of a tensor and its views, as a sequence."""

from __future__ import annotations

import errno
import os
import sys
from typing import Any, ClassVar, Self

from . import _ops
from ._binding.arguments import DeviceLike
from ._binding.handles import wrap
from ._binding.native import encode_path, lib, own
from ._checkpoints.storages import swap_bytes
from ._devices.device import device as _Device
from ._exchange import shared_memory
from ._exchange.memory import bytes_of_buffer, part_of, whole_storage
from ._tensor import lists
from ._tensor.legacy import STORAGE_CLASSES
from ._tensor.tensor import Tensor
from ._types.dtype import BY_NAME, as_dtype, get_default_dtype
from ._types.dtype import dtype as _Dtype

__all__ = ["TypedStorage", "UntypedStorage"]

_BYTE = BY_NAME["uint8"]


class _StorageBase:
    """Its one tensor, of one dimension, covers the whole storage and keeps it alive."""

    _values: Tensor
    _is_private_file = False
    filename: str | None = None  # of a file that is mapped with shared=True
    is_sparse = False

    def _make(self, args: tuple[Any, ...], kind: _Dtype, device: DeviceLike | None) -> None:
        if len(args) > 1:
            raise TypeError(f"{type(self).__name__}: expected one size or one sequence")
        data: Any = args[0] if args else 0
        device = "cpu" if device is None else device
        if not hasattr(data, "__len__"):
            self._values = _ops.empty([data], dtype=kind, device=device)
        else:
            self._values = lists.tensor(list(data), dtype=kind, device=device).view(len(data))

    @classmethod
    def _over(cls, values: Tensor) -> Self:
        storage = object.__new__(cls)
        storage._values = values
        return storage

    @property
    def device(self) -> _Device:
        return self._values.device

    @property
    def is_cuda(self) -> bool:
        return self._values.is_cuda

    @property
    def _cdata(self) -> int:
        """The same number for the storages of tensors that share memory."""
        return int(lib.c10l_storage_id(self._values._handle))

    def __len__(self) -> int:
        return self._values.numel()

    size = __len__

    def nbytes(self) -> int:
        return self._values.nbytes

    def __sizeof__(self) -> int:
        return super().__sizeof__() + self.nbytes()

    def element_size(self) -> int:
        return self._values.itemsize

    def data_ptr(self) -> int:
        return self._values.data_ptr()

    def tolist(self) -> Any:
        return self._values.tolist()

    def __iter__(self) -> Any:
        return iter(self.tolist())

    def __getitem__(self, index: int | slice) -> Any:
        """One element, or a storage over a part of the same memory."""
        if not isinstance(index, slice):
            return self._values[index].item()
        start, stop, step = index.indices(len(self))
        if step != 1:
            raise RuntimeError(f"a slice of a storage must have a step of 1, not {step}")
        part = self._over(part_of(self._values, start, max(stop - start, 0)))
        part._is_private_file = self._is_private_file
        return part

    def __setitem__(self, index: int | slice, value: Any) -> None:
        self._values[index] = value

    def fill_(self, value: Any) -> Self:
        self._values.fill_(value)
        return self

    def copy_(self, source: _StorageBase, non_blocking: bool | None = None) -> Self:
        """Copies the bytes of a storage of the same size, from any device."""
        if source.nbytes() != self.nbytes():
            sizes = f"{self.nbytes()} and {source.nbytes()}"
            raise RuntimeError(f"copy_: the storages differ in size: {sizes} bytes")
        self._values.copy_(whole_storage(source._values, self._values.dtype), bool(non_blocking))
        return self

    def clone(self) -> Self:
        return self._over(self._values.clone())

    __copy__ = clone

    def to(self, *, device: DeviceLike, non_blocking: bool = False) -> Self:
        """self if it is on that device, or else a copy there."""
        moved = self._values.to(device=device, non_blocking=non_blocking)
        return self if moved is self._values else self._over(moved)

    def cpu(self) -> Self:
        return self.to(device="cpu")

    def cuda(self, device: DeviceLike | None = None, non_blocking: bool = False) -> Self:
        moved = self._values.cuda(device, non_blocking)
        return self if moved is self._values else self._over(moved)

    def is_pinned(self) -> bool:
        return self._values.is_pinned()

    def resizable(self) -> bool:
        return False

    def resize_(self, size: int) -> Self:
        if size != len(self):
            raise RuntimeError("resize_: a storage keeps its size; resize the tensor instead")
        return self

    def share_memory_(self) -> Self:
        """Moves to shared memory, with its tensors."""
        shared_memory.share(self._values)
        return self

    def is_shared(self) -> bool:
        return shared_memory.memory_of(self._values) is not None

    def untyped(self) -> UntypedStorage:
        if isinstance(self, UntypedStorage):
            return self
        return UntypedStorage._over(whole_storage(self._values))

    def __reduce__(self) -> tuple[Any, ...]:
        return _rebuild_storage, (type(self), self._values)

    def __repr__(self) -> str:
        lines = ["..."] if self._values.is_meta else [f" {value}" for value in self]
        kind = f"dtype={self.dtype}, " if isinstance(self, TypedStorage) else ""
        name = f"{type(self).__module__}.{type(self).__name__}"
        return "\n".join([*lines, f"[{name}({kind}device={self.device}) of size {len(self)}]"])


def _rebuild_storage(cls: type[_StorageBase], values: Tensor) -> _StorageBase:
    """Pickles name this function, so it stays."""
    return cls._over(values)


def _map_shared(path: str, size: int) -> Tensor:
    """The file is made or lengthened, and its blocks are reserved, so that no write can fault."""
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT | os.O_NOCTTY, 0o600)
    try:
        if size == 0:
            return _ops.empty(0, dtype=_BYTE, device="cpu")
        disk, missing = os.fstatvfs(descriptor), size - os.fstat(descriptor).st_size
        if missing > disk.f_bavail * disk.f_frsize:  # or it would fill the disk before it fails
            raise OSError(errno.ENOSPC, f"from_file: no room for {size} bytes", path)
        os.posix_fallocate(descriptor, 0, size)
        return shared_memory.bytes_of(shared_memory.open_memory(descriptor), size)
    finally:
        os.close(descriptor)


class UntypedStorage(_StorageBase):
    """Bytes. UntypedStorage(size) is uninitialised, and UntypedStorage(sequence) a copy."""

    def __init__(self, *args: Any, device: DeviceLike | None = None) -> None:
        self._make(args, _BYTE, device)

    @classmethod
    def from_file(
        cls, filename: str | os.PathLike[str], shared: bool = False, nbytes: int = 0
    ) -> Self:
        """Maps the first nbytes of a file. Writes reach the file only if `shared`."""
        path = os.fsdecode(filename)
        if nbytes < 0:
            raise ValueError(f"from_file: the size must not be negative, but is {nbytes}")
        if shared:
            storage = cls._over(_map_shared(path, nbytes))
            storage.filename = path
            return storage
        try:
            whole = wrap(own(lib.c10l_python_map_file, encode_path(path)))
        except OSError as error:
            raise type(error)(f"from_file: {path}: {error}") from None
        if nbytes > whole.numel():
            raise RuntimeError(f"from_file: {path} has {whole.numel()} bytes, not {nbytes}")
        storage = cls._over(part_of(whole, 0, nbytes))
        storage._is_private_file = True
        return storage

    @classmethod
    def from_buffer(
        cls,
        buffer: Any,
        byte_order: str | None = None,
        count: int = -1,
        offset: int = 0,
        *,
        dtype: _Dtype,
    ) -> Self:
        """A copy of `count` elements from byte `offset` on, in this machine's byte order."""
        kind = as_dtype(dtype)
        if kind.itemsize > 1 and byte_order not in ("little", "big", "native"):
            raise ValueError("from_buffer: byte_order must be 'little', 'big' or 'native'")
        data = bytes_of_buffer("from_buffer", buffer, kind, count, offset).clone()
        storage = cls._over(data)
        if byte_order not in ("native", sys.byteorder):
            storage.byteswap(kind)
        return storage

    def byteswap(self, dtype: _Dtype) -> None:
        """Reverses the bytes of each element of that dtype, in place."""
        values = whole_storage(self._values, as_dtype(dtype))
        values.copy_(swap_bytes(values))


class TypedStorage(_StorageBase):
    """The older kind, whose elements have a dtype."""

    def __init__(
        self,
        *args: Any,
        wrap_storage: UntypedStorage | None = None,
        dtype: _Dtype | None = None,
        device: DeviceLike | None = None,
    ) -> None:
        kind = get_default_dtype() if dtype is None else as_dtype(dtype)
        if wrap_storage is None:
            self._make(args, kind, device)
        elif args or device is not None:
            raise TypeError("TypedStorage: wrap_storage takes no size, data or device")
        else:
            self._values = whole_storage(wrap_storage._values, kind)

    @property
    def dtype(self) -> _Dtype:
        return self._values.dtype

    _untyped_storage = property(_StorageBase.untyped)


class _LegacyStorageType(type):
    """The class of FloatStorage and its like, which stand for a TypedStorage of one dtype."""

    dtype: ClassVar[_Dtype]

    def __call__(cls, *args: Any, **options: Any) -> TypedStorage:
        return TypedStorage(*args, dtype=cls.dtype, **options)

    def __instancecheck__(cls, value: object) -> bool:
        return isinstance(value, TypedStorage) and value.dtype is cls.dtype

    def from_buffer(cls, *args: Any, **options: Any) -> TypedStorage:
        return cls(wrap_storage=UntypedStorage.from_buffer(*args, dtype=cls.dtype, **options))

    def from_file(cls, filename: str, shared: bool = False, size: int = 0) -> TypedStorage:
        mapped = UntypedStorage.from_file(filename, shared, size * cls.dtype.itemsize)
        return cls(wrap_storage=mapped)


_LEGACY_TYPES = {
    name: _LegacyStorageType(name, (), {"dtype": kind, "__module__": "c10lite"})
    for kind, name in STORAGE_CLASSES.items()
}
