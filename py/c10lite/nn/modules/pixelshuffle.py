"""Trading channels for resolution, and back."""

from __future__ import annotations

from ..._tensor.tensor import Tensor
from .. import functional as F
from ._settings import showing
from .module import Module


class PixelShuffle(Module):
    """Turns (..., channels * r * r, height, width) into (..., channels, height * r, width * r)."""

    def __init__(self, upscale_factor: int) -> None:
        super().__init__()
        self.upscale_factor = upscale_factor

    def forward(self, input: Tensor) -> Tensor:
        return F.pixel_shuffle(input, self.upscale_factor)

    extra_repr = showing("upscale_factor")


class PixelUnshuffle(Module):
    """Undoes PixelShuffle."""

    def __init__(self, downscale_factor: int) -> None:
        super().__init__()
        self.downscale_factor = downscale_factor

    def forward(self, input: Tensor) -> Tensor:
        return F.pixel_unshuffle(input, self.downscale_factor)

    extra_repr = showing("downscale_factor")
