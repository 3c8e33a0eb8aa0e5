"""Timing a statement, with a warm-up, a chosen number of threads, and a wait for the GPU."""

from __future__ import annotations

import statistics
import sys
import textwrap
import time
import timeit
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from .. import accelerator
from .._threads.parallel import get_num_threads, set_num_threads

__all__ = ["Measurement", "Timer"]

_LEAST_BLOCK_SECONDS = 1e-3  # far more than it takes to read the clock


def _clock() -> float:
    if accelerator.is_available():
        accelerator.synchronize()
    return time.perf_counter()


@dataclass(repr=False)
class Measurement:
    """The seconds that blocks of `number_per_run` runs took. The statistics are of one run."""

    number_per_run: int
    raw_times: list[float]
    title: str = ""

    @property
    def times(self) -> list[float]:
        return [seconds / self.number_per_run for seconds in self.raw_times]

    @property
    def mean(self) -> float:
        return statistics.fmean(self.times)

    @property
    def median(self) -> float:
        return statistics.median(self.times)

    @property
    def iqr(self) -> float:
        """The distance between the quartiles."""
        if len(self.times) < 2:
            return 0.0
        low, _, high = statistics.quantiles(self.times, method="inclusive")
        return high - low

    def __repr__(self) -> str:
        return (
            f"{self.title}\n  Median: {self.median * 1e6:,.2f} us\n"
            f"  IQR: {self.iqr * 1e6:,.2f} us\n  {len(self.raw_times)} x {self.number_per_run} runs"
        )


class Timer:
    """Like timeit.Timer. The statement finds this package as `torch`, and has one thread."""

    def __init__(
        self,
        stmt: str = "pass",
        setup: str = "pass",
        *,
        timer: Callable[[], float] = _clock,
        globals: dict[str, Any] | None = None,
        label: str | None = None,
        sub_label: str | None = None,
        description: str | None = None,
        num_threads: int = 1,
    ) -> None:
        stmt, setup = textwrap.dedent(stmt).strip(), textwrap.dedent(setup).strip()
        names = {"torch": sys.modules["c10lite"], **(globals or {})}
        self._timer = timeit.Timer(stmt, setup, timer, names)
        self._title = ": ".join(filter(None, (label or stmt, sub_label, description)))
        self._num_threads = num_threads

    @contextmanager
    def _threads(self) -> Iterator[None]:
        former = get_num_threads()
        try:
            set_num_threads(self._num_threads)
            yield
        finally:
            set_num_threads(former)

    def timeit(self, number: int = 1000000) -> Measurement:
        """One block of that many runs, after a few that do not count."""
        with self._threads():
            self._timer.timeit(max(number // 100, 2))
            return Measurement(number, [self._timer.timeit(number)], self._title)

    def blocked_autorange(self, *, min_run_time: float = 0.2) -> Measurement:
        """As many blocks as fill `min_run_time` seconds."""
        with self._threads():
            self._timer.timeit(1)
            number = 1
            while self._timer.timeit(number) < min(_LEAST_BLOCK_SECONDS, min_run_time):
                number *= 2
            times = [total := self._timer.timeit(number)]
            while total < min_run_time:
                times.append(self._timer.timeit(number))
                total += times[-1]
        return Measurement(number, times, self._title)
