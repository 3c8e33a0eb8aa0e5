"""Dispatch modes."""

from __future__ import annotations

import sys
import weakref
from collections.abc import Callable
from functools import partial
from typing import Any, Self

from .._binding.handles import TensorBase, live_modes, register
from .._binding.native import hold, lib
from .._threads.guards import Guard
from .operators import OpOverload, overload_at


def _register_callers_tensors(frame: Any) -> None:
    """Lets a mode see the very objects that were passed.

    A typed call gives C only their handles, and noting each object there would slow every op down.
    They are the locals of the function that made the call.
    """
    for value in frame.f_locals.values():
        for item in value if isinstance(value, (list, tuple)) else (value,):
            if isinstance(item, TensorBase) and hasattr(item, "_handle"):
                register(item)  # type: ignore[arg-type]


class DispatchMode(Guard):
    """Sees every op that this thread calls while it is entered. Modes nest, innermost first.

    A subclass defines __torch_dispatch__. While that runs the mode is off the stack, so
    `func(*args, **kwargs)` goes to the next mode, and then to the op itself.
    """

    __module__ = "c10lite"

    def __new__(cls, *args: Any, **kwargs: Any) -> Self:
        mode = object.__new__(cls)
        Guard.__init__(mode)  # here, since a subclass need not call __init__
        return mode

    def __torch_dispatch__(
        self,
        func: OpOverload,
        types: tuple[type, ...],
        args: tuple[Any, ...] = (),
        kwargs: dict[str, Any] | None = None,
    ) -> Any:
        """Returns the op's results. Trailing arguments that equal their defaults are left out."""
        raise NotImplementedError(f"{type(self).__name__} must define __torch_dispatch__")

    def _handle_op(self, op_address: int, keys: int, values: int, results: int) -> None:
        caller = sys._getframe().f_back
        if caller is not None and caller.f_globals.get("__package__", "").startswith("c10lite"):
            _register_callers_tensors(caller)
        op = overload_at(op_address)
        args, kwargs = op._unbox_arguments(values, drop_defaults=True)
        op._box_results(self.__torch_dispatch__(op, (), args, kwargs), results)

    @property
    def _begin(self) -> Callable[[], int]:
        handler = self._handle_op
        key = id(handler)
        live_modes[key] = weakref.ref(handler, partial(live_modes.pop, key))
        return partial(lib.c10l_python_mode_begin, hold(handler))
