"""The methods that give a tensor another dtype, device, layout or memory format."""

from __future__ import annotations

import builtins
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NoReturn, overload

from .. import _ops
from .._binding.arguments import DeviceLike, Number, by_name, device_code
from .._binding.handles import TensorBase, wrap_or_self
from .._binding.late_import import add_methods, import_late
from .._binding.native import check, lib, own
from .._binding.publish import named
from .._devices.device import code_of_type, device_from_code
from .._devices.device import device as _Device
from .._devices.streams import Stream, stream_code
from .._types import dtype as _dtype
from .._types import options
from .._types.dtype import BY_NAME
from .._types.options import format_code, to_format
from . import legacy, lists

if TYPE_CHECKING:
    from .sparse import SparseTensor
    from .storage_methods import StorageMethods
    from .tensor import Tensor
else:
    StorageMethods = object

Format = options.memory_format | None
_CPU = lib.C10L_CPU


def arguments_of_to(targets: tuple[Any, ...], dtype: Any, device: Any) -> dict[str, Any]:
    """What to(dtype), to(device), to(device, dtype) or to(tensor) was given, by name."""
    first = targets[0]
    if isinstance(first, TensorBase):
        targets = (first.device, first.dtype, *targets[1:])  # type: ignore[attr-defined]
    names = ("device", "dtype", "non_blocking", "copy")[isinstance(first, (_dtype.dtype, type)) :]
    given = by_name("to", names, len(names), targets, {})
    for name, value in (("dtype", dtype), ("device", device)):
        if value is not None and name in given:
            raise TypeError(f"to: got argument {name!r} twice")
    return given


def _check_non_blocking(name: str, value: object) -> None:
    if not isinstance(value, bool):
        kind = type(value).__name__
        raise TypeError(f"{name}: argument 'non_blocking' must be a bool, not {kind}")


def _is_already(tensor: Tensor, target: object) -> bool:
    """Tells quickly of the usual conversions that do nothing. False may also mean "not known"."""
    if type(target) is str:
        return target == "cpu" and tensor.device._device_code == _CPU
    if type(target) is _Device:
        return target._device_code == tensor.device._device_code == _CPU
    return target is tensor.dtype


def _cast(tensor: Tensor, name: str, wanted: Format) -> Tensor:
    dtype = BY_NAME[name]
    if wanted is None and tensor.dtype is dtype:
        return tensor
    return _formatted(tensor, _ops.to(tensor, dtype), wanted)


def _formatted(source: Tensor, converted: Tensor, wanted: Format) -> Tensor:
    """As in PyTorch, a conversion closes no gaps: it copies only to change the order."""
    if converted is source and wanted is options.memory_format.contiguous_format:
        has_channels_last = source.ndim in (4, 5) and source.stride(1) < source.stride(-1)
        if not has_channels_last:
            return source
    return to_format(converted, wanted)


def _to_compressed(layout: str) -> Callable[..., NoReturn]:
    name = f"to_sparse_{layout}"

    def refuse(self: Tensor, *args: object, **keywords: object) -> NoReturn:
        raise NotImplementedError(
            f"{name}: c10lite's only sparse layout is sparse_coo; call to_sparse()"
        )

    return named(name, "Raises, since there is no such layout.", refuse)


