"""TorchScript's marks, for code that has them. Nothing is compiled: all code runs eagerly."""

from collections.abc import Callable
from typing import Any, Final, TypeVar

from . import annotations as annotations

__all__ = [
    "Final",
    "annotate",
    "export",
    "ignore",
    "interface",
    "is_scripting",
    "is_tracing",
    "script",
    "script_if_tracing",
    "unused",
]

_Value = TypeVar("_Value")


def script(obj: _Value, optimize: None = None, example_inputs: object = None) -> _Value:
    """The function, class or module itself. It runs as before, and cannot be saved as a script."""
    return obj


def unused(fn: _Value) -> _Value:
    """Like the other marks, it gives the function as it is."""
    return fn


export = interface = script_if_tracing = _script_if_tracing = unused
_overload = _overload_method = unused


def ignore(drop: bool | Callable[..., Any] = False, **options: object) -> Any:
    return unused if isinstance(drop, bool) else drop


def annotate(the_type: object, the_value: _Value) -> _Value:
    return the_value


def is_scripting() -> bool:
    return False


def is_tracing() -> bool:
    return False
