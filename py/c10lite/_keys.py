"""Dispatch keys, by name, and the calling thread's sets of them."""

from __future__ import annotations

from collections.abc import Iterable

from ._guards import Guard
from ._native import decode, lib


def _known_keys() -> dict[str, int]:
    names = ((lib.c10l_key_name(key), key) for key in range(lib.C10L_KEY_COUNT))
    return {decode(name): key for name, key in names if name}


def key_number(name: str) -> int:
    known = _known_keys()
    if not isinstance(name, str) or name not in known:
        raise ValueError(f"{name!r} is not a dispatch key; the keys are {', '.join(known)}")
    return known[name]


def key_bits(names: Iterable[str]) -> int:
    return sum({1 << key_number(name) for name in names})


def key_names(bits: int) -> tuple[str, ...]:
    """The keys of a set, highest first."""
    return tuple(name for name, key in reversed(_known_keys().items()) if bits >> key & 1)


def included_keys() -> tuple[str, ...]:
    """The keys that this thread adds to every call, highest first."""
    return key_names(lib.c10l_included_keys())


def excluded_keys() -> tuple[str, ...]:
    """The keys that this thread takes from every call, highest first."""
    return key_names(lib.c10l_excluded_keys())


class _KeyGuard(Guard):
    __slots__ = ("_bits",)

    def __init__(self, *keys: str) -> None:
        super().__init__()
        self._bits = key_bits(keys)


class include_keys(_KeyGuard):
    """Adds keys to every call."""

    __slots__ = ()

    def _begin(self) -> int:
        return int(lib.c10l_include_keys_begin(self._bits))


class exclude_keys(_KeyGuard):
    """Takes keys from every call, also where they are included."""

    __slots__ = ()

    def _begin(self) -> int:
        return int(lib.c10l_exclude_keys_begin(self._bits))
