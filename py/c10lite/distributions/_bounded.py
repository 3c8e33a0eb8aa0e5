"""Distributions on an interval or on the circle."""

from __future__ import annotations

import math
from collections.abc import Sequence

import c10lite
from c10lite import Tensor

from . import constraints
from ._declared import Declared, OfTrials, uniform_noise
from ._special import polynomial
from .exp_family import ExponentialFamily
from .utils import clamp_probs, lazy_property

__all__ = ["ContinuousBernoulli", "Uniform", "VonMises"]

# B(2k) / (2k)!, of the Bernoulli numbers, for k from 1 on.
_BERNOULLI_TERMS = (1 / 12, -1 / 720, 1 / 30240, -1 / 1209600, 1 / 47900160, -691 / 1307674368000)
# Below this logit those terms suffice for float64, and above it float32 cancels under two digits.
_SERIES_REACH = 0.5


class Uniform(Declared):
    """The same density from `low` up to, but not at, `high`."""

    has_rsample = True
    _batched = ("low", "high")
    low: Tensor
    high: Tensor

    def __init__(
        self, low: Tensor | float, high: Tensor | float, validate_args: bool | None = None
    ) -> None:
        self._bind(validate_args, low=low, high=high)

    @property
    def arg_constraints(self) -> dict[str, constraints.Constraint]:
        return {"low": constraints.less_than(self.high), "high": constraints.greater_than(self.low)}

    @constraints.dependent_property(is_discrete=False, event_dim=0)
    def support(self) -> constraints.Constraint:
        return constraints.interval(self.low, self.high)

    @property
    def _width(self) -> Tensor:
        return self.high - self.low

    @property
    def mean(self) -> Tensor:
        return (self.low + self.high) / 2

    @property
    def mode(self) -> Tensor:
        return self.low * math.nan

    @property
    def stddev(self) -> Tensor:
        return self._width / math.sqrt(12)

    @property
    def variance(self) -> Tensor:
        return self._width.square() / 12

    def rsample(self, sample_shape: Sequence[int] = ()) -> Tensor:
        return self.low + uniform_noise(self.low, self._extended_shape(sample_shape)) * self._width

    def log_prob(self, value: Tensor) -> Tensor:
        is_inside = (self.low <= self._checked(value)) & (self.high > value)
        return is_inside.to(self.low.dtype).log() - self._width.log()

    def cdf(self, value: Tensor) -> Tensor:
        return ((self._checked(value) - self.low) / self._width).clamp(0, 1)

    def icdf(self, value: Tensor) -> Tensor:
        return self.low + value * self._width

    def entropy(self) -> Tensor:
        return self._width.log()


def _split_at(logits: Tensor, reach: float) -> tuple[Tensor, Tensor, Tensor]:
    """Where a series counts, its argument, and the closed form's. Neither meets a pole."""
    is_small = logits.abs() < reach
    return is_small, logits.where(is_small, 0), logits.masked_fill(is_small, 1)


