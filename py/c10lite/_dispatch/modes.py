"""Dispatch modes, which see each op that their thread calls."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, Self

from .._binding.handles import add_live_mode
from .._binding.native import hold, lib
from .._threads.guards import Guard
from .operators import OpOverload, overload_at


class DispatchMode(Guard):
    """Sees every op that this thread calls while it is entered. Modes nest, innermost first.

    A subclass defines __torch_dispatch__. While that runs the mode is off the stack, so
    `func(*args, **kwargs)` goes to the next mode, and then to the op itself. It gets numbers for
    SymInts, unless `keep_symbols` is true as it is entered.
    """

    __module__ = "c10lite"
    keep_symbols: bool = False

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
        op = overload_at(op_address)
        args, kwargs = op._unbox_arguments(values, drop_defaults=True)
        op._box_results(self.__torch_dispatch__(op, (), args, kwargs), results)

    @property
    def _begin(self) -> Callable[[], int]:
        handler = self._handle_op
        add_live_mode(handler)
        return partial(lib.c10l_python_mode_begin, hold(handler), bool(self.keep_symbols))
