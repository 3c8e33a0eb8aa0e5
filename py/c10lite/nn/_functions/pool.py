"""Pooling with optional indices, and with sizes that come from the input."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal, overload

from ... import _ops
from ..._binding.handles import TensorBase

if TYPE_CHECKING:
    from ..._tensor.tensor import Tensor

__all__ = [
    "adaptive_avg_pool2d",
    "adaptive_avg_pool3d",
    "adaptive_max_pool1d",
    "adaptive_max_pool1d_with_indices",
    "adaptive_max_pool2d",
    "adaptive_max_pool2d_with_indices",
    "adaptive_max_pool3d",
    "adaptive_max_pool3d_with_indices",
    "max_pool1d",
    "max_pool1d_with_indices",
    "max_pool2d",
    "max_pool2d_with_indices",
    "max_pool3d",
    "max_pool3d_with_indices",
    "max_unpool1d",
    "max_unpool2d",
    "max_unpool3d",
]

_Sizes = Sequence[int] | int
_OutputSizes = Sequence[int | None] | int


@overload
def max_pool2d(
    input: Tensor,
    kernel_size: _Sizes,
    stride: _Sizes | None = None,
    padding: _Sizes = 0,
    dilation: _Sizes = 1,
    ceil_mode: bool = False,
    return_indices: Literal[False] = False,
) -> Tensor: ...


@overload
def max_pool2d(
    input: Tensor,
    kernel_size: _Sizes,
    stride: _Sizes | None = None,
    padding: _Sizes = 0,
    dilation: _Sizes = 1,
    ceil_mode: bool = False,
    *,
    return_indices: Literal[True],
) -> tuple[Tensor, Tensor]: ...


@overload
def max_pool2d(
    input: Tensor,
    kernel_size: _Sizes,
    stride: _Sizes | None = None,
    padding: _Sizes = 0,
    dilation: _Sizes = 1,
    ceil_mode: bool = False,
    return_indices: bool = False,
) -> Tensor | tuple[Tensor, Tensor]: ...


def max_pool2d(
    input: Tensor,
    kernel_size: _Sizes,
    stride: _Sizes | None = None,
    padding: _Sizes = 0,
    dilation: _Sizes = 1,
    ceil_mode: bool = False,
    return_indices: bool = False,
) -> Tensor | tuple[Tensor, Tensor]:
    """The largest element of each window, and if asked for, its row-major index in its plane."""
    if not return_indices:
        return _ops.max_pool2d(input, kernel_size, stride, padding, dilation, ceil_mode)
    result = _ops.max_pool2d_indices(input, kernel_size, stride, padding, dilation, ceil_mode)
    return result.values, result.indices


def max_pool1d(
    input: Tensor,
    kernel_size: _Sizes,
    stride: _Sizes | None = None,
    padding: _Sizes = 0,
    dilation: _Sizes = 1,
    ceil_mode: bool = False,
    return_indices: bool = False,
) -> Any:
    """max_pool2d over the last dimension."""
    pool = _ops.max_pool1d_with_indices if return_indices else _ops.max_pool1d
    return pool(input, kernel_size, stride, padding, dilation, ceil_mode)


def max_pool3d(
    input: Tensor,
    kernel_size: _Sizes,
    stride: _Sizes | None = None,
    padding: _Sizes = 0,
    dilation: _Sizes = 1,
    ceil_mode: bool = False,
    return_indices: bool = False,
) -> Any:
    """max_pool2d over the last three dimensions."""
    pool = _ops.max_pool3d_with_indices if return_indices else _ops.max_pool3d
    return pool(input, kernel_size, stride, padding, dilation, ceil_mode)


def max_pool1d_with_indices(
    input: Tensor,
    kernel_size: _Sizes,
    stride: _Sizes | None = None,
    padding: _Sizes = 0,
    dilation: _Sizes = 1,
    ceil_mode: bool = False,
    return_indices: bool = False,
) -> tuple[Tensor, Tensor]:
    """max_pool1d with the indices, whatever return_indices says."""
    return _ops.max_pool1d_with_indices(input, kernel_size, stride, padding, dilation, ceil_mode)


def max_pool2d_with_indices(
    input: Tensor,
    kernel_size: _Sizes,
    stride: _Sizes | None = None,
    padding: _Sizes = 0,
    dilation: _Sizes = 1,
    ceil_mode: bool = False,
    return_indices: bool = False,
) -> tuple[Tensor, Tensor]:
    """max_pool2d with the indices, whatever return_indices says."""
    return _ops.max_pool2d_with_indices(input, kernel_size, stride, padding, dilation, ceil_mode)


def max_pool3d_with_indices(
    input: Tensor,
    kernel_size: _Sizes,
    stride: _Sizes | None = None,
    padding: _Sizes = 0,
    dilation: _Sizes = 1,
    ceil_mode: bool = False,
    return_indices: bool = False,
) -> tuple[Tensor, Tensor]:
    """max_pool3d with the indices, whatever return_indices says."""
    return _ops.max_pool3d_with_indices(input, kernel_size, stride, padding, dilation, ceil_mode)


def _adaptive_sizes(name: str, input: Tensor, output_size: _OutputSizes, axes: int) -> list[int]:
    if not isinstance(input, TensorBase):
        raise TypeError(f"{name}: argument 'input' must be a Tensor, not {type(input).__name__}")
    if not isinstance(output_size, Sequence):
        return [output_size] * axes
    shape = input.shape
    if len(shape) <= len(output_size):
        raise ValueError(
            f"{name}: an output_size of {tuple(output_size)} needs an input of more "
            f"than {len(output_size)} dimensions, but its shape is {list(shape)}"
        )
    return [shape[i] if n is None else n for i, n in enumerate(output_size, -len(output_size))]


def adaptive_avg_pool2d(input: Tensor, output_size: _OutputSizes) -> Tensor:
    """The means of windows that cover the last two dimensions. A size of None keeps the input's."""
    sizes = _adaptive_sizes("adaptive_avg_pool2d", input, output_size, 2)
    return _ops.adaptive_avg_pool2d(input, sizes)


