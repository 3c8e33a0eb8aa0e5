"""Context managers that Ctrl-C cannot leave half entered, or keep from ending.

Python looks for Ctrl-C as a function starts, as a loop repeats, and after a call of anything but a
Python function. It does not after reading or assigning a property or an item.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import ContextDecorator
from operator import methodcaller
from typing import TYPE_CHECKING, Any, Generic, NoReturn, Self, TypeVar

from .._binding.native import guard_methods, take_error

T = TypeVar("T")
Step = Callable[[], object]  # it must run no bytecode, and may give the status of a C function


class Block:
    """Calls `_after_exit`, a Step or None, when its `with` block ends."""

    __slots__ = ()
    _after_exit: Any = None

    def _raise_pending_error(self) -> NoReturn:
        raise take_error()

    if TYPE_CHECKING:  # they are written in C, and set below

        def __enter__(self) -> Self: ...
        def __exit__(self, *exception: object) -> None: ...


# See native/guards.c.
_enter, _exit, enter_guard, leave_guard, set_flag, unset_flag = guard_methods(Block)
Block.__enter__, Block.__exit__ = _enter, _exit  # type: ignore[method-assign]


class Change(Block, ContextDecorator, Generic[T]):
    """Changes something for a block or a function, and gives `value` to `as`.

    Each time, `prepare` gives the step that makes the change and the one that undoes it.
    """

    _apply: Step
    _has_failed = property(methodcaller("_apply"))

    def __init__(self, prepare: Callable[[], tuple[Step, Step]], value: T) -> None:
        self._prepare, self._value = prepare, value

    def __enter__(self) -> T:  # type: ignore[override]
        self._apply, self._after_exit = self._prepare()
        if self._has_failed:
            raise take_error()
        return self._value

    def _recreate_cm(self) -> Self:
        return type(self)(self._prepare, self._value)
