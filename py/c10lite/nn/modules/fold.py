"""Images as columns of patches, and back."""

from __future__ import annotations

from ..._tensor.tensor import Tensor
from .. import functional as F
from ._settings import Sizes, showing
from .module import Module


class Unfold(Module):
    """The patches that a window covers in each image, as the columns of a matrix."""

    def __init__(
        self, kernel_size: Sizes, dilation: Sizes = 1, padding: Sizes = 0, stride: Sizes = 1
    ) -> None:
        super().__init__()
        self.kernel_size, self.dilation = kernel_size, dilation
        self.padding, self.stride = padding, stride

    def forward(self, input: Tensor) -> Tensor:
        return F.unfold(input, self.kernel_size, self.dilation, self.padding, self.stride)

    extra_repr = showing("kernel_size", "dilation", "padding", "stride")


class Fold(Module):
    """Adds up columns such as those of Unfold, each at its patch in an image of output_size."""

    def __init__(
        self,
        output_size: Sizes,
        kernel_size: Sizes,
        dilation: Sizes = 1,
        padding: Sizes = 0,
        stride: Sizes = 1,
    ) -> None:
        super().__init__()
        self.output_size, self.kernel_size = output_size, kernel_size
        self.dilation, self.padding = dilation, padding
        self.stride = stride

    def forward(self, input: Tensor) -> Tensor:
        window = (self.kernel_size, self.dilation, self.padding, self.stride)
        return F.fold(input, self.output_size, *window)

    extra_repr = showing("output_size", "kernel_size", "dilation", "padding", "stride")
