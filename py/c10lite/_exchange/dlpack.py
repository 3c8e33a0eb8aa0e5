"""Sharing memory with other libraries through DLPack."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

from .._binding.arguments import DeviceLike
from .._binding.handles import TensorBase, wrap
from .._binding.native import (
    address,
    check,
    export_dlpack,
    ffi,
    import_dlpack,
    lib,
    non_negative,
    take_error,
)
from .._devices import device as _device

if TYPE_CHECKING:
    from .._tensor.tensor import Tensor

_CPU: tuple[int, int] = (lib.C10L_DL_CPU, 0)
_ROCM = 10
_VERSION = (lib.C10L_DL_MAJOR_VERSION, lib.C10L_DL_MINOR_VERSION)
_COPY = {
    None: lib.C10L_DL_COPY_IF_NEEDED,
    False: lib.C10L_DL_COPY_NEVER,
    True: lib.C10L_DL_COPY_ALWAYS,
}
_cast_to_tensor = partial(ffi.cast, ffi.typeof("c10l_tensor *"))


def _check_copy(function: str, copy: object) -> None:
    if copy not in (None, False, True):
        raise TypeError(f"{function}: copy must be True, False or None, not {copy!r}")


def dlpack_device(self: Tensor) -> tuple[int, int]:
    """DLPack's device type and index."""
    return non_negative(lib.c10l_dlpack_type(self.device._device_code)), self.device.index or 0


def _default_stream(device_code: int) -> int:
    """The array API's number for the default stream."""
    return 0 if lib.c10l_dlpack_type(device_code) == _ROCM else 1


def _consumer_stream(tensor: Tensor, stream: Any) -> int | None:
    """The stream that must wait for the export, by the rules of the array API."""
    if tensor.is_cpu or tensor.is_meta:
        if stream not in (None, -1):
            raise BufferError(f"__dlpack__: the CPU has no stream {stream!r}; pass None")
        return None
    default = _default_stream(tensor.device._device_code)
    illegal = (0,) if default else (1, 2)
    if stream is not None and (type(stream) is not int or stream in illegal or stream < -1):
        raise BufferError(
            f"__dlpack__: {stream!r} is not None, -1, {default} (the default) or a handle"
        )
    if stream == -1:
        return None
    handle = ffi.cast("void *", 0 if stream in (None, default) else stream)
    return non_negative(lib.c10l_stream_from_handle(tensor.device._device_code, handle))


def dlpack(
    self: Tensor,
    /,
    *,
    stream: Any = None,
    max_version: tuple[int, int] | None = None,
    dl_device: tuple[int, int] | None = None,
    copy: bool | None = None,
) -> Any:
    """A capsule that shares this tensor's memory, for another library's from_dlpack."""
    _check_copy("__dlpack__", copy)
    if self.requires_grad:
        raise BufferError("__dlpack__: the tensor requires grad; use tensor.detach()")
    if dl_device is not None and (self.is_meta or tuple(dl_device) != dlpack_device(self)):
        if tuple(dl_device) != _CPU or (copy is False and not self.is_meta):
            raise BufferError(
                f"__dlpack__: a tensor on {self.device} cannot be shared on {dl_device}"
            )
        self, copy = (self, copy) if self.is_meta else (self.cpu(), True)
    consumer = _consumer_stream(self, stream)
    is_versioned = max_version is not None and max_version[0] >= 1
    handle = self._handle  # an address alone keeps nothing alive
    capsule = export_dlpack(address(handle), bool(is_versioned), bool(copy))
    if capsule is None:
        raise take_error()
    if consumer is not None and consumer != (
        ours := lib.c10l_current_stream(self.device._device_code)
    ):
        check(lib.c10l_stream_wait_stream(consumer, ours))
    return capsule


def to_dlpack(tensor: Tensor) -> Any:
    """A capsule that shares the tensor's memory, in the form from before DLPack 1.0."""
    if not isinstance(tensor, TensorBase):
        raise TypeError(f"to_dlpack: expected a Tensor, not {type(tensor).__name__}")
    return (tensor.detach() if tensor.requires_grad else tensor).__dlpack__()


def _ask_for_capsule(producer: Any, to_cpu: bool, copy: bool | None) -> object:
    wishes: dict[str, object] = {"max_version": _VERSION}
    if to_cpu:
        wishes["dl_device"] = _CPU
    elif hasattr(producer, "__dlpack_device__"):
        code = non_negative(lib.c10l_device_from_dlpack(*map(int, producer.__dlpack_device__())))
        if code != lib.C10L_CPU:
            handle = address(lib.c10l_stream_handle(lib.c10l_current_stream(code)))
            wishes["stream"] = handle or _default_stream(code)
    # A copy that is asked for is made here, since not every producer says that it has made one.
    if copy is False:
        wishes["copy"] = False
    try:
        return producer.__dlpack__(**wishes)
    except TypeError:  # from before DLPack 1.0
        return producer.__dlpack__(**{key: wishes[key] for key in wishes.keys() & {"stream"}})


def from_dlpack(
    ext_tensor: Any, *, device: DeviceLike | None = None, copy: bool | None = None
) -> Tensor:
    """A tensor that shares the memory of an object with __dlpack__, or of a capsule.

    Reversed or misaligned data is copied, or with copy=False raises BufferError. Read-only memory
    gives a read-only tensor.
    """
    _check_copy("from_dlpack", copy)
    target = None if device is None else _device.device(device)
    if hasattr(ext_tensor, "__dlpack__"):
        ext_tensor = _ask_for_capsule(ext_tensor, target is not None and target.type == "cpu", copy)
    tensor = wrap(import_dlpack(ext_tensor, _COPY[copy], _cast_to_tensor))
    moved = tensor if target is None else tensor.to(target)
    if moved is not tensor and copy is False:
        raise BufferError(f"from_dlpack: moving the data to {target} needs a copy")
    return moved
