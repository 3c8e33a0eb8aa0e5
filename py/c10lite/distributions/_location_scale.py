"""Distributions on the real line that shift and stretch a standard one."""

from __future__ import annotations

import math
from collections.abc import Sequence

import c10lite
from c10lite import Size, Tensor

from . import constraints
from ._declared import Declared, normal_noise, uniform_noise
from ._special import LOG_SQRT_2PI, positive_gamma
from .exp_family import ExponentialFamily

__all__ = ["Cauchy", "GeneralizedPareto", "Laplace", "Normal", "StudentT"]


class LocationScale(Declared):
    """loc + scale z. A subclass gives the formulas of z, whose names begin with `_standard`."""

    arg_constraints = {"loc": constraints.real, "scale": constraints.positive}
    support = constraints.real
    has_rsample = True
    loc: Tensor
    scale: Tensor

    def __init__(
        self, loc: Tensor | float, scale: Tensor | float, validate_args: bool | None = None
    ) -> None:
        self._bind(validate_args, loc=loc, scale=scale)

    def _standardized(self, value: Tensor) -> Tensor:
        return (self._checked(value) - self.loc) / self.scale

    def _standard_log_prob(self, z: Tensor) -> Tensor:
        self._lacks("log_prob")

    def _standard_cdf(self, z: Tensor) -> Tensor:
        self._lacks("cdf")

    def _standard_icdf(self, share: Tensor) -> Tensor:
        self._lacks("icdf")

    def _standard_entropy(self) -> Tensor | float:
        self._lacks("entropy")

    def _standard_sample(self, shape: Size) -> Tensor:
        return self._standard_icdf(uniform_noise(self.loc, shape))

    @property
    def mean(self) -> Tensor:
        return self.loc

    @property
    def mode(self) -> Tensor:
        return self.loc

    def rsample(self, sample_shape: Sequence[int] = ()) -> Tensor:
        return self.loc + self.scale * self._standard_sample(self._extended_shape(sample_shape))

    def log_prob(self, value: Tensor) -> Tensor:
        return self._standard_log_prob(self._standardized(value)) - self.scale.log()

    def cdf(self, value: Tensor) -> Tensor:
        return self._standard_cdf(self._standardized(value))

    def icdf(self, value: Tensor) -> Tensor:
        return self.loc + self.scale * self._standard_icdf(value)

    def entropy(self) -> Tensor:
        return self.scale.log() + self._standard_entropy()


class Normal(LocationScale, ExponentialFamily):
    """The Gaussian with the mean `loc` and the standard deviation `scale`."""

    _mean_carrier_measure = 0

    @property
    def stddev(self) -> Tensor:
        return self.scale

    @property
    def variance(self) -> Tensor:
        return self.scale.square()

    def sample(self, sample_shape: Sequence[int] = ()) -> Tensor:
        loc, scale = self.loc.detach(), self.scale.detach()
        shape = self._extended_shape(sample_shape)
        return c10lite.normal(loc if loc.shape == shape else loc.expand(shape), scale)

    def _standard_sample(self, shape: Size) -> Tensor:
        return normal_noise(self.loc, shape)

    def _standard_log_prob(self, z: Tensor) -> Tensor:
        return z.square() * -0.5 - LOG_SQRT_2PI

    def _standard_cdf(self, z: Tensor) -> Tensor:
        return (z * -math.sqrt(0.5)).erfc() / 2

    def _standard_icdf(self, share: Tensor) -> Tensor:
        return c10lite.special.ndtri(share)

    def _standard_entropy(self) -> float:
        return 0.5 + LOG_SQRT_2PI

    @property
    def _natural_params(self) -> tuple[Tensor, ...]:
        return self.loc / self.variance, -0.5 / self.variance

    def _log_normalizer(self, linear: Tensor, quadratic: Tensor) -> Tensor:
        return (-math.pi / quadratic).log() / 2 - linear.square() / (4 * quadratic)


class Laplace(LocationScale):
    """The density exp(-|z|) / 2."""

    @property
    def stddev(self) -> Tensor:
        return self.scale * math.sqrt(2)

    @property
    def variance(self) -> Tensor:
        return self.scale.square() * 2

    def _standard_log_prob(self, z: Tensor) -> Tensor:
        return -math.log(2) - z.abs()

    def _standard_cdf(self, z: Tensor) -> Tensor:
        tail = z.where(z < 0, -z).exp() / 2
        return tail.where(z < 0, 1 - tail)

    def _standard_icdf(self, share: Tensor) -> Tensor:
        is_low = share < 0.5
        depth = (2 * share.where(is_low, 1 - share)).log()
        return depth.where(is_low, -depth)

    def _standard_entropy(self) -> float:
        return 1 + math.log(2)


