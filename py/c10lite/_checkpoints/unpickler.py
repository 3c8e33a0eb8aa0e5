"""Unpickles a checkpoint, making objects of ours where it names PyTorch's."""

from __future__ import annotations

import io
import pickle
import struct
from collections import Counter, OrderedDict
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from .. import _ops, nn
from .._binding.native import FormatError, ffi, lib
from .._devices.device import device
from .._tensor.legacy import STORAGE_CLASSES
from .._tensor.tensor import Tensor
from .._types.dtype import BY_NAME, dtype
from .._types.options import layout
from .._types.size import Size
from ..serialization import _WITHOUT_MODES

if TYPE_CHECKING:
    from .archive import Archive
    from .checkpoint import MapLocation

_BYTE = BY_NAME["uint8"]
_Sizes = tuple[int, ...]


class _Refusal(pickle.UnpicklingError):
    """The file is sound, but holds something that will not be loaded."""


def _untrusted(what: str) -> _Refusal:
    return _Refusal(
        f"load: the file {what}, which weights_only=True does not allow. If you trust the file to "
        "run any code, pass weights_only=False; or else save only tensors and plain data"
    )


class _Storage(NamedTuple):
    bytes: Tensor
    dtype: dtype


@contextmanager
def _reporting_bad_tensor() -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise
    except (AttributeError, TypeError, ValueError, OverflowError, RuntimeError) as error:
        raise FormatError(f"load: a tensor in the file is damaged: {error}") from None


def _tensor_v3(
    storage: _Storage,
    offset: int,
    shape: _Sizes,
    strides: _Sizes,
    requires_grad: bool,
    hooks: object,
    kind: dtype | None,
    pending: dict[str, bool] | None = None,
) -> Tensor:
    with _reporting_bad_tensor():
        start = _ops.view_dtype(storage.bytes[:0], kind or storage.dtype)
        tensor = _ops.as_strided(start, shape, strides, offset)
        for name, op in (("conj", _ops.conj), ("neg", _ops.neg)):  # PyTorch puts these off
            if pending and pending.get(name):
                tensor = op(tensor)
        return tensor.detach().requires_grad_(requires_grad)


def _tensor_v2(*fields: Any) -> Tensor:
    """Version 2 of a pickled tensor has no dtype field: it takes that of its storage."""
    with_dtype: Any = (*fields[:6], None, *fields[6:])
    return _tensor_v3(*with_dtype)


def _meta_tensor(kind: dtype, shape: _Sizes, strides: _Sizes, requires_grad: bool) -> Tensor:
    with _reporting_bad_tensor():
        last = sum((size - 1) * stride for size, stride in zip(shape, strides, strict=True))
        storage = _ops.empty(0 if 0 in shape else last + 1, dtype=kind, device="meta")
        return _ops.as_strided(storage, shape, strides).detach().requires_grad_(requires_grad)


def _parameter(data: Tensor, requires_grad: bool, hooks: object, state: Any = ()) -> Tensor:
    parameter: Tensor = nn.Parameter(data, requires_grad)
    vars(parameter).update(state)
    return parameter


def _of_class(make: Callable[..., Tensor], cls: type[Tensor], fields: Any, state: Any) -> Tensor:
    if make not in (_tensor_v2, _tensor_v3, _meta_tensor) or not issubclass(cls, Tensor):
        raise FormatError("load: a tensor with attributes or a class of its own is damaged")
    tensor = object.__new__(cls)
    tensor._handle = make(*fields)._handle
    vars(tensor).update(state or ())
    return tensor


_PYTORCH: dict[str, Any] = {
    "torch.Size": Size,
    "torch.Tensor": Tensor,
    "torch.device": device,
    "torch.serialization._get_layout": {"torch.strided": layout.strided}.__getitem__,
    "torch.storage.UntypedStorage": _BYTE,
    "torch._tensor._rebuild_from_type_v2": _of_class,
    "torch._utils._rebuild_meta_tensor_no_storage": _meta_tensor,
    "torch._utils._rebuild_parameter": _parameter,
    "torch._utils._rebuild_parameter_with_state": _parameter,
    "torch._utils._rebuild_tensor_v2": _tensor_v2,
    "torch._utils._rebuild_tensor_v3": _tensor_v3,
    **{f"torch.{name}": kind for name, kind in BY_NAME.items()},
    **{f"torch.{name}": kind for kind, name in STORAGE_CLASSES.items()},
}

# Given a number, bytes and bytearray would allocate that much.
_PLAIN_DATA: dict[str, Any] = {
    "_codecs.encode": lambda text, encoding: {"latin1": str.encode}[encoding](text, encoding),
    "builtins.bytearray": lambda data=b"": bytearray(memoryview(data)),
    "builtins.bytes": lambda: b"",
    "builtins.complex": complex,
    "builtins.frozenset": frozenset,
    "builtins.set": set,
    "collections.Counter": Counter,
    "collections.OrderedDict": OrderedDict,
}