class Conversions(_ops.TensorOps, StorageMethods):
    __slots__ = ()

    def to(
        self: Any,
        *targets: _dtype.dtype | DeviceLike | Tensor | None,
        dtype: _dtype.dtype | None = None,
        device: DeviceLike | None = None,
        non_blocking: builtins.bool = False,
        copy: builtins.bool = False,
        memory_format: Format = None,
    ) -> Tensor:
        """to(dtype), to(device), to(device, dtype) or to(other). It is self if nothing changes."""
        is_plain = dtype is None and device is None and memory_format is None
        has_no_flags = non_blocking is copy is False
        if is_plain and has_no_flags and len(targets) == 1 and _is_already(self, targets[0]):
            return self  # type: ignore[no-any-return]
        if targets:
            given = arguments_of_to(targets, dtype, device)
            dtype, device = given.get("dtype", dtype), given.get("device", device)
            non_blocking, copy = given.get("non_blocking", non_blocking), given.get("copy", copy)
        _check_non_blocking("to", non_blocking)
        convert = _ops.to_async if non_blocking else _ops.to
        return _formatted(self, convert(self, dtype, device, copy), memory_format)

    def copy_(self: Any, src: Tensor | Number, non_blocking: builtins.bool = False) -> Tensor:
        """Overwrites self with src, which is broadcast, converted and moved to its device."""
        _check_non_blocking("copy_", non_blocking)
        return (_ops.copy_async_ if non_blocking else _ops.copy_)(self, src)

    @overload
    def type(self, dtype: None = None) -> str: ...
    @overload
    def type(
        self, dtype: _dtype.dtype | builtins.type | str, non_blocking: builtins.bool = False
    ) -> Tensor: ...
    def type(self: Any, dtype: Any = None, non_blocking: builtins.bool = False) -> Tensor | str:
        """Converts to a dtype, a type such as FloatTensor or its name; or else gives that name."""
        if dtype is None:
            return legacy.type_name(self)
        dtype, device = legacy.read_type(dtype)
        return Conversions.to(self, dtype=dtype, device=device, non_blocking=non_blocking)

    def contiguous(self: Any, *, memory_format: Format = None) -> Tensor:
        """self if it is dense in that format, by default row-major, or else a copy that is."""
        if memory_format is None:
            return wrap_or_self(own(lib.c10l_contiguous, self._handle), self)
        return to_format(self, memory_format)

    def is_contiguous(self, *, memory_format: Format = None) -> builtins.bool:
        code = lib.C10L_CONTIGUOUS_FORMAT if memory_format is None else format_code(memory_format)
        return builtins.bool(lib.c10l_has_format(self._handle, code))

    def to_sparse(
        self, sparse_dim: builtins.int | None = None, *, layout: options.layout | None = None
    ) -> SparseTensor:
        """Stores what is not zero, by its first sparse_dim coordinates: by default all of them."""
        made: SparseTensor = import_late(f"{__package__}.sparse").to_sparse(
            self, sparse_dim, layout
        )
        return made

    to_sparse_bsc = _to_compressed("bsc")
    to_sparse_bsr = _to_compressed("bsr")
    to_sparse_csc = _to_compressed("csc")
    to_sparse_csr = _to_compressed("csr")

    def to_dense(self: Any) -> Tensor:
        """A strided tensor with the same elements, which is self if that is one."""
        strided: Tensor = self
        return strided

    def new_tensor(
        self: Any,
        data: Any,
        *,
        dtype: _dtype.dtype | None = None,
        device: DeviceLike | None = None,
        requires_grad: builtins.bool = False,
    ) -> Tensor:
        """A copy of the data, by default with the dtype and device of self."""
        return lists.tensor(
            data,
            dtype=self.dtype if dtype is None else dtype,
            device=self.device if device is None else device,
            requires_grad=requires_grad,
        )

    def cuda(
        self: Any,
        device: DeviceLike | None = None,
        non_blocking: builtins.bool = False,
        memory_format: Format = None,
    ) -> Tensor:
        target = device_from_code(code_of_type("cuda", device))
        return Conversions.to(self, target, non_blocking=non_blocking, memory_format=memory_format)

    def pin_memory(self: Any, device: DeviceLike | None = None) -> Tensor:
        """self if it is pinned, or else a copy that a device can read while the caller goes on."""
        kind = -1 if device is None else lib.c10l_device_get_type(device_code(device))
        return wrap_or_self(own(lib.c10l_pin_memory, self._handle, kind), self)

    def is_pinned(self) -> builtins.bool:
        return builtins.bool(lib.c10l_is_pinned(self._handle))

    def record_stream(self, stream: Stream) -> None:
        """Once this tensor is freed, its memory waits for what that stream has queued by then."""
        check(lib.c10l_record_stream(self._handle, stream_code(stream)))

    def get_device(self) -> builtins.int:
        """The index of its device, or -1 for the CPU."""
        return builtins.int(lib.c10l_device_get_index(lib.c10l_tensor_device(self._handle)))

    def cpu(self: Any, memory_format: Format = None) -> Tensor:
        return _formatted(self, _ops.to(self, None, "cpu"), memory_format)

    def bool(self: Any, memory_format: Format = None) -> Tensor:
        return _cast(self, "bool", memory_format)

    def byte(self: Any, memory_format: Format = None) -> Tensor:
        return _cast(self, "uint8", memory_format)

    def char(self: Any, memory_format: Format = None) -> Tensor:
        return _cast(self, "int8", memory_format)

    def short(self: Any, memory_format: Format = None) -> Tensor:
        return _cast(self, "int16", memory_format)

    def int(self: Any, memory_format: Format = None) -> Tensor:
        return _cast(self, "int32", memory_format)

    def long(self: Any, memory_format: Format = None) -> Tensor:
        return _cast(self, "int64", memory_format)

    def half(self: Any, memory_format: Format = None) -> Tensor:
        return _cast(self, "float16", memory_format)

    def bfloat16(self: Any, memory_format: Format = None) -> Tensor:
        return _cast(self, "bfloat16", memory_format)

    def float(self: Any, memory_format: Format = None) -> Tensor:
        return _cast(self, "float32", memory_format)

    def double(self: Any, memory_format: Format = None) -> Tensor:
        return _cast(self, "float64", memory_format)

    def chalf(self: Any, memory_format: Format = None) -> Tensor:
        return _cast(self, "complex32", memory_format)

    def cfloat(self: Any, memory_format: Format = None) -> Tensor:
        return _cast(self, "complex64", memory_format)

    def cdouble(self: Any, memory_format: Format = None) -> Tensor:
        return _cast(self, "complex128", memory_format)


add_methods(
    Conversions,
    f"{__package__}.storage_methods",
    "StorageMethods",
    "is_set_to is_shared set_ share_memory_ storage untyped_storage",
)
