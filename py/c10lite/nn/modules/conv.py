"""Convolutions, and transposed ones."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, ClassVar

from ..._binding.arguments import DeviceLike
from ..._tensor.tensor import Tensor
from ..._types.dtype import dtype as DType
from .. import functional as F
from ..parameter import Parameter, is_lazy
from ._settings import Sizes, changed, check_ndim, describe
from ._weights import add_weights, leave_uninitialized, materialize, reset_by_fan_in
from .lazy import LazyModuleMixin
from .module import Module
from .utils import _each, _reverse_repeat_tuple

_PADDING_MODES = ("zeros", "reflect", "replicate", "circular")


def _check_groups(layer: _ConvNd, in_channels: int) -> None:
    groups = layer.groups
    if groups <= 0 or in_channels % groups or layer.out_channels % groups:
        raise ValueError(
            f"{type(layer).__name__}: {in_channels} input and {layer.out_channels} output channels "
            f"do not both divide into {groups} groups"
        )


def _check_padding(layer: _ConvNd) -> None:
    name, padding, mode = type(layer).__name__, layer.padding, layer.padding_mode
    if isinstance(padding, str) and padding not in ("same", "valid"):
        raise ValueError(f"{name}: padding may be 'same' or 'valid', not {padding!r}")
    if padding == "same" and any(step != 1 for step in layer.stride):
        raise ValueError(f"{name}: padding='same' needs a stride of 1, not {layer.stride}")
    if mode not in _PADDING_MODES:
        raise ValueError(f"{name}: padding_mode must be one of {_PADDING_MODES}, not {mode!r}")


def _margins(layer: _ConvNd) -> Sequence[int]:
    """The padding as `pad` takes it. "same" puts an odd element at the end."""
    if not isinstance(layer.padding, str):
        return _reverse_repeat_tuple(layer.padding, 2)
    margins: list[int] = []
    for size, dilation in zip(layer.kernel_size, layer.dilation, strict=True):
        total = dilation * (size - 1) if layer.padding == "same" else 0
        margins[:0] = total // 2, total - total // 2
    return margins


def _weight_shape(layer: _ConvNd) -> tuple[int, ...]:
    if layer.transposed:
        return (layer.in_channels, layer.out_channels // layer.groups, *layer.kernel_size)
    return (layer.out_channels, layer.in_channels // layer.groups, *layer.kernel_size)


class _ConvNd(Module):
    """Its sizes have one item for each axis."""

    weight: Parameter
    bias: Parameter
    _axes: ClassVar[int]
    _function: ClassVar[str]  # its name in nn.functional, which imports the rarer ones late

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: tuple[int, ...],
        stride: tuple[int, ...],
        padding: tuple[int, ...] | str,
        dilation: tuple[int, ...],
        transposed: bool,
        output_padding: tuple[int, ...],
        groups: int,
        bias: bool,
        padding_mode: str,
        device: DeviceLike | None = None,
        dtype: DType | None = None,
    ) -> None:
        super().__init__()
        self.in_channels, self.out_channels, self.groups = in_channels, out_channels, groups
        self.kernel_size, self.stride, self.dilation = kernel_size, stride, dilation
        self.padding, self.padding_mode = padding, padding_mode
        self.transposed, self.output_padding = transposed, output_padding
        _check_groups(self, in_channels)
        _check_padding(self)
        self._reversed_padding_repeated_twice = _margins(self)
        shape = _weight_shape(self)
        add_weights(self, device, dtype, weight=shape, bias=(out_channels,) if bias else None)
        self.reset_parameters()

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        if "transposed" not in state:  # release 0.1.0 pickled it
            self.transposed, self.output_padding = False, (0,) * len(self.kernel_size)
            self._reversed_padding_repeated_twice = _margins(self)

    def reset_parameters(self) -> None:
        reset_by_fan_in(self.weight, self.bias)

    def extra_repr(self) -> str:
        zeros, ones = (0,) * len(self.kernel_size), (1,) * len(self.kernel_size)
        settings = [
            f"{self.in_channels}, {self.out_channels}, {describe(self, 'kernel_size', 'stride')}",
            *changed(self, padding=zeros, dilation=ones, output_padding=zeros, groups=1),
            *(["bias=False"] if self.bias is None else []),
            *changed(self, padding_mode="zeros"),
        ]
        return ", ".join(settings)


class _Conv(_ConvNd):
    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: Sizes,
        stride: Sizes = 1,
        padding: Sizes | str = 0,
        dilation: Sizes = 1,
        groups: int = 1,
        bias: bool = True,
        padding_mode: str = "zeros",
        device: DeviceLike | None = None,
        dtype: DType | None = None,
    ) -> None:
        axes = self._axes
        margins = padding if isinstance(padding, str) else _each(padding, axes)
        sizes = (in_channels, out_channels, _each(kernel_size, axes), _each(stride, axes))
        spacing = (margins, _each(dilation, axes), False, (0,) * axes)
        super().__init__(*sizes, *spacing, groups, bias, padding_mode, device, dtype)

    def _conv_forward(self, input: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        convolve, padding = getattr(F, self._function), self.padding
        if self.padding_mode != "zeros":
            input = F.pad(input, self._reversed_padding_repeated_twice, self.padding_mode)
            padding = (0,) * self._axes
        output: Tensor = convolve(
            input, weight, bias, self.stride, padding, self.dilation, self.groups
        )
        return output

    def forward(self, input: Tensor) -> Tensor:
        return self._conv_forward(input, self.weight, self.bias)


class Conv1d(_Conv):
    """Cross-correlates ([batch,] in_channels, width) with out_channels filters."""

    _function, _axes = "conv1d", 1


class Conv2d(_Conv):
    """Cross-correlates ([batch,] in_channels, height, width) with out_channels filters."""

    _function, _axes = "conv2d", 2


class Conv3d(_Conv):
    """Cross-correlates ([batch,] in_channels, depth, height, width) with out_channels filters."""

    _function, _axes = "conv3d", 3


class _ConvTransposeNd(_ConvNd):
    padding: tuple[int, ...]

    def _output_padding(
        self,
        input: Tensor,
        output_size: Sequence[int] | None,
        stride: Sequence[int],
        padding: Sequence[int],
        kernel_size: Sequence[int],
        num_spatial_dims: int,
        dilation: Sequence[int] | None = None,
    ) -> Sequence[int]:
        """That which gives output_size: a size for each axis, or for each of input's dimensions."""
        if output_size is None:
            return self.output_padding
        name, axes = type(self).__name__, num_spatial_dims
        if len(output_size) not in (axes, input.ndim):
            raise ValueError(
                f"{name}: output_size must have {axes} or {input.ndim} items, but is {output_size}"
            )
        window = zip(kernel_size, stride, padding, dilation or (1,) * axes, strict=True)
        least = [
            (input.size(axis) - 1) * step - 2 * margin + gap * (size - 1) + 1
            for axis, (size, step, margin, gap) in enumerate(window, -axes)
        ]
        extra = [wanted - n for wanted, n in zip(output_size[-axes:], least, strict=True)]
        if not all(0 <= n < step for n, step in zip(extra, stride, strict=True)):
            raise ValueError(
                f"{name}: output_size must be {least}, or larger by less than the stride {stride}, "
                f"but is {output_size}"
            )
        return extra


