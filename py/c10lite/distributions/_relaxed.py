"""Choices made continuous, so that a draw has a gradient: the Concrete, or Gumbel-softmax."""

from __future__ import annotations

import math
from collections.abc import Sequence

from c10lite import Tensor
from c10lite.nn.functional import logsigmoid

from . import constraints
from ._combined import TransformedDistribution
from ._declared import OfCategories, OfTrials, delegated, uniform_noise
from .transforms import ExpTransform, SigmoidTransform, Transform

__all__ = [
    "ExpRelaxedCategorical",
    "LogitRelaxedBernoulli",
    "RelaxedBernoulli",
    "RelaxedOneHotCategorical",
]


def _log_of(temperature: Tensor | float) -> Tensor | float:
    return temperature.log() if isinstance(temperature, Tensor) else math.log(temperature)


class LogitRelaxedBernoulli(OfTrials):
    """The logit of a RelaxedBernoulli."""

    support = constraints.real

    def __init__(
        self,
        temperature: Tensor,
        probs: Tensor | float | None = None,
        logits: Tensor | float | None = None,
        validate_args: bool | None = None,
    ) -> None:
        self.temperature = temperature
        super().__init__(probs, logits, validate_args)

    def rsample(self, sample_shape: Sequence[int] = ()) -> Tensor:
        noise = uniform_noise(self._param, self._extended_shape(sample_shape)).logit()
        return (self.logits + noise) / self.temperature

    def log_prob(self, value: Tensor) -> Tensor:
        noise = self._checked(value) * self.temperature - self.logits
        return logsigmoid(noise) + logsigmoid(-noise) + _log_of(self.temperature)


class ExpRelaxedCategorical(OfCategories):
    """The logarithm of a RelaxedOneHotCategorical."""

    support = constraints.real_vector
    has_rsample = True

    def __init__(
        self,
        temperature: Tensor,
        probs: Tensor | None = None,
        logits: Tensor | None = None,
        validate_args: bool | None = None,
    ) -> None:
        self.temperature = temperature
        super().__init__(probs, logits, validate_args)

    def rsample(self, sample_shape: Sequence[int] = ()) -> Tensor:
        waits = -uniform_noise(self._param, self._extended_shape(sample_shape)).log()
        return ((self.logits - waits.log()) / self.temperature).log_softmax(-1)

    def log_prob(self, value: Tensor) -> Tensor:
        scores, count = self.logits - self._checked(value) * self.temperature, self._num_events
        log_normalizer = (count - 1) * _log_of(self.temperature) + math.lgamma(count)
        return scores.log_softmax(-1).sum(-1) + log_normalizer


class _Relaxed(TransformedDistribution):
    has_rsample = True
    temperature: Tensor = delegated("base_dist.temperature")
    probs: Tensor = delegated("base_dist.probs")
    logits: Tensor = delegated("base_dist.logits")
    _unconstrained: type[LogitRelaxedBernoulli | ExpRelaxedCategorical]
    _link: type[Transform]

    def __init__(
        self,
        temperature: Tensor,
        probs: Tensor | None = None,
        logits: Tensor | None = None,
        validate_args: bool | None = None,
    ) -> None:
        base = self._unconstrained(temperature, probs, logits, validate_args)
        super().__init__(base, self._link(), validate_args)

    def _validate_parameters(self) -> None:
        """The base has checked the one that was given."""


class RelaxedBernoulli(_Relaxed):
    """Between 0 and 1. As `temperature` falls it becomes a Bernoulli."""

    arg_constraints = OfTrials.arg_constraints
    support = constraints.unit_interval
    _unconstrained = LogitRelaxedBernoulli
    _link = SigmoidTransform


class RelaxedOneHotCategorical(_Relaxed):
    """Shares that sum to 1. As `temperature` falls it becomes a OneHotCategorical."""

    arg_constraints = OfCategories.arg_constraints
    support = constraints.simplex
    _unconstrained = ExpRelaxedCategorical
    _link = ExpTransform