def adaptive_avg_pool3d(input: Tensor, output_size: _OutputSizes) -> Tensor:
    """The means of windows that cover the last 3 dimensions. A size of None keeps the input's."""
    sizes = _adaptive_sizes("adaptive_avg_pool3d", input, output_size, 3)
    return _ops.adaptive_avg_pool3d(input, sizes)


def adaptive_max_pool1d_with_indices(
    input: Tensor, output_size: _Sizes, return_indices: bool = False
) -> tuple[Tensor, Tensor]:
    """adaptive_max_pool1d with the indices, whatever return_indices says."""
    return _ops.adaptive_max_pool1d(input, output_size)


def adaptive_max_pool1d(input: Tensor, output_size: _Sizes, return_indices: bool = False) -> Any:
    """The maxima of windows that cover the last dimension, and perhaps their indices."""
    result = adaptive_max_pool1d_with_indices(input, output_size)
    return result if return_indices else result[0]


def adaptive_max_pool2d_with_indices(
    input: Tensor, output_size: _OutputSizes, return_indices: bool = False
) -> tuple[Tensor, Tensor]:
    """adaptive_max_pool2d with the indices, whatever return_indices says."""
    sizes = _adaptive_sizes("adaptive_max_pool2d", input, output_size, 2)
    return _ops.adaptive_max_pool2d(input, sizes)


def adaptive_max_pool2d(
    input: Tensor, output_size: _OutputSizes, return_indices: bool = False
) -> Any:
    """The maxima of windows that cover the last two dimensions, and perhaps their indices."""
    result = adaptive_max_pool2d_with_indices(input, output_size)
    return result if return_indices else result[0]


