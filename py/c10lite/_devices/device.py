"""Devices."""

from __future__ import annotations

import builtins
import operator
from collections.abc import Callable
from functools import partial

from .._binding.native import check, decode, lib, non_negative
from .._threads.guards import BlockGuard


class device(BlockGuard):
    """A device type, such as "cpu", with or without an index. In `with`, it is the default."""

    __module__ = "c10lite"
    __slots__ = ("_device_code",)
    _device_code: int

    def __init__(self, type: str | int | device, index: int | None = None) -> None:
        if isinstance(type, device):
            code = type._device_code
        elif isinstance(type, str) and "\0" not in type:
            code = non_negative(lib.c10l_device_parse(type.encode()))
        elif isinstance(type, int) and index is None:
            code, index = lib.c10l_device_make(lib.C10L_DEVICE_TYPE_CUDA, -1), type
        else:
            raise TypeError(f"device: expected a name such as 'cpu', not {type!r}")
        if index is not None:
            if operator.index(index) < 0 or lib.c10l_device_get_index(code) >= 0:
                raise RuntimeError(f"device: {type!r} cannot take the index {index}")
            code = non_negative(lib.c10l_device_make(lib.c10l_device_get_type(code), index))
        self._device_code, self._tokens = code, []

    @property
    def _begin(self) -> Callable[[], int]:
        return partial(lib.c10l_default_device_begin, self._device_code)

    @property
    def type(self) -> str:
        return decode(lib.c10l_device_type_name(lib.c10l_device_get_type(self._device_code)))

    @property
    def index(self) -> int | None:
        index: int = lib.c10l_device_get_index(self._device_code)
        return None if index < 0 else index

    def __eq__(self, other: object) -> bool:
        return isinstance(other, device) and self._device_code == other._device_code

    def __hash__(self) -> int:
        return self._device_code

    def __str__(self) -> str:
        return self.type if self.index is None else f"{self.type}:{self.index}"

    def __repr__(self) -> str:
        index = "" if self.index is None else f", index={self.index}"
        return f"device(type={self.type!r}{index})"

    def __reduce__(self) -> tuple[builtins.type[device], tuple[str]]:
        return device, (str(self),)


_Device = device


def device_from_code(code: int) -> device:
    result = object.__new__(device)
    result._device_code, result._tokens = code, []
    return result


def get_default_device() -> device:
    """Where this thread's factories put a tensor when they are given no device."""
    chosen = device_from_code(lib.c10l_default_device())
    if chosen.index is not None or chosen.type in ("cpu", "meta"):
        return chosen
    return device(
        chosen.type, lib.c10l_current_device(lib.c10l_device_get_type(chosen._device_code))
    )


def set_default_device(device: str | int | device | None) -> None:
    """For this thread. None stands for the CPU."""
    check(
        lib.c10l_set_default_device(
            lib.C10L_CPU if device is None else _Device(device)._device_code
        )
    )


def or_default(given: str | int | device | None) -> str | int | device | None:
    """For the functions that leave their data where it is, unless a device is given or is set."""
    return get_default_device() if given is None and lib.c10l_default_device() else given


def code_of_type(type_name: str, given: str | int | device | None) -> int:
    """For an index or a device of that type. None stands for the current one."""
    chosen = device(type_name, given) if given is None or isinstance(given, int) else device(given)
    if chosen.type != type_name:
        raise ValueError(f"expected a {type_name} device, not {chosen}")
    return chosen._device_code


def available_devices() -> list[str]:
    names = []
    for kind in range(lib.C10L_MAX_DEVICE_TYPES):
        count = lib.c10l_device_count(kind)
        indices = [-1] if count == 1 and kind < lib.C10L_DEVICE_TYPE_CUDA else range(count)
        names += [str(device_from_code(lib.c10l_device_make(kind, index))) for index in indices]
    return names
