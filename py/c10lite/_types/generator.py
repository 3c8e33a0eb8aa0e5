"""Generators of random numbers."""

from __future__ import annotations

import operator
from typing import TYPE_CHECKING, Any, Self

from .._binding.handles import TensorBase, wrap
from .._binding.native import NONE, Handle, address, check, checked, ffi, lib, own
from .._devices import device as _device

if TYPE_CHECKING:
    from .._binding.arguments import DeviceLike
    from .._tensor.tensor import Tensor

DEFAULT_GENERATOR = ffi.cast("c10l_generator *", NONE)
_DEFAULT_SEED = 67280421310721  # as in PyTorch


class Generator:
    """A seed and a count of the random ops that have drawn from it. Threads may share one."""

    __module__ = "c10lite"
    __slots__ = ("_generator_handle",)
    _generator_handle: Handle

    def __init__(self, device: DeviceLike = "cpu") -> None:
        if (kind := _device.device(device).type) != "cpu":
            raise RuntimeError(f"Generator: there is none for the device type {kind!r}")
        self._generator_handle = checked(own(lib.c10l_generator_new, _DEFAULT_SEED))

    @property
    def device(self) -> _device.device:
        return _device.device("cpu")

    def manual_seed(self, seed: int) -> Self:
        """Starts anew from a seed of 64 bits. A negative one wraps around."""
        seed = operator.index(seed)
        if not -(2**63) <= seed < 2**64:
            raise ValueError(f"manual_seed: the seed {seed} does not fit in 64 bits")
        state = ffi.new("c10l_generator_state *", [seed % 2**64, 0])
        check(lib.c10l_generator_set_state(self._generator_handle, state))
        return self

    def seed(self) -> int:
        """Starts anew from a seed that differs from run to run, and returns it."""
        seed: int = lib.c10l_fresh_seed()
        self.manual_seed(seed)
        return seed

    def initial_seed(self) -> int:
        state = ffi.new("c10l_generator_state *")
        check(lib.c10l_generator_get_state(self._generator_handle, state))
        return int(state.seed)

    def get_state(self) -> Tensor:
        """A uint8 tensor from which set_state resumes the stream."""
        return wrap(own(lib.c10l_generator_save, self._generator_handle))

    def set_state(self, new_state: Tensor) -> Self:
        if not isinstance(new_state, TensorBase):
            raise TypeError(f"set_state: expected a uint8 Tensor, not {type(new_state).__name__}")
        check(lib.c10l_generator_load(self._generator_handle, new_state._handle))
        return self

    def clone_state(self) -> Generator:
        """A generator of its own that goes on as this one would."""
        return Generator().set_state(self.get_state())

    # A kernel or a mode gets another Python object for the same generator.
    def __eq__(self, other: object) -> bool:
        return isinstance(other, Generator) and self._generator_handle == other._generator_handle

    def __hash__(self) -> int:
        return address(self._generator_handle)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (), bytes(self.get_state().tolist())

    def __setstate__(self, saved: bytes) -> None:
        state = own(lib.c10l_tensor_from_data, saved, [len(saved)], 1, lib.C10L_UINT8)
        self.set_state(wrap(state))


def wrap_generator(borrowed: Handle) -> Generator:
    generator = object.__new__(Generator)
    generator._generator_handle = own(lib.c10l_retain, borrowed)
    return generator


default_generator = object.__new__(Generator)
default_generator._generator_handle = DEFAULT_GENERATOR
