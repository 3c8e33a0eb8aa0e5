"""What distributions are written with: broadcasting, logits, and triangles as vectors."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import cache, update_wrapper
from typing import Any, Generic, Self, TypeVar, overload

import c10lite
from c10lite import Tensor

__all__ = [
    "broadcast_all",
    "clamp_probs",
    "lazy_property",
    "logits_to_probs",
    "probs_to_logits",
    "tril_matrix_to_vec",
    "vec_to_tril_matrix",
]

_Value = TypeVar("_Value")

euler_constant = 0.5772156649015329

_limits = cache(c10lite.finfo)


def broadcast_all(*values: Tensor | float) -> tuple[Tensor, ...]:
    """Tensors of one shape. A number takes the dtype and device of the first tensor."""
    tensors = [x if isinstance(x, Tensor) else _as_tensor(x, values) for x in values]
    shapes = {x.shape for x in tensors} - {()}
    if len(shapes) > 1:
        return tuple(c10lite.broadcast_tensors(*tensors))
    shape = shapes.pop() if shapes else ()  # the usual case, at a fraction of the cost
    return tuple([x if x.shape == shape else x.expand(shape) for x in tensors])


def _as_tensor(value: Any, company: Sequence[object]) -> Any:
    if hasattr(type(value), "__torch_function__"):
        return value
    if not isinstance(value, (int, float)):
        raise ValueError(f"a parameter is a number or a tensor, not {type(value).__name__}")
    for model in company:
        if isinstance(model, Tensor):
            return model.new_full((), value)
    return c10lite.full((), float(value))


def _standard_normal(shape: Sequence[int], dtype: c10lite.dtype, device: c10lite.device) -> Tensor:
    return c10lite.randn(shape, dtype=dtype, device=device)


def _sum_rightmost(value: Tensor, dim: int) -> Tensor:
    """The sum over the last `dim` dimensions."""
    return value.sum(tuple(range(-dim, 0))) if dim else value


def logits_to_probs(logits: Tensor, is_binary: bool = False) -> Tensor:
    """From log odds if `is_binary`, and else from log weights along the last dimension."""
    return logits.sigmoid() if is_binary else logits.softmax(-1)


def clamp_probs(probs: Tensor) -> Tensor:
    """Keeps probabilities the dtype's epsilon away from 0 and 1."""
    margin = _limits(probs.dtype).eps
    return probs.clamp(margin, 1 - margin)


def probs_to_logits(probs: Tensor, is_binary: bool = False) -> Tensor:
    """Log odds if `is_binary`, and else logarithms. They are finite, even for 0 and 1."""
    inside = clamp_probs(probs)
    return inside.logit() if is_binary else inside.log()


class lazy_property(Generic[_Value]):
    """A property that is computed once, with gradients on, whatever the mode of its first use."""

    def __init__(self, wrapped: Callable[[Any], _Value]) -> None:
        self.wrapped = wrapped
        update_wrapper(self, wrapped)  # type: ignore[arg-type]

    @overload
    def __get__(self, instance: None, obj_type: type | None = None) -> Self: ...
    @overload
    def __get__(self, instance: object, obj_type: type | None = None) -> _Value: ...
    def __get__(self, instance: object, obj_type: type | None = None) -> Any:
        if instance is None:
            return self
        with c10lite.enable_grad():
            value = self.wrapped(instance)
        setattr(instance, self.wrapped.__name__, value)
        return value


def _triangle(size: int, diag: int, device: c10lite.device) -> Tensor:
    if not -size <= diag < size:
        raise ValueError(f"a matrix of size {size} has no diagonal {diag}")
    return c10lite.ones(size, size, dtype=c10lite.bool, device=device).tril(diag)


def _size_of_triangle(count: int, diag: int) -> int:
    """The size of the matrix that has `count` elements on and below the diagonal `diag`."""
    # That count is a triangular number, less the two corners that a diag above 0 cuts off.
    whole = count + diag * (diag + 1) * (diag > 0)
    side = (math.isqrt(8 * whole + 1) - 1) // 2
    if side * (side + 1) // 2 != whole:
        raise ValueError(f"no matrix has {count} elements on and below its diagonal {diag}")
    return side - diag


def tril_matrix_to_vec(mat: Tensor, diag: int = 0) -> Tensor:
    """The elements on and below the diagonal `diag`, row by row."""
    return mat[..., _triangle(mat.shape[-1], diag, mat.device)]


def vec_to_tril_matrix(vec: Tensor, diag: int = 0) -> Tensor:
    """The inverse of `tril_matrix_to_vec`, with zeros above the diagonal `diag`."""
    size = _size_of_triangle(vec.shape[-1], diag)
    matrix = vec.new_zeros((*vec.shape[:-1], size, size))
    matrix[..., _triangle(size, diag, vec.device)] = vec
    return matrix
