"""im2col and col2im, by the names and with the defaults that nn.functional gives them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ... import _ops
from ..._binding.error_names import NamingErrors
from ..modules.utils import _pair, _single, _triple

if TYPE_CHECKING:
    from ..._tensor.tensor import Tensor

__all__ = ["_pair", "_single", "_triple", "fold", "unfold"]  # libraries take the first three here

_Sizes = Sequence[int] | int


def unfold(
    input: Tensor,
    kernel_size: _Sizes,
    dilation: _Sizes = 1,
    padding: _Sizes = 0,
    stride: _Sizes = 1,
) -> Tensor:
    """The patches that a window covers in each image, as the columns of a matrix."""
    with NamingErrors("unfold"):
        return _ops.im2col(input, kernel_size, dilation, padding, stride)


def fold(
    input: Tensor,
    output_size: _Sizes,
    kernel_size: _Sizes,
    dilation: _Sizes = 1,
    padding: _Sizes = 0,
    stride: _Sizes = 1,
) -> Tensor:
    """Adds up columns such as those of unfold, each at its patch in an image of output_size."""
    with NamingErrors("fold"):
        return _ops.col2im(input, output_size, kernel_size, dilation, padding, stride)
