"""The named distributions that are a transform of a simpler one."""

from __future__ import annotations

import math

import c10lite
from c10lite import Tensor

from . import constraints
from ._bounded import Uniform
from ._combined import TransformedDistribution
from ._declared import delegated
from ._gamma import Beta, Exponential, Gamma
from ._location_scale import Cauchy, LocationScale, Normal
from ._special import log_beta
from .transforms import (
    AbsTransform,
    AffineTransform,
    ExpTransform,
    PowerTransform,
    StickBreakingTransform,
)
from .utils import _limits, broadcast_all, euler_constant

__all__ = [
    "Gumbel",
    "HalfCauchy",
    "HalfNormal",
    "InverseGamma",
    "Kumaraswamy",
    "LogNormal",
    "LogisticNormal",
    "Pareto",
    "Weibull",
]


def _open_unit_interval(model: Tensor) -> Uniform:
    low = c10lite.full_like(model, _limits(model.dtype).tiny)
    return Uniform(low, 1 - _limits(model.dtype).eps / 2, validate_args=False)


class LogNormal(TransformedDistribution):
    """The exponential of a Normal(loc, scale)."""

    arg_constraints = LocationScale.arg_constraints
    support = constraints.positive
    has_rsample = True
    loc: Tensor = delegated("base_dist.loc")
    scale: Tensor = delegated("base_dist.scale")

    def __init__(
        self, loc: Tensor | float, scale: Tensor | float, validate_args: bool | None = None
    ) -> None:
        super().__init__(Normal(loc, scale, validate_args), ExpTransform(), validate_args)

    @property
    def mean(self) -> Tensor:
        return (self.loc + self.scale.square() / 2).exp()

    @property
    def mode(self) -> Tensor:
        return (self.loc - self.scale.square()).exp()

    @property
    def variance(self) -> Tensor:
        return self.mean.square() * self.scale.square().expm1()

    def entropy(self) -> Tensor:
        of_logarithm: Tensor = self.base_dist.entropy()
        return of_logarithm + self.loc


class LogisticNormal(TransformedDistribution):
    """Shares that sum to 1, broken off a stick by a Normal(loc, scale). They are one more."""

    arg_constraints = LocationScale.arg_constraints
    support = constraints.simplex
    has_rsample = True
    loc: Tensor = delegated("base_dist.base_dist.loc")
    scale: Tensor = delegated("base_dist.base_dist.scale")

    def __init__(
        self, loc: Tensor | float, scale: Tensor | float, validate_args: bool | None = None
    ) -> None:
        normal = Normal(loc, scale, validate_args)
        base = normal.expand(normal.batch_shape or (1,))
        super().__init__(base, StickBreakingTransform(), validate_args)


class _Folded(TransformedDistribution):
    """The absolute value of a distribution that is symmetric about 0."""

    arg_constraints = {"scale": constraints.positive}
    support = constraints.nonnegative
    has_rsample = True
    scale: Tensor = delegated("base_dist.scale")
    _unfolded: type[LocationScale]

    def __init__(self, scale: Tensor | float, validate_args: bool | None = None) -> None:
        super().__init__(self._unfolded(0, scale, False), AbsTransform(), validate_args)

    @property
    def mode(self) -> Tensor:
        return c10lite.zeros_like(self.scale)

    def log_prob(self, value: Tensor) -> Tensor:
        value = c10lite.as_tensor(self._checked(value), device=self.scale.device)
        of_one_side: Tensor = self.base_dist.log_prob(value)
        return (of_one_side + math.log(2)).where(value >= 0, -math.inf)

    def entropy(self) -> Tensor:
        of_both_sides: Tensor = self.base_dist.entropy()
        return of_both_sides - math.log(2)


