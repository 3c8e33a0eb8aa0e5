"""One choice, among two outcomes or many."""

from __future__ import annotations

import math
from collections.abc import Sequence

import c10lite
from c10lite import Tensor
from c10lite.nn import functional

from . import constraints
from ._declared import OfCategories, OfTrials
from .exp_family import ExponentialFamily
from .utils import broadcast_all

__all__ = ["Bernoulli", "Categorical", "OneHotCategorical", "OneHotCategoricalStraightThrough"]


def cross_entropy(logits: Tensor, shares: Tensor) -> Tensor:
    """-shares log(p) - (1 - shares) log(1 - p), where p is the sigmoid of `logits`."""
    logits, shares = broadcast_all(logits, shares)
    return functional.binary_cross_entropy_with_logits(logits, shares, reduction="none")


class Bernoulli(OfTrials, ExponentialFamily):
    """1 with the probability `probs`, and else 0."""

    support = constraints.boolean
    has_enumerate_support = True
    _mean_carrier_measure = 0

    @property
    def mean(self) -> Tensor:
        return self.probs

    @property
    def mode(self) -> Tensor:
        return self.probs.detach().round().masked_fill(self.probs == 0.5, math.nan)

    @property
    def variance(self) -> Tensor:
        return (1 - self.probs) * self.probs

    def sample(self, sample_shape: Sequence[int] = ()) -> Tensor:
        return c10lite.bernoulli(self.probs.detach().expand(self._extended_shape(sample_shape)))

    def log_prob(self, value: Tensor) -> Tensor:
        return -cross_entropy(self.logits, self._checked(value))

    def entropy(self) -> Tensor:
        return cross_entropy(self.logits, self.probs)

    def enumerate_support(self, expand: bool = True) -> Tensor:
        return self._enumerated(self._param.new_tensor([0, 1]), expand)

    @property
    def _natural_params(self) -> tuple[Tensor, ...]:
        return (self.logits,)

    def _log_normalizer(self, log_odds: Tensor) -> Tensor:
        return -functional.logsigmoid(-log_odds)


class Categorical(OfCategories):
    """An index into the last dimension of `probs` or `logits`, which need not be normalized."""

    has_enumerate_support = True
    _has_vector_events = False

    @constraints.dependent_property(is_discrete=True, event_dim=0)
    def support(self) -> constraints.Constraint:
        return constraints.integer_interval(0, self._num_events - 1)

    @property
    def mean(self) -> Tensor:
        """NaN, since categories are not amounts."""
        return self._param.new_full(self._batch_shape, math.nan)

    @property
    def mode(self) -> Tensor:
        return self.probs.argmax(-1)

    @property
    def variance(self) -> Tensor:
        return self.mean

    def sample(self, sample_shape: Sequence[int] = ()) -> Tensor:
        return self._draw_categories(sample_shape)

    def log_prob(self, value: Tensor) -> Tensor:
        return self._log_prob_of_categories(self._checked(value))

    def entropy(self) -> Tensor:
        return self._entropy_of_categories()

    def enumerate_support(self, expand: bool = True) -> Tensor:
        return self._enumerated(c10lite.arange(self._num_events, device=self._param.device), expand)


class OneHotCategorical(OfCategories):
    """A Categorical whose draw is a vector, with 1 at the index and 0 elsewhere."""

    support = constraints.one_hot
    has_enumerate_support = True

    @property
    def mean(self) -> Tensor:
        return self.probs

    @property
    def mode(self) -> Tensor:
        return self._one_hot(self.probs.argmax(-1))

    @property
    def variance(self) -> Tensor:
        return (1 - self.probs) * self.probs

    def _one_hot(self, indices: Tensor) -> Tensor:
        return functional.one_hot(indices, self._num_events).to(self._param.dtype)

    def sample(self, sample_shape: Sequence[int] = ()) -> Tensor:
        return self._one_hot(self._draw_categories(sample_shape))

    def log_prob(self, value: Tensor) -> Tensor:
        return self._log_prob_of_categories(self._checked(value).max(-1).indices)

    def entropy(self) -> Tensor:
        return self._entropy_of_categories()

    def enumerate_support(self, expand: bool = True) -> Tensor:
        indices = c10lite.arange(self._num_events, device=self._param.device)
        return self._enumerated(self._one_hot(indices), expand)


class OneHotCategoricalStraightThrough(OneHotCategorical):
    """Its `rsample` has the value of a draw and the gradient of `probs`."""

    has_rsample = True

    def rsample(self, sample_shape: Sequence[int] = ()) -> Tensor:
        zero = self.probs - self.probs.detach()
        return zero + self.sample(sample_shape)
