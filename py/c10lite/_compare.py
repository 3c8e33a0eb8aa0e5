"""Comparisons of whole tensors, which give a Python bool."""

from __future__ import annotations

from typing import TYPE_CHECKING

from . import _ops
from ._binding.handles import TensorBase

if TYPE_CHECKING:
    from ._tensor.tensor import Tensor


def equal(input: Tensor, other: Tensor) -> bool:
    """Whether the two have the same shape and the same values. NaN equals nothing."""
    for name, value in (("input", input), ("other", other)):
        if not isinstance(value, TensorBase):
            kind = type(value).__name__
            raise TypeError(f"equal: argument {name!r} must be a Tensor, not {kind}")
    return input.shape == other.shape and bool(_ops.all(_ops.eq(input, other)))


def allclose(
    input: Tensor, other: Tensor, rtol: float = 1e-05, atol: float = 1e-08, equal_nan: bool = False
) -> bool:
    """Whether isclose holds for every pair of elements."""
    return bool(_ops.all(_ops.isclose(input, other, rtol, atol, equal_nan)))