class _ConvTranspose(_ConvTransposeNd):
    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: Sizes,
        stride: Sizes = 1,
        padding: Sizes = 0,
        output_padding: Sizes = 0,
        groups: int = 1,
        bias: bool = True,
        dilation: Sizes = 1,
        padding_mode: str = "zeros",
        device: DeviceLike | None = None,
        dtype: DType | None = None,
    ) -> None:
        if padding_mode != "zeros" or isinstance(padding, str):
            raise ValueError(
                f"{type(self).__name__}: padding must be in numbers and of the mode 'zeros', but "
                f"is {padding!r} of the mode {padding_mode!r}"
            )
        axes = self._axes
        sizes = (in_channels, out_channels, _each(kernel_size, axes), _each(stride, axes))
        spacing = (_each(padding, axes), _each(dilation, axes), True, _each(output_padding, axes))
        super().__init__(*sizes, *spacing, groups, bias, padding_mode, device, dtype)

    def forward(self, input: Tensor, output_size: Sequence[int] | None = None) -> Tensor:
        """With a stride, several sizes convolve to that of input. output_size picks one."""
        stride, padding, dilation = self.stride, self.padding, self.dilation
        extra = self._output_padding(
            input, output_size, stride, padding, self.kernel_size, self._axes, dilation
        )
        output: Tensor = getattr(F, self._function)(
            input, self.weight, self.bias, stride, padding, extra, self.groups, dilation
        )
        return output


