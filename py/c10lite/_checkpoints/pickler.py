"""Pickles an object for a checkpoint, with PyTorch's names for everything of ours."""

import codecs
import copyreg
import io
import pickle
import re
from collections import OrderedDict
from collections.abc import Callable
from itertools import chain
from types import FunctionType
from typing import IO, Any, NamedTuple

from .. import nn
from .._binding.handles import plain_alias
from .._binding.native import lib
from .._binding.publish import real_module
from .._devices.device import device
from .._dispatch.overriding import DisableTorchFunction
from .._exchange.memory import whole_storage
from .._tensor.legacy import STORAGE_CLASSES, TensorType
from .._tensor.tensor import Tensor
from .._types.dtype import dtype
from .._types.options import layout
from .._types.size import Size
from ..serialization import _WITHOUT_MODES, _memory_of, rebuild_subclass, rebuild_tensor
from ..storage import TypedStorage, UntypedStorage
from ..torch_version import TorchVersion
from .archive_writer import Record, write_archive
from .counterparts import AbsentDevice
from .legacy import write_legacy
from .output import Output

_LITERALS = {bool, int, float, str, tuple}  # most of any pickle, so they skip the other tests


class _Global(str):
    """The full name of something in PyTorch, which need not be installed."""

    def __call__(self) -> None:
        """pickle accepts only a callable as the maker of an object."""


class _Storage(NamedTuple):
    key: str
    bytes: Tensor
    dtype: dtype | None  # None if it is untyped

    def numel(self) -> int:
        return self.bytes.numel() // (self.dtype.itemsize if self.dtype else 1)


def _memory(storage: _Storage) -> Any:
    with _WITHOUT_MODES:
        return _memory_of(storage.bytes.cpu()) if storage.bytes.numel() else b""


def _is_shared_with_pytorch(definition: Any) -> bool:
    """Whether PyTorch has this class or function too, with the same attributes in its objects."""
    is_nested = "." in definition.__qualname__
    return not is_nested and bool(
        re.match(r"c10lite\.(optim|.*amp\.grad_scaler)", real_module(definition))
    )


def _pytorchs_name(obj: Any) -> str | None:
    cls = type(obj)
    if cls is _Global:
        return str(obj)
    if cls is dtype:
        return f"torch.{obj._name}"
    is_shared = cls in (type, FunctionType) and _is_shared_with_pytorch(obj)
    if obj is Tensor or cls is TensorType or is_shared:
        return f"torch{real_module(obj).removeprefix('c10lite')}.{obj.__name__}"
    return "torch.nn.parameter.Parameter" if obj is nn.Parameter else None


