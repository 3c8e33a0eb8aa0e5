"""For classes and functions that take part in __torch_function__; see docs/subclasses.md."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable
from operator import attrgetter
from typing import Any, TypeVar, cast

from ._dispatch import overriding as _overriding
from ._dispatch.checking import watch as _watch
from ._dispatch.operators import OpOverload, OpOverloadPacket
from ._dispatch.overridable import overridables as _overridables
from ._tensor.subclasses import NOT_CONVERTED
from ._tensor.tensor import Tensor

__all__ = [
    "BaseTorchFunctionMode",
    "TorchFunctionMode",
    "get_default_nowrap_functions",
    "handle_torch_function",
    "has_torch_function",
    "has_torch_function_unary",
    "has_torch_function_variadic",
    "is_tensor_like",
    "is_tensor_method_or_property",
    "resolve_name",
    "wrap_torch_function",
]

_Function = TypeVar("_Function", bound=Callable[..., Any])


def has_torch_function(relevant_args: Iterable[Any]) -> bool:
    """Whether a mode, or the override of one of these arguments, is to be called."""
    if _overriding.has_mode():
        return True
    return bool(_overriding.find_overriders(relevant_args, depth=0))


def has_torch_function_unary(obj: object) -> bool:
    return has_torch_function((obj,))


def has_torch_function_variadic(*args: Any) -> bool:
    return has_torch_function(args)


def handle_torch_function(
    public_api: Callable[..., Any], relevant_args: Iterable[Any], *args: Any, **kwargs: Any
) -> Any:
    """Gives the call public_api(*args, **kwargs) to the mode and the relevant arguments' overrides.

    It raises TypeError if they all return NotImplemented.
    """
    relevant = list(relevant_args)
    overriders = _overriding.find_overriders(relevant, depth=0)
    if not (overriders or _overriding.has_mode()) and Tensor in map(type, relevant):
        return Tensor.__torch_function__(public_api, (Tensor,), args, kwargs)
    result = _overriding.call_overrides(public_api, overriders, args, kwargs)
    if result is NotImplemented:
        name = resolve_name(public_api) or getattr(public_api, "__qualname__", repr(public_api))
        raise _overriding.declined(name, overriders)
    return result


def wrap_torch_function(
    dispatcher: Callable[..., Iterable[Any]],
) -> Callable[[_Function], _Function]:
    """Makes a function overridable by those of its arguments that `dispatcher` returns."""

    def decorate(function: _Function) -> _Function:
        @functools.wraps(function)
        def overridable(*args: Any, **kwargs: Any) -> Any:
            relevant = tuple(dispatcher(*args, **kwargs))
            if has_torch_function(relevant):
                return handle_torch_function(overridable, relevant, *args, **kwargs)
            return function(*args, **kwargs)

        return cast(_Function, overridable)

    return decorate


def is_tensor_like(inp: object) -> bool:
    return hasattr(inp, "__torch_function__")


def get_default_nowrap_functions() -> set[Callable[..., Any]]:
    """Those whose results Tensor.__torch_function__ leaves as they are, such as reading `grad`."""
    return set(NOT_CONVERTED)


def resolve_name(f: Callable[..., Any]) -> str | None:
    """PyTorch's name for what an override was given, such as "torch.Tensor.add", or None."""
    if isinstance(f, (OpOverload, OpOverloadPacket)):
        return f"{f.namespace}.{f.__name__}"
    entry = _overridables().get(f)
    return None if entry is None else entry.name


def is_tensor_method_or_property(func: Callable[..., Any]) -> bool:
    return (resolve_name(func) or "").startswith("torch.Tensor.")


class TorchFunctionMode(_overriding.StackBlock):
    """Overrides every public function that this thread calls in its block. Modes nest.

    A subclass defines __torch_function__. While that runs the mode is off the stack, so
    `func(*args, **kwargs)` goes to the next mode, and then to the arguments' overrides.
    """

    _stack = property(attrgetter("_state.modes"))

    def __torch_function__(
        self,
        func: Callable[..., Any],
        types: tuple[type, ...],
        args: tuple[Any, ...] = (),
        kwargs: dict[str, Any] | None = None,
    ) -> Any:
        raise NotImplementedError(f"{type(self).__name__} must define __torch_function__")

    def _new_item(self) -> object:
        handler = functools.partial(self.__torch_function__)  # an object that dies with the block
        _watch(handler)
        return handler


class BaseTorchFunctionMode(TorchFunctionMode):
    """Passes each call on."""

    def __torch_function__(
        self,
        func: Callable[..., Any],
        types: tuple[type, ...],
        args: tuple[Any, ...] = (),
        kwargs: dict[str, Any] | None = None,
    ) -> Any:
        return func(*args, **(kwargs or {}))
