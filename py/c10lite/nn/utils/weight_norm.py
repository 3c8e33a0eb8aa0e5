"""Weight normalization (Salimans and Kingma, 2016) as a forward pre-hook."""

from __future__ import annotations

import warnings
from typing import TYPE_CHECKING, Any, TypeVar

from ..._tensor.tensor import Tensor
from ..parameter import Parameter
from ._recomputed import parameter_to_replace, pop_hook, restore

if TYPE_CHECKING:
    from ..modules.module import Module

__all__ = ["WeightNorm", "remove_weight_norm", "weight_norm"]

_Module = TypeVar("_Module", bound="Module")


def _norm_except(weight: Tensor, dim: int) -> Tensor:
    """The norm of each slice along dim, or with -1, of the whole."""
    if dim == -1:
        return weight.norm()
    if not -weight.ndim <= dim < weight.ndim:
        raise IndexError(f"weight_norm: a weight of shape {list(weight.shape)} has no dim {dim}")
    others = [each for each in range(weight.ndim) if each != dim % weight.ndim]
    return weight.norm(dim=others, keepdim=True) if others else weight.abs()


def _rescaled(length: Tensor, direction: Tensor, dim: int) -> Tensor:
    return direction * (length / _norm_except(direction, dim))


class WeightNorm:
    """The hook."""

    def __init__(self, name: str, dim: int | None) -> None:
        self.name, self.dim = name, -1 if dim is None else dim

    def compute_weight(self, module: Module) -> Tensor:
        length, direction = (getattr(module, self.name + suffix) for suffix in ("_g", "_v"))
        return _rescaled(length, direction, self.dim)

    def __call__(self, module: Module, inputs: Any) -> None:
        setattr(module, self.name, self.compute_weight(module))

    @staticmethod
    def apply(module: Module, name: str, dim: int | None) -> WeightNorm:
        hook = WeightNorm(name, dim)
        direction = parameter_to_replace(module, name, WeightNorm).data
        module.register_parameter(f"{name}_g", Parameter(_norm_except(direction, hook.dim)))
        module.register_parameter(f"{name}_v", Parameter(direction))
        del module._parameters[name]
        hook(module, ())
        module.register_forward_pre_hook(hook)
        return hook

    def remove(self, module: Module) -> None:
        restore(module, self.name, Parameter(self.compute_weight(module)), "_g", "_v")


def weight_norm(module: _Module, name: str = "weight", dim: int | None = 0) -> _Module:
    """Trains the length, `weight_g`, apart from the direction, `weight_v`.

    There is a length for each slice along dim, or with None, one in all.
    """
    message = "nn.utils.weight_norm is deprecated; use nn.utils.parametrizations.weight_norm"
    warnings.warn(message, FutureWarning, stacklevel=2)
    WeightNorm.apply(module, name, dim)
    return module


def remove_weight_norm(module: _Module, name: str = "weight") -> _Module:
    """Makes the weight, as it is, a parameter again."""
    if (hook := pop_hook(module._forward_pre_hooks, WeightNorm, "name", name)) is None:
        raise ValueError(f"{module._get_name()} has no weight_norm on {name!r}")
    hook.remove(module)
    return module
