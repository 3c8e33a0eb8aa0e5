"""interpolate, as a module."""

from __future__ import annotations

from collections.abc import Sequence

from ..._tensor.tensor import Tensor
from .. import functional as F
from ._settings import Sizes, describe
from .module import Module

_Factors = Sequence[float] | float


class Upsample(Module):
    """Resizes the dimensions after the first two, to `size` or by `scale_factor`."""

    scale_factor: _Factors | None

    def __init__(
        self,
        size: Sizes | None = None,
        scale_factor: _Factors | None = None,
        mode: str = "nearest",
        align_corners: bool | None = None,
        recompute_scale_factor: bool | None = None,
    ) -> None:
        super().__init__()
        self.name, self.size, self.mode = type(self).__name__, size, mode
        if isinstance(scale_factor, Sequence):
            self.scale_factor = tuple(map(float, scale_factor))
        else:
            self.scale_factor = float(scale_factor) if scale_factor else None
        self.align_corners, self.recompute_scale_factor = align_corners, recompute_scale_factor

    def forward(self, input: Tensor) -> Tensor:
        method = (self.mode, self.align_corners, self.recompute_scale_factor)
        return F.interpolate(input, self.size, self.scale_factor, *method)

    def extra_repr(self) -> str:
        given = "size" if self.scale_factor is None else "scale_factor"
        return f"{describe(self, given)}, mode={self.mode!r}"


class UpsamplingNearest2d(Upsample):
    """Upsample in the mode nearest."""

    def __init__(self, size: Sizes | None = None, scale_factor: _Factors | None = None) -> None:
        super().__init__(size, scale_factor, "nearest")


class UpsamplingBilinear2d(Upsample):
    """Upsample in the mode bilinear, with the corners aligned."""

    def __init__(self, size: Sizes | None = None, scale_factor: _Factors | None = None) -> None:
        super().__init__(size, scale_factor, "bilinear", align_corners=True)
