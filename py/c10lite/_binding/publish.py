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


def copy_function(function: FunctionType, qualified_name: str) -> FunctionType:
    name = qualified_name.rpartition(".")[2]
    code, closure = function.__code__, function.__closure__
    copy = FunctionType(code, function.__globals__, name, function.__defaults__, closure)
    copy.__qualname__, copy.__kwdefaults__ = qualified_name, function.__kwdefaults__
    return copy


def as_method(name: str, member: Any) -> Any:
    """A member of Tensor. A module's function is copied, so that an override can tell the two."""
    if type(member) is not FunctionType or "." in member.__qualname__:
        return member
    method = copy_function(member, f"Tensor.{name}")
    method.__module__ = "c10lite"
    method.__wrapped__ = member  # type: ignore[attr-defined]  # its annotations are slow to copy
    return method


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