class ConvTranspose1d(_ConvTranspose):
    """The transpose of Conv1d, which is also its gradient. A stride enlarges the input."""

    _function, _axes = "conv_transpose1d", 1


class ConvTranspose2d(_ConvTranspose):
    """The transpose of Conv2d, which is also its gradient. A stride enlarges the input."""

    _function, _axes = "conv_transpose2d", 2


class ConvTranspose3d(_ConvTranspose):
    """The transpose of Conv3d, which is also its gradient. A stride enlarges the input."""

    _function, _axes = "conv_transpose3d", 3


class _LazyConvXdMixin(LazyModuleMixin, _ConvNd):
    def reset_parameters(self) -> None:
        if self.in_channels:
            super().reset_parameters()

    def _get_in_channels(self, input: Tensor) -> int:
        if not is_lazy(self.weight):
            return self.weight.size(0) if self.transposed else self.weight.size(1) * self.groups
        check_ndim(self, input, (self._axes + 1, self._axes + 2), RuntimeError)
        return input.size(-self._axes - 1)

    def initialize_parameters(self, input: Tensor, *args: Any, **kwargs: Any) -> None:
        _check_groups(self, in_channels := self._get_in_channels(input))
        self.in_channels = in_channels
        materialize(self, weight=_weight_shape(self), bias=(self.out_channels,))


class _LazyConv(_LazyConvXdMixin):
    def __init__(
        self,
        out_channels: int,
        kernel_size: Sizes,
        stride: Sizes = 1,
        padding: Sizes | str = 0,
        dilation: Sizes = 1,
        groups: int = 1,
        bias: bool = True,
        padding_mode: str = "zeros",
        device: DeviceLike | None = None,
        dtype: DType | None = None,
    ) -> None:
        window = (kernel_size, stride, padding, dilation)
        super().__init__(0, out_channels, *window, groups, bias, padding_mode, device, dtype)
        leave_uninitialized(self, "weight", "bias")


class _LazyConvTranspose(_LazyConvXdMixin):
    def __init__(
        self,
        out_channels: int,
        kernel_size: Sizes,
        stride: Sizes = 1,
        padding: Sizes = 0,
        output_padding: Sizes = 0,
        groups: int = 1,
        bias: bool = True,
        dilation: Sizes = 1,
        padding_mode: str = "zeros",
        device: DeviceLike | None = None,
        dtype: DType | None = None,
    ) -> None:
        options = (output_padding, groups, bias, dilation, padding_mode, device, dtype)
        super().__init__(0, out_channels, kernel_size, stride, padding, *options)
        leave_uninitialized(self, "weight", "bias")


class LazyConv1d(_LazyConv, Conv1d):
    """A Conv1d that takes in_channels from its first input."""

    cls_to_become = Conv1d


class LazyConv2d(_LazyConv, Conv2d):
    """A Conv2d that takes in_channels from its first input."""

    cls_to_become = Conv2d


class LazyConv3d(_LazyConv, Conv3d):
    """A Conv3d that takes in_channels from its first input."""

    cls_to_become = Conv3d


class LazyConvTranspose1d(_LazyConvTranspose, ConvTranspose1d):
    """A ConvTranspose1d that takes in_channels from its first input."""

    cls_to_become = ConvTranspose1d


class LazyConvTranspose2d(_LazyConvTranspose, ConvTranspose2d):
    """A ConvTranspose2d that takes in_channels from its first input."""

    cls_to_become = ConvTranspose2d


class LazyConvTranspose3d(_LazyConvTranspose, ConvTranspose3d):
    """A ConvTranspose3d that takes in_channels from its first input."""

    cls_to_become = ConvTranspose3d
