"""Distributions whose entropy and divergence follow from one function, the log normalizer."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import c10lite
from c10lite import Tensor

from .distribution import Distribution
from .utils import _sum_rightmost

__all__ = ["ExponentialFamily"]


class ExponentialFamily(Distribution):
    """A density exp(<t(x), θ> - F(θ) + k(x)).

    A subclass gives θ as `_natural_params`, F as `_log_normalizer`, and the mean of k as
    `_mean_carrier_measure`. The gradient of F is the mean of t.
    """

    if TYPE_CHECKING:
        _log_normalizer: Any
        _mean_carrier_measure: Any
    else:
        _mean_carrier_measure = property(lambda self: self._lacks("entropy"))

        def _log_normalizer(self, *natural_params: Tensor) -> Tensor:
            self._lacks("_log_normalizer")

    @property
    def _natural_params(self) -> tuple[Tensor, ...]:
        self._lacks("_natural_params")

    def _tangent_at(self, points: Sequence[Tensor | float]) -> Tensor:
        """The height at `points` of the plane that touches F at this distribution's θ."""
        natural = self._natural_params
        is_recorded = c10lite.is_grad_enabled() and any(x.requires_grad for x in natural)
        with c10lite.inference_mode(False), c10lite.enable_grad():
            inputs = [x.clone().requires_grad_() for x in natural]
            height: Tensor = self._log_normalizer(*inputs)
            slopes: Any = c10lite.autograd.grad(height.sum(), inputs, create_graph=is_recorded)
        height = height if is_recorded else height.detach()
        for point, start, slope in zip(points, natural, slopes, strict=True):
            event_dim = start.dim() - len(self._batch_shape)
            height = height + _sum_rightmost((point - start) * slope, event_dim)
        return height

    def entropy(self) -> Tensor:
        carrier: Tensor | float = self._mean_carrier_measure
        return self._tangent_at([0] * len(self._natural_params)) - carrier
