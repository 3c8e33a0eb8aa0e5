"""All parameters as one vector."""

from __future__ import annotations

from collections.abc import Iterable

from ... import _ops
from ..._tensor.tensor import Tensor

__all__ = ["parameters_to_vector", "vector_to_parameters"]


def parameters_to_vector(parameters: Iterable[Tensor]) -> Tensor:
    """A copy of their elements, one after another. Gradients flow through it."""
    return _ops.cat([parameter.reshape(-1) for parameter in parameters])


def vector_to_parameters(vec: Tensor, parameters: Iterable[Tensor]) -> None:
    """Makes each parameter a view of its part of the vector."""
    if not isinstance(vec, Tensor):
        raise TypeError(f"vector_to_parameters: expected a Tensor, not {type(vec).__name__}")
    listed = list(parameters)
    sizes = [parameter.numel() for parameter in listed]
    if vec.ndim != 1 or len(vec) < sum(sizes):
        raise RuntimeError(
            f"vector_to_parameters: {sum(sizes)} values are needed, but the vector has shape "
            f"{list(vec.shape)}"
        )
    for parameter, part in zip(listed, vec.data[: sum(sizes)].split(sizes), strict=True):
        parameter.data = part.view(parameter.shape)