class HalfNormal(_Folded):
    """The absolute value of a Normal(0, scale)."""

    _unfolded = Normal

    @property
    def mean(self) -> Tensor:
        return math.sqrt(2 / math.pi) * self.scale

    @property
    def variance(self) -> Tensor:
        return (1 - 2 / math.pi) * self.scale.square()

    def cdf(self, value: Tensor) -> Tensor:
        return (self._checked(value) / (math.sqrt(2) * self.scale)).erf()

    def icdf(self, prob: Tensor) -> Tensor:
        return math.sqrt(2) * self.scale * prob.erfinv()


class HalfCauchy(_Folded):
    """The absolute value of a Cauchy(0, scale)."""

    _unfolded = Cauchy

    @property
    def mean(self) -> Tensor:
        return c10lite.full_like(self.scale, math.inf)

    @property
    def variance(self) -> Tensor:
        return self.mean

    def cdf(self, value: Tensor) -> Tensor:
        return (self._checked(value) / self.scale).atan() * (2 / math.pi)

    def icdf(self, prob: Tensor) -> Tensor:
        return self.scale * (prob * (math.pi / 2)).tan()


class Gumbel(LocationScale, TransformedDistribution):
    """The limit of the largest of many draws. Its cdf is exp(-exp(-z))."""

    def __init__(
        self, loc: Tensor | float, scale: Tensor | float, validate_args: bool | None = None
    ) -> None:
        self.loc, self.scale = loc, scale = broadcast_all(loc, scale)
        log = ExpTransform().inv
        steps = [log, AffineTransform(0, -1), log, AffineTransform(loc, -scale)]
        TransformedDistribution.__init__(self, _open_unit_interval(loc), steps, validate_args)

    @property
    def mean(self) -> Tensor:
        return self.loc + euler_constant * self.scale

    @property
    def stddev(self) -> Tensor:
        return self.scale * (math.pi / math.sqrt(6))

    @property
    def variance(self) -> Tensor:
        return self.stddev.square()

    def _standard_log_prob(self, z: Tensor) -> Tensor:
        return -z - (-z).exp()

    def _standard_cdf(self, z: Tensor) -> Tensor:
        return (-(-z).exp()).exp()

    def _standard_icdf(self, share: Tensor) -> Tensor:
        return -(-share.log()).log()

    def _standard_entropy(self) -> float:
        return 1 + euler_constant


class InverseGamma(TransformedDistribution):
    """The reciprocal of a Gamma(concentration, rate)."""

    arg_constraints = Gamma.arg_constraints
    support = constraints.positive
    has_rsample = True
    concentration: Tensor = delegated("base_dist.concentration")
    rate: Tensor = delegated("base_dist.rate")

    def __init__(
        self, concentration: Tensor | float, rate: Tensor | float, validate_args: bool | None = None
    ) -> None:
        gamma = Gamma(concentration, rate, validate_args)
        super().__init__(gamma, PowerTransform(gamma.rate.new_full((), -1)), validate_args)

    @property
    def mean(self) -> Tensor:
        return self.rate / (self.concentration - 1).clamp(min=0)

    @property
    def mode(self) -> Tensor:
        return self.rate / (1 + self.concentration)

    @property
    def variance(self) -> Tensor:
        return self.mean.square() / (self.concentration - 2).clamp(min=0)

    def entropy(self) -> Tensor:
        a = self.concentration
        return a + a.lgamma() - (a + 1) * a.digamma() + self.rate.log()


