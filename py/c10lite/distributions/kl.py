"""The Kullback-Leibler divergence, chosen by the types of both distributions."""

from __future__ import annotations

import warnings
from collections.abc import Callable
from functools import cache
from typing import Any

from c10lite import Tensor

from ._divergences import FORMULAS, Formula
from .distribution import Distribution

__all__ = ["kl_divergence", "register_kl"]

_KL_REGISTRY = FORMULAS


def register_kl(type_p: type, type_q: type) -> Callable[[Formula], Formula]:
    """A decorator for a function of (p, q). It serves the subclasses of the two types too."""
    for kind in (type_p, type_q):
        if not isinstance(kind, type):
            raise TypeError(f"register_kl takes two classes of distributions, got {kind!r}")

    def register(formula: Formula) -> Formula:
        _KL_REGISTRY[type_p, type_q] = formula
        _dispatch_kl.cache_clear()
        return formula

    return register


@cache
def _dispatch_kl(type_p: type, type_q: type) -> Any:
    """The formula of the nearest classes, with p's deciding. NotImplemented if there is none."""
    ps, qs = type_p.__mro__, type_q.__mro__
    p_first = [(p, q) for p in ps for q in qs if (p, q) in _KL_REGISTRY]
    if not p_first:
        return NotImplemented
    chosen, rival = p_first[0], min(p_first, key=lambda pair: qs.index(pair[1]))
    if _KL_REGISTRY[chosen] is not _KL_REGISTRY[rival]:
        warnings.warn(
            f"two formulas fit kl_divergence({type_p.__name__}, {type_q.__name__}): "
            f"settle it with register_kl({chosen[0].__name__}, {rival[1].__name__})",
            RuntimeWarning,
            stacklevel=3,
        )
    return _KL_REGISTRY[chosen]


def kl_divergence(p: Distribution, q: Distribution) -> Tensor:
    """The mean under p of log p - log q, for each member of the broadcast batch."""
    formula: Formula = _dispatch_kl(type(p), type(q))  # type: ignore[arg-type]
    if formula is NotImplemented:
        raise NotImplementedError(
            f"no divergence of {type(p).__name__} from {type(q).__name__} is registered"
        )
    return formula(p, q)
