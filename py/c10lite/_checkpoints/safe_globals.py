"""The classes and functions that the program has declared safe for weights_only=True."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

SafeGlobal = Callable[..., Any] | tuple[Callable[..., Any], str]
_Entries = dict[str, SafeGlobal]  # by the full name that a file uses

# Each call and each open block has an item of its own, so that none undoes another's. They are
# shared by all threads, which read copies.
_groups: dict[object, _Entries] = {}


def _named(entries: Iterable[SafeGlobal]) -> _Entries:
    named: _Entries = {}
    for entry in entries:
        match entry:
            case tuple((_, str(name))):
                named[name] = entry
            case object(__module__=str(module), __qualname__=str(name)):
                named[f"{module}.{name}"] = entry
            case _:
                raise TypeError(
                    "safe globals are classes, functions, or pairs of one and its full name in the "
                    f"file, not {entry!r}"
                )
    return named


def _entries() -> _Entries:
    return {name: entry for group in _groups.copy().values() for name, entry in group.items()}


def safe_globals_by_name() -> dict[str, Any]:
    return {name: x[0] if isinstance(x, tuple) else x for name, x in _entries().items()}


def add_safe_globals(safe_globals: Iterable[SafeGlobal]) -> None:
    """Lets any file call these functions and build these classes, with weights_only=True.

    An item may also be a pair of one and the full name that it has in the file.
    """
    _groups.setdefault(None, {}).update(_named(safe_globals))


def get_safe_globals() -> list[SafeGlobal]:
    return list(_entries().values())


def clear_safe_globals() -> None:
    _groups.clear()


class safe_globals:
    """Like add_safe_globals, for as long as a `with` block is open. It holds for all threads."""

    __module__ = "c10lite.serialization"

    def __init__(self, safe_globals: Iterable[SafeGlobal]) -> None:
        self._entries = _named(safe_globals)
        self._blocks: list[object] = []

    def __enter__(self) -> None:
        self._blocks.append(block := object())
        _groups[block] = self._entries

    def __exit__(self, *exception: object) -> None:
        _groups.pop(self._blocks.pop(), None)
