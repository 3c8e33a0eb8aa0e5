"""What the layers with weights share."""

from __future__ import annotations

import math
from collections.abc import Sequence

from ... import _ops
from ..._binding.arguments import DeviceLike
from ..._tensor.tensor import Tensor
from ..._types.dtype import dtype as DType
from .. import init
from ..parameter import Parameter, UninitializedBuffer, UninitializedParameter, is_lazy
from .module import Module


def add_weights(
    layer: Module, device: DeviceLike | None, dtype: DType | None, **shapes: Sequence[int] | None
) -> None:
    """Registers a parameter of each shape, with no values set, or None in its place."""
    for name, shape in shapes.items():
        data = None if shape is None else _ops.empty(shape, device=device, dtype=dtype)
        layer.register_parameter(name, None if data is None else Parameter(data))


def reset_by_fan_in(weight: Tensor, bias: Tensor | None) -> None:
    """Both become uniform within 1 / sqrt(fan-in) of zero."""
    init.kaiming_uniform_(weight, a=math.sqrt(5))
    if bias is not None:
        fan_in = math.prod(weight.shape[1:])
        bound = 1 / math.sqrt(fan_in) if fan_in else 0
        init.uniform_(bias, -bound, bound)


def reset_to_identity(weight: Tensor | None, bias: Tensor | None) -> None:
    if weight is not None:
        init.ones_(weight)
    if bias is not None:
        init.zeros_(bias)


def leave_uninitialized(layer: Module, *names: str) -> None:
    """Replaces these tensors of a lazy layer, where it has them, with ones that have no shape."""
    for name in names:
        if (tensor := getattr(layer, name)) is not None:
            kind = UninitializedParameter if isinstance(tensor, Parameter) else UninitializedBuffer
            setattr(layer, name, kind(device=tensor.device, dtype=tensor.dtype))


def materialize(layer: Module, **shapes: Sequence[int]) -> None:
    """Gives a lazy layer's tensors their shapes and first values. What was loaded stays."""
    tensors = [(getattr(layer, name), shape) for name, shape in shapes.items()]
    if not any(is_lazy(tensor) for tensor, _ in tensors):
        return
    loaded = []
    for tensor, shape in tensors:
        if is_lazy(tensor):
            tensor.materialize(shape)
        elif tensor is not None:
            loaded.append((tensor.detach(), tensor.detach().clone()))
    layer.reset_parameters()
    for tensor, values in loaded:
        tensor.copy_(values)