class _Translating(pickle._Pickler):
    """Goes in front of any pickler in Python. One in C insists on importing each name."""

    write: Callable[[bytes], object]
    proto: int
    is_legacy: bool
    storages: dict[int, _Storage]
    other_reducer: Callable[[Any], Any] | None = None

    def save(self, obj: Any, save_persistent_id: bool = True) -> None:
        if type(obj) in _LITERALS:
            super().save(obj, False)  # type: ignore[misc]
        elif (full_name := _pytorchs_name(obj)) is None:
            super().save(obj, save_persistent_id)  # type: ignore[misc]
        else:
            module, _, name = full_name.rpartition(".")
            self.write(pickle.GLOBAL + f"{module}\n{name}\n".encode())

    def persistent_id(self, obj: Any) -> Any:
        if type(obj) in (TypedStorage, UntypedStorage):
            obj = self._storage_of(obj._values)
        if type(obj) is not _Storage:
            return None
        # PyTorch cannot read an untyped storage from the legacy format.
        untyped = "ByteStorage" if self.is_legacy else "storage.UntypedStorage"
        kind = _Global(f"torch.{STORAGE_CLASSES[obj.dtype] if obj.dtype else untyped}")
        fields = ("storage", kind, obj.key, str(obj.bytes.device), obj.numel())
        return (*fields, None) if self.is_legacy else fields

    def reducer_override(self, obj: Any) -> Any:
        if (cls := type(obj)) in _LITERALS:
            return NotImplemented
        if isinstance(obj, Tensor):
            is_own = real_module(cls.__reduce_ex__).partition(".")[0] == "c10lite"
            return self._reduce_tensor(obj) if is_own else self._reduce_by_override(obj)
        if cls is OrderedDict:  # its own reduction runs a bare `except` that swallows Ctrl-C
            return OrderedDict, (), vars(obj) or None, None, iter(obj.items())
        if cls is Size:
            return _Global("torch.Size"), (tuple(obj),)
        if issubclass(cls, (device, AbsentDevice)):
            return _Global("torch.device"), (str(obj),)
        if cls is TorchVersion:
            return _Global("torch.torch_version.TorchVersion"), (str(obj),)
        if real_module(cls) == "c10lite.return_types":
            return _Global(f"torch.return_types.{cls.__name__}"), (tuple(obj), {})
        if cls is layout:
            return _Global("torch.serialization._get_layout"), (f"torch.{obj.name}",)
        if cls is bytes and not obj:  # PyTorch refuses the usual form, bytes()
            return codecs.encode, ("", "latin1")
        reducer = self.other_reducer or getattr(super(), "reducer_override", None)
        return reducer(obj) if reducer else NotImplemented

    def _reduce_by_override(self, tensor: Tensor) -> Any:
        """A subclass's __reduce_ex__ may pass on Tensor's result, which is no checkpoint's form."""
        if type(tensor) in getattr(self, "dispatch_table", copyreg.dispatch_table):
            return NotImplemented
        match reduced := tensor.__reduce_ex__(self.proto):
            case (make, (cls, *fields), state) if make is rebuild_subclass:
                name, described = self._describe(rebuild_tensor(*fields))
                arguments = (_Global(f"torch._utils.{name}"), cls, described, state or {})
                return _Global("torch._tensor._rebuild_from_type_v2"), arguments
        return reduced

    def _reduce_tensor(self, tensor: Tensor) -> tuple[_Global, tuple[Any, ...]]:
        if tensor.is_sparse:
            raise NotImplementedError("save: a tensor is sparse; save its indices and its values")
        state = tensor.__getstate__() or {}
        if issubclass(type(tensor), nn.Parameter):
            fields: tuple[Any, ...] = (plain_alias(tensor), tensor.requires_grad, OrderedDict())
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
        tensor, requires_grad = plain_alias(tensor), tensor.requires_grad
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
            whole, kind = whole_storage(tensor), tensor.dtype
            is_typed = kind in STORAGE_CLASSES and whole.numel() % kind.itemsize == 0
            key = str(len(self.storages))
            self.storages[identity] = _Storage(key, whole, kind if is_typed else None)
        return self.storages[identity]


def _new_pickler(module: Any, file: io.BytesIO, protocol: int) -> _Translating:
    if module is None or module is pickle:
        return _Translating(file, protocol)
    if issubclass(module.Pickler, pickle._Pickler) and module.Pickler is not pickle._Pickler:
        pickler: _Translating = type("Pickler", (_Translating, module.Pickler), {})(file, protocol)
        return pickler
    # A subclass of the one in C, such as cloudpickle's, has only these two ways to differ.
    pickler, theirs = _Translating(file, protocol), module.Pickler(io.BytesIO(), protocol)
    pickler.other_reducer = getattr(theirs, "reducer_override", None)
    if hasattr(theirs, "dispatch_table"):
        pickler.dispatch_table = theirs.dispatch_table
    return pickler


class Pickled(NamedTuple):
    """A storage on another device comes to the CPU only when its turn to be written has come."""

    data: bytes
    protocol: int
    storages: list[_Storage]

    def write_archive(self, file: IO[bytes], with_byte_order: bool) -> None:
        notes: list[Record] = [("byteorder", b"little")] if with_byte_order else []
        names = [f"data/{storage.key}" for storage in self.storages]
        storages = zip(names, map(_memory, self.storages), strict=True)
        records = chain([("data.pkl", self.data)], storages, notes, [("version", b"3\n")])
        write_archive(Output(file), records)

    def write_legacy(self, file: IO[bytes]) -> None:
        keys = [storage.key for storage in self.storages]
        storages = zip(map(_Storage.numel, self.storages), map(_memory, self.storages), strict=True)
        write_legacy(Output(file), self.protocol, self.data, keys, storages)


def pickle_checkpoint(obj: object, module: Any, protocol: int, is_legacy: bool) -> Pickled:
    if protocol == 0:
        raise ValueError("save: pickle_protocol 0 has no way to refer to a storage")
    pickler = _new_pickler(module, file := io.BytesIO(), protocol)
    pickler.is_legacy, pickler.storages = is_legacy, {}
    with _WITHOUT_MODES, DisableTorchFunction():
        pickler.dump(obj)
    return Pickled(file.getvalue(), protocol, list(pickler.storages.values()))
