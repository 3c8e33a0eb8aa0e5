"""Importing a part of the package at its first use, which keeps `import c10lite` fast."""

import sys
from types import ModuleType
from typing import Any

from .locks import fork_safe_lock
from .publish import as_method, publish

# A child that was forked during another thread's import would wait for that import for good.
import_lock = fork_safe_lock()


def import_late(name: str) -> ModuleType:
    with import_lock:
        __import__(name)
    return sys.modules[name]


def adopt_names(
    names: dict[str, Any], modules: tuple[str, ...], listed_in: str = "__all__"
) -> None:
    """Given a public module's globals, adds what others export. What a user has set there stays."""
    for module in map(import_late, modules):
        exported = {name: getattr(module, name) for name in getattr(module, listed_in)}
        publish({"__name__": names["__name__"], **exported})
        for name, value in exported.items():
            names.setdefault(name, value)


def find_late(
    names: dict[str, Any], modules: tuple[str, ...], name: str, listed_in: str = "__all__"
) -> Any:
    """For a module's __getattr__. It imports the modules in turn, until one has the name.

    Each lists its names in the attribute `listed_in`. `import *` asks for __all__, and then takes
    every public name.
    """
    for module in modules if name == "__all__" or not name.startswith("__") else ():
        if name not in names:
            adopt_names(names, (module,), listed_in)
    if name not in names:
        raise AttributeError(f"module {names['__name__']!r} has no attribute {name!r}")
    return names[name]


class _LateMethod:
    """Stands in a class until it is first looked up. A __getattr__ would slow every attribute."""

    __slots__ = ("name", "source")

    def __init__(self, source: tuple[type, str, str], name: str) -> None:
        self.source, self.name = source, name

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        holder, module, class_name = self.source
        source = getattr(import_late(module), class_name)
        with import_lock:  # all threads must get the same object
            if vars(holder)[self.name] is self:
                setattr(holder, self.name, as_method(self.name, vars(source)[self.name]))
        method = vars(holder)[self.name]
        return method.__get__(instance, owner)


def add_methods(holder: type, module: str, class_name: str, names: str) -> None:
    """Gives a class the named methods of another, whose module is imported when one is used."""
    source = holder, module, class_name
    for name in names.split():
        setattr(holder, name, _LateMethod(source, name))
