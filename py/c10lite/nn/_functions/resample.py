"""interpolate, where one size or factor can stand for every axis, and its older names."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from typing import TYPE_CHECKING, TypeVar

from ... import _more_ops

if TYPE_CHECKING:
    from ..._tensor.tensor import Tensor

__all__ = ["interpolate", "upsample", "upsample_bilinear", "upsample_nearest"]

_Number = TypeVar("_Number", int, float)
_Sizes = Sequence[int] | int | None
_Factors = Sequence[float] | float | None


def _for_each_axis(
    input: Tensor, value: Sequence[_Number] | _Number | None
) -> Sequence[_Number] | None:
    if value is None or isinstance(value, Sequence):
        return value
    return [value] * (input.dim() - 2)


def interpolate(
    input: Tensor,
    size: _Sizes = None,
    scale_factor: _Factors = None,
    mode: str = "nearest",
    align_corners: bool | None = None,
    recompute_scale_factor: bool | None = None,
    antialias: bool = False,
) -> Tensor:
    """Resizes the dimensions after the first two, to `size` or by `scale_factor`.

    `mode` is nearest, nearest-exact, linear, bilinear, trilinear, bicubic, lanczos or area.
    """
    sizes, factors = _for_each_axis(input, size), _for_each_axis(input, scale_factor)
    return _more_ops.interpolate(
        input, sizes, factors, mode, align_corners, recompute_scale_factor, antialias
    )


def _warn_of(name: str) -> None:
    warnings.warn(f"{name} is deprecated; call nn.functional.interpolate", stacklevel=3)


def upsample(
    input: Tensor,
    size: _Sizes = None,
    scale_factor: _Factors = None,
    mode: str = "nearest",
    align_corners: bool | None = None,
) -> Tensor:
    """The deprecated name of interpolate."""
    _warn_of("upsample")
    return interpolate(input, size, scale_factor, mode, align_corners)


def upsample_nearest(input: Tensor, size: _Sizes = None, scale_factor: _Factors = None) -> Tensor:
    """A deprecated name for interpolate in the mode nearest."""
    _warn_of("upsample_nearest")
    return interpolate(input, size, scale_factor)


def upsample_bilinear(input: Tensor, size: _Sizes = None, scale_factor: _Factors = None) -> Tensor:
    """A deprecated name for interpolate in the mode bilinear, with the corners aligned."""
    _warn_of("upsample_bilinear")
    return interpolate(input, size, scale_factor, "bilinear", align_corners=True)