class ContinuousBernoulli(OfTrials, ExponentialFamily):
    """A density on [0, 1] in proportion to exp(logits x)."""

    support = constraints.unit_interval
    has_rsample = True
    _mean_carrier_measure = 0

    def __init__(
        self,
        probs: Tensor | float | None = None,
        logits: Tensor | float | None = None,
        lims: tuple[float, float] = (0.499, 0.501),
        validate_args: bool | None = None,
    ) -> None:
        """`lims` is where PyTorch turns to a series. The formulas here are precise for any."""
        super().__init__(probs, logits, validate_args)
        self._lims = lims
        if probs is not None:
            self._param = vars(self)["probs"] = clamp_probs(self._param)

    @lazy_property
    def probs(self) -> Tensor:
        return clamp_probs(self.logits.sigmoid())

    @property
    def mean(self) -> Tensor:
        is_small, small, large = _split_at(self.logits, _SERIES_REACH)
        series = 0.5 + small * polynomial(small.square(), _BERNOULLI_TERMS)
        return series.where(is_small, large.clamp(max=0).exp() / self._rise(large) - 1 / large)

    @staticmethod
    def _rise(logits: Tensor) -> Tensor:
        """exp(logits) - 1, divided by the larger of the two so that it cannot overflow."""
        return -(-logits.abs()).expm1() * logits.sign()

    @property
    def variance(self) -> Tensor:
        is_small, small, large = _split_at(self.logits, _SERIES_REACH)
        terms = [(2 * k + 1) * term for k, term in enumerate(_BERNOULLI_TERMS)]
        closed = large.pow(-2) - (-large.abs()).exp() / self._rise(large).square()
        return polynomial(small.square(), terms).where(is_small, closed)

    def rsample(self, sample_shape: Sequence[int] = ()) -> Tensor:
        return self.icdf(uniform_noise(self._param, self._extended_shape(sample_shape)))

    def log_prob(self, value: Tensor) -> Tensor:
        return self._checked(value) * self.logits - self._log_normalizer(self.logits)

    def cdf(self, value: Tensor) -> Tensor:
        end = self._checked(value).clamp(0, 1)
        log_ratio = self._log_normalizer(end * self.logits) - self._log_normalizer(self.logits)
        return end * log_ratio.exp()

    def icdf(self, value: Tensor) -> Tensor:
        # It is log(1 - u + u exp(logits)) / logits, whose series has the cumulants of a coin.
        is_small, small, large = _split_at(self.logits, 1e-3)
        spread = value * (1 - value)
        terms = (value, spread / 2, spread * (1 - 2 * value) / 6, spread * (1 - 6 * spread) / 24)
        is_steep = large.abs() > 5  # where exp may overflow, or expm1 round to -1
        gentle = (value * large.masked_fill(is_steep, 1).expm1()).log1p()
        steep = c10lite.logaddexp((-value).log1p(), value.log() + large)
        return polynomial(small, terms).where(is_small, steep.where(is_steep, gentle) / large)

    def entropy(self) -> Tensor:
        return self._log_normalizer(self.logits) - self.logits * self.mean

    @property
    def _natural_params(self) -> tuple[Tensor, ...]:
        return (self.logits,)

    def _log_normalizer(self, logits: Tensor) -> Tensor:
        is_small, small, large = _split_at(logits, _SERIES_REACH)
        terms = [0, *(term / (2 * k + 2) for k, term in enumerate(_BERNOULLI_TERMS))]
        series = small / 2 + polynomial(small.square(), terms)
        return series.where(is_small, large.clamp(min=0) + (self._rise(large) / large).log())


class VonMises(Declared):
    """An angle, with a density in proportion to exp(concentration cos(x - loc))."""

    arg_constraints = {"loc": constraints.real, "concentration": constraints.positive}
    support = constraints.real
    loc: Tensor
    concentration: Tensor

    def __init__(
        self, loc: Tensor | float, concentration: Tensor | float, validate_args: bool | None = None
    ) -> None:
        self._bind(validate_args, loc=loc, concentration=concentration)

    @property
    def mean(self) -> Tensor:
        return self.loc

    @property
    def mode(self) -> Tensor:
        return self.loc

    @property
    def variance(self) -> Tensor:
        """The circular one: 1 less the mean of cos(x - loc)."""
        special, concentration = c10lite.special, self.concentration
        return 1 - special.i1e(concentration) / special.i0e(concentration)

    def log_prob(self, value: Tensor) -> Tensor:
        fall = 2 * self.concentration * ((self._checked(value) - self.loc) / 2).sin().square()
        return -fall - (2 * math.pi * c10lite.special.i0e(self.concentration)).log()

    def sample(self, sample_shape: Sequence[int] = ()) -> Tensor:
        """Best and Fisher's rejection, from a wrapped Cauchy distribution. It lies in [-π, π]."""
        shape = self._extended_shape(sample_shape)
        kappa = self.concentration.detach().double().abs()
        # The proposal is 1 / (r - cos x). With reach = κ (r - 1), nothing cancels for any κ.
        reach = 0.5 + 0.5 / (2 * kappa + (1 + 4 * kappa.square()).sqrt())
        narrowing = (reach / (reach + 2 * kappa)).sqrt()
        angle, is_open = kappa.new_zeros(shape), kappa.new_ones(shape, dtype=c10lite.bool)
        while is_open.any():
            half = (narrowing * kappa.new_empty(shape).cauchy_()).atan()
            c = reach + 2 * kappa * half.sin().square()
            angle = (2 * half).where(is_open, angle)
            is_open &= uniform_noise(kappa, shape) > c * (1 - c).exp()  # NaN ends it too
        turned = (angle + self.loc.detach() + math.pi) % (2 * math.pi) - math.pi
        return turned.to(self.loc.dtype)
