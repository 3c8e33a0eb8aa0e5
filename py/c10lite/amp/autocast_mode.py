"""Autocast, which belongs to the calling thread."""

from __future__ import annotations

import functools
import warnings
from collections.abc import Callable
from typing import Any

from .._binding.handles import TensorBase
from .._binding.native import check, lib, non_negative
from .._devices.device import device, is_usable
from .._threads.grad_mode import require_bool
from .._threads.guards import Guard
from .._types.dtype import BY_CODE, BY_NAME, dtype, dtype_code

__all__ = ["autocast", "custom_bwd", "custom_fwd", "is_autocast_available"]

_HALVES = BY_NAME["bfloat16"], BY_NAME["float16"]
_Dtype = dtype
_NO_TYPE = -1


def _type_number(device_type: str) -> int:
    """For a type that can only be named, it is _NO_TYPE."""
    if not isinstance(device_type, str):
        raise ValueError(f"autocast: device_type must be a str such as 'cpu', not {device_type!r}")
    named = device(device_type)
    return int(lib.c10l_device_get_type(named._device_code)) if is_usable(named) else _NO_TYPE


def is_autocast_available(device_type: str) -> bool:
    return _type_number(device_type) != int(lib.C10L_DEVICE_TYPE_META)


def is_autocast_enabled(device_type: str = "cuda") -> bool:
    number = _type_number(device_type)
    return number != _NO_TYPE and bool(lib.c10l_is_autocast_enabled(number))


def get_autocast_dtype(device_type: str) -> dtype:
    if (number := _type_number(device_type)) == _NO_TYPE:
        return BY_NAME["bfloat16" if device_type in ("hpu", "maia", "xla") else "float16"]
    return BY_CODE[non_negative(lib.c10l_autocast_dtype(number))]


def set_autocast_enabled(device_type: str | bool, enabled: bool | None = None, /) -> None:
    """A plain setter. With a bool alone, it is for "cuda"."""
    if isinstance(device_type, bool):
        set_autocast_enabled("cuda", device_type)
        return
    mode = require_bool("set_autocast_enabled", enabled)
    if mode or _type_number(device_type) != _NO_TYPE:
        _set_autocast(device_type, mode, lib.C10L_DTYPE_AUTO)


def set_autocast_dtype(device_type: str, dtype: dtype, /) -> None:
    _set_autocast(device_type, is_autocast_enabled(device_type), dtype_code(dtype))


def _set_autocast(device_type: str, enabled: bool, code: int) -> None:
    if (number := _type_number(device_type)) == _NO_TYPE:
        raise NotImplementedError(f"autocast: c10lite has no back end for {device_type!r}")
    check(lib.c10l_set_autocast(number, enabled, code))


def is_autocast_cpu_enabled() -> bool:
    return is_autocast_enabled("cpu")


def get_autocast_cpu_dtype() -> dtype:
    return get_autocast_dtype("cpu")


def get_autocast_gpu_dtype() -> dtype:
    return get_autocast_dtype("cuda")


def is_autocast_cache_enabled() -> bool:
    """False: a weight is converted at each use, so no copy of it can be out of date."""
    return False


def clear_autocast_cache() -> None:
    """There is never anything to clear."""


class autocast(Guard):
    """Runs products in a half type, and the ops that need it in float32, for a block or a function.

    As in PyTorch, it warns and stays off for a dtype that is no half type, or a missing device.
    """

    def __init__(
        self,
        device_type: str,
        dtype: _Dtype | None = None,
        enabled: bool = True,
        cache_enabled: bool | None = None,
    ) -> None:
        super().__init__()
        self.device = device_type
        self._type = _type_number(device_type)
        present = get_autocast_dtype(device_type)  # it raises for a device that has no autocast
        self.fast_dtype = present if dtype is None else dtype
        self._code = dtype_code(self.fast_dtype)
        problem = None
        if self.fast_dtype not in _HALVES:
            problem, self._code = f"{dtype} is not bfloat16 or float16", lib.C10L_DTYPE_AUTO
        elif enabled and (self._type == _NO_TYPE or lib.c10l_device_count(self._type) == 0):
            problem = f"there is no {device_type} device"
        if enabled and problem:
            warnings.warn(f"autocast stays off, since {problem}", stacklevel=2)
        self._enabled = bool(enabled) and not problem

    @property
    def _begin(self) -> Callable[[], int]:
        if self._type == _NO_TYPE:  # a guard that sets nothing
            return functools.partial(lib.c10l_optional_device_begin, lib.C10L_DEVICE_AUTO)
        return functools.partial(lib.c10l_autocast_begin, self._type, self._enabled, self._code)


def present_autocast(device_type: str) -> autocast:
    """A guard that brings back what holds now."""
    return autocast(device_type, get_autocast_dtype(device_type), is_autocast_enabled(device_type))


def cast_tensors(value: Any, device_type: str, kind: dtype) -> Any:
    if type(value) in (list, tuple):
        return type(value)(cast_tensors(item, device_type, kind) for item in value)
    if isinstance(value, dict):
        return {key: cast_tensors(item, device_type, kind) for key, item in value.items()}
    tensor: Any = value
    is_eligible = (
        isinstance(value, TensorBase)
        and tensor.device.type == device_type
        and tensor.dtype in (*_HALVES, BY_NAME["float32"])
    )
    return tensor.to(kind) if is_eligible else value


def custom_fwd(
    fwd: Callable[..., Any] | None = None, *, device_type: str, cast_inputs: dtype | None = None
) -> Callable[..., Any]:
    """Decorates a Function's `forward`. With `cast_inputs`, it gets those and autocast is off."""
    _type_number(device_type)
    if fwd is None:
        return functools.partial(custom_fwd, device_type=device_type, cast_inputs=cast_inputs)

    @functools.wraps(fwd)
    def forward(ctx: Any, *args: Any, **kwargs: Any) -> Any:
        ctx._autocast = present_autocast(device_type)
        if cast_inputs is not None and is_autocast_enabled(device_type):
            ctx._autocast = autocast(device_type, enabled=False)
            args, kwargs = cast_tensors((args, kwargs), device_type, cast_inputs)
        with ctx._autocast:
            return fwd(ctx, *args, **kwargs)

    return forward


def custom_bwd(bwd: Callable[..., Any] | None = None, *, device_type: str) -> Callable[..., Any]:
    """Decorates a Function's `backward`, which then has the autocast that `forward` had."""
    _type_number(device_type)
    if bwd is None:
        return functools.partial(custom_bwd, device_type=device_type)

    @functools.wraps(bwd)
    def backward(ctx: Any, *args: Any, **kwargs: Any) -> Any:
        with ctx._autocast:
            return bwd(ctx, *args, **kwargs)

    return backward
