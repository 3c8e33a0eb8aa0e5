"""Padding. It is one size for all sides, or a pair for each dimension, from the last one back."""

from __future__ import annotations

from typing import ClassVar

from ..._tensor.tensor import Tensor
from .. import functional as F
from ._settings import Sizes, check_ndim, showing, showing_value
from .module import Module
from .utils import _each


class _PadNd(Module):
    _axes: ClassVar[int]
    _mode: ClassVar[str]

    def __init__(self, padding: Sizes) -> None:
        super().__init__()
        self.padding = _each(padding, 2 * self._axes)

    def forward(self, input: Tensor) -> Tensor:
        return F.pad(input, self.padding, self._mode)

    extra_repr = showing_value("padding")


class _ReflectionPadNd(_PadNd):
    _mode = "reflect"


class _ReplicationPadNd(_PadNd):
    _mode = "replicate"


class _CircularPadNd(_PadNd):
    _mode = "circular"

    def _check_input_dim(self, input: Tensor) -> None:
        check_ndim(self, input, (self._axes + 1, self._axes + 2))

    def forward(self, input: Tensor) -> Tensor:
        self._check_input_dim(input)
        return super().forward(input)


class _ConstantPadNd(_PadNd):
    def __init__(self, padding: Sizes, value: float) -> None:
        super().__init__(padding)
        self.value = value

    def forward(self, input: Tensor) -> Tensor:
        return F.pad(input, self.padding, "constant", self.value)

    extra_repr = showing("padding", "value")


class _ZeroPadNd(_ConstantPadNd):
    def __init__(self, padding: Sizes) -> None:
        super().__init__(padding, 0.0)

    extra_repr = showing_value("padding")


class ReflectionPad1d(_ReflectionPadNd):
    """Pads the last dimension by mirroring at the edges."""

    _axes = 1


class ReflectionPad2d(_ReflectionPadNd):
    """Pads the last two dimensions by mirroring at the edges."""

    _axes = 2


class ReflectionPad3d(_ReflectionPadNd):
    """Pads the last three dimensions by mirroring at the edges."""

    _axes = 3


class ReplicationPad1d(_ReplicationPadNd):
    """Pads the last dimension by repeating the edges."""

    _axes = 1


class ReplicationPad2d(_ReplicationPadNd):
    """Pads the last two dimensions by repeating the edges."""

    _axes = 2


class ReplicationPad3d(_ReplicationPadNd):
    """Pads the last three dimensions by repeating the edges."""

    _axes = 3


class CircularPad1d(_CircularPadNd):
    """Pads the last dimension by wrapping around."""

    _axes = 1


class CircularPad2d(_CircularPadNd):
    """Pads the last two dimensions by wrapping around."""

    _axes = 2


class CircularPad3d(_CircularPadNd):
    """Pads the last three dimensions by wrapping around."""

    _axes = 3


class ConstantPad1d(_ConstantPadNd):
    """Pads the last dimension with a value."""

    _axes = 1


class ConstantPad2d(_ConstantPadNd):
    """Pads the last two dimensions with a value."""

    _axes = 2


class ConstantPad3d(_ConstantPadNd):
    """Pads the last three dimensions with a value."""

    _axes = 3


class ZeroPad1d(_ZeroPadNd, ConstantPad1d):
    """Pads the last dimension with zeros."""


class ZeroPad2d(_ZeroPadNd, ConstantPad2d):
    """Pads the last two dimensions with zeros."""


class ZeroPad3d(_ZeroPadNd, ConstantPad3d):
    """Pads the last three dimensions with zeros."""
