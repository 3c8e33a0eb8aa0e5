"""Grad mode and inference mode, which belong to the calling thread."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial, update_wrapper
from operator import attrgetter
from typing import TYPE_CHECKING, Any, Self, overload

from .._binding.native import lib
from .blocks import set_flag, unset_flag
from .guards import F, Guard


def is_grad_enabled() -> bool:
    return bool(lib.c10l_is_grad_enabled())


def is_inference_mode_enabled() -> bool:
    return bool(lib.c10l_is_inference_mode_enabled())


def require_bool(name: str, mode: bool | None) -> bool:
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


class _AfterUnset(property):
    """A method of FlagSetter whose look-up undoes the plain set, before Ctrl-C can strike in it."""

    def __init__(self, name: str, method: Callable[..., Any]) -> None:
        super().__init__(attrgetter(f"_unset.{name}"))
        update_wrapper(self, method)

    def __call__(self, setter: FlagSetter, /, *args: Any, **kwargs: Any) -> Any:
        return self.__get__(setter)(*args, **kwargs)


class FlagSetter(Guard):
    """Sets a flag at once when called, but only for the block or function when used as a guard."""

    __slots__ = ("_undo", "mode")
    _flag: int  # its index in native/guards.c, which also says how `_undo` deals with Ctrl-C
    _begin_with: Any

    _plain_mode = property(fset=set_flag)
    _unset = property(unset_flag)
    if not TYPE_CHECKING:
        _enter, _decorate = Guard.__enter__, Guard.__call__
        __enter__, __call__ = _AfterUnset("_enter", _enter), _AfterUnset("_decorate", _decorate)

    def __init__(self, mode: bool) -> None:
        super().__init__()
        self.mode = require_bool(type(self).__name__, mode)
        self._plain_mode = mode  # last, and no call: a traceback would keep this object alive

    def __getstate__(self) -> object:
        return None, {"_tokens": [], "_undo": None, "mode": self.mode}

    @property
    def _begin(self) -> Callable[[], int]:
        return partial(self._begin_with, self.mode)


class set_grad_enabled(FlagSetter):
    """Turns grad mode on or off: as a plain call, in a `with` block, or as a decorator."""

    __slots__ = ()
    _flag = 0
    _begin_with = lib.c10l_grad_mode_begin


def is_multithreading_enabled() -> bool:
    return bool(lib.c10l_is_multithreading_enabled())


class set_multithreading_enabled(FlagSetter):
    """Whether backward may use other threads: as a plain call, in a block, or as a decorator."""

    __slots__ = ()
    _flag = 2
    _begin_with = lib.c10l_multithreading_begin


def is_forward_grad_enabled() -> bool:
    return bool(lib.c10l_is_forward_grad_enabled())


class set_forward_grad_enabled(FlagSetter):
    """Turns forward-mode gradients on or off: as a plain call, in a block, or as a decorator."""

    __slots__ = ()
    _flag = 1
    _begin_with = lib.c10l_forward_grad_begin


def is_view_replay_enabled() -> bool:
    return bool(lib.c10l_is_view_replay_enabled())


class _force_original_view_tracking(FlagSetter):
    """Whether a view made from now on keeps its own ops' nodes when its base is written to."""

    __slots__ = ()
    _flag = 3
    _begin_with = lib.c10l_view_replay_begin


class enforce_grad_layout_policy(FlagSetter):
    """Whether backward gives a new `.grad` its tensor's strides, even where that takes a copy."""

    __slots__ = ()
    _flag = 4
    _begin_with = lib.c10l_grad_layout_policy_begin

    def __init__(self, enable: bool = True) -> None:
        super().__init__(enable)
