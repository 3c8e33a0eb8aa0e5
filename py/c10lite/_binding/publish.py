"""Pickles and tracebacks name a function or a class by its module, which must be public."""

from collections.abc import Callable
from types import FunctionType
from typing import Any, TypeVar

_Function = TypeVar("_Function", bound=Callable[..., Any])


def named(name: str, doc: str, function: _Function) -> _Function:
    """Makes a closure pass for the module-level function that it is about to be assigned to."""
    function.__name__ = function.__qualname__ = name
    function.__doc__ = doc
    return function


def publish(names: dict[str, Any]) -> None:
    """Given a public module's globals, makes what it has taken from private modules its own."""
    for name, value in names.items():
        is_own_name = isinstance(value, (FunctionType, type)) and value.__qualname__ == name
        if is_own_name and name[0] != "_" and "._" in value.__module__:
            value.__module__ = names["__name__"]


RESULT_TYPES: dict[str, type] = {}


def publish_result(result_type: type, op_name: str) -> None:
    """Puts an op's named tuple in `return_types`. That of a second overload stays where it is."""
    if RESULT_TYPES.setdefault(op_name, result_type) is result_type:
        result_type.__module__ = "c10lite.return_types"
        result_type.__name__ = result_type.__qualname__ = op_name
