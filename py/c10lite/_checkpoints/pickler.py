"""Pickles an object for a checkpoint, with PyTorch's names for everything of ours."""

import codecs
import io
import pickle
from collections import OrderedDict
from collections.abc import Iterator
from typing import Any, NamedTuple

from .. import _ops, nn
from .._binding.native import lib
from .._devices.device import device
from .._tensor.legacy import STORAGE_CLASSES
from .._tensor.tensor import Tensor
from .._types.dtype import BY_NAME, dtype
from .._types.options import layout
from .._types.size import Size
from ..serialization import _WITHOUT_MODES, _memory_of
from .archive import Record

_PROTOCOL = 2  # the only one that PyTorch reads with weights_only=True


class _Global(str):
    """The full name of something in PyTorch, which need not be installed."""

    def __call__(self) -> None:
        """pickle accepts only a callable as the maker of an object."""


class _Storage(NamedTuple):
    key: str
    bytes: Tensor
    dtype: dtype | None  # None if it is untyped


def _whole_storage(tensor: Tensor) -> Tensor:
    start = _ops.as_strided(tensor.detach(), [0], [1], 0).view(BY_NAME["uint8"])
    return _ops.as_strided(start, [lib.c10l_storage_bytes(tensor._handle)], [1])


class _Pickler(pickle._Pickler):
    """The pickler in C would insist on importing each name that it writes."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file, _PROTOCOL)
        self._file = file
        self.storages: dict[int, _Storage] = {}

    def save(self, obj: Any, save_persistent_id: bool = True) -> None:
        if type(obj) is dtype:
            obj = _Global(f"torch.{obj._name}")
        elif obj is Tensor:
            obj = _Global("torch.Tensor")
        if type(obj) is _Global:
            module, _, name = obj.rpartition(".")
            self._file.write(pickle.GLOBAL + f"{module}\n{name}\n".encode())
        else:
            super().save(obj, save_persistent_id)  # type: ignore[misc]

    def persistent_id(self, obj: Any) -> Any:
        if type(obj) is not _Storage:
            return None
        kind, count = "storage.UntypedStorage", obj.bytes.numel()
        if obj.dtype is not None:
            kind, count = STORAGE_CLASSES[obj.dtype], count // obj.dtype.itemsize
        return "storage", _Global(f"torch.{kind}"), obj.key, str(obj.bytes.device), count

    def reducer_override(self, obj: Any) -> Any:
        if isinstance(obj, Tensor):
            return self._reduce_tensor(obj)
        if type(obj) is Size:
            return _Global("torch.Size"), (tuple(obj),)
        if type(obj) is device:
            return _Global("torch.device"), (str(obj),)
        if obj is layout.strided:
            return _Global("torch.serialization._get_layout"), ("torch.strided",)
        if type(obj) is bytes and not obj:  # PyTorch refuses the usual form, bytes()
            return codecs.encode, ("", "latin1")
        return NotImplemented

    def _reduce_tensor(self, tensor: Tensor) -> tuple[_Global, tuple[Any, ...]]:
        state = vars(tensor)
        if isinstance(tensor, nn.Parameter):
            fields: tuple[Any, ...] = (tensor.detach(), tensor.requires_grad, OrderedDict())
            if state:
                return _Global("torch._utils._rebuild_parameter_with_state"), (*fields, state)
            return _Global("torch._utils._rebuild_parameter"), fields
        name, fields = self._describe(tensor)
        maker = _Global(f"torch._utils.{name}")
        if state or type(tensor) is not Tensor:
            fields = (maker, type(tensor), fields, state)
            return _Global("torch._tensor._rebuild_from_type_v2"), fields
        return maker, fields

    def _describe(self, tensor: Tensor) -> tuple[str, tuple[Any, ...]]:
        # An alias keeps its layout, whatever other threads do to the original.
        tensor, requires_grad = tensor.detach(), tensor.requires_grad
        common = (tuple(tensor.shape), tensor.stride(), requires_grad)
        if tensor.is_meta:
            return "_rebuild_meta_tensor_no_storage", (tensor.dtype, *common)
        storage = self._storage_of(tensor)
        fields: tuple[Any, ...] = (storage, tensor.storage_offset(), *common, OrderedDict())
        if storage.dtype is tensor.dtype:
            return "_rebuild_tensor_v2", fields
        return "_rebuild_tensor_v3", (*fields, tensor.dtype)

    def _storage_of(self, tensor: Tensor) -> _Storage:
        identity = lib.c10l_storage_id(tensor._handle)
        if identity not in self.storages:
            whole, kind = _whole_storage(tensor), tensor.dtype
            is_typed = kind in STORAGE_CLASSES and whole.numel() % kind.itemsize == 0
            key = str(len(self.storages))
            self.storages[identity] = _Storage(key, whole, kind if is_typed else None)
        return self.storages[identity]


def _records(pickled: bytes, storages: list[_Storage]) -> Iterator[Record]:
    yield "data.pkl", pickled
    for storage in storages:
        with _WITHOUT_MODES:
            memory = _memory_of(storage.bytes.cpu()) if storage.bytes.numel() else b""
        yield f"data/{storage.key}", memory


def pickle_records(obj: object) -> Iterator[Record]:
    """Pickles at once. A storage on another device comes to the CPU only when its turn has come."""
    pickler = _Pickler(pickled := io.BytesIO())
    with _WITHOUT_MODES:
        pickler.dump(obj)
    return _records(pickled.getvalue(), list(pickler.storages.values()))
