"""Clipping gradients. `foreach` chooses among PyTorch's implementations; here there is only one."""

from __future__ import annotations

import warnings
from collections.abc import Iterable
from types import GeneratorType

from ..._binding.handles import sparse_error, wrap
from ..._binding.native import Handle, check, lib, own
from ..._tensor.tensor import Tensor
from .._deprecated import deprecated_alias

__all__ = ["clip_grad_norm", "clip_grad_norm_", "clip_grad_value_"]


def _handles(name: str, tensors: Tensor | Iterable[Tensor]) -> list[Handle]:
    listed = [tensors] if isinstance(tensors, Tensor) else list(tensors)
    if not listed and isinstance(tensors, GeneratorType):
        warnings.warn(f"{name}: the generator of parameters is empty or used up", stacklevel=3)
    for tensor in listed:
        if not isinstance(tensor, Tensor):
            raise TypeError(f"{name}: expected tensors, but found a {type(tensor).__name__}")
        if tensor.is_sparse:
            raise sparse_error(name)
    return [tensor._handle for tensor in listed]


def get_total_norm(
    tensors: Tensor | Iterable[Tensor],
    norm_type: float | str = 2.0,
    error_if_nonfinite: bool = False,
    foreach: bool | None = None,
) -> Tensor:
    """The norm of the tensors as one vector. That of half types is float32."""
    handles = _handles("get_total_norm", tensors)
    options = float(norm_type), bool(error_if_nonfinite)
    return wrap(own(lib.c10l_total_norm, handles, len(handles), *options))


def clip_grads_with_norm_(
    parameters: Tensor | Iterable[Tensor],
    max_norm: float,
    total_norm: Tensor,
    foreach: bool | None = None,
) -> None:
    """Scales the gradients by max_norm / total_norm, if that makes them smaller."""
    handles = _handles("clip_grads_with_norm_", parameters)
    (norm,) = _handles("clip_grads_with_norm_", [total_norm])
    check(lib.c10l_clip_grads_with_norm_(handles, len(handles), float(max_norm), norm))


def clip_grad_norm_(
    parameters: Tensor | Iterable[Tensor],
    max_norm: float,
    norm_type: float | str = 2.0,
    error_if_nonfinite: bool = False,
    foreach: bool | None = None,
) -> Tensor:
    """Scales the gradients so that, as one vector, their norm is at most max_norm.

    Returns the norm that they had, which is float32 for half types.
    """
    handles = _handles("clip_grad_norm_", parameters)
    options = float(max_norm), float(norm_type), bool(error_if_nonfinite)
    return wrap(own(lib.c10l_clip_grad_norm_, handles, len(handles), *options))


clip_grad_norm = deprecated_alias(clip_grad_norm_)


def clip_grad_value_(
    parameters: Tensor | Iterable[Tensor], clip_value: float, foreach: bool | None = None
) -> None:
    """Clamps each element of the gradients to the range from -clip_value to clip_value."""
    handles = _handles("clip_grad_value_", parameters)
    check(lib.c10l_clip_grad_value_(handles, len(handles), float(clip_value)))
