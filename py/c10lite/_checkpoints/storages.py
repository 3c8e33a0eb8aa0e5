"""Reads or maps the storages of a checkpoint, and puts each on its device.

A storage is a tensor of one dimension here, and that is what a pickled storage is loaded as.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import IO, TYPE_CHECKING, Any

from .. import _ops
from .._binding.handles import wrap
from .._binding.native import FormatError, encode_path, ffi, lib, own
from .._devices.device import device
from .._tensor.tensor import Tensor
from .._types.dtype import BY_NAME, dtype

if TYPE_CHECKING:
    from .checkpoint import MapLocation
    from .source import Container

_BYTE = BY_NAME["uint8"]
_MAPPED_ALIGNMENT = 16  # enough for any dtype that a tensor may view the storage as


def map_file(file: IO[bytes]) -> Tensor:
    """The bytes of this very file, though another may have taken its name since it was opened."""
    return wrap(own(lib.c10l_python_map_file, encode_path(f"/proc/self/fd/{file.fileno()}")))


def swap_bytes(storage: Tensor) -> Tensor:
    """A copy in the other byte order. The two parts of a complex number keep their places."""
    kind = storage.dtype
    width = kind.itemsize // 2 if kind.is_complex else kind.itemsize
    rows = _ops.view_dtype(storage, _BYTE).view(storage.nbytes // width, width)
    return _ops.view_dtype(rows.flip(1).reshape(-1), kind)


def _text(value: Any) -> Any:
    """Python 2 wrote strings that are loaded as bytes if the caller asks for that encoding."""
    return value.decode("latin1") if type(value) is bytes else value


class Placement:
    """The meaning of `map_location`."""

    def __init__(self, map_location: MapLocation) -> None:
        self.function = map_location if callable(map_location) else None
        self.function_error: Exception | None = None  # which is not the file's fault
        self._devices = map_location if isinstance(map_location, Mapping) else {}
        self._device = None
        if not (map_location is None or isinstance(map_location, Mapping) or self.function):
            self._device = device(_text(map_location))

    def device_for(self, location: str) -> device:
        if self._device is not None:
            return self._device
        wanted = self._devices.get(location)
        try:
            return _ops.empty(0, device=location if wanted is None else wanted).device
        except (RuntimeError, ValueError) as error:
            raise RuntimeError(
                f"load: a tensor that was saved on {location} has no device to go to ({error}); "
                "pass map_location='cpu'"
            ) from None

    def needs_data(self, location: str) -> bool:
        return self.function is not None or self.device_for(location).type != "meta"

    def place(self, data: Tensor, location: str) -> Tensor:
        try:
            placed = self.function(data, location) if self.function else None
            if not isinstance(placed, Tensor | None):
                found = type(placed).__name__
                raise TypeError(f"load: map_location must return a storage or None, not {found}")
        except Exception as error:
            self.function_error = error
            raise
        return data.to(self.device_for(location)) if placed is None else placed


class Storages:
    def __init__(self, container: Container, placement: Placement, mapping: Tensor | None) -> None:
        self.container, self.placement, self._mapping = container, placement, mapping
        self._loaded: dict[str, Tensor] = {}

    def load(self, persistent_id: object) -> Tensor:
        fields = map(_text, persistent_id[:7]) if type(persistent_id) is tuple else ()
        match tuple(fields):
            case ("storage", dtype() as kind, str(key), str(location), int(count), *window):
                storage = self._storage(f"data/{key}", kind, count, location)
            case _:
                raise FormatError("load: a reference to a storage is damaged")
        match window:
            case [] | [None]:
                return storage
            case [tuple((_, int(start), int(size)))] if 0 <= start <= start + size <= count:
                return storage[start : start + size]  # before 0.4, a storage could view another
        raise FormatError("load: a reference to a part of a storage is damaged")

    def _storage(self, name: str, kind: dtype, count: int, location: str) -> Tensor:
        size, needed = self.container.size_of(name), count * kind.itemsize
        if size != needed:
            raise FormatError(f"load: the record {name!r} has {size} bytes, but needs {needed}")
        if name not in self._loaded:
            if self.placement.needs_data(location):
                self._loaded[name] = self.placement.place(self._bytes(name, kind), location)
            else:
                self._loaded[name] = _ops.empty(size, dtype=_BYTE, device="meta")
        return _ops.view_dtype(self._loaded[name], kind)

    def _bytes(self, name: str, kind: dtype) -> Tensor:
        size = self.container.size_of(name)
        if size == 0:
            return _ops.empty(0, dtype=_BYTE, device="cpu")
        data = self._map(name, size)
        if data is None:
            data = _ops.empty(size, dtype=_BYTE, device="cpu")
            self.container.read_into(
                name, memoryview(ffi.buffer(lib.c10l_data(data._handle), size))
            )
        if self.container.is_big_endian and kind.itemsize > 1:
            return _ops.view_dtype(swap_bytes(_ops.view_dtype(data, kind)), _BYTE)
        return data

    def _map(self, name: str, size: int) -> Tensor | None:
        """A storage of its own, so that saving one tensor does not save the whole file."""
        if self._mapping is None:
            return None
        offset = self.container.offset_of(name)
        if offset is None or offset % _MAPPED_ALIGNMENT:
            return None
        part = self._mapping.narrow(0, offset, size)
        layout = ([size], [1], 1, _BYTE._dtype_code)
        data = lib.c10l_data(part._handle)
        return wrap(own(lib.c10l_tensor_from_blob, data, *layout, False, part._handle))
