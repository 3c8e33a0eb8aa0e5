"""Counts of successes, failures and arrivals."""

from __future__ import annotations

from collections.abc import Sequence

import c10lite
from c10lite import Tensor
from c10lite.nn.functional import logsigmoid

from . import constraints
from ._choices import cross_entropy
from ._declared import Declared, OfCategories, OfTrials, uniform_noise
from .exp_family import ExponentialFamily
from .utils import broadcast_all

__all__ = ["Binomial", "Geometric", "Multinomial", "NegativeBinomial", "Poisson"]


def _log_factorial(count: Tensor) -> Tensor:
    return (count + 1).lgamma()


def _log_prob_of_sequence(logits: Tensor, successes: Tensor, failures: Tensor) -> Tensor:
    return successes * logsigmoid(logits) + failures * logsigmoid(-logits)


class _OfCountedTrials(OfTrials):
    total_count: Tensor

    def __init__(
        self,
        total_count: Tensor | float,
        probs: Tensor | float | None = None,
        logits: Tensor | float | None = None,
        validate_args: bool | None = None,
    ) -> None:
        if isinstance(total_count, Tensor) and not total_count.is_floating_point():
            total_count = total_count * 1.0  # or a chance given as a number would become an integer
        self._bind_chance(validate_args, probs, logits, total_count=total_count)
        self.total_count = self.total_count.to(self._param.dtype)


class Binomial(_OfCountedTrials):
    """The successes in `total_count` trials."""

    arg_constraints = {"total_count": constraints.nonnegative_integer, **OfTrials.arg_constraints}
    has_enumerate_support = True

    def __init__(
        self,
        total_count: Tensor | int = 1,
        probs: Tensor | float | None = None,
        logits: Tensor | float | None = None,
        validate_args: bool | None = None,
    ) -> None:
        super().__init__(total_count, probs, logits, validate_args)

    @constraints.dependent_property(is_discrete=True, event_dim=0)
    def support(self) -> constraints.Constraint:
        return constraints.integer_interval(0, self.total_count)

    @property
    def mean(self) -> Tensor:
        return self.probs * self.total_count

    @property
    def mode(self) -> Tensor:
        return (self.probs * (self.total_count + 1)).floor().minimum(self.total_count)

    @property
    def variance(self) -> Tensor:
        return self.mean * (1 - self.probs)

    def sample(self, sample_shape: Sequence[int] = ()) -> Tensor:
        shape = self._extended_shape(sample_shape)
        count, probs = (x.detach().expand(shape) for x in (self.total_count, self.probs))
        return c10lite.binomial(count, probs)

    def log_prob(self, value: Tensor) -> Tensor:
        # For many trials the terms are far larger than their sum, so they are added in float64.
        trials, successes = self.total_count.double(), self._checked(value).double()
        failures = trials - successes
        orders = _log_factorial(trials) - _log_factorial(successes) - _log_factorial(failures)
        log_mass = orders + _log_prob_of_sequence(self.logits.double(), successes, failures)
        return log_mass.to(c10lite.result_type(self.logits, value))

    def entropy(self) -> Tensor:
        log_masses = self.log_prob(self.enumerate_support(False))
        return -(log_masses * log_masses.exp()).sum(0)

    def enumerate_support(self, expand: bool = True) -> Tensor:
        most = int(self.total_count.amax())
        if (self.total_count != most).any():
            raise NotImplementedError("enumerating a Binomial needs one total_count for the batch")
        values = c10lite.arange(most + 1, dtype=self._param.dtype, device=self._param.device)
        return self._enumerated(values, expand)


class NegativeBinomial(_OfCountedTrials):
    """The successes before `total_count` failures, which need not be a whole number."""

    arg_constraints = {
        "total_count": constraints.greater_than_eq(0),
        "probs": constraints.half_open_interval(0.0, 1.0),
        "logits": constraints.real,
    }
    support = constraints.nonnegative_integer

    @property
    def mean(self) -> Tensor:
        return self.logits.exp() * self.total_count

    @property
    def mode(self) -> Tensor:
        return (self.logits.exp() * (self.total_count - 1)).clamp(min=0).floor()

    @property
    def variance(self) -> Tensor:
        return self.mean * (1 + self.logits.exp())

    def sample(self, sample_shape: Sequence[int] = ()) -> Tensor:
        count = self.total_count.detach().expand(self._extended_shape(sample_shape))
        rate = c10lite._standard_gamma(count) * self.logits.detach().exp()
        return c10lite.poisson(rate)

    def log_prob(self, value: Tensor) -> Tensor:
        trials = self.total_count + self._checked(value)
        successes = value.to(trials.dtype)
        orders = trials.lgamma() - self.total_count.lgamma() - _log_factorial(successes)
        sequence = _log_prob_of_sequence(self.logits, successes, self.total_count)
        return orders.masked_fill(trials == 0, 0) + sequence


