"""The gamma distribution, its special cases, and the ratios of its draws."""

from __future__ import annotations

import math
from collections.abc import Sequence

import c10lite
from c10lite import Tensor
from c10lite.nn.functional import logsigmoid

from . import constraints
from ._declared import Declared, require_dims
from ._special import RegularizedGamma, kept_positive, log_beta, positive_gamma
from .distribution import Distribution
from .exp_family import ExponentialFamily
from .utils import broadcast_all, lazy_property

__all__ = ["Beta", "Chi2", "Dirichlet", "Exponential", "FisherSnedecor", "Gamma"]


class Exponential(Declared, ExponentialFamily):
    """The wait for an event that comes at a constant `rate`."""

    arg_constraints = {"rate": constraints.positive}
    support = constraints.nonnegative
    has_rsample = True
    _mean_carrier_measure = 0
    rate: Tensor

    def __init__(self, rate: Tensor | float, validate_args: bool | None = None) -> None:
        self._bind(validate_args, rate=rate)

    @property
    def mean(self) -> Tensor:
        return 1 / self.rate

    @property
    def mode(self) -> Tensor:
        return c10lite.zeros_like(self.rate)

    @property
    def stddev(self) -> Tensor:
        return self.mean

    @property
    def variance(self) -> Tensor:
        return self.mean.square()

    def rsample(self, sample_shape: Sequence[int] = ()) -> Tensor:
        return self.rate.new_empty(self._extended_shape(sample_shape)).exponential_() / self.rate

    def log_prob(self, value: Tensor) -> Tensor:
        return self.rate.log() - self._checked(value) * self.rate

    def cdf(self, value: Tensor) -> Tensor:
        return -(self._checked(value) * -self.rate).expm1()

    def icdf(self, value: Tensor) -> Tensor:
        return (-value).log1p() / -self.rate

    def entropy(self) -> Tensor:
        return 1 - self.rate.log()

    @property
    def _natural_params(self) -> tuple[Tensor, ...]:
        return (-self.rate,)

    def _log_normalizer(self, slope: Tensor) -> Tensor:
        return -(-slope).log()


class Gamma(Declared, ExponentialFamily):
    """A density in proportion to x ^ (concentration - 1) exp(-rate x)."""

    arg_constraints = {"concentration": constraints.positive, "rate": constraints.positive}
    support = constraints.nonnegative
    has_rsample = True
    _mean_carrier_measure = 0
    concentration: Tensor
    rate: Tensor

    def __init__(
        self, concentration: Tensor | float, rate: Tensor | float, validate_args: bool | None = None
    ) -> None:
        self._bind(validate_args, concentration=concentration, rate=rate)

    @property
    def mean(self) -> Tensor:
        return self.concentration / self.rate

    @property
    def mode(self) -> Tensor:
        return (self.concentration - 1).clamp(min=0) / self.rate

    @property
    def variance(self) -> Tensor:
        return self.mean / self.rate

    def rsample(self, sample_shape: Sequence[int] = ()) -> Tensor:
        standard = positive_gamma(self.concentration, self._extended_shape(sample_shape))
        return kept_positive(standard / self.rate)

    def log_prob(self, value: Tensor) -> Tensor:
        a, rate = self.concentration, self.rate
        value = self._checked(c10lite.as_tensor(value, dtype=rate.dtype, device=rate.device))
        return a * rate.log() + (a - 1).xlogy(value) - rate * value - a.lgamma()

    def cdf(self, value: Tensor) -> Tensor:
        standard = self._checked(value) * self.rate
        share: Tensor = RegularizedGamma.apply(*broadcast_all(self.concentration, standard))
        return share

    def entropy(self) -> Tensor:
        a = self.concentration
        return a + a.lgamma() - (a - 1) * a.digamma() - self.rate.log()

    @property
    def _natural_params(self) -> tuple[Tensor, ...]:
        return self.concentration - 1, -self.rate

    def _log_normalizer(self, power: Tensor, slope: Tensor) -> Tensor:
        return (power + 1).lgamma() - (power + 1) * (-slope).log()


class Chi2(Gamma):
    """The sum of the squares of `df` standard normal draws."""

    arg_constraints = {"df": constraints.positive}

    def __init__(self, df: Tensor | float, validate_args: bool | None = None) -> None:
        super().__init__(df / 2, 0.5, validate_args)

    @property
    def df(self) -> Tensor:
        return 2 * self.concentration


