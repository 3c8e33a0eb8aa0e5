"""Pooling and unpooling.

Each kind is written once, and finds the function for its number of axes at the call, so that the
common ones do not import the rarer functions.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, ClassVar

from ..._tensor.tensor import Tensor
from .. import functional as F
from ._settings import Sizes, showing
from .module import Module
from .utils import _each, _single


class _Pool(Module):
    _function: ClassVar[str]  # its name in nn.functional


class _MaxPoolNd(_Pool):
    def __init__(
        self,
        kernel_size: Sizes,
        stride: Sizes | None = None,
        padding: Sizes = 0,
        dilation: Sizes = 1,
        return_indices: bool = False,
        ceil_mode: bool = False,
    ) -> None:
        super().__init__()
        self.kernel_size, self.stride = kernel_size, kernel_size if stride is None else stride
        self.padding, self.dilation = padding, dilation
        self.return_indices, self.ceil_mode = return_indices, ceil_mode

    def forward(self, input: Tensor) -> Any:
        window = (self.kernel_size, self.stride, self.padding, self.dilation)
        return getattr(F, self._function)(input, *window, self.ceil_mode, self.return_indices)

    extra_repr = showing("kernel_size", "stride", "padding", "dilation", "ceil_mode")


class MaxPool1d(_MaxPoolNd):
    """The maxima of windows over the last dimension, and if asked for, their indices."""

    _function = "max_pool1d"


class MaxPool2d(_MaxPoolNd):
    """The maxima of windows over the last two dimensions, and if asked for, their indices."""

    _function = "max_pool2d"


class MaxPool3d(_MaxPoolNd):
    """The maxima of windows over the last three dimensions, and if asked for, their indices."""

    _function = "max_pool3d"


class _MaxUnpoolNd(_Pool):
    _axes: ClassVar[int]

    def __init__(self, kernel_size: Sizes, stride: Sizes | None = None, padding: Sizes = 0) -> None:
        super().__init__()
        self.kernel_size = _each(kernel_size, self._axes)
        self.stride = _each(kernel_size if stride is None else stride, self._axes)
        self.padding = _each(padding, self._axes)

    def forward(
        self, input: Tensor, indices: Tensor, output_size: Sequence[int] | None = None
    ) -> Tensor:
        window = (self.kernel_size, self.stride, self.padding)
        output: Tensor = getattr(F, self._function)(input, indices, *window, output_size)
        return output

    extra_repr = showing("kernel_size", "stride", "padding")


class MaxUnpool1d(_MaxUnpoolNd):
    """Puts the results of MaxPool1d back at their indices, among zeros."""

    _function, _axes = "max_unpool1d", 1


class MaxUnpool2d(_MaxUnpoolNd):
    """Puts the results of MaxPool2d back at their indices, among zeros."""

    _function, _axes = "max_unpool2d", 2


class MaxUnpool3d(_MaxUnpoolNd):
    """Puts the results of MaxPool3d back at their indices, among zeros."""

    _function, _axes = "max_unpool3d", 3


class _AvgPoolNd(_Pool):
    def __init__(
        self,
        kernel_size: Sizes,
        stride: Sizes | None = None,
        padding: Sizes = 0,
        ceil_mode: bool = False,
        count_include_pad: bool = True,
        divisor_override: int | None = None,
    ) -> None:
        super().__init__()
        self.kernel_size, self.stride = kernel_size, kernel_size if stride is None else stride
        self.padding, self.ceil_mode = padding, ceil_mode
        self.count_include_pad, self.divisor_override = count_include_pad, divisor_override

    def forward(self, input: Tensor) -> Tensor:
        window = (self.kernel_size, self.stride, self.padding, self.ceil_mode)
        pool = getattr(F, self._function)
        output: Tensor = pool(input, *window, self.count_include_pad, self.divisor_override)
        return output

    extra_repr = showing("kernel_size", "stride", "padding")


class AvgPool1d(_AvgPoolNd):
    """The means of windows over the last dimension."""

    def __init__(
        self,
        kernel_size: Sizes,
        stride: Sizes | None = None,
        padding: Sizes = 0,
        ceil_mode: bool = False,
        count_include_pad: bool = True,
    ) -> None:
        step = None if stride is None else _single(stride)
        super().__init__(_single(kernel_size), step, _single(padding), ceil_mode, count_include_pad)

    def forward(self, input: Tensor) -> Tensor:
        window = (self.kernel_size, self.stride, self.padding, self.ceil_mode)
        return F.avg_pool1d(input, *window, self.count_include_pad)


class AvgPool2d(_AvgPoolNd):
    """The means of windows over the last two dimensions."""

    _function = "avg_pool2d"


class AvgPool3d(_AvgPoolNd):
    """The means of windows over the last three dimensions."""

    _function = "avg_pool3d"


class _LPPoolNd(_Pool):
    def __init__(
        self,
        norm_type: float,
        kernel_size: Sizes,
        stride: Sizes | None = None,
        ceil_mode: bool = False,
    ) -> None:
        super().__init__()
        self.norm_type, self.kernel_size = norm_type, kernel_size
        self.stride, self.ceil_mode = stride, ceil_mode

    def forward(self, input: Tensor) -> Tensor:
        window = (self.kernel_size, self.stride, self.ceil_mode)
        output: Tensor = getattr(F, self._function)(input, float(self.norm_type), *window)
        return output

    extra_repr = showing("norm_type", "kernel_size", "stride", "ceil_mode")


class LPPool1d(_LPPoolNd):
    """The roots of the sums of powers in windows over the last dimension."""

    _function = "lp_pool1d"


class LPPool2d(_LPPoolNd):
    """The roots of the sums of powers in windows over the last two dimensions."""

    _function = "lp_pool2d"


class LPPool3d(_LPPoolNd):
    """The roots of the sums of powers in windows over the last three dimensions."""

    _function = "lp_pool3d"


class _AdaptiveMaxPoolNd(_Pool):
    def __init__(
        self, output_size: Sequence[int | None] | int, return_indices: bool = False
    ) -> None:
        super().__init__()
        self.output_size, self.return_indices = output_size, return_indices

    def forward(self, input: Tensor) -> Any:
        return getattr(F, self._function)(input, self.output_size, self.return_indices)

    extra_repr = showing("output_size")


class AdaptiveMaxPool1d(_AdaptiveMaxPoolNd):
    """The maxima of windows that shrink the last dimension to output_size."""

    _function = "adaptive_max_pool1d"


class AdaptiveMaxPool2d(_AdaptiveMaxPoolNd):
    """The maxima of windows that shrink the last two dimensions to output_size."""

    _function = "adaptive_max_pool2d"


class AdaptiveMaxPool3d(_AdaptiveMaxPoolNd):
    """The maxima of windows that shrink the last three dimensions to output_size."""

    _function = "adaptive_max_pool3d"


class _AdaptiveAvgPoolNd(_Pool):
    def __init__(self, output_size: Sequence[int | None] | int) -> None:
        super().__init__()
        self.output_size = output_size

    def forward(self, input: Tensor) -> Tensor:
        output: Tensor = getattr(F, self._function)(input, self.output_size)
        return output

    extra_repr = showing("output_size")


class AdaptiveAvgPool1d(_AdaptiveAvgPoolNd):
    """The means of windows that shrink the last dimension to output_size."""

    _function = "adaptive_avg_pool1d"


class AdaptiveAvgPool2d(_AdaptiveAvgPoolNd):
    """The means of windows that shrink the last two dimensions to output_size."""

    _function = "adaptive_avg_pool2d"


class AdaptiveAvgPool3d(_AdaptiveAvgPoolNd):
    """The means of windows that shrink the last three dimensions to output_size."""

    _function = "adaptive_avg_pool3d"
