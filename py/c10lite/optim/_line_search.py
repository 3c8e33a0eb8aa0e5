"""A search for a step that meets the strong Wolfe conditions.

It is algorithms 3.5 and 3.6 of Nocedal and Wright's "Numerical Optimization", with the safeguards
of Schmidt's minFunc.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import NamedTuple

from .._tensor.tensor import Tensor

_DECREASE = 1e-4  # the loss must fall by this part of what the first slope promises
_FLATNESS = 0.9  # and the slope to this part of the first


class Point(NamedTuple):
    """A place on the line."""

    step: float
    loss: float
    slope: float
    grad: Tensor


def strong_wolfe(
    evaluate: Callable[[float], Point], start: Point, step: float, tries: int, resolution: float
) -> Point:
    """The best point of `step` and at most `tries` more. Steps within `resolution` count as one."""
    last, point = start, evaluate(step)
    for done in range(tries):
        if not _has_fallen(start, point) or (done > 1 and point.loss >= last.loss):
            return _zoom(evaluate, start, last, point, tries - done, resolution)
        if _is_flat(start, point):
            return point
        if point.slope >= 0:
            return _zoom(evaluate, start, last, point, tries - done, resolution)
        nearest = point.step + 0.01 * (point.step - last.step)
        last, point = point, evaluate(_cubic_minimum(last, point, nearest, 10 * point.step))
    return _by_loss(start, point)[0]


def _zoom(
    evaluate: Callable[[float], Point],
    start: Point,
    first: Point,
    second: Point,
    tries: int,
    resolution: float,
) -> Point:
    """Narrows an interval that has a good step in it."""
    best, other = _by_loss(first, second)
    was_near_end = False
    for _ in range(tries):
        low, high = sorted((best.step, other.step))
        if high - low < resolution:
            break
        step = _cubic_minimum(best, other, low, high)
        # A step close to an end gains little, so the second such in a row is moved inwards.
        margin = 0.1 * (high - low)
        is_near_end = min(high - step, step - low) < margin
        if is_near_end and (was_near_end or not low < step < high):
            step, is_near_end = min(max(step, low + margin), high - margin), False
        was_near_end = is_near_end

        point = evaluate(step)
        if not _has_fallen(start, point) or point.loss >= best.loss:
            best, other = _by_loss(best, point)
        elif _is_flat(start, point):
            return point
        else:
            is_past_minimum = point.slope * (other.step - best.step) >= 0
            best, other = point, best if is_past_minimum else other
    return best


def _has_fallen(start: Point, point: Point) -> bool:
    return point.loss <= start.loss + _DECREASE * point.step * start.slope


def _is_flat(start: Point, point: Point) -> bool:
    return abs(point.slope) <= -_FLATNESS * start.slope


def _by_loss(first: Point, second: Point) -> tuple[Point, Point]:
    return (second, first) if second.loss < first.loss else (first, second)


def _cubic_minimum(first: Point, second: Point, low: float, high: float) -> float:
    """Of the cubic through both points, within the bounds. It is their middle if there is none."""
    left, right = (first, second) if first.step <= second.step else (second, first)
    width = right.step - left.step
    try:
        bend = left.slope + right.slope - 3 * (right.loss - left.loss) / width
        root = math.sqrt(bend * bend - left.slope * right.slope)
        step = right.step - width * (right.slope + root - bend) / (
            right.slope - left.slope + 2 * root
        )
    except (ValueError, ZeroDivisionError):
        step = math.nan
    return (low + high) / 2 if math.isnan(step) else min(max(step, low), high)
