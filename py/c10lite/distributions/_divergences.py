"""The closed forms of KL(p ‖ q).

Across families, it is the mean under p of -log q, less p's entropy. So each q has one formula, in
terms of the few means that it needs of p.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from itertools import product
from typing import Any

import c10lite
from c10lite import Tensor
from c10lite.nn.functional import logsigmoid

from ._bounded import ContinuousBernoulli, Uniform
from ._choices import Bernoulli, Categorical, OneHotCategorical
from ._combined import Independent, TransformedDistribution
from ._counts import Binomial, Geometric, Poisson
from ._gamma import Beta, Dirichlet, Exponential, Gamma
from ._location_scale import Cauchy, Laplace, Normal
from ._multivariate import Gaussian, LowRankMultivariateNormal, MultivariateNormal
from ._special import LOG_SQRT_2PI, log_beta
from ._transformed import Gumbel, HalfNormal, Pareto
from .distribution import Distribution
from .exp_family import ExponentialFamily
from .utils import _sum_rightmost, euler_constant

Formula = Callable[[Any, Any], Tensor]
FORMULAS: dict[tuple[type, type], Formula] = {}


def _serves(ps: list[type], qs: list[type] | None = None) -> Callable[[Formula], Formula]:
    """Enters a formula for each p with each q. Without `qs`, they are the same classes."""

    def enter(formula: Formula) -> Formula:
        FORMULAS.update(dict.fromkeys(product(ps, qs or ps), formula))
        return formula

    return enter


def _divergence(p: Any, q: Any) -> Tensor:
    return c10lite.distributions.kl_divergence(p, q)


def _require_same_events(p: Any, q: Any) -> None:
    if p.event_shape != q.event_shape:
        raise ValueError(f"the events differ: {tuple(p.event_shape)} and {tuple(q.event_shape)}")


# Where p has mass that q lacks, whatever the parameters.
@_serves([Beta, ContinuousBernoulli], [Pareto])
@_serves([Exponential, Gamma], [Beta, ContinuousBernoulli, Pareto, Uniform])
@_serves(
    [Gumbel, Laplace, Normal], [Beta, ContinuousBernoulli, Exponential, Gamma, Pareto, Uniform]
)
@_serves([Pareto], [Beta, ContinuousBernoulli, Uniform])
@_serves([Poisson], [Bernoulli, Binomial])
def _infinite(p: Any, q: Any) -> Tensor:
    mean: Tensor = p.mean
    return mean.new_full(c10lite.broadcast_shapes(p.batch_shape, q.batch_shape), math.inf)


@_serves([Independent])
def _of_independent(p: Independent[Any], q: Independent[Any]) -> Tensor:
    if p.reinterpreted_batch_ndims != q.reinterpreted_batch_ndims:
        raise NotImplementedError("the two differ in reinterpreted_batch_ndims")
    return _sum_rightmost(_divergence(p.base_dist, q.base_dist), p.reinterpreted_batch_ndims)


@_serves([TransformedDistribution])
@_serves([HalfNormal])
def _of_transformed(p: TransformedDistribution, q: TransformedDistribution) -> Tensor:
    if p.transforms != q.transforms or p.event_shape != q.event_shape:
        raise NotImplementedError("the two differ in their transforms or their event shapes")
    return _divergence(p.base_dist, q.base_dist)


@_serves([ExponentialFamily])
def _bregman(p: ExponentialFamily, q: ExponentialFamily) -> Tensor:
    if type(p) is not type(q):
        raise NotImplementedError(f"{type(p).__name__} and {type(q).__name__} are two families")
    height: Tensor = q._log_normalizer(*q._natural_params)
    return height - p._tangent_at(q._natural_params)


def _weighted_log_ratio(p_probs: Tensor, log_ratio: Tensor, q_probs: Tensor) -> Tensor:
    """p log(p / q), which is 0 where p is, and else infinite where q is 0."""
    is_plain = (p_probs != 0) & (q_probs != 0)
    terms = p_probs * log_ratio.where(is_plain, 0)
    return terms.masked_fill((p_probs != 0) & (q_probs == 0), math.inf)


@_serves([Categorical])
@_serves([OneHotCategorical])
def _of_categories(p: Categorical, q: Categorical) -> Tensor:
    return _weighted_log_ratio(p.probs, p.logits - q.logits, q.probs).sum(-1)


@_serves([Bernoulli])
def _of_coins(p: Bernoulli | Binomial, q: Bernoulli | Binomial) -> Tensor:
    heads, tails = (logsigmoid(s * p.logits) - logsigmoid(s * q.logits) for s in (1, -1))
    return _weighted_log_ratio(p.probs, heads, q.probs) + _weighted_log_ratio(
        1 - p.probs, tails, 1 - q.probs
    )


@_serves([Binomial])
def _of_binomials(p: Binomial, q: Binomial) -> Tensor:
    if (p.total_count < q.total_count).any():
        raise NotImplementedError("it has no closed form where q has more trials than p")
    return (p.total_count * _of_coins(p, q)).masked_fill(p.total_count > q.total_count, math.inf)


@_serves([Geometric])
def _of_geometrics(p: Geometric, q: Geometric) -> Tensor:
    return -p.entropy() - q.logits - (-q.probs).log1p() / p.probs


@_serves([Poisson])
def _of_poissons(p: Poisson, q: Poisson) -> Tensor:
    return p.rate.xlogy(p.rate) - p.rate.xlogy(q.rate) + (q.rate - p.rate)


@_serves([Bernoulli], [Poisson])
def _coin_from_poisson(p: Bernoulli, q: Poisson) -> Tensor:
    return q.rate - p.probs.xlogy(q.rate) - p.entropy()


@_serves([Normal])
def _of_normals(p: Normal, q: Normal) -> Tensor:
    ratio, shift = p.scale / q.scale, (p.loc - q.loc) / q.scale
    return (ratio.square() - 1 + shift.square()) / 2 - ratio.log()


@_serves([MultivariateNormal, LowRankMultivariateNormal])
def _of_gaussians(p: Gaussian, q: Gaussian) -> Tensor:
    _require_same_events(p, q)
    spread = p._relative_variance(q) - p.event_shape[0] + q._squared_distance(p.loc)
    return spread / 2 + (q._half_log_det() - p._half_log_det())


@_serves([Cauchy])
def _of_cauchys(p: Cauchy, q: Cauchy) -> Tensor:
    squared_distance = (p.scale - q.scale).square() + (p.loc - q.loc).square()
    return (squared_distance / (4 * p.scale * q.scale)).log1p()


@_serves([Laplace])
def _of_laplaces(p: Laplace, q: Laplace) -> Tensor:
    ratio, distance = p.scale / q.scale, (p.loc - q.loc).abs()
    return ratio * (-distance / p.scale).exp() - 1 + distance / q.scale - ratio.log()


@_serves([Normal], [Laplace])
def _normal_from_laplace(p: Normal, q: Laplace) -> Tensor:
    shift = p.loc - q.loc
    z = shift / (math.sqrt(2) * p.scale)
    mean_distance = shift * z.erf() + math.sqrt(2 / math.pi) * p.scale * (-z * z).exp()
    return mean_distance / q.scale + (2 * q.scale).log() - p.entropy()


@_serves([Exponential])
def _of_exponentials(p: Exponential, q: Exponential) -> Tensor:
    ratio = q.rate / p.rate
    return ratio - 1 - ratio.log()


@_serves([Gamma])
def _of_gammas(p: Gamma, q: Gamma) -> Tensor:
    a, b, ratio = p.concentration, q.concentration, q.rate / p.rate
    return (a - b) * a.digamma() + (b.lgamma() - a.lgamma()) + a * (ratio - 1) - b * ratio.log()


@_serves([Dirichlet])
def _of_dirichlets(p: Dirichlet, q: Dirichlet) -> Tensor:
    a, b = p.concentration, q.concentration
    return ((a - b) * p._mean_log()).sum(-1) + (q._log_normalizer(b) - p._log_normalizer(a))


@_serves([Beta])
def _of_betas(p: Beta, q: Beta) -> Tensor:
    return _of_dirichlets(p._dirichlet, q._dirichlet)


def _ends(p: Any) -> tuple[Any, Any]:
    return p.support.lower_bound, getattr(p.support, "upper_bound", math.inf)


def _across(p: Any, q: Any, cross_entropy: Tensor) -> Tensor:
    """The divergence, which is infinite where p reaches beyond an end of q."""
    divergence: Tensor = cross_entropy - p.entropy()
    (p_low, p_high), (q_low, q_high) = _ends(p), _ends(q)
    is_beyond = c10lite.as_tensor((p_low < q_low) | (p_high > q_high), device=divergence.device)
    return divergence.masked_fill(is_beyond, math.inf)


def _mean_log_between(low: Tensor, high: Tensor) -> Tensor:
    return (high.xlogy(high) - low.xlogy(low)) / (high - low) - 1


def _mean_log(p: Beta | Exponential | Pareto | Uniform) -> Tensor:
    if isinstance(p, Beta):
        return p._dirichlet._mean_log()[..., 0]
    if isinstance(p, Exponential):
        return -euler_constant - p.rate.log()
    if isinstance(p, Pareto):
        return p.scale.log() + 1 / p.alpha
    return _mean_log_between(p.low, p.high)


def _log_mean_decay(p: Exponential | Gamma | Gumbel | Normal | Uniform, rate: Tensor) -> Tensor:
    """The logarithm of the mean of exp(-rate x)."""
    if isinstance(p, Exponential):
        return -(rate / p.rate).log1p()
    if isinstance(p, Gamma):
        return -p.concentration * (rate / p.rate).log1p()
    if isinstance(p, Gumbel):
        return (1 + rate * p.scale).lgamma() - rate * p.loc
    if isinstance(p, Normal):
        return (rate * p.scale).square() / 2 - rate * p.loc
    span = rate * (p.high - p.low)
    return (-(-span).expm1() / span).log() - rate * p.low


@_serves(
    [Beta, ContinuousBernoulli, Exponential, Gamma, Gumbel, Laplace, Pareto, Uniform], [Normal]
)
def _from_normal(p: Distribution, q: Normal) -> Tensor:
    mean_square = (p.variance + (p.mean - q.loc).square()) / q.variance
    return mean_square / 2 + q.scale.log() + LOG_SQRT_2PI - p.entropy()


@_serves([Exponential, Gamma, Gumbel, Normal, Uniform], [Gumbel])
def _from_gumbel(p: Exponential | Gamma | Gumbel | Normal | Uniform, q: Gumbel) -> Tensor:
    mean_decay = (_log_mean_decay(p, 1 / q.scale) + q.loc / q.scale).exp()
    return (p.mean - q.loc) / q.scale + mean_decay + q.scale.log() - p.entropy()


@_serves([Beta, ContinuousBernoulli, Gamma, Pareto, Uniform], [Exponential])
def _from_exponential(p: Distribution, q: Exponential) -> Tensor:
    return _across(p, q, q.rate * p.mean - q.rate.log())


@_serves([Beta, Exponential, Pareto, Uniform], [Gamma])
def _from_gamma(p: Beta | Exponential | Pareto | Uniform, q: Gamma) -> Tensor:
    a = q.concentration
    return _across(p, q, q.rate * p.mean - (a - 1) * _mean_log(p) + a.lgamma() - a * q.rate.log())


@_serves([Pareto, Uniform], [Pareto])
def _from_pareto(p: Pareto | Uniform, q: Pareto) -> Tensor:
    mean_log = _mean_log(p)
    return _across(p, q, q.alpha * (mean_log - q.scale.log()) + mean_log - q.alpha.log())


@_serves([Beta, ContinuousBernoulli, Uniform], [Uniform])
def _from_uniform(p: Distribution, q: Uniform) -> Tensor:
    return _across(p, q, q.entropy())


@_serves([Beta, ContinuousBernoulli, Uniform], [ContinuousBernoulli])
def _from_continuous_bernoulli(p: Distribution, q: ContinuousBernoulli) -> Tensor:
    return _across(p, q, q._log_normalizer(q.logits) - q.logits * p.mean)


@_serves([Uniform], [Beta])
def _uniform_from_beta(p: Uniform, q: Beta) -> Tensor:
    a, b = q.concentration1, q.concentration0
    log_powers = (a - 1) * _mean_log(p) + (b - 1) * _mean_log_between(1 - p.high, 1 - p.low)
    return _across(p, q, log_beta(a, b) - log_powers)