class Cauchy(LocationScale):
    """The density 1 / (π (1 + z²))."""

    @property
    def mean(self) -> Tensor:
        return c10lite.full_like(self.loc, math.nan)

    @property
    def variance(self) -> Tensor:
        return c10lite.full_like(self.loc, math.inf)

    def _standard_log_prob(self, z: Tensor) -> Tensor:
        return -math.log(math.pi) - z.square().log1p()

    def _standard_cdf(self, z: Tensor) -> Tensor:
        return 0.5 + z.atan() / math.pi

    def _standard_icdf(self, share: Tensor) -> Tensor:
        return ((share - 0.5) * math.pi).tan()

    def _standard_sample(self, shape: Size) -> Tensor:
        return self.loc.new_empty(shape).cauchy_()

    def _standard_entropy(self) -> float:
        return math.log(4 * math.pi)


class StudentT(LocationScale):
    """Student's t with `df` degrees of freedom."""

    arg_constraints = {"df": constraints.positive, **LocationScale.arg_constraints}
    df: Tensor

    def __init__(
        self,
        df: Tensor | float,
        loc: Tensor | float = 0.0,
        scale: Tensor | float = 1.0,
        validate_args: bool | None = None,
    ) -> None:
        self._bind(validate_args, df=df, loc=loc, scale=scale)

    @property
    def mean(self) -> Tensor:
        return self.loc.where(self.df > 1, math.nan)

    @property
    def variance(self) -> Tensor:
        df = self.df.where(self.df > 2, 3)
        finite = self.scale.square() * df / (df - 2)
        return finite.where(self.df > 2, math.inf).where(self.df > 1, math.nan)

    def _standard_sample(self, shape: Size) -> Tensor:
        half = self.df / 2
        return normal_noise(half, shape) * half.sqrt() * positive_gamma(half, shape).rsqrt()

    def _log_normalizer(self) -> Tensor:
        half = self.df / 2
        return (math.pi * self.df).log() / 2 + (half.lgamma() - (half + 0.5).lgamma())

    def _standard_log_prob(self, z: Tensor) -> Tensor:
        return (self.df + 1) / -2 * (z.square() / self.df).log1p() - self._log_normalizer()

    def _standard_entropy(self) -> Tensor:
        half = self.df / 2
        return (half + 0.5) * ((half + 0.5).digamma() - half.digamma()) + self._log_normalizer()


class GeneralizedPareto(LocationScale):
    """The survival function (1 + concentration z) ^ (-1 / concentration), for z ≥ 0."""

    arg_constraints = {**LocationScale.arg_constraints, "concentration": constraints.real}
    concentration: Tensor

    def __init__(
        self,
        loc: Tensor | float,
        scale: Tensor | float,
        concentration: Tensor | float,
        validate_args: bool | None = None,
    ) -> None:
        self._bind(validate_args, loc=loc, scale=scale, concentration=concentration)

    @constraints.dependent_property(is_discrete=False, event_dim=0)
    def support(self) -> constraints.Constraint:
        end = self.loc - self.scale / self.concentration
        return constraints.interval(self.loc, end.where(self.concentration < 0, math.inf))

    @property
    def mean(self) -> Tensor:
        exists = self.concentration < 1
        excess = self.scale / (1 - self.concentration.where(exists, 0))
        return (self.loc + excess).where(exists, math.nan)

    @property
    def variance(self) -> Tensor:
        exists = self.concentration < 0.5
        tail = self.concentration.where(exists, 0)
        return ((self.scale / (1 - tail)).square() / (1 - 2 * tail)).where(exists, math.nan)

    def _nonzero_concentration(self) -> tuple[Tensor, Tensor]:
        """With where it was 0. There the formulas give way to their series, for its gradient."""
        is_zero = self.concentration == 0
        return self.concentration.masked_fill(is_zero, 1), is_zero

    def _hazard(self, z: Tensor) -> Tensor:
        """The cumulative hazard, which is minus the logarithm of the survival function."""
        tail, is_zero = self._nonzero_concentration()
        series = z * (1 - self.concentration * z.clamp(max=c10lite.finfo(z.dtype).max) / 2)
        return series.where(is_zero, (tail * z).log1p() / tail)

    def _standard_log_prob(self, z: Tensor) -> Tensor:
        return -(1 + self.concentration) * self._hazard(z)

    def _standard_cdf(self, z: Tensor) -> Tensor:
        return -(-self._hazard(z)).expm1()

    def _standard_icdf(self, share: Tensor) -> Tensor:
        tail, is_zero = self._nonzero_concentration()
        hazard = -(-share).log1p()
        series = hazard * (1 + self.concentration * hazard.nan_to_num() / 2)
        return series.where(is_zero, (tail * hazard).expm1() / tail)

    def _standard_entropy(self) -> Tensor:
        return 1 + self.concentration

    def log_survival_function(self, value: Tensor) -> Tensor:
        return -self._hazard(self._standardized(value))

    def log_cdf(self, value: Tensor) -> Tensor:
        return self.cdf(value).log()
