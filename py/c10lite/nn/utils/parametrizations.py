"""Orthogonal weights, weight norm and spectral norm, as parametrizations."""

from __future__ import annotations

from enum import Enum
from functools import partial
from typing import Any, TypeVar

from ... import _ops, linalg
from ..._tensor.tensor import Tensor
from ..modules.module import Module
from ..parameter import is_lazy
from .parametrize import register_parametrization
from .spectral_norm import (
    _as_matrix,
    _check_iterations,
    _iterate,
    _largest_singular_value,
    _output_dim,
    _random_direction,
)
from .weight_norm import _norm_except, _rescaled

__all__ = ["orthogonal", "spectral_norm", "weight_norm"]

_Module = TypeVar("_Module", bound=Module)
_OrthMaps = Enum("_OrthMaps", ["matrix_exp", "cayley", "householder"])
_FIRST_ITERATIONS = 15  # so that eval mode has a fair estimate before any training


def _tensor_of(module: Module, name: str) -> Tensor:
    if not isinstance(tensor := getattr(module, name, None), Tensor) or is_lazy(tensor):
        raise ValueError(f"{module._get_name()} has no initialized parameter or buffer {name!r}")
    return tensor


def _eye(like: Tensor, rows: int, columns: int) -> Tensor:
    return _ops.eye(rows, columns, dtype=like.dtype, device=like.device)


def _orthonormalized(tall: Tensor) -> Tensor:
    """Columns that are orthonormal already stay as they are."""
    q, r = linalg.qr(tall)
    diagonal = r.diagonal(dim1=-2, dim2=-1)
    return q * (diagonal.sgn() + (diagonal == 0)).unsqueeze(-2)


def _from_reflections(packed: Tensor) -> Tensor:
    """Under the diagonal are Householder vectors, whose first element is 1, and on it signs."""
    eye = _eye(packed, *packed.shape[-2:])
    vectors = packed.tril(-1) + eye
    # The compact WY form of their product is I - V T V', where this is the inverse of T.
    gram = vectors.mT @ vectors
    inverse = gram.triu() - gram * eye[: eye.shape[1]] / 2
    product = eye - vectors @ linalg.solve(inverse, vectors.mT @ eye)
    signs = packed.diagonal(dim1=-2, dim2=-1).int()
    return product * signs.unsqueeze(-2)


def _to_reflections(tall: Tensor) -> Tensor:
    packed = _orthonormalized(tall)
    for step in range(packed.shape[-1]):
        rest = packed[..., step:, step:]
        sign = (rest[..., :1, :1] < 0).to(packed.dtype) * 2 - 1
        vector = rest[..., :1] / (rest[..., :1, :1] - sign)
        vector[..., 0, :] = 1
        rest -= vector @ (vector.mT @ rest) * (2 / (vector.mT @ vector))
        rest[..., :1] = vector
        rest[..., :1, :1] = sign
    return packed.tril()


class _Orthogonal(Module):
    def __init__(
        self, weight: Tensor, orthogonal_map: _OrthMaps, *, use_trivialization: bool = True
    ) -> None:
        super().__init__()
        if weight.is_complex() and orthogonal_map is _OrthMaps.householder:
            raise ValueError("orthogonal: the map 'householder' is for real tensors")
        self.shape, self.orthogonal_map = weight.shape, orthogonal_map
        if use_trivialization:
            self.register_buffer("base", None)

    def forward(self, X: Tensor) -> Tensor:
        is_wide = X.shape[-2] < X.shape[-1]
        lower = (X.mT if is_wide else X).tril()
        rows, columns = lower.shape[-2:]
        if self.orthogonal_map is _OrthMaps.householder:
            result = _from_reflections(lower)
        else:
            square = _ops.cat([lower, lower.new_zeros(*lower.shape[:-1], rows - columns)], -1)
            skew, eye = square - square.mH, _eye(X, rows, rows)
            if self.orthogonal_map is _OrthMaps.cayley:
                result = linalg.solve(eye - skew / 2, eye + skew / 2)[..., :columns]
            else:
                result = skew.matrix_exp()[..., :columns]
        if hasattr(self, "base"):
            result = self.base @ result
        return result.mT if is_wide else result

    def right_inverse(self, Q: Tensor) -> Tensor:
        if Q.shape != self.shape:
            raise ValueError(f"orthogonal: expected shape {list(self.shape)}, not {list(Q.shape)}")
        is_wide = Q.shape[-2] < Q.shape[-1]
        tall = Q.mT if is_wide else Q
        rows, columns = tall.shape[-2:]
        if hasattr(self, "base"):
            filler = tall.new_empty(*tall.shape[:-1], rows - columns).normal_()
            self.base = _orthonormalized(_ops.cat([tall, filler], -1))
            start = -_eye(Q, rows, columns).expand_as(tall)  # each map takes it to the identity
        elif self.orthogonal_map is _OrthMaps.householder:
            start = _to_reflections(tall)
        else:
            raise NotImplementedError("orthogonal: to assign, use trivialization or 'householder'")
        return (start.mT if is_wide else start).contiguous()