class Dirichlet(Declared, ExponentialFamily):
    """Shares that sum to 1, with a density in proportion to ∏ x ^ (concentration - 1)."""

    arg_constraints = {"concentration": constraints.independent(constraints.positive, 1)}
    support = constraints.simplex
    has_rsample = True

    def __init__(self, concentration: Tensor, validate_args: bool | None = None) -> None:
        require_dims("concentration", concentration, 1)
        self.concentration, shape = concentration, concentration.shape
        Distribution.__init__(self, shape[:-1], shape[-1:], validate_args)

    @property
    def _total(self) -> Tensor:
        return self.concentration.sum(-1, keepdim=True)

    @property
    def mean(self) -> Tensor:
        return self.concentration / self._total

    @property
    def mode(self) -> Tensor:
        """Where the density has a pole at every corner, the first corner."""
        excess = (self.concentration - 1).clamp(min=0)
        is_first = c10lite.arange(self._event_shape[0], device=excess.device) == 0
        excess = excess.masked_fill((self.concentration < 1).all(-1, keepdim=True) & is_first, 1)
        return excess / excess.sum(-1, keepdim=True)

    @property
    def variance(self) -> Tensor:
        total = self._total
        return self.mean * (total - self.concentration) / (total * (total + 1))

    def rsample(self, sample_shape: Sequence[int] = ()) -> Tensor:
        shape = self._extended_shape(sample_shape)
        return c10lite._sample_dirichlet(self.concentration.expand(shape))

    def log_prob(self, value: Tensor) -> Tensor:
        log_powers = (self.concentration - 1).xlogy(self._checked(value))
        return log_powers.sum(-1) - self._log_normalizer(self.concentration)

    def _mean_log(self) -> Tensor:
        return self.concentration.digamma() - self._total.digamma()

    def entropy(self) -> Tensor:
        mean_log_powers = (self.concentration - 1) * self._mean_log()
        return self._log_normalizer(self.concentration) - mean_log_powers.sum(-1)

    @property
    def _natural_params(self) -> tuple[Tensor, ...]:
        return (self.concentration,)

    def _log_normalizer(self, concentration: Tensor) -> Tensor:
        return concentration.lgamma().sum(-1) - concentration.sum(-1).lgamma()


class Beta(Declared, ExponentialFamily):
    """A density in proportion to x ^ (concentration1 - 1) (1 - x) ^ (concentration0 - 1)."""

    arg_constraints = dict.fromkeys(("concentration1", "concentration0"), constraints.positive)
    support = constraints.unit_interval
    has_rsample = True
    concentration1: Tensor
    concentration0: Tensor

    def __init__(
        self,
        concentration1: Tensor | float,
        concentration0: Tensor | float,
        validate_args: bool | None = None,
    ) -> None:
        self._bind(validate_args, concentration1=concentration1, concentration0=concentration0)

    @lazy_property
    def _dirichlet(self) -> Dirichlet:
        return Dirichlet(c10lite.stack(self._natural_params, -1), validate_args=False)

    @property
    def mean(self) -> Tensor:
        return self._dirichlet.mean[..., 0]

    @property
    def mode(self) -> Tensor:
        return self._dirichlet.mode[..., 0]

    @property
    def variance(self) -> Tensor:
        a, b = self._natural_params
        return a / (a + b) * b / (a + b) / (a + b + 1)

    def rsample(self, sample_shape: Sequence[int] = ()) -> Tensor:
        return self._dirichlet.rsample(sample_shape)[..., 0]

    def log_prob(self, value: Tensor) -> Tensor:
        a, b = self._natural_params
        log_powers = (a - 1).xlogy(self._checked(value)) + c10lite.special.xlog1py(b - 1, -value)
        return log_powers - log_beta(a, b)

    def entropy(self) -> Tensor:
        return self._dirichlet.entropy()

    @property
    def _natural_params(self) -> tuple[Tensor, ...]:
        return self.concentration1, self.concentration0

    _log_normalizer = staticmethod(log_beta)


class FisherSnedecor(Declared):
    """The F distribution: the ratio of two Chi2 draws, each divided by its degrees of freedom."""

    arg_constraints = {"df1": constraints.positive, "df2": constraints.positive}
    support = constraints.positive
    has_rsample = True
    df1: Tensor
    df2: Tensor

    def __init__(
        self, df1: Tensor | float, df2: Tensor | float, validate_args: bool | None = None
    ) -> None:
        self._bind(validate_args, df1=df1, df2=df2)

    @property
    def mean(self) -> Tensor:
        return self.df2 / (self.df2 - 2).where(self.df2 > 2, math.nan)

    @property
    def mode(self) -> Tensor:
        return ((1 - 2 / self.df1) / (1 + 2 / self.df2)).where(self.df1 > 2, math.nan)

    @property
    def variance(self) -> Tensor:
        spread = 2 * (self.df1 + self.df2 - 2) / (self.df1 * (self.df2 - 4))
        return (self.mean.square() * spread).where(self.df2 > 4, math.nan)

    def rsample(self, sample_shape: Sequence[int] = ()) -> Tensor:
        shape = self._extended_shape(sample_shape)
        above, below = (positive_gamma(df / 2, shape) / df for df in (self.df1, self.df2))
        return kept_positive(above / kept_positive(below))

    def log_prob(self, value: Tensor) -> Tensor:
        a, b = self.df1 / 2, self.df2 / 2
        log_odds = self._checked(value).log() + (a / b).log()
        return a * logsigmoid(log_odds) + b * logsigmoid(-log_odds) - value.log() - log_beta(a, b)
