"""Spectral normalization (Miyato and others, 2018) as a forward pre-hook."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, TypeVar

from ... import _ops, nn
from ..._tensor.tensor import Tensor
from ..._threads.grad_mode import no_grad
from .. import functional as F
from ..parameter import Parameter
from ._recomputed import parameter_to_replace, pop_hook, restore

if TYPE_CHECKING:
    from ..modules.module import Module

__all__ = [
    "SpectralNorm",
    "SpectralNormLoadStateDictPreHook",
    "SpectralNormStateDictHook",
    "remove_spectral_norm",
    "spectral_norm",
]

_Module = TypeVar("_Module", bound="Module")


def _output_dim(module: Module, dim: int | None) -> int:
    transposed = nn.ConvTranspose1d, nn.ConvTranspose2d, nn.ConvTranspose3d
    return int(isinstance(module, transposed)) if dim is None else dim


def _check_iterations(count: int) -> None:
    if count <= 0:
        raise ValueError(f"spectral_norm: n_power_iterations must be positive, not {count}")


def _as_matrix(weight: Tensor, dim: int) -> Tensor:
    return weight.movedim(dim, 0).reshape(weight.shape[dim], -1)


def _random_direction(matrix: Tensor, dim: int, eps: float) -> Tensor:
    return F.normalize(matrix.new_empty(matrix.shape[dim]).normal_(), dim=0, eps=eps)


@no_grad()
def _iterate(matrix: Tensor, first: Tensor, second: Tensor, count: int, eps: float) -> None:
    """The power method: in place, the two approach the top left and right singular vectors."""
    for _ in range(count):
        first.copy_(F.normalize(_ops.mv(matrix, second), dim=0, eps=eps))
        second.copy_(F.normalize(_ops.mv(matrix.mH, first), dim=0, eps=eps))


def _largest_singular_value(matrix: Tensor, u: Tensor, v: Tensor) -> Tensor:
    """On copies of the vectors, since a GAN runs forward twice before one backward."""
    return _ops.dot(u.conj().clone(), _ops.mv(matrix, v.clone()))


class SpectralNorm:
    """The hook."""

    _version = 1

    def __init__(
        self, name: str = "weight", n_power_iterations: int = 1, dim: int = 0, eps: float = 1e-12
    ) -> None:
        _check_iterations(n_power_iterations)
        self.name, self.n_power_iterations, self.dim, self.eps = name, n_power_iterations, dim, eps

    def reshape_weight_to_matrix(self, weight: Tensor) -> Tensor:
        return _as_matrix(weight, self.dim)

    def compute_weight(self, module: Module, do_power_iteration: bool) -> Tensor:
        weight, u, v = (getattr(module, self.name + suffix) for suffix in ("_orig", "_u", "_v"))
        matrix = self.reshape_weight_to_matrix(weight)
        if do_power_iteration:
            _iterate(matrix.mH, v, u, self.n_power_iterations, self.eps)
        return weight / _largest_singular_value(matrix, u, v)  # type: ignore[no-any-return]

    def __call__(self, module: Module, inputs: Any) -> None:
        setattr(module, self.name, self.compute_weight(module, module.training))

    @staticmethod
    def apply(
        module: Module, name: str, n_power_iterations: int, dim: int, eps: float
    ) -> SpectralNorm:
        hook = SpectralNorm(name, n_power_iterations, dim, eps)
        weight = parameter_to_replace(module, name, SpectralNorm)
        matrix = hook.reshape_weight_to_matrix(weight.detach())
        module.register_parameter(f"{name}_orig", weight)
        module.register_buffer(f"{name}_u", _random_direction(matrix, 0, eps))
        module.register_buffer(f"{name}_v", _random_direction(matrix, 1, eps))
        delattr(module, name)
        setattr(module, name, weight.data)  # so that code which initializes it reaches the original
        module.register_forward_pre_hook(hook)
        module._register_state_dict_hook(SpectralNormStateDictHook(hook))
        module._register_load_state_dict_pre_hook(SpectralNormLoadStateDictPreHook(hook))
        return hook

    def remove(self, module: Module) -> None:
        weight = Parameter(self.compute_weight(module, False))
        restore(module, self.name, weight, "_orig", "_u", "_v")


class SpectralNormStateDictHook:
    """Notes the layout's version."""

    def __init__(self, fn: SpectralNorm) -> None:
        self.fn = fn

    def __call__(self, module: Module, state_dict: Any, prefix: str, local_metadata: Any) -> None:
        local_metadata.setdefault("spectral_norm", {})[f"{self.fn.name}.version"] = self.fn._version


class SpectralNormLoadStateDictPreHook:
    """PyTorch before 1.0 stored the normalized weight in place of v."""

    def __init__(self, fn: SpectralNorm) -> None:
        self.fn = fn

    @no_grad()
    def __call__(self, state_dict: dict[str, Any], prefix: str, *_: Any) -> None:
        key = prefix + self.fn.name
        if f"{key}_v" in state_dict or not {key, f"{key}_orig", f"{key}_u"} <= state_dict.keys():
            return
        original, u = state_dict[f"{key}_orig"], state_dict[f"{key}_u"]
        sigma = original.norm() / state_dict.pop(key).norm()
        matrix = self.fn.reshape_weight_to_matrix(original)
        v = _ops.mv(matrix.pinverse(), u)
        state_dict[f"{key}_v"] = v * (sigma / _largest_singular_value(matrix, u, v))


def spectral_norm(
    module: _Module,
    name: str = "weight",
    n_power_iterations: int = 1,
    eps: float = 1e-12,
    dim: int | None = None,
) -> _Module:
    """Divides the weight by an estimate of its largest singular value, which training refines."""
    SpectralNorm.apply(module, name, n_power_iterations, _output_dim(module, dim), eps)
    return module


def remove_spectral_norm(module: _Module, name: str = "weight") -> _Module:
    """Makes the normalized weight a parameter."""
    if (hook := pop_hook(module._forward_pre_hooks, SpectralNorm, "name", name)) is None:
        raise ValueError(f"{module._get_name()} has no spectral_norm on {name!r}")
    pop_hook(module._state_dict_hooks, SpectralNormStateDictHook, "fn", hook)
    pop_hook(module._load_state_dict_pre_hooks, SpectralNormLoadStateDictPreHook, "fn", hook)
    hook.remove(module)
    return module
