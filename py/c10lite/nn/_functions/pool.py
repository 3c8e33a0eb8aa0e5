"""Pooling with optional indices, and with sizes that come from the input.

Each kind is written once for any number of axes. It finds its op at the call, so that the common
ones do not import the rarer ops.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from ... import _ops
from ..._binding.error_names import NamingErrors
from ..._binding.handles import TensorBase
from ..._binding.publish import named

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
_AXES = {1: "the last dimension", 2: "the last two dimensions", 3: "the last three dimensions"}


def _max_pool_doc(windows: str, axes: int, always_indices: bool) -> str:
    condition = "whatever return_indices says" if always_indices else "if asked for"
    return f"The maxima of {windows} {_AXES[axes]}, and {condition}, their row-major indices there."


def _max_pool(axes: int, always_indices: bool = False) -> Callable[..., Any]:
    plain, with_indices = f"max_pool{axes}d", f"max_pool{axes}d_with_indices"

    def pool(
        input: Tensor,
        kernel_size: _Sizes,
        stride: _Sizes | None = None,
        padding: _Sizes = 0,
        dilation: _Sizes = 1,
        ceil_mode: bool = False,
        return_indices: bool = False,
    ) -> Any:
        op = getattr(_ops, with_indices if always_indices or return_indices else plain)
        return op(input, kernel_size, stride, padding, dilation, ceil_mode)

    doc = _max_pool_doc("windows over", axes, always_indices)
    return named(with_indices if always_indices else plain, doc, pool)


def _require_tensor(name: str, input: object) -> None:
    if not isinstance(input, TensorBase):
        raise TypeError(f"{name}: argument 'input' must be a Tensor, not {type(input).__name__}")


def _adaptive_sizes(name: str, input: Tensor, output_size: _OutputSizes, axes: int) -> list[int]:
    _require_tensor(name, input)
    if not isinstance(output_size, Sequence):
        return [output_size] * axes
    shape = input.shape
    if len(shape) <= len(output_size):
        raise ValueError(
            f"{name}: an output_size of {tuple(output_size)} needs an input of more "
            f"than {len(output_size)} dimensions, but its shape is {list(shape)}"
        )
    return [shape[i] if n is None else n for i, n in enumerate(output_size, -len(output_size))]


def _adaptive_avg_pool(axes: int) -> Callable[..., Tensor]:
    name = f"adaptive_avg_pool{axes}d"

    def pool(input: Tensor, output_size: _OutputSizes) -> Any:
        return getattr(_ops, name)(input, _adaptive_sizes(name, input, output_size, axes))

    doc = f"The means of windows that cover {_AXES[axes]}. A size of None keeps the input's."
    return named(name, doc, pool)


def _adaptive_max_pool(axes: int, always_indices: bool = False) -> Callable[..., Any]:
    name = f"adaptive_max_pool{axes}d"

    def pool(input: Tensor, output_size: _OutputSizes, return_indices: bool = False) -> Any:
        sizes = output_size if axes == 1 else _adaptive_sizes(name, input, output_size, axes)
        result = getattr(_ops, name)(input, sizes)
        return result if always_indices or return_indices else result[0]

    doc = _max_pool_doc("windows that cover", axes, always_indices)
    return named(f"{name}_with_indices" if always_indices else name, doc, pool)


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
    _require_tensor(name, input)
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


def _max_unpool(axes: int) -> Callable[..., Tensor]:
    def unpool(
        input: Tensor,
        indices: Tensor,
        kernel_size: _Sizes,
        stride: _Sizes | None = None,
        padding: _Sizes = 0,
        output_size: Sequence[int] | None = None,
    ) -> Tensor:
        sizes = _unpooled_sizes(input, axes, kernel_size, stride, padding, output_size)
        if axes == 1:
            with NamingErrors("max_unpool1d"):
                rows = _ops.unsqueeze(input, -2), _ops.unsqueeze(indices, -2)
                return _ops.max_unpool2d(*rows, [1, *sizes]).squeeze(-2)
        if axes == 2:
            return _ops.max_unpool2d(input, indices, sizes)
        steps = kernel_size if stride is None else stride
        return _ops.max_unpool3d(input, indices, sizes, steps, padding)

    doc = f"Puts the results of max_pool{axes}d back at their indices, among zeros."
    return named(f"max_unpool{axes}d", doc, unpool)


max_pool1d = _max_pool(1)
max_pool2d = _max_pool(2)
max_pool3d = _max_pool(3)
max_unpool1d = _max_unpool(1)
max_unpool2d = _max_unpool(2)
max_unpool3d = _max_unpool(3)
adaptive_avg_pool2d = _adaptive_avg_pool(2)
adaptive_avg_pool3d = _adaptive_avg_pool(3)
adaptive_max_pool1d = _adaptive_max_pool(1)
adaptive_max_pool2d = _adaptive_max_pool(2)
adaptive_max_pool3d = _adaptive_max_pool(3)
max_pool1d_with_indices = _max_pool(1, always_indices=True)
max_pool2d_with_indices = _max_pool(2, always_indices=True)
max_pool3d_with_indices = _max_pool(3, always_indices=True)
adaptive_max_pool1d_with_indices = _adaptive_max_pool(1, always_indices=True)
adaptive_max_pool2d_with_indices = _adaptive_max_pool(2, always_indices=True)
adaptive_max_pool3d_with_indices = _adaptive_max_pool(3, always_indices=True)
