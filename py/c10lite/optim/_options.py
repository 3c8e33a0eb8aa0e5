"""Checks of an optimizer's options. Each takes a name and a value, and gives the plain value."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

from .._tensor.tensor import Tensor

Check = Callable[[str, Any], Any]


def flag(name: str, value: Any) -> bool:
    return bool(value)


def number(name: str, value: Any) -> float:
    """A number, or a tensor with one element, as a finite float."""
    if isinstance(value, Tensor):
        if value.numel() != 1:
            raise ValueError(f"a tensor for {name} must have 1 element, not {value.numel()}")
    elif not hasattr(value, "__float__"):
        raise TypeError(f"{name} must be a number, not {type(value).__name__}")
    result = float(value)
    if not math.isfinite(result):
        raise ValueError(f"{name} must be finite, but is {result}")
    return result


def non_negative(name: str, value: Any) -> float:
    if (result := number(name, value)) < 0:
        raise ValueError(f"{name} must be at least 0, but is {result}")
    return result


def between(low: float, high: float) -> Check:
    def check(name: str, value: Any) -> float:
        if not low <= (result := number(name, value)) <= high:
            raise ValueError(f"{name} must be between {low} and {high}, but is {result}")
        return result

    return check


def count(name: str, value: Any) -> int:
    result = number(name, value)
    if not (0 <= result < 2**62 and result.is_integer()):
        raise ValueError(f"{name} must be a count, but is {result}")
    return int(result)


def one_of(*choices: Any) -> Check:
    def check(name: str, value: Any) -> Any:
        if value not in choices:
            raise ValueError(f"{name} must be one of {list(choices)}, but is {value!r}")
        return value

    return check


def optional(check: Check) -> Check:
    return lambda name, value: None if value is None else check(name, value)


def several(*checks: Check) -> Check:
    """For a sequence, with a check for each item."""

    def check(name: str, value: Any) -> list[Any]:
        if len(items := list(value)) != len(checks):
            raise ValueError(f"{name} must be {len(checks)} numbers, but is {value}")
        return [each(name, item) for each, item in zip(checks, items, strict=True)]

    return check


def decay_rates(name: str, value: Any) -> list[float]:
    rates = [number("a beta", rate) for rate in value]
    if len(rates) != 2 or min(rates) < 0 or max(rates) >= 1:
        raise ValueError(f"{name} must be two numbers, at least 0 and below 1, but are {rates}")
    return rates


DESCENT: dict[str, Check] = {"lr": non_negative, "weight_decay": non_negative, "maximize": flag}
ADAM: dict[str, Check] = {**DESCENT, "betas": decay_rates, "eps": non_negative}
