"""The kinds of dropout, with the signatures that nn.functional has for them."""

from __future__ import annotations

import warnings
from typing import TYPE_CHECKING

from ... import _ops

if TYPE_CHECKING:
    from ..._tensor.tensor import Tensor

__all__ = [
    "alpha_dropout",
    "dropout",
    "dropout1d",
    "dropout2d",
    "dropout3d",
    "feature_alpha_dropout",
]


def _writes(name: str, p: float, training: bool, inplace: bool) -> bool:
    """Checks p. With nothing to drop there is no write, which would move the version counter."""
    if p < 0 or p > 1:
        raise ValueError(f"{name}: p must be a probability from 0 to 1, but is {p}")
    return inplace and training and p != 0


def _drop_channels(
    input: Tensor, p: float, training: bool, writes: bool, is_batched: bool
) -> Tensor:
    batch = input if is_batched else _ops.unsqueeze(input, 0)
    result = (_ops.feature_dropout_ if writes else _ops.feature_dropout)(batch, p, training)
    return input if writes else result if is_batched else result.squeeze(0)


def dropout(input: Tensor, p: float = 0.5, training: bool = True, inplace: bool = False) -> Tensor:
    """In training, zeroes each element with probability p and scales the others by 1 / (1 - p)."""
    writes = _writes("dropout", p, training, inplace)
    return (_ops.dropout_ if writes else _ops.dropout)(input, p, training)


def dropout1d(
    input: Tensor, p: float = 0.5, training: bool = True, inplace: bool = False
) -> Tensor:
    """dropout of whole channels, for the shape (batch, channels, length) or (channels, length)."""
    writes = _writes("dropout1d", p, training, inplace)
    if input.ndim not in (2, 3):
        raise RuntimeError(f"dropout1d: expected 2 or 3 dimensions, but got {list(input.shape)}")
    return _drop_channels(input, p, training, writes, input.ndim == 3)


def dropout2d(
    input: Tensor, p: float = 0.5, training: bool = True, inplace: bool = False
) -> Tensor:
    """dropout of whole channels, for the shape (batch, channels, height, width)."""
    writes = _writes("dropout2d", p, training, inplace)
    if input.ndim != 4:
        message = f"dropout2d: shape {list(input.shape)} is taken to begin with batch and channels"
        warnings.warn(f"{message}; dropout or dropout1d may be what is meant", stacklevel=2)
    return _drop_channels(input, p, training, writes, True)


def dropout3d(
    input: Tensor, p: float = 0.5, training: bool = True, inplace: bool = False
) -> Tensor:
    """dropout of whole channels, for the shape ([batch,] channels, depth, height, width)."""
    writes = _writes("dropout3d", p, training, inplace)
    if input.ndim not in (4, 5):
        message = f"dropout3d: shape {list(input.shape)} is taken to begin with channels"
        warnings.warn(f"{message}; dropout may be what is meant", stacklevel=2)
    return _drop_channels(input, p, training, writes, input.ndim == 5)


def alpha_dropout(
    input: Tensor, p: float = 0.5, training: bool = False, inplace: bool = False
) -> Tensor:
    """The dropout that goes with SELU. It keeps a mean of 0 and a variance of 1."""
    writes = _writes("alpha_dropout", p, training, inplace)
    return (_ops.alpha_dropout_ if writes else _ops.alpha_dropout)(input, p, training)


def feature_alpha_dropout(
    input: Tensor, p: float = 0.5, training: bool = False, inplace: bool = False
) -> Tensor:
    """alpha_dropout of whole channels, which lie along dimension 1."""
    writes = _writes("feature_alpha_dropout", p, training, inplace)
    return (_ops.feature_alpha_dropout_ if writes else _ops.feature_alpha_dropout)(
        input, p, training
    )
