"""The functions that several families need and that no op computes."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import c10lite
from c10lite import Tensor
from c10lite.autograd import Function

from .utils import _limits

LOG_SQRT_2PI = math.log(2 * math.pi) / 2

# Near its mean, the gamma's series takes about 9 √a terms. From here on Temme's expansion takes
# over, whose terms below leave an error under 1e-13.
_LARGE_CONCENTRATION = 1000
_TEMME_TERMS = (
    (-1 / 3, 1 / 12, -2 / 135, 1 / 864, 1 / 2835, -139 / 777600, 1 / 25515),
    (-1 / 540, -1 / 288, 1 / 378, -77 / 77760),
    (25 / 6048, -139 / 51840),
)
_MOST_TERMS = 400


def polynomial(x: Tensor, coefficients: Sequence[Tensor | float]) -> Tensor:
    """The constant comes first."""
    total = c10lite.zeros_like(x)
    for coefficient in reversed(coefficients):
        total = total * x + coefficient
    return total


def log_beta(a: Tensor, b: Tensor) -> Tensor:
    """Its terms are far larger than their sum, so they are added in float64."""
    dtype, a, b = c10lite.result_type(a, b), a.double(), b.double()
    return (a.lgamma() + b.lgamma() - (a + b).lgamma()).to(
        dtype if dtype.is_floating_point else c10lite.get_default_dtype()
    )


def positive_gamma(concentration: Tensor, shape: Sequence[int]) -> Tensor:
    """Differentiable draws at the rate 1, none of them 0."""
    return c10lite._standard_gamma(concentration.expand(shape))


def kept_positive(value: Tensor) -> Tensor:
    """What has underflowed becomes the least normal number."""
    return value.clamp(min=_limits(value.dtype).tiny)


def _lower_series(a: Tensor, x: Tensor) -> Tensor:
    """P(a, x) Γ(a) exp(x) / x^a, for x < a + 1."""
    total = term = 1 / a
    for n in range(1, _MOST_TERMS):
        term = term * x / (a + n)
        total = total + term
        if n % 8 == 0 and not (term > 1e-17 * total).any():
            break
    return total


def _upper_fraction(a: Tensor, x: Tensor) -> Tensor:
    """(1 - P(a, x)) Γ(a) exp(x) / x^a, for x ≥ a + 1: Legendre's fraction by Lentz's method."""
    base = x + 1 - a
    total = below = 1 / base
    above = c10lite.full_like(x, math.inf)
    for n in range(1, _MOST_TERMS):
        numerator, base = n * (a - n), base + 2
        below, above = 1 / (base + numerator * below), base + numerator / above
        total = total * below * above
        if n % 8 == 0 and not ((below * above - 1).abs() > 1e-15).any():
            break
    return total


def _temme_expansion(a: Tensor, x: Tensor) -> Tensor:
    """P(a, x), for a large a and an x near it."""
    excess = (x - a) / a
    eta = (2 * (excess - excess.log1p())).sqrt() * excess.sign()
    correction = polynomial(1 / a, [polynomial(eta, row) for row in _TEMME_TERMS])
    z = eta * (a / 2).sqrt()
    return (-z).erfc() / 2 - (-z * z).exp() / (2 * math.pi * a).sqrt() * correction


class RegularizedGamma(Function):
    """P(a, x): the cdf at x of the gamma distribution with the concentration a and the rate 1."""

    @staticmethod
    def forward(ctx: Any, a: Tensor, x: Tensor) -> Tensor:
        ctx.save_for_backward(a, x)
        dtype = c10lite.result_type(a, x)
        a, x = a.double(), x.double()
        is_central = (a > _LARGE_CONCENTRATION) & ((x - a).abs() < 0.2 * a)
        is_low = x < a + 1
        weight = (a * x.log() - x - a.lgamma()).exp()
        # Where a method is not the one that counts, it gets an x for which it ends at once.
        lower = weight * _lower_series(a, x.where(is_low & ~is_central, 0))
        upper = weight * _upper_fraction(a, x.where(~is_low & ~is_central, math.inf))
        share = _temme_expansion(a, x).where(is_central, lower.where(is_low, 1 - upper))
        return share.masked_fill(x == math.inf, 1).to(dtype)

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor | None, Tensor]:
        a, x = ctx.saved_tensors
        by_x = grad * ((a - 1).xlogy(x) - x - a.lgamma()).exp()
        if not ctx.needs_input_grad[0]:
            return None, by_x
        # A draw moves with a so that its cdf stays the same.
        return (-by_x * c10lite._standard_gamma_grad(a, x)).masked_fill(x == 0, 0), by_x