def orthogonal(
    module: _Module,
    name: str = "weight",
    orthogonal_map: str | None = None,
    *,
    use_trivialization: bool = True,
) -> _Module:
    """Keeps the columns of a matrix orthonormal, or its rows if it is wide.

    The map is "matrix_exp", "cayley" or "householder". With trivialization it is applied on top of
    a fixed matrix, `base`, which starts as the weight, orthonormalized.
    """
    weight = _tensor_of(module, name)
    if weight.ndim < 2:
        raise ValueError(f"orthogonal: expected matrices, but the shape is {list(weight.shape)}")
    if orthogonal_map is None:
        is_square = weight.shape[-2] == weight.shape[-1]
        orthogonal_map = "matrix_exp" if is_square or weight.is_complex() else "householder"
    if orthogonal_map not in _OrthMaps.__members__:
        raise ValueError(f"orthogonal: {orthogonal_map!r} is none of {[*_OrthMaps.__members__]}")
    function = _Orthogonal(weight, _OrthMaps[orthogonal_map], use_trivialization=use_trivialization)
    return register_parametrization(module, name, function, unsafe=True)


class _WeightNorm(Module):
    def __init__(self, dim: int | None = 0) -> None:
        super().__init__()
        self.dim = -1 if dim is None else dim

    def forward(self, weight_g: Tensor, weight_v: Tensor) -> Tensor:
        return _rescaled(weight_g, weight_v, self.dim)

    def right_inverse(self, weight: Tensor) -> tuple[Tensor, Tensor]:
        return _norm_except(weight, self.dim), weight


def _rename_old_keys(name: str, state_dict: dict[str, Any], prefix: str, *_: Any) -> None:
    """Those of nn.utils.weight_norm."""
    old_keys = [f"{prefix}{name}_g", f"{prefix}{name}_v"]
    for number, key in enumerate(old_keys if all(key in state_dict for key in old_keys) else ()):
        state_dict[f"{prefix}parametrizations.{name}.original{number}"] = state_dict.pop(key)


def weight_norm(module: _Module, name: str = "weight", dim: int | None = 0) -> _Module:
    """Trains the length apart from the direction: of each slice along dim, or with None, of all."""
    register_parametrization(module, name, _WeightNorm(dim), unsafe=True)
    module._register_load_state_dict_pre_hook(partial(_rename_old_keys, name))
    return module


class _SpectralNorm(Module):
    def __init__(
        self, weight: Tensor, n_power_iterations: int = 1, dim: int = 0, eps: float = 1e-12
    ) -> None:
        super().__init__()
        if not -weight.ndim <= dim < weight.ndim:
            raise IndexError(f"spectral_norm: shape {list(weight.shape)} has no dim {dim}")
        _check_iterations(n_power_iterations)
        self.n_power_iterations, self.dim, self.eps = n_power_iterations, dim % weight.ndim, eps
        if weight.ndim > 1:
            matrix = _as_matrix(weight.detach(), dim)
            self.register_buffer("_u", _random_direction(matrix, 0, eps))
            self.register_buffer("_v", _random_direction(matrix, 1, eps))
            _iterate(matrix, self._u, self._v, _FIRST_ITERATIONS, eps)

    def forward(self, weight: Tensor) -> Tensor:
        if weight.ndim == 1:
            return weight / weight.norm().clamp_min(self.eps)
        matrix = _as_matrix(weight, self.dim)
        if self.training:
            _iterate(matrix, self._u, self._v, self.n_power_iterations, self.eps)
        return weight / _largest_singular_value(matrix, self._u, self._v)

    def right_inverse(self, value: Tensor) -> Tensor:
        return value


def spectral_norm(
    module: _Module,
    name: str = "weight",
    n_power_iterations: int = 1,
    eps: float = 1e-12,
    dim: int | None = None,
) -> _Module:
    """Divides the weight by an estimate of its largest singular value, which training refines."""
    weight = _tensor_of(module, name)
    function = _SpectralNorm(weight, n_power_iterations, _output_dim(module, dim), eps)
    return register_parametrization(module, name, function)
