"""Invertible maps that know how much they stretch volume."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import c10lite
from c10lite import Size, Tensor
from c10lite.nn.functional import logsigmoid, pad, softplus

from .._binding.publish import publish
from . import constraints
from ._combined_transforms import (
    CatTransform,
    ComposeTransform,
    IndependentTransform,
    StackTransform,
)
from ._declared import delegated
from ._special import kept_positive
from ._transform import DeclaredTransform, Transform, _InverseTransform
from .distribution import Distribution
from .utils import (
    _limits,
    _size_of_triangle,
    _sum_rightmost,
    broadcast_all,
    tril_matrix_to_vec,
    vec_to_tril_matrix,
)

__all__ = [
    "AbsTransform",
    "AffineTransform",
    "CatTransform",
    "ComposeTransform",
    "CorrCholeskyTransform",
    "CumulativeDistributionTransform",
    "ExpTransform",
    "IndependentTransform",
    "LowerCholeskyTransform",
    "PositiveDefiniteTransform",
    "PowerTransform",
    "ReshapeTransform",
    "SigmoidTransform",
    "SoftmaxTransform",
    "SoftplusTransform",
    "StackTransform",
    "StickBreakingTransform",
    "TanhTransform",
    "Transform",
    "identity_transform",
]

identity_transform = ComposeTransform([])


def _inside_unit_interval(value: Tensor) -> Tensor:
    limits = _limits(value.dtype)
    return value.clamp(limits.tiny, 1 - limits.eps)


def _clipped_sigmoid(x: Tensor) -> Tensor:
    return _inside_unit_interval(x.sigmoid())


def _log_sigmoid_slope(x: Tensor) -> Tensor:
    return logsigmoid(x) + logsigmoid(-x)


def _product_before(factors: Tensor) -> Tensor:
    """For each place along the last dimension, and one past it, the product of those before."""
    return pad(factors.cumprod(-1), (1, 0), value=1)


def _sum_from(terms: Tensor) -> Tensor:
    """For each place along the last dimension, the sum from there to the end."""
    return terms.flip(-1).cumsum(-1).flip(-1)


def _last_size(shape: Sequence[int]) -> int:
    if not shape:
        raise ValueError("the transform needs a shape with a dimension")
    return shape[-1]


class _Increasing(DeclaredTransform):
    domain = constraints.real
    bijective = True
    sign = 1


class ExpTransform(_Increasing):
    codomain = constraints.positive

    def _call(self, x: Tensor) -> Tensor:
        return x.exp()

    def _inverse(self, y: Tensor) -> Tensor:
        return y.log()

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        return x


class SigmoidTransform(_Increasing):
    codomain = constraints.unit_interval

    def _call(self, x: Tensor) -> Tensor:
        return _clipped_sigmoid(x)

    def _inverse(self, y: Tensor) -> Tensor:
        return _inside_unit_interval(y).logit()

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        return _log_sigmoid_slope(x)


class SoftplusTransform(_Increasing):
    codomain = constraints.positive

    def _call(self, x: Tensor) -> Tensor:
        return softplus(x)

    def _inverse(self, y: Tensor) -> Tensor:
        return y + (-(-y).expm1()).log()

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        return logsigmoid(x)


class TanhTransform(_Increasing):
    """Its result rounds to ±1 early, which has no finite inverse: use a `cache_size` of 1."""

    codomain = constraints.interval(-1.0, 1.0)

    def _call(self, x: Tensor) -> Tensor:
        return x.tanh()

    def _inverse(self, y: Tensor) -> Tensor:
        return y.atanh()

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        return _log_sigmoid_slope(2 * x) + math.log(4)


class CumulativeDistributionTransform(_Increasing):
    """The cdf of a distribution."""

    domain = delegated("distribution.support")
    codomain = constraints.unit_interval
    _arguments = ("distribution",)

    def __init__(self, distribution: Distribution, cache_size: int = 0) -> None:
        super().__init__(cache_size)
        self.distribution = distribution

    def _call(self, x: Tensor) -> Tensor:
        return self.distribution.cdf(x)

    def _inverse(self, y: Tensor) -> Tensor:
        return self.distribution.icdf(y)

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        return self.distribution.log_prob(x)


class AbsTransform(DeclaredTransform):
    domain = constraints.real
    codomain = constraints.positive

    def _call(self, x: Tensor) -> Tensor:
        return x.abs()

    def _inverse(self, y: Tensor) -> Tensor:
        return y


class _Broadcasting(DeclaredTransform):
    """A map of scalars whose parameters broadcast with its argument."""

    bijective = True

    def forward_shape(self, shape: Sequence[int]) -> Sequence[int]:
        shapes = [x.shape for x in self._values() if isinstance(x, Tensor)]
        return c10lite.broadcast_shapes(shape, *shapes)

    inverse_shape = forward_shape


class PowerTransform(_Broadcasting):
    domain = codomain = constraints.positive
    _arguments = ("exponent",)

    def __init__(self, exponent: Tensor | float, cache_size: int = 0) -> None:
        super().__init__(cache_size)
        (self.exponent,) = broadcast_all(exponent)

    @property
    def sign(self) -> Tensor:
        return self.exponent.sign()

    def _call(self, x: Tensor) -> Tensor:
        return x**self.exponent

    def _inverse(self, y: Tensor) -> Tensor:
        return y ** (1 / self.exponent)

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        return (y / x * self.exponent).abs().log()


class AffineTransform(_Broadcasting):
    """loc + scale x, whose Jacobian is summed over the last `event_dim` dimensions."""

    _arguments = ("loc", "scale", "_event_dim")

    def __init__(
        self, loc: Tensor | float, scale: Tensor | float, event_dim: int = 0, cache_size: int = 0
    ) -> None:
        super().__init__(cache_size)
        self.loc, self.scale, self._event_dim = loc, scale, event_dim

    @constraints.dependent_property(is_discrete=False)
    def domain(self) -> constraints.Constraint:
        return constraints._with_more_event_dims(constraints.real, self._event_dim)

    codomain = domain

    @property
    def sign(self) -> Tensor | int:
        scale = self.scale
        return scale.sign() if isinstance(scale, Tensor) else int(scale > 0) - int(scale < 0)

    def _call(self, x: Tensor) -> Tensor:
        return x * self.scale + self.loc

    def _inverse(self, y: Tensor) -> Tensor:
        return (y - self.loc) / self.scale

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        scale = self.scale
        stretch = scale.abs().log() if isinstance(scale, Tensor) else math.log(abs(scale))
        return _sum_rightmost(broadcast_all(stretch, x)[0], self._event_dim)


class ReshapeTransform(DeclaredTransform):
    """Reshapes the last dimensions from `in_shape` to `out_shape`."""

    bijective = True
    _arguments = ("in_shape", "out_shape")

    def __init__(
        self, in_shape: Sequence[int], out_shape: Sequence[int], cache_size: int = 0
    ) -> None:
        super().__init__(cache_size)
        self.in_shape, self.out_shape = Size(in_shape), Size(out_shape)
        if self.in_shape.numel() != self.out_shape.numel():
            raise ValueError(f"cannot reshape {tuple(in_shape)} to {tuple(out_shape)}")

    @constraints.dependent_property
    def domain(self) -> constraints.Constraint:
        return constraints.independent(constraints.real, len(self.in_shape))

    @constraints.dependent_property
    def codomain(self) -> constraints.Constraint:
        return constraints.independent(constraints.real, len(self.out_shape))

    @staticmethod
    def _batch_of(shape: Sequence[int], event_shape: Size) -> Size:
        batch_shape = Size(shape[: len(shape) - len(event_shape)])
        if batch_shape + event_shape != tuple(shape):
            raise ValueError(f"the shape {tuple(shape)} does not end in {tuple(event_shape)}")
        return batch_shape

    def forward_shape(self, shape: Sequence[int]) -> Sequence[int]:
        return self._batch_of(shape, self.in_shape) + self.out_shape

    def inverse_shape(self, shape: Sequence[int]) -> Sequence[int]:
        return self._batch_of(shape, self.out_shape) + self.in_shape

    def _call(self, x: Tensor) -> Tensor:
        return x.reshape(x.shape[: x.dim() - len(self.in_shape)] + self.out_shape)

    def _inverse(self, y: Tensor) -> Tensor:
        return y.reshape(y.shape[: y.dim() - len(self.out_shape)] + self.in_shape)

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        return x.new_zeros(x.shape[: x.dim() - len(self.in_shape)])


class SoftmaxTransform(DeclaredTransform):
    domain = constraints.real_vector
    codomain = constraints.simplex

    def _call(self, x: Tensor) -> Tensor:
        return x.softmax(-1)

    def _inverse(self, y: Tensor) -> Tensor:
        return y.log()

    def forward_shape(self, shape: Sequence[int]) -> Sequence[int]:
        return Size((*shape[:-1], _last_size(shape)))

    inverse_shape = forward_shape


class StickBreakingTransform(DeclaredTransform):
    """Each number breaks a share off what is left of 1. Zeros give equal shares."""

    domain = constraints.real_vector
    codomain = constraints.simplex
    bijective = True

    @staticmethod
    def _log_shares_to_come(x: Tensor) -> Tensor:
        return c10lite.arange(x.shape[-1], 0, -1, dtype=x.dtype, device=x.device).log()

    def _call(self, x: Tensor) -> Tensor:
        logits = x - self._log_shares_to_come(x)
        taken, left = kept_positive(logits.sigmoid()), kept_positive((-logits).sigmoid())
        return pad(taken, (0, 1), value=1) * _product_before(left)

    def _inverse(self, y: Tensor) -> Tensor:
        taken, left = y[..., :-1], kept_positive(_sum_from(y[..., 1:]))
        return taken.log() - left.log() + self._log_shares_to_come(taken)

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        return (y[..., :-1].log() + logsigmoid(self._log_shares_to_come(x) - x)).sum(-1)

    def forward_shape(self, shape: Sequence[int]) -> Sequence[int]:
        return Size((*shape[:-1], _last_size(shape) + 1))

    def inverse_shape(self, shape: Sequence[int]) -> Sequence[int]:
        return Size((*shape[:-1], _last_size(shape) - 1))


class LowerCholeskyTransform(DeclaredTransform):
    """Keeps what is below the diagonal, and takes the exponential of the diagonal."""

    domain = constraints.independent(constraints.real, 2)
    codomain: Any = constraints.lower_cholesky

    def _call(self, x: Tensor) -> Tensor:
        return x.diagonal(0, -2, -1).exp().diag_embed() + x.tril(-1)

    def _inverse(self, y: Tensor) -> Tensor:
        return y.diagonal(0, -2, -1).log().diag_embed() + y.tril(-1)


class PositiveDefiniteTransform(DeclaredTransform):
    """L Lᵀ, where L comes from LowerCholeskyTransform."""

    domain = LowerCholeskyTransform.domain
    codomain = constraints.positive_definite
    _to_factor = LowerCholeskyTransform()

    def _call(self, x: Tensor) -> Tensor:
        factor = self._to_factor(x)
        return factor @ factor.mT

    def _inverse(self, y: Tensor) -> Tensor:
        return self._to_factor.inv(c10lite.linalg.cholesky(y))


class CorrCholeskyTransform(DeclaredTransform):
    """From n (n - 1) / 2 numbers to the factor of a correlation matrix.

    The tanh of each is the signed share that its element takes of the length left in its row.
    """

    domain = constraints.real_vector
    codomain = constraints.corr_cholesky
    bijective = True

    def _call(self, x: Tensor) -> Tensor:
        most = 1 - _limits(x.dtype).eps
        taken = vec_to_tril_matrix(x.tanh().clamp(-most, most), -1)
        left = _product_before((1 - taken.square()).sqrt())[..., :-1]
        return left * (taken + c10lite.eye(left.shape[-1], dtype=x.dtype, device=x.device))

    @staticmethod
    def _squared_lengths_left(y: Tensor) -> Tensor:
        """For each element below the diagonal, that of its row from the next element on."""
        return tril_matrix_to_vec(pad(_sum_from(y[..., 1:].square()), (0, 1)), -1)

    def _inverse(self, y: Tensor) -> Tensor:
        return (tril_matrix_to_vec(y, -1) * self._squared_lengths_left(y).rsqrt()).asinh()

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor, intermediates: object = None) -> Tensor:
        # The Jacobian is triangular. Its diagonal has the length that is left, times tanh's slope.
        log_slopes = _log_sigmoid_slope(2 * x) + math.log(4)
        log_shrinkage = vec_to_tril_matrix(log_slopes / 2, -1)
        log_lengths = tril_matrix_to_vec(log_shrinkage.cumsum(-1), -2)
        return log_slopes.sum(-1) + log_lengths.sum(-1)

    def forward_shape(self, shape: Sequence[int]) -> Sequence[int]:
        size = _size_of_triangle(_last_size(shape), -1)
        return Size((*shape[:-1], size, size))

    def inverse_shape(self, shape: Sequence[int]) -> Sequence[int]:
        size = _last_size(shape)
        if tuple(shape[-2:]) != (size, size):
            raise ValueError(f"the shape {tuple(shape)} does not end in a square")
        return Size((*shape[:-2], size * (size - 1) // 2))


publish(globals())
_InverseTransform.__module__ = __name__
