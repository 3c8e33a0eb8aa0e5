"""Flatten and Unflatten."""

from __future__ import annotations

from collections.abc import Sequence

from ..._tensor.tensor import Tensor
from ._settings import showing
from .module import Module


class Flatten(Module):
    """Joins a range of dimensions: by default, all but the batch."""

    def __init__(self, start_dim: int = 1, end_dim: int = -1) -> None:
        super().__init__()
        self.start_dim, self.end_dim = start_dim, end_dim

    def forward(self, input: Tensor) -> Tensor:
        return input.flatten(self.start_dim, self.end_dim)

    extra_repr = showing("start_dim", "end_dim")


class Unflatten(Module):
    """Splits one dimension into several."""

    def __init__(self, dim: int, unflattened_size: Sequence[int]) -> None:
        super().__init__()
        is_sequence = isinstance(unflattened_size, Sequence)
        if not (is_sequence and all(isinstance(n, int) for n in (dim, *unflattened_size))):
            raise TypeError(
                f"Unflatten: expected an int and a tuple of ints, not {dim!r} and "
                f"{unflattened_size!r}"
            )
        self.dim, self.unflattened_size = dim, unflattened_size

    def forward(self, input: Tensor) -> Tensor:
        return input.unflatten(self.dim, self.unflattened_size)

    extra_repr = showing("dim", "unflattened_size")