def _find_device(location: str, map_location: MapLocation) -> device:
    if isinstance(map_location, device):
        return map_location
    wanted = map_location.get(location) if isinstance(map_location, Mapping) else None
    try:
        return _ops.empty(0, device=location if wanted is None else wanted).device
    except (RuntimeError, ValueError) as error:
        raise RuntimeError(
            f"load: a tensor that was saved on {location} has no device to go to ({error}); "
            "pass map_location='cpu'"
        ) from None


class _Unpickler(pickle._Unpickler):
    """The unpickler in C has no way to leave out instructions, and trusts the sizes in them."""

    damage: ClassVar[tuple[type[Exception], ...]] = (pickle.UnpicklingError, EOFError)

    def __init__(self, archive: Archive, map_location: MapLocation) -> None:
        super().__init__(io.BytesIO(archive.read("data.pkl")))
        self._archive, self._map_location = archive, map_location
        self._storages: dict[str, Tensor] = {}

    def find_class(self, module: str, name: str) -> Any:
        if module.partition(".")[0] != "torch":
            return self._find_outside_pytorch(module, name)
        if (found := _PYTORCH.get(f"{module}.{name}")) is None:
            raise _Refusal(
                f"load: the file needs PyTorch's {module}.{name}, which c10lite cannot stand in "
                "for; save dense tensors of common dtypes, and of a model only its state_dict()"
            )
        return found

    def _find_outside_pytorch(self, module: str, name: str) -> Any:
        return super().find_class(module, name)

    def persistent_load(self, pid: Any) -> _Storage:
        match pid:
            case ("storage", dtype() as kind, str(key), str(location), int(count)):
                name, needed = f"data/{key}", count * kind.itemsize
            case _:
                raise FormatError("load: a reference to a storage is damaged")
        if (size := self._archive.size_of(name)) != needed:
            raise FormatError(f"load: the record {name!r} has {size} bytes, but needs {needed}")
        if name not in self._storages:
            self._storages[name] = self._place(name, location)
        return _Storage(self._storages[name], kind)

    def _place(self, name: str, location: str) -> Tensor:
        if callable(self._map_location):
            placed = self._map_location(self._read(name), location)
            if placed is not None:
                return placed
        target = _find_device(location, self._map_location)
        if target.type == "meta":
            return _ops.empty(self._archive.size_of(name), dtype=_BYTE, device=target)
        return self._read(name).to(target)

    def _read(self, name: str) -> Tensor:
        size = self._archive.size_of(name)
        storage = _ops.empty(size, dtype=_BYTE, device="cpu")
        if size:
            memory = ffi.buffer(lib.c10l_data(storage._handle), size)
            self._archive.read_into(name, memoryview(memory))
        return storage


def _refuse_instruction(unpickler: object) -> None:
    raise _untrusted("makes an object that is no plain data")


def _reduce_plain(unpickler: Any) -> None:
    if unpickler.stack[-2] is Tensor:  # a file may name the class, but has no reason to call it
        _refuse_instruction(unpickler)
    _Unpickler.dispatch[pickle.REDUCE[0]](unpickler)


def _build_plain(unpickler: Any) -> None:
    """On anything else, this instruction could change a class or a dtype for the whole process."""
    if type(unpickler.stack[-2]) is not OrderedDict:
        _refuse_instruction(unpickler)
    state = unpickler.stack.pop()
    vars(unpickler.stack[-1]).update(state)


_REFUSED = pickle.NEWOBJ + pickle.NEWOBJ_EX + pickle.OBJ + pickle.INST + pickle.BYTEARRAY8
_REFUSED += pickle.EXT1 + pickle.EXT2 + pickle.EXT4


class _WeightsUnpickler(_Unpickler):
    # It runs no code but ours, so these too come from the file.
    damage = (*_Unpickler.damage, ArithmeticError, AttributeError, LookupError, TypeError)
    damage += (ValueError, struct.error)
    dispatch: ClassVar[dict[int, Callable[[Any], None]]] = {
        **_Unpickler.dispatch,
        **dict.fromkeys(_REFUSED, _refuse_instruction),
        pickle.REDUCE[0]: _reduce_plain,
        pickle.BUILD[0]: _build_plain,
    }

    def _find_outside_pytorch(self, module: str, name: str) -> Any:
        full_name = f"{'builtins' if module == '__builtin__' else module}.{name}"
        if full_name not in _PLAIN_DATA:
            raise _untrusted(f"needs {full_name}")
        return _PLAIN_DATA[full_name]


def unpickle(archive: Archive, map_location: MapLocation, trusted: bool) -> Any:
    if not (map_location is None or isinstance(map_location, Mapping) or callable(map_location)):
        map_location = device(map_location)
    unpickler = (_Unpickler if trusted else _WeightsUnpickler)(archive, map_location)
    try:
        with _WITHOUT_MODES:
            return unpickler.load()
    except (FormatError, _Refusal):
        raise
    except unpickler.damage as error:
        raise FormatError(f"load: the pickle in the file is damaged: {error!r}") from error
