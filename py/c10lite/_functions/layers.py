"""The layers whose arguments at the top level differ from those that nn.functional has."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from .. import _ops

if TYPE_CHECKING:
    from .._tensor.tensor import Tensor

__all__ = ["batch_norm", "embedding", "group_norm", "layer_norm"]


def batch_norm(
    input: Tensor,
    weight: Tensor | None,
    bias: Tensor | None,
    running_mean: Tensor | None,
    running_var: Tensor | None,
    training: bool,
    momentum: float,
    eps: float,
    cudnn_enabled: bool,
) -> Tensor:
    """nn.functional.batch_norm, with the parameters first. There is no cuDNN to enable."""
    return _ops.batch_norm(input, running_mean, running_var, weight, bias, training, momentum, eps)


def group_norm(
    input: Tensor,
    num_groups: int,
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    eps: float = 1e-5,
    cudnn_enabled: bool = True,
) -> Tensor:
    """nn.functional.group_norm. There is no cuDNN to enable."""
    return _ops.group_norm(input, num_groups, weight, bias, eps)


def layer_norm(
    input: Tensor,
    normalized_shape: Sequence[int] | int,
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    eps: float = 1e-5,
    cudnn_enable: bool = True,
) -> Tensor:
    """nn.functional.layer_norm. There is no cuDNN to enable."""
    return _ops.layer_norm(input, normalized_shape, weight, bias, eps)


def embedding(
    weight: Tensor,
    indices: Tensor,
    padding_idx: int = -1,
    scale_grad_by_freq: bool = False,
    sparse: bool = False,
) -> Tensor:
    """nn.functional.embedding, with the table first. A negative padding_idx names no row."""
    padding = padding_idx if padding_idx >= 0 else None
    return _ops.embedding(indices, weight, padding, None, 2.0, scale_grad_by_freq, sparse)
