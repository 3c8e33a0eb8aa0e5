"""Runs cases in one process for each library, in turn, so that a busy moment hits all of them."""

import importlib
import math
import multiprocessing
import os
import signal
import timeit
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from multiprocessing.connection import Connection
from typing import Any
from unittest.mock import patch

import numpy as np

BATCH_SECONDS = 0.003
ROUND_SECONDS = 0.02
SAMPLED = 4096
PATIENCE_SECONDS = 300  # for a process to answer, so that one that hangs fails only its own case


@dataclass(frozen=True)
class Case:
    """Source code, for a namespace with `torch`, `F`, `np`, `rand` and `ints`."""

    group: str
    name: str
    setup: str
    statement: str  # an expression whose value is compared, or a block
    others: Mapping[str, str] = field(default_factory=dict)  # the statements of further peers
    tolerance: float | None = 2e-5  # as a share of the largest value; None for random or open ones
    has_torch: bool = True

    @property
    def label(self) -> str:
        return f"{self.group}: {self.name}"

    def statements(self) -> dict[str, str]:
        same = ["c10lite", "torch"] if self.has_torch else ["c10lite"]
        return {**dict.fromkeys(same, self.statement), **self.others}


@cache
def noise() -> np.ndarray:
    return np.random.default_rng(0).standard_normal(1_000_003, np.float32)


def namespace_of(library: str) -> dict[str, Any]:
    names: dict[str, Any] = {"np": np, "library": library, "convert": np.array}
    if library in ("c10lite", "torch"):
        torch = importlib.import_module(library)
        names.update(torch=torch, F=torch.nn.functional, convert=torch.tensor)
    rng = np.random.default_rng(0)
    names["rand"] = lambda *shape: names["convert"](
        np.resize(np.roll(noise(), rng.integers(noise().size)), shape)
    )
    names["ints"] = lambda end, *shape: names["convert"](rng.integers(end, size=shape))
    return names


def sample_of(result: Any) -> tuple[tuple[int, ...], np.ndarray]:
    """The shape of the first result, and values from all over it."""
    result = result[0] if isinstance(result, tuple) else result
    if hasattr(result, "detach"):
        shape, flat = tuple(result.shape), result.detach().reshape(-1)
        return shape, flat[:: flat.numel() // SAMPLED | 1].double().numpy()
    array = np.asarray(result)
    return array.shape, array.reshape(-1)[:: array.size // SAMPLED | 1].astype(np.float64)


def serve(library: str, pipe: Connection) -> None:
    """Answers a case with a sample of its result, and None with the best time of a round."""
    os.setpgid(0, 0)  # the kernel hangs up a group that is orphaned while one of it is stopped
    while True:
        if request := pipe.recv():
            setup, statement = request
            names = namespace_of(library)
            exec(setup, names)
            result = 0 if statement.startswith("with ") else eval(statement, names)
            timer = timeit.Timer(statement, globals=names)
            pipe.send(sample_of(result))
            del result
            calls = 0
            continue
        if not calls:
            seconds = timer.timeit(1)
            seconds = timer.timeit(10) / 10 if seconds < BATCH_SECONDS / 10 else seconds
            calls = math.ceil(BATCH_SECONDS / seconds)
            repeats = max(math.ceil(ROUND_SECONDS / (calls * seconds)), 3 if seconds < 0.06 else 1)
        pipe.send(min(timer.repeat(repeats, calls)) / calls)


def settings_for(threads: int) -> dict[str, str]:
    """A forced OpenBLAS kernel would slow NumPy, unless it is part of the comparison."""
    forced = ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")
    if "C10LITE_CPU_CAPABILITY" in os.environ:
        forced = ("", "")
    kept = {name: value for name, value in os.environ.items() if name not in forced}
    names = ("C10LITE", "OMP", "MKL", "OPENBLAS")
    return kept | {f"{name}_NUM_THREADS": str(threads) for name in names}


class Worker:
    """It is stopped between its turns, so that its spinning threads take nothing from another."""

    def __init__(self, library: str, threads: int) -> None:
        self.pipe, theirs = multiprocessing.Pipe()
        context = multiprocessing.get_context("spawn")
        # No daemon, which could not start the workers of a DataLoader.
        self.process = context.Process(target=serve, args=(library, theirs))
        with patch.dict(os.environ, settings_for(threads), clear=True):
            self.process.start()
        theirs.close()

    def ask(self, request: object) -> Any:
        assert self.process.pid
        os.kill(self.process.pid, signal.SIGCONT)
        self.pipe.send(request)
        if not self.pipe.poll(PATIENCE_SECONDS):
            raise TimeoutError(f"no answer in {PATIENCE_SECONDS} s")
        answer = self.pipe.recv()
        os.kill(self.process.pid, signal.SIGSTOP)
        return answer


class Workers:
    def __init__(self, rounds: int) -> None:
        self.rounds = rounds
        self.started: dict[tuple[str, int], Worker] = {}

    def get(self, library: str, threads: int) -> Worker:
        if (library, threads) not in self.started:
            self.started[library, threads] = Worker(library, threads)
        return self.started[library, threads]

    def close(self) -> None:
        """Ends the processes. A later case starts new ones."""
        while self.started:
            _, worker = self.started.popitem()
            worker.process.kill()
            worker.process.join()

    def times(
        self, case: Case, sides: Sequence[tuple[str, int]], *more: Callable[[], float]
    ) -> list[list[float]]:
        """For each library and thread count, whose results must agree, and then for each of `more`:
        a time in each round."""
        workers = [self.get(*side) for side in sides]
        samples = [
            worker.ask((case.setup, case.statements()[library]))
            for worker, (library, _) in zip(workers, sides, strict=True)
        ]
        (shape, values), *others = samples
        for other_shape, expected in others:
            assert shape == other_shape, f"{case.name}: {shape} against {other_shape}"
            if case.tolerance is not None:
                limit = case.tolerance * np.abs(expected).max()
                np.testing.assert_allclose(values, expected, 0, limit, err_msg=case.name)
        turns: list[Callable[[], float]] = [
            *(partial(worker.ask, None) for worker in workers),
            *more,
        ]
        rounds = [[turn() for turn in turns] for _ in range(self.rounds)]
        return [list(times) for times in zip(*rounds, strict=True)]