class Geometric(OfTrials):
    """The failures before the first success."""

    support = constraints.nonnegative_integer

    def _validate_parameters(self) -> None:
        super()._validate_parameters()
        if "probs" in vars(self):
            self._require("the parameter probs", self.probs, constraints.positive)

    @property
    def mean(self) -> Tensor:
        return (1 - self.probs) / self.probs

    @property
    def mode(self) -> Tensor:
        return c10lite.zeros_like(self.probs)

    @property
    def variance(self) -> Tensor:
        return self.mean / self.probs

    def sample(self, sample_shape: Sequence[int] = ()) -> Tensor:
        noise = uniform_noise(self.probs, self._extended_shape(sample_shape))
        return (noise.log() / (-self.probs.detach()).log1p()).floor()

    def log_prob(self, value: Tensor) -> Tensor:
        chance_that_failed = self.probs.masked_fill(
            (self._checked(value) == 0) & (self.probs == 1), 0
        )
        return self.probs.log() + value * (-chance_that_failed).log1p()

    def entropy(self) -> Tensor:
        return cross_entropy(self.logits, self.probs) / self.probs


class Poisson(Declared, ExponentialFamily):
    """The arrivals in a time in which `rate` are expected."""

    arg_constraints = {"rate": constraints.nonnegative}
    support = constraints.nonnegative_integer
    rate: Tensor

    def __init__(self, rate: Tensor | float, validate_args: bool | None = None) -> None:
        self._bind(validate_args, rate=rate)

    @property
    def mean(self) -> Tensor:
        return self.rate

    @property
    def mode(self) -> Tensor:
        return self.rate.floor()

    @property
    def variance(self) -> Tensor:
        return self.rate

    def sample(self, sample_shape: Sequence[int] = ()) -> Tensor:
        return c10lite.poisson(self.rate.detach().expand(self._extended_shape(sample_shape)))

    def log_prob(self, value: Tensor) -> Tensor:
        rate, count = broadcast_all(self.rate, self._checked(value))
        log_power = count.xlogy(rate)
        return log_power - rate - _log_factorial(count.to(log_power.dtype))

    @property
    def _natural_params(self) -> tuple[Tensor, ...]:
        return (self.rate.log(),)

    def _log_normalizer(self, log_rate: Tensor) -> Tensor:
        return log_rate.exp()


class Multinomial(OfCategories):
    """How often each category comes up in `total_count` draws."""

    def __init__(
        self,
        total_count: int = 1,
        probs: Tensor | None = None,
        logits: Tensor | None = None,
        validate_args: bool | None = None,
    ) -> None:
        if not isinstance(total_count, int):
            raise NotImplementedError("Multinomial takes one int as the total_count of its batch")
        self.total_count = total_count
        super().__init__(probs, logits, validate_args)

    @constraints.dependent_property(is_discrete=True, event_dim=1)
    def support(self) -> constraints.Constraint:
        return constraints.multinomial(self.total_count)

    @property
    def mean(self) -> Tensor:
        return self.total_count * self.probs

    @property
    def variance(self) -> Tensor:
        return self.mean * (1 - self.probs)

    def sample(self, sample_shape: Sequence[int] = ()) -> Tensor:
        drawn = self._draw_categories((self.total_count, *sample_shape)).movedim(0, -1)
        counts = drawn.new_zeros(self._extended_shape(sample_shape))
        return counts.scatter_add_(-1, drawn, drawn.new_ones(()).expand_as(drawn)).to(
            self._param.dtype
        )

    def log_prob(self, value: Tensor) -> Tensor:
        is_possible = (self._checked(value) != 0) | self.logits.isfinite()
        terms = value * self.logits.where(is_possible, 0)
        counts = value.to(terms.dtype)
        return _log_factorial(counts.sum(-1)) - _log_factorial(counts).sum(-1) + terms.sum(-1)

    def entropy(self) -> Tensor:
        each = Binomial(self.total_count, self.probs, validate_args=False)
        counts = each.enumerate_support(False)
        mean_log_factorials = (each.log_prob(counts).exp() * _log_factorial(counts)).sum((0, -1))
        log_orders = _log_factorial(counts[-1].reshape(())) - mean_log_factorials
        return self.total_count * self._entropy_of_categories() - log_orders
