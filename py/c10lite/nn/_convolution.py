"""conv1d and conv2d, whose padding chooses between two ops."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from .. import _ops

if TYPE_CHECKING:
    from .._tensor.tensor import Tensor


def conv1d(
    input: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Sequence[int] | int = 1,
    padding: Sequence[int] | int | str = 0,
    dilation: Sequence[int] | int = 1,
    groups: int = 1,
) -> Tensor:
    """Cross-correlates input with weight along its last dimension.

    input is ([batch,] channels, width) and weight is (filters, channels / groups, width). padding
    may also be "valid" or "same".
    """
    if isinstance(padding, str):
        return _ops.conv1d_padding(input, weight, bias, stride, padding, dilation, groups)
    return _ops.conv1d(input, weight, bias, stride, padding, dilation, groups)


def conv2d(
    input: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Sequence[int] | int = 1,
    padding: Sequence[int] | int | str = 0,
    dilation: Sequence[int] | int = 1,
    groups: int = 1,
) -> Tensor:
    """Cross-correlates input with weight along its last two dimensions.

    input is ([batch,] channels, height, width) and weight is (filters, channels / groups, height,
    width). padding may also be "valid" or "same".
    """
    if isinstance(padding, str):
        return _ops.conv2d_padding(input, weight, bias, stride, padding, dilation, groups)
    return _ops.conv2d(input, weight, bias, stride, padding, dilation, groups)
