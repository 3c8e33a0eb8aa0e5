"""Grad mode and inference mode, which belong to the calling thread."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, Self, overload

from .._binding.native import lib
from .guards import F, Guard


def is_grad_enabled() -> bool:
    return bool(lib.c10l_is_grad_enabled())


def is_inference_mode_enabled() -> bool:
    return bool(lib.c10l_is_inference_mode_enabled())


def require_bool(name: str, mode: bool) -> bool:
    if not isinstance(mode, bool):
        raise TypeError(f"{name}: argument 'mode' must be a bool, not {type(mode).__name__}")
    return mode


class _BareDecorator(Guard):
    """A guard that also decorates without parentheses, as in `@no_grad`."""

    __slots__ = ()

    @overload
    def __new__(cls, function: F, /) -> F: ...  # type: ignore[misc]
    @overload
    def __new__(cls, mode: bool = True) -> Self: ...
    def __new__(cls, *args: Any, **kwargs: Any) -> Any:
        if len(args) == 1 and callable(args[0]):
            return cls()(args[0])
        return object.__new__(cls)


class no_grad(_BareDecorator):
    """Turns grad mode off."""

    __slots__ = ()
    _begin = lib.c10l_no_grad_begin


class enable_grad(_BareDecorator):
    """Turns grad mode on."""

    __slots__ = ()
    _begin = lib.c10l_enable_grad_begin


class inference_mode(_BareDecorator):
    """Like no_grad, but the tensors made in it cannot be written to outside it."""

    __slots__ = ("mode",)

    def __init__(self, mode: bool = True) -> None:
        super().__init__()
        self.mode = require_bool("inference_mode", mode)

    @property
    def _begin(self) -> Callable[[], int]:
        return partial(lib.c10l_inference_mode_begin, self.mode)


class FlagSetter(Guard):
    """Sets a flag at once when called, but only for the block or function when used as a guard."""

    __slots__ = ("_before", "mode")
    _flag: str  # the middle of the names of its C functions
    _begin_name: str

    def __init__(self, mode: bool) -> None:
        super().__init__()
        self.mode = require_bool(type(self).__name__, mode)
        self._before: bool | None = getattr(lib, f"c10l_is_{self._flag}_enabled")()
        self._set(mode)

    def _set(self, mode: bool) -> None:
        getattr(lib, f"c10l_set_{self._flag}_enabled")(mode)

    def _undo_plain_set(self) -> None:
        if self._before is not None:
            self._set(self._before)
            self._before = None

    @property
    def _begin(self) -> Callable[[], int]:
        self._undo_plain_set()
        return partial(getattr(lib, self._begin_name), self.mode)

    def __call__(self, function: F) -> F:
        self._undo_plain_set()
        return super().__call__(function)


class set_grad_enabled(FlagSetter):
    """Turns grad mode on or off: as a plain call, in a `with` block, or as a decorator."""

    __slots__ = ()
    _flag = "grad"
    _begin_name = "c10l_grad_mode_begin"


def is_multithreading_enabled() -> bool:
    return bool(lib.c10l_is_multithreading_enabled())


class set_multithreading_enabled(FlagSetter):
    """Whether backward may use other threads: as a plain call, in a block, or as a decorator."""

    __slots__ = ()
    _flag = "multithreading"
    _begin_name = "c10l_multithreading_begin"


def is_forward_grad_enabled() -> bool:
    return bool(lib.c10l_is_forward_grad_enabled())


class set_forward_grad_enabled(FlagSetter):
    """Turns forward-mode gradients on or off: as a plain call, in a block, or as a decorator."""

    __slots__ = ()
    _flag = "forward_grad"
    _begin_name = "c10l_forward_grad_begin"