def adaptive_max_pool3d_with_indices(
    input: Tensor, output_size: _OutputSizes, return_indices: bool = False
) -> tuple[Tensor, Tensor]:
    """adaptive_max_pool3d with the indices, whatever return_indices says."""
    sizes = _adaptive_sizes("adaptive_max_pool3d", input, output_size, 3)
    return _ops.adaptive_max_pool3d(input, sizes)


def adaptive_max_pool3d(
    input: Tensor, output_size: _OutputSizes, return_indices: bool = False
) -> Any:
    """The maxima of windows that cover the last three dimensions, and perhaps their indices."""
    result = adaptive_max_pool3d_with_indices(input, output_size)
    return result if return_indices else result[0]


def _for_each_axis(name: str, option: str, values: _Sizes, axes: int) -> list[int]:
    items = list(values) if isinstance(values, Sequence) else [values] * axes
    if len(items) != axes:
        raise ValueError(f"{name}: {option} must have one value for each axis, but is {values}")
    return items


def _unpooled_sizes(
    input: Tensor,
    axes: int,
    kernel_size: _Sizes,
    stride: _Sizes | None,
    padding: _Sizes,
    output_size: Sequence[int] | None,
) -> list[int]:
    """The plane that pools to the input's. output_size may differ from it by under a stride."""
    name = f"max_unpool{axes}d"
    if not isinstance(input, TensorBase):
        raise TypeError(f"{name}: argument 'input' must be a Tensor, not {type(input).__name__}")
    if input.ndim <= axes:
        raise RuntimeError(f"{name}: an input of shape {list(input.shape)} has too few dimensions")
    kernels = _for_each_axis(name, "kernel_size", kernel_size, axes)
    strides = kernels if stride is None else _for_each_axis(name, "stride", stride, axes)
    paddings = _for_each_axis(name, "padding", padding, axes)
    along = zip(input.shape[-axes:], kernels, strides, paddings, strict=True)
    usual = [(size - 1) * step + kernel - 2 * pad for size, kernel, step, pad in along]
    sizes = usual
    if output_size is not None:
        sizes = list(output_size[2:] if len(output_size) == axes + 2 else output_size)
        if len(sizes) != axes or any(
            abs(a - b) >= step for a, b, step in zip(sizes, usual, strides, strict=True)
        ):
            raise ValueError(
                f"{name}: output_size must be less than a stride of {strides} from {usual}, "
                f"but is {list(output_size)}"
            )
    if min(sizes) < 0:
        raise ValueError(f"{name}: the output cannot have the negative sizes of {sizes}")
    return sizes


def max_unpool1d(
    input: Tensor,
    indices: Tensor,
    kernel_size: _Sizes,
    stride: _Sizes | None = None,
    padding: _Sizes = 0,
    output_size: Sequence[int] | None = None,
) -> Tensor:
    """Puts the results of max_pool1d back at their indices, among zeros."""
    sizes = _unpooled_sizes(input, 1, kernel_size, stride, padding, output_size)
    rows = _ops.unsqueeze(input, -2), _ops.unsqueeze(indices, -2)
    return _ops.max_unpool2d(*rows, [1, *sizes]).squeeze(-2)


def max_unpool2d(
    input: Tensor,
    indices: Tensor,
    kernel_size: _Sizes,
    stride: _Sizes | None = None,
    padding: _Sizes = 0,
    output_size: Sequence[int] | None = None,
) -> Tensor:
    """Puts the results of max_pool2d back at their indices, among zeros."""
    sizes = _unpooled_sizes(input, 2, kernel_size, stride, padding, output_size)
    return _ops.max_unpool2d(input, indices, sizes)


def max_unpool3d(
    input: Tensor,
    indices: Tensor,
    kernel_size: _Sizes,
    stride: _Sizes | None = None,
    padding: _Sizes = 0,
    output_size: Sequence[int] | None = None,
) -> Tensor:
    """Puts the results of max_pool3d back at their indices, among zeros."""
    sizes = _unpooled_sizes(input, 3, kernel_size, stride, padding, output_size)
    return _ops.max_unpool3d(
        input, indices, sizes, kernel_size if stride is None else stride, padding
    )
