"""The default generator of random numbers."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING, SupportsInt

from ._binding.native import lib
from ._threads.blocks import Change, Step
from ._types.generator import Generator, default_generator

if TYPE_CHECKING:
    from ._binding.arguments import DeviceLike
    from ._tensor.tensor import Tensor

__all__ = ["fork_rng", "get_rng_state", "initial_seed", "manual_seed", "seed", "set_rng_state"]


def manual_seed(seed: SupportsInt) -> Generator:
    """Starts the default generator anew from a seed, and returns it."""
    return default_generator.manual_seed(int(seed))


def seed() -> int:
    """Starts the default generator anew from a seed that differs from run to run, and gives it."""
    return default_generator.seed()


def initial_seed() -> int:
    """The seed of the default generator."""
    return default_generator.initial_seed()


def get_rng_state() -> Tensor:
    """A uint8 tensor from which set_rng_state resumes the default generator's stream."""
    return default_generator.get_state()


def set_rng_state(new_state: Tensor) -> None:
    default_generator.set_state(new_state)


def fork_rng(devices: Iterable[DeviceLike] | None = None, enabled: bool = True) -> Change[None]:
    """Puts the default generator back as it was when the block ends."""
    if listed := list(devices or ()):
        raise RuntimeError(f"fork_rng: the devices {listed} have no generators of their own")

    def prepare() -> tuple[Step, Step]:
        nothing, saved = type(None), get_rng_state()._handle
        restore = partial(lib.c10l_generator_load, default_generator._generator_handle, saved)
        return nothing, restore if enabled else nothing

    return Change(prepare, None)