class Kumaraswamy(TransformedDistribution):
    """On [0, 1], with the cdf 1 - (1 - x ^ concentration1) ^ concentration0."""

    arg_constraints = Beta.arg_constraints
    support = constraints.unit_interval
    has_rsample = True

    def __init__(
        self,
        concentration1: Tensor | float,
        concentration0: Tensor | float,
        validate_args: bool | None = None,
    ) -> None:
        a, b = self.concentration1, self.concentration0 = broadcast_all(
            concentration1, concentration0
        )
        steps = [PowerTransform(1 / b), AffineTransform(1.0, -1.0), PowerTransform(1 / a)]
        super().__init__(Uniform(c10lite.zeros_like(a), 1, validate_args), steps, validate_args)

    def _moment(self, order: int) -> Tensor:
        b = self.concentration0
        return b * log_beta(1 + order / self.concentration1, b).exp()

    @property
    def mean(self) -> Tensor:
        return self._moment(1)

    @property
    def mode(self) -> Tensor:
        a, b = self.concentration1, self.concentration0
        return ((a - 1) / (a * b - 1)).pow(1 / a).where((a >= 1) & (b >= 1), math.nan)

    @property
    def variance(self) -> Tensor:
        return self._moment(2) - self._moment(1).square()

    def log_prob(self, value: Tensor) -> Tensor:
        a, b = self.concentration1, self.concentration0
        rest = c10lite.special.xlog1py(b - 1, -self._checked(value).pow(a))
        return (a * b).log() + (a - 1).xlogy(value) + rest

    def entropy(self) -> Tensor:
        a, b = self.concentration1, self.concentration0
        harmonic_number = (b + 1).digamma() + euler_constant
        return 1 - 1 / b + (1 - 1 / a) * harmonic_number - (a * b).log()


class Pareto(TransformedDistribution):
    """From `scale` upwards, with the survival function (scale / x) ^ alpha."""

    arg_constraints = {"alpha": constraints.positive, "scale": constraints.positive}

    def __init__(
        self, scale: Tensor | float, alpha: Tensor | float, validate_args: bool | None = None
    ) -> None:
        self.scale, self.alpha = broadcast_all(scale, alpha)
        steps = [ExpTransform(), AffineTransform(0, self.scale)]
        super().__init__(Exponential(self.alpha, validate_args), steps, validate_args)

    @constraints.dependent_property(is_discrete=False, event_dim=0)
    def support(self) -> constraints.Constraint:
        return constraints.greater_than_eq(self.scale)

    @property
    def mean(self) -> Tensor:
        return self.scale * self.alpha / (self.alpha - 1).clamp(min=0)

    @property
    def mode(self) -> Tensor:
        return self.scale

    @property
    def variance(self) -> Tensor:
        return self.mean.square() / (self.alpha * (self.alpha - 2).clamp(min=0))

    def entropy(self) -> Tensor:
        return 1 + 1 / self.alpha + (self.scale / self.alpha).log()


class Weibull(TransformedDistribution):
    """The survival function exp(-(x / scale) ^ concentration)."""

    arg_constraints = {"scale": constraints.positive, "concentration": constraints.positive}
    support = constraints.positive
    _batched = ("concentration_reciprocal",)

    def __init__(
        self,
        scale: Tensor | float,
        concentration: Tensor | float,
        validate_args: bool | None = None,
    ) -> None:
        self.scale, self.concentration = broadcast_all(scale, concentration)
        self.concentration_reciprocal = 1 / self.concentration
        base = Exponential(c10lite.ones_like(self.scale), validate_args)
        steps = [PowerTransform(self.concentration_reciprocal), AffineTransform(0, self.scale)]
        super().__init__(base, steps, validate_args)

    def _standard_moment(self, order: int) -> Tensor:
        return (1 + order * self.concentration_reciprocal).lgamma().exp()

    @property
    def mean(self) -> Tensor:
        return self.scale * self._standard_moment(1)

    @property
    def mode(self) -> Tensor:
        root = self.concentration_reciprocal
        return self.scale * ((self.concentration - 1) * root).clamp(min=0).pow(root)

    @property
    def variance(self) -> Tensor:
        return self.scale.square() * (self._standard_moment(2) - self._standard_moment(1).square())

    def log_prob(self, value: Tensor) -> Tensor:
        k, z = self.concentration, self._checked(value) / self.scale
        return (k / self.scale).log() + (k - 1).xlogy(z) - z.pow(k)

    def entropy(self) -> Tensor:
        root = self.concentration_reciprocal
        return 1 + euler_constant * (1 - root) + (self.scale * root).log()
