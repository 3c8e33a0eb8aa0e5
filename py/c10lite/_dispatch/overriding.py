"""The protocol of __torch_function__: who overrides a call, in which order, and when nobody may."""

from __future__ import annotations

from _thread import _local
from collections.abc import Callable, Iterable
from operator import attrgetter
from types import NoneType
from typing import Any, Self

from .._binding.handles import call_without_override
from .._devices.device import device
from .._tensor.tensor import Tensor
from .._threads.blocks import Block
from .._types.dtype import dtype
from .._types.size import Size
from ..nn.parameter import Parameter

Function = Callable[..., Any]
Args = tuple[Any, ...]
Keywords = dict[str, Any]

# The usual classes of arguments, which need no closer look.
ORDINARY = {Tensor, Parameter, int, float, bool, NoneType, str, slice, Size, dtype, device}
_DEPTH = 2  # of the lists in which tensors are looked for, as in x[[a, b], 0]


class _ThreadState(_local):
    """Three stacks, each with an item for every open block of its kind."""

    def __init__(self) -> None:
        self.modes: list[Function] = []
        self.without_subclasses: list[None] = []
        self.without_any: list[None] = []


state = _ThreadState()


class StackBlock(Block):
    """Has an item on one of the thread's stacks. Neither step has a call that Ctrl-C can follow."""

    __slots__ = ()
    _state = state
    _stack: Any  # a property
    _after_exit = property(attrgetter("_stack.pop"))

    def _new_item(self) -> object:
        return None

    def __enter__(self) -> Self:
        stack = self._stack
        stack += [self._new_item()]
        return self


class DisableTorchFunctionSubclass(StackBlock):
    """In its block, this thread's calls ignore the overrides of their arguments, but not modes."""

    __slots__ = ()
    _stack = property(attrgetter("_state.without_subclasses"))


class DisableTorchFunction(StackBlock):
    """In its block, this thread's calls ignore all overrides and modes."""

    __slots__ = ()
    _stack = property(attrgetter("_state.without_any"))


def overrides(cls: type) -> bool:
    if cls in ORDINARY:
        return False
    return getattr(cls, "__torch_function__", call_without_override) is not call_without_override


def _insert(value: object, found: list[Any]) -> None:
    """A class is before its bases in the list, so its own entry is met first if it has one."""
    for position, other in enumerate(found):
        if issubclass(type(value), type(other)):
            if type(value) is not type(other):
                found.insert(position, value)
            return
    found.append(value)


def _collect(values: Iterable[Any], depth: int, found: list[Any]) -> None:
    for value in values:
        cls = type(value)
        if cls in ORDINARY:
            continue
        if cls is not list and cls is not tuple and overrides(cls):
            _insert(value, found)
        elif depth and issubclass(cls, (list, tuple)) and not ORDINARY.issuperset(map(type, value)):
            _collect(value, depth - 1, found)


def find_overriders(values: Iterable[Any], depth: int = _DEPTH) -> list[Any]:
    """One value of each overriding class: from left to right, but a class before its bases."""
    found: list[Any] = []
    if not (state.without_subclasses or state.without_any):
        _collect(values, depth, found)
    return found


def has_mode() -> bool:
    return bool(state.modes) and not state.without_any


def call_overrides(func: Function, overriders: list[Any], args: Args, kwargs: Keywords) -> Any:
    """Asks the innermost mode and then each overrider. It is NotImplemented if they all decline."""
    types = tuple(map(type, overriders))
    if not has_mode():
        return _ask_each(func, overriders, types, args, kwargs)
    modes = state.modes
    mode = modes[-1]
    del modes[-1]  # not pop(), after which Ctrl-C could strike
    try:
        result = mode(func, types, args, kwargs)
    finally:
        modes += [mode]
    return _ask_each(func, overriders, types, args, kwargs) if result is NotImplemented else result


def _ask_each(
    func: Function, overriders: list[Any], types: tuple[type, ...], args: Args, kwargs: Keywords
) -> Any:
    for each in overriders:
        if (result := each.__torch_function__(func, types, args, kwargs)) is not NotImplemented:
            return result
    return NotImplemented


def declined(name: str, overriders: list[Any]) -> TypeError:
    askers = ["the mode"] * has_mode() + [type(each).__qualname__ for each in overriders]
    return TypeError(
        f"no implementation found for {name!r}: __torch_function__ returned NotImplemented for "
        + " and ".join(askers)
    )
