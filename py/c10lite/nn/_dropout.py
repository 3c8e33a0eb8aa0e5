"""Dropout, with the arguments that nn.functional gives it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from .. import _ops

if TYPE_CHECKING:
    from .._tensor.tensor import Tensor


def dropout(input: Tensor, p: float = 0.5, training: bool = True, inplace: bool = False) -> Tensor:
    """In training, zeroes each element with probability p and scales the others by 1 / (1 - p)."""
    if p < 0 or p > 1:
        raise ValueError(f"dropout: p must be a probability from 0 to 1, but is {p}")
    # With nothing to drop there must be no write, which would move the version counter.
    writes = inplace and training and p != 0
    return (_ops.dropout_ if writes else _ops.dropout)(input, p, training)
