"""Clipping gradients."""

from __future__ import annotations

import math
import warnings
from collections.abc import Iterable
from types import GeneratorType

from .. import _ops
from .._tensor.tensor import Tensor
from .._threads.grad_mode import no_grad

__all__ = ["clip_grad_norm_", "clip_grad_value_"]


def _gradients(name: str, parameters: Tensor | Iterable[Tensor], limit: float) -> list[Tensor]:
    if not limit >= 0:
        raise ValueError(f"{name}: the limit must be 0 or more, but is {limit}")
    listed = [parameters] if isinstance(parameters, Tensor) else list(parameters)
    if not listed and isinstance(parameters, GeneratorType):
        warnings.warn(f"{name}: the generator of parameters is empty or used up", stacklevel=3)
    for parameter in listed:
        if not isinstance(parameter, Tensor):
            raise TypeError(f"{name}: expected tensors, but found a {type(parameter).__name__}")
    return [grad for parameter in listed if (grad := parameter.grad) is not None]


def clip_grad_norm_(
    parameters: Tensor | Iterable[Tensor],
    max_norm: float,
    norm_type: float | str = 2.0,
    error_if_nonfinite: bool = False,
    foreach: bool | None = None,
) -> Tensor:
    """Scales the gradients so that, as one vector, their norm is at most max_norm.

    Returns the norm that they had. foreach chooses among PyTorch's implementations; here there is
    only one.
    """
    max_norm, order = float(max_norm), float(norm_type)
    grads = _gradients("clip_grad_norm_", parameters, max_norm)
    if not grads:
        return _ops.zeros(())
    with no_grad():
        total = _ops.norm(_ops.stack([_ops.norm(grad, order) for grad in grads]), order)
        if error_if_nonfinite and not math.isfinite(total):
            raise RuntimeError(
                f"clip_grad_norm_: the norm of order {order} of the gradients is non-finite "
                f"({total.item()}), so they cannot be clipped"
            )
        scale = max_norm / (total + 1e-6)
        if not (scale.is_meta or scale.item() >= 1):  # a NaN spreads, as in PyTorch
            for grad in grads:
                _ops.mul_(grad, scale)
    return total


def clip_grad_value_(
    parameters: Tensor | Iterable[Tensor], clip_value: float, foreach: bool | None = None
) -> None:
    """Clamps each element of the gradients to the range from -clip_value to clip_value."""
    limit = float(clip_value)
    grads = _gradients("clip_grad_value_", parameters, limit)
    with no_grad():
        for grad in grads:
            _ops.clamp_(grad, -limit, limit)
