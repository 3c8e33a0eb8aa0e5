"""clamp, whose bounds are either numbers or tensors."""

from __future__ import annotations

from typing import TYPE_CHECKING

from . import _ops
from ._binding.handles import TensorBase

if TYPE_CHECKING:
    from ._binding.arguments import Number
    from ._tensor.tensor import Tensor

    Bound = Tensor | Number


def clamp(
    input: Tensor, min: Bound | None = None, max: Bound | None = None, *, out: Tensor | None = None
) -> Tensor:
    """Each element, raised to min and then lowered to max. One of them must be given."""
    has_tensor = isinstance(min, TensorBase) or isinstance(max, TensorBase)
    return (_ops.clamp_tensors if has_tensor else _ops.clamp)(input, min, max, out=out)


def clamp_(input: Tensor, min: Bound | None = None, max: Bound | None = None) -> Tensor:
    has_tensor = isinstance(min, TensorBase) or isinstance(max, TensorBase)
    return (_ops.clamp_tensors_ if has_tensor else _ops.clamp_)(input, min, max)


def clamp_min(input: Tensor, min: Bound, *, out: Tensor | None = None) -> Tensor:
    return clamp(input, min, out=out)


def clamp_min_(input: Tensor, min: Bound) -> Tensor:
    return clamp_(input, min)


def clamp_max(input: Tensor, max: Bound, *, out: Tensor | None = None) -> Tensor:
    return clamp(input, None, max, out=out)


def clamp_max_(input: Tensor, max: Bound) -> Tensor:
    return clamp_(input, None, max)
