"""Pickles and tracebacks name a function or a class by its module, which must not be a private one."""

from types import FunctionType
from typing import Any


def publish(names: dict[str, Any]) -> None:
    """Makes what a public module has taken from private ones its own. It takes that module's globals."""
    for name, value in names.items():
        is_own_name = isinstance(value, (FunctionType, type)) and value.__qualname__ == name
        if is_own_name and name[0] != "_" and "._" in value.__module__:
            value.__module__ = names["__name__"]
