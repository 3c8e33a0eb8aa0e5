"""TorchScript's marks, for code that has them. Nothing is compiled: all code runs eagerly."""

import builtins
from collections.abc import Callable
from types import UnionType
from typing import Any, Final, TypeVar, Union, get_args, get_origin

from . import annotations as annotations

__all__ = [
    "Final",
    "TracerWarning",
    "annotate",
    "export",
    "ignore",
    "interface",
    "is_scripting",
    "is_tracing",
    "isinstance",
    "script",
    "script_if_tracing",
    "unused",
]

_Value = TypeVar("_Value")


class TracerWarning(Warning):
    """For filters of warnings. Nothing is traced, so nothing warns."""


def script(obj: _Value, optimize: None = None, example_inputs: object = None) -> _Value:
    """The function, class or module itself. It runs as before, and cannot be saved as a script."""
    return obj


def unused(fn: _Value) -> _Value:
    """Like the other marks, it gives the function as it is."""
    return fn


export = script_if_tracing = _script_if_tracing = unused
_overload = _overload_method = unused


def interface(obj: _Value) -> _Value:
    return obj


def ignore(drop: bool | Callable[..., Any] = False, **options: object) -> Any:
    return unused if builtins.isinstance(drop, bool) else drop


def annotate(the_type: object, the_value: _Value) -> _Value:
    return the_value


def isinstance(obj: Any, target_type: Any) -> bool:
    """Like the built-in one, but it also checks the items for a type such as `list[int]`."""
    origin, parts = get_origin(target_type), get_args(target_type)
    if type(target_type) is tuple or origin in (Union, UnionType):
        return any(isinstance(obj, option) for option in parts or target_type)
    if origin is None:
        return builtins.isinstance(obj, target_type)
    if origin not in (list, tuple, dict) or not parts:
        raise RuntimeError(f"isinstance: {target_type} is no list, tuple or dict of given types")
    if not builtins.isinstance(obj, origin):
        return False
    if origin is dict:
        return all(isinstance(k, parts[0]) and isinstance(v, parts[1]) for k, v in obj.items())
    if origin is list or parts[-1] is ...:
        return all(isinstance(item, parts[0]) for item in obj)
    return len(obj) == len(parts) and all(map(isinstance, obj, parts))


def is_scripting() -> bool:
    return False


def is_tracing() -> bool:
    return False
