"""Dispatch keys, by name, and the calling thread's sets of them."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial

from .._binding.native import check, decode, lib
from .._threads.grad_mode import require_bool
from .._threads.guards import Guard


def _known_keys() -> dict[str, int]:
    names = ((lib.c10l_key_name(key), key) for key in range(lib.C10L_KEY_COUNT))
    return {decode(name): key for name, key in names if name}


def key_number(name: str) -> int:
    """A key by its name, in any case, so that a device type such as "cpu" is one too."""
    known = _known_keys()
    for known_name, key in known.items():
        if isinstance(name, str) and name.lower() == known_name.lower():
            return key
    raise ValueError(f"{name!r} is not a dispatch key; the keys are {', '.join(known)}")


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


def is_key_included(key: str) -> bool:
    return bool(lib.c10l_is_key_included(key_number(key)))


def is_key_excluded(key: str) -> bool:
    return bool(lib.c10l_is_key_excluded(key_number(key)))


def set_key_included(key: str, mode: bool) -> None:
    """A plain setter: it opens no guard."""
    check(lib.c10l_set_key_included(key_number(key), require_bool("set_key_included", mode)))


def set_key_excluded(key: str, mode: bool) -> None:
    """A plain setter: it opens no guard."""
    check(lib.c10l_set_key_excluded(key_number(key), require_bool("set_key_excluded", mode)))


class _KeyGuard(Guard):
    __slots__ = ("_bits",)

    def __init__(self, *keys: str) -> None:
        super().__init__()
        self._bits = key_bits(keys)


class include_keys(_KeyGuard):
    """Adds keys to every call."""

    __slots__ = ()

    @property
    def _begin(self) -> Callable[[], int]:
        return partial(lib.c10l_include_keys_begin, self._bits)


class exclude_keys(_KeyGuard):
    """Takes keys from every call, also where they are included."""

    __slots__ = ()

    @property
    def _begin(self) -> Callable[[], int]:
        return partial(lib.c10l_exclude_keys_begin, self._bits)


class below_autograd(Guard):
    """Excludes the Autograd key, for a kernel that has done that work itself."""

    __slots__ = ()
    _begin = lib.c10l_below_autograd_begin


class below_inplace_or_view(Guard):
    """Excludes the Autograd and ADInplaceOrView keys, so that writes are not counted either."""

    __slots__ = ()
    _begin = lib.c10l_below_inplace_or_view_begin
