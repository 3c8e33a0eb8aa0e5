"""Devices."""

from __future__ import annotations

import builtins
import operator
from collections.abc import Callable
from functools import partial
from typing import NoReturn

from .._binding.native import check, decode, lib, non_negative
from .._threads.guards import BlockGuard

# PyTorch's other types of device, which can be named even if they have no back end here.
_OTHER_TYPES = """
    fpga hip hpu ideep ipu lazy maia mkldnn mps mtia opencl opengl privateuseone ve vulkan xla xpu
""".split()  # noqa: SIM905
_MAX_INDEX = 127  # of those, as in PyTorch


class device(BlockGuard):
    """A device type, such as "cpu", with or without an index. In `with`, it is the default."""

    __module__ = "c10lite"
    __slots__ = ("_device_code", "_type_and_index")
    _device_code: int
    _type_and_index: tuple[str, int | None]  # only for an _Unusable

    def __init__(self, type: str | int | device, index: int | None = None) -> None:
        if isinstance(type, _Unusable):
            type = str(type)
        if isinstance(type, device):
            code = type._device_code
        elif isinstance(type, str) and "\0" not in type:
            code = lib.c10l_device_parse(type.encode())
            if code < 0 and _is_only_a_name(type.partition(":")[0]):
                self._type_and_index, self._tokens = _parse(type, index), []
                self.__class__ = _Unusable
                return
            non_negative(code)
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


class _Unusable(device):
    """A device with no back end. It has no code, so that C never sees it."""

    __slots__ = ()

    @property
    def _device_code(self) -> NoReturn:  # type: ignore[override]
        raise NotImplementedError(f"c10lite has no back end for the device {str(self)!r}")

    @property
    def type(self) -> str:
        return self._type_and_index[0]

    @property
    def index(self) -> int | None:
        return self._type_and_index[1]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Unusable) and self._type_and_index == other._type_and_index

    def __hash__(self) -> int:
        return hash(self._type_and_index)


def _is_only_a_name(type_name: str) -> bool:
    """After parsing has failed. If so, it clears that error."""
    is_unknown = type_name in _OTHER_TYPES and lib.c10l_device_parse(type_name.encode()) < 0
    if is_unknown:
        lib.c10l_clear_error()
    return is_unknown


def _parse(text: str, index: int | None) -> tuple[str, int | None]:
    full = text if index is None else f"{text}:{operator.index(index)}"
    name, colon, digits = full.partition(":")
    if colon and digits not in map(str, range(_MAX_INDEX + 1)):
        raise RuntimeError(f"device: {full!r} does not end in an index from 0 to {_MAX_INDEX}")
    return name, int(digits) if colon else None


def is_usable(given: device) -> bool:
    return not isinstance(given, _Unusable)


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
