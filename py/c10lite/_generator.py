"""Generators of random numbers."""

from __future__ import annotations

from ._native import NONE, Handle, checked, ffi, lib, own

DEFAULT_GENERATOR = ffi.cast("c10l_generator *", NONE)
_DEFAULT_SEED = 67280421310721  # as in PyTorch


class Generator:
    """A seed and a count of the random ops that have drawn from it."""

    __module__ = "c10lite"
    __slots__ = ("_generator_handle",)
    _generator_handle: Handle

    def __init__(self) -> None:
        self._generator_handle = checked(own(lib.c10l_generator_new, _DEFAULT_SEED))


def wrap_generator(borrowed: Handle) -> Generator:
    generator = object.__new__(Generator)
    generator._generator_handle = own(lib.c10l_retain, borrowed)
    return generator
