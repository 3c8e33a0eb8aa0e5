"""Folding a batch norm in eval mode into the layer before it."""

from __future__ import annotations

import copy
from typing import TYPE_CHECKING, Any, TypeVar

from ..._tensor.tensor import Tensor
from ..parameter import Parameter

if TYPE_CHECKING:
    from ..modules.module import Module

__all__ = [
    "fuse_conv_bn_eval",
    "fuse_conv_bn_weights",
    "fuse_linear_bn_eval",
    "fuse_linear_bn_weights",
]

_Layer = TypeVar("_Layer", bound="Module")


def fuse_conv_bn_weights(
    conv_w: Tensor,
    conv_b: Tensor | None,
    bn_rm: Tensor,
    bn_rv: Tensor,
    bn_eps: float,
    bn_w: Tensor | None,
    bn_b: Tensor | None,
    transpose: bool = False,
) -> tuple[Parameter, Parameter]:
    """The new weight and bias. bn_rm and bn_rv are the running mean and variance."""
    scale = (bn_rv + bn_eps).rsqrt() * (1 if bn_w is None else bn_w)
    shift = ((0 if conv_b is None else conv_b) - bn_rm) * scale + (0 if bn_b is None else bn_b)
    shape = [-1 if dim == transpose else 1 for dim in range(conv_w.ndim)]
    weight = Parameter((conv_w * scale.view(shape)).to(conv_w.dtype), conv_w.requires_grad)
    if conv_b is None:
        return weight, Parameter(shift.to(conv_w.dtype), False)
    return weight, Parameter(shift.to(conv_b.dtype), conv_b.requires_grad)


def fuse_linear_bn_weights(
    linear_w: Tensor,
    linear_b: Tensor | None,
    bn_rm: Tensor,
    bn_rv: Tensor,
    bn_eps: float,
    bn_w: Tensor | None,
    bn_b: Tensor | None,
) -> tuple[Parameter, Parameter]:
    """The new weight and bias. bn_rm and bn_rv are the running mean and variance."""
    return fuse_conv_bn_weights(linear_w, linear_b, bn_rm, bn_rv, bn_eps, bn_w, bn_b)


def fuse_conv_bn_eval(conv: _Layer, bn: Module, transpose: bool = False) -> _Layer:
    """A copy of the convolution that gives bn(conv(x)). Both must be in eval mode."""
    if conv.training or bn.training or bn.running_mean is None:
        raise AssertionError("fusion needs eval mode, and a batch norm with running statistics")
    fused: Any = copy.deepcopy(conv)
    statistics = bn.running_mean, bn.running_var, bn.eps
    fused.weight, fused.bias = fuse_conv_bn_weights(
        fused.weight, fused.bias, *statistics, bn.weight, bn.bias, transpose
    )
    return fused  # type: ignore[no-any-return]


def fuse_linear_bn_eval(linear: _Layer, bn: Module) -> _Layer:
    """A copy of the Linear that gives bn(linear(x)). Both must be in eval mode."""
    if bn.num_features not in (1, linear.out_features):
        raise AssertionError(f"a batch norm of {bn.num_features} features does not fit {linear}")
    return fuse_conv_bn_eval(linear, bn)
