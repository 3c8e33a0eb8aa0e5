"""The pooling functions whose arguments a schema cannot spell."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal, overload

from .. import _ops
from .._binding.handles import TensorBase

if TYPE_CHECKING:
    from .._tensor.tensor import Tensor

_Pair = Sequence[int] | int


@overload
def max_pool2d(
    input: Tensor,
    kernel_size: _Pair,
    stride: _Pair | None = None,
    padding: _Pair = 0,
    dilation: _Pair = 1,
    ceil_mode: bool = False,
    return_indices: Literal[False] = False,
) -> Tensor: ...
@overload
def max_pool2d(
    input: Tensor,
    kernel_size: _Pair,
    stride: _Pair | None = None,
    padding: _Pair = 0,
    dilation: _Pair = 1,
    ceil_mode: bool = False,
    *,
    return_indices: Literal[True],
) -> tuple[Tensor, Tensor]: ...
@overload
def max_pool2d(
    input: Tensor,
    kernel_size: _Pair,
    stride: _Pair | None = None,
    padding: _Pair = 0,
    dilation: _Pair = 1,
    ceil_mode: bool = False,
    return_indices: bool = False,
) -> Tensor | tuple[Tensor, Tensor]: ...
def max_pool2d(
    input: Tensor,
    kernel_size: _Pair,
    stride: _Pair | None = None,
    padding: _Pair = 0,
    dilation: _Pair = 1,
    ceil_mode: bool = False,
    return_indices: bool = False,
) -> Tensor | tuple[Tensor, Tensor]:
    """The largest element of each window, and if asked for, its row-major index in its plane."""
    if not return_indices:
        return _ops.max_pool2d(input, kernel_size, stride, padding, dilation, ceil_mode)
    result = _ops.max_pool2d_indices(input, kernel_size, stride, padding, dilation, ceil_mode)
    return result.values, result.indices


def adaptive_avg_pool2d(input: Tensor, output_size: Sequence[int | None] | int) -> Tensor:
    """The means of windows that cover the last two dimensions. A size of None keeps the input's."""
    if not isinstance(input, TensorBase):
        raise TypeError(
            f"adaptive_avg_pool2d: argument 'input' must be a Tensor, not {type(input).__name__}"
        )
    if not isinstance(output_size, Sequence):
        return _ops.adaptive_avg_pool2d(input, (output_size, output_size))
    shape = input.shape
    if len(shape) <= len(output_size):
        raise ValueError(
            f"adaptive_avg_pool2d: an output_size of {tuple(output_size)} needs an input of more "
            f"than {len(output_size)} dimensions, but its shape is {list(shape)}"
        )
    sizes = [shape[i] if n is None else n for i, n in enumerate(output_size, -len(output_size))]
    return _ops.adaptive_avg_pool2d(input, sizes)
