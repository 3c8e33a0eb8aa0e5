"""Times c10lite beside PyTorch, which must be installed, and prints a Markdown table.

Each library runs in a process of its own, and the two take turns, so that a busy moment of the
machine hits both. A figure is the median over the rounds of the best time in a round.
"""

import compileall
import importlib
import multiprocessing
import statistics
import subprocess
import sys
import time
import timeit
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import Any

import numpy as np

LIBRARIES = ("c10lite", "torch")
ROUNDS = 9
SETTLE_SECONDS = 0.05  # for the other library's workers to stop spinning

# For each case: the shapes of its float32 arguments, and the work.
CASES: dict[str, tuple[list[tuple[int, ...]], Callable[..., Any]]] = {
    "Add, 16 elements": ([(16,)], lambda F, x: x + x),
    "Add, 1M elements": ([(1 << 20,)], lambda F, x: x + x),
    "GELU, 1M elements": ([(1 << 20,)], lambda F, x: F.gelu(x)),
    "Softmax, 1024 x 1024": ([(1024, 1024)], lambda F, x: F.softmax(x, dim=1)),
    "Layer norm, 1024 x 1024": ([(1024, 1024)], lambda F, x: F.layer_norm(x, [1024])),
    "Linear, 1 x 768 to 50257": ([(1, 768), (50257, 768)], lambda F, x, w: F.linear(x, w)),
    "Linear, 232 x 384 to 1536": ([(232, 384), (1536, 384)], lambda F, x, w: F.linear(x, w)),
    "Matmul, 1024 cubed": ([(1024, 1024)], lambda F, x: x @ x),
    "Attention, 8 x 12 heads, length 128": (
        [(8, 12, 128, 64)],
        lambda F, x: F.scaled_dot_product_attention(x, x, x),
    ),
}


def serve(library: str, pipe: Connection) -> None:
    """For each case name that arrives: sends its result, then a time for each of the rounds."""
    torch = importlib.import_module(library)
    while name := pipe.recv():
        shapes, work = CASES[name]
        rng = np.random.default_rng(0)
        arguments = [torch.tensor(rng.standard_normal(shape, np.float32)) for shape in shapes]
        timer = timeit.Timer(lambda w=work, a=arguments: w(torch.nn.functional, *a))  # type: ignore[misc]
        pipe.send(work(torch.nn.functional, *arguments).numpy())
        pipe.recv()
        calls = max(1, round(0.005 / min(timer.repeat(3, 1))))
        pipe.send(None)
        for _ in range(ROUNDS):
            pipe.recv()
            pipe.send(min(timer.repeat(5, calls)) / calls)


def ask(pipe: Connection, request: object) -> Any:
    time.sleep(SETTLE_SECONDS)
    pipe.send(request)
    return pipe.recv()


def import_seconds(library: str) -> float:
    code = f"import time; t = time.perf_counter(); import {library}; print(time.perf_counter() - t)"
    return float(subprocess.check_output([sys.executable, "-c", code]))


def print_row(name: str, rounds: list[list[float]]) -> None:
    ours, theirs = (statistics.median(times) * 1e6 for times in zip(*rounds, strict=True))
    ratio = statistics.median(peer / own for own, peer in rounds)
    print(f"| {name} | {ours:,.1f} | {theirs:,.1f} | {ratio:.2f} |", flush=True)


def main() -> None:
    # As pip does when it installs a package.
    compileall.compile_dir(importlib.import_module("c10lite").__path__[0], quiet=1)
    print("| Work | c10lite, µs | PyTorch, µs | Speed-up |\n|---|--:|--:|--:|")
    print_row("Import", [[import_seconds(library) for library in LIBRARIES] for _ in range(3)])
    pipes = []
    for library in LIBRARIES:
        ours, theirs = multiprocessing.Pipe()
        multiprocessing.get_context("spawn").Process(
            target=serve, args=(library, theirs), daemon=True
        ).start()
        pipes.append(ours)
    for name in CASES:
        actual, expected = (ask(pipe, name) for pipe in pipes)
        np.testing.assert_allclose(actual, expected, atol=1e-5 * np.abs(expected).max())
        for pipe in pipes:
            ask(pipe, None)
        print_row(name, [[ask(pipe, None) for pipe in pipes] for _ in range(ROUNDS)])
    for pipe in pipes:
        pipe.send(None)


if __name__ == "__main__":
    main()
