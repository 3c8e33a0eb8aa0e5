"""Times c10lite's GPU kernels beside PyTorch's, and prints each figure with its target.

Each library runs in a process of its own. A large op is given as a share of the bandwidth of a
device-to-device copy, and a small one by the time that a call from Python takes. Each result is
checked against the CPU's. A wrong one fails the run, while a missed target is only marked.
"""

import argparse
import importlib
import multiprocessing
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from typing import Any, NamedTuple

BANDWIDTH_TARGET, SMALL_OP_TARGET = 0.8, 0.5
# Relative and absolute. For bfloat16 it is two roundings.
TOLERANCES = {"float32": 1e-4, "bfloat16": 2**-6}
# The inputs repeat after so many rows, so that the CPU need only compute those. It is odd, so that
# a kernel which is off by a power of two reads other values.
PERIOD = 7
ROUNDS = 5
Work = Callable[[Any, Any, Any], Any]


class LargeOp(NamedTuple):
    passes: int  # how many tensors of the input's size it reads or writes
    work: Work
    has_target: bool = True  # which is for elementwise ops and norms


class Figure(NamedTuple):
    seconds: float
    is_right: bool


Figures = dict[tuple[str, str], Figure]  # by the op, and the dtype or "small"

LARGE = {
    "copy": LargeOp(2, lambda F, x, y: y.copy_(x), has_target=False),
    "add": LargeOp(3, lambda F, x, y: x + y),
    "multiply by a number": LargeOp(2, lambda F, x, y: x * 2),
    "gelu": LargeOp(2, lambda F, x, y: F.gelu(x)),
    "layer norm": LargeOp(2, lambda F, x, y: F.layer_norm(x, x.shape[1:], y[0], y[1])),
    "RMS norm": LargeOp(2, lambda F, x, y: F.rms_norm(x, x.shape[1:], y[0], 1e-5)),
    "softmax": LargeOp(2, lambda F, x, y: x.softmax(1), has_target=False),
    "sum of rows": LargeOp(1, lambda F, x, y: x.sum(1), has_target=False),
}
SMALL: dict[str, Work] = {
    "add": lambda F, x, y: x + y,
    "multiply by a number": lambda F, x, y: x * 2,
    "sum": lambda F, x, y: x.sum(),
    "matmul": lambda F, x, y: x @ y,
}


def is_close(actual: Any, expected: Any, tolerance: float) -> bool:
    """The floor follows the size of the results, which for a softmax are far below 1."""
    if actual.shape != expected.shape:
        return False
    bound = tolerance * (expected.abs() + expected.abs().mean())
    return bool(((actual.float() - expected).abs() <= bound).all())


def repeats(result: Any, expected: Any, tolerance: float) -> bool:
    """Whether every row is right: the first against the CPU, and the rest against the first."""
    first = result[: len(expected)]
    return is_close(first.cpu(), expected, tolerance) and bool(
        (result.unflatten(0, (-1, len(expected))).float() - first.float()).abs().max().item()
        <= tolerance * expected.abs().max().item()
    )


def seconds_each(torch: Any, device: str, work: Work, x: Any, y: Any, calls: int) -> float:
    """The best of some rounds, each of which ends when the device is done."""
    backend, functional = torch.get_device_module(device), torch.nn.functional
    rounds = []
    for _ in range(ROUNDS):
        backend.synchronize()
        start = time.perf_counter()
        for _ in range(calls):
            work(functional, x, y)
        backend.synchronize()
        rounds.append((time.perf_counter() - start) / calls)
    return min(rounds)


def measure(library: str, device: str, options: argparse.Namespace) -> Figures:
    torch = importlib.import_module(library)
    functional = torch.nn.functional
    torch.manual_seed(0)
    figures = {}
    for dtype, tolerance in TOLERANCES.items():
        on_cpu = torch.randn(2, PERIOD, options.columns).to(getattr(torch, dtype))
        for name, op in LARGE.items():
            x, y = (part.to(device).repeat(options.rows // PERIOD, 1) for part in on_cpu)
            expected = op.work(functional, *on_cpu.float().clone())
            is_right = repeats(op.work(functional, x, y), expected, tolerance)
            seconds = seconds_each(torch, device, op.work, x, y, options.calls)
            figures[name, dtype] = Figure(seconds, is_right)
    on_cpu = torch.randn(2, 4, 4)
    x, y = on_cpu.to(device)
    for name, work in SMALL.items():
        actual, expected = work(functional, x, y).cpu(), work(functional, *on_cpu)
        seconds = seconds_each(torch, device, work, x, y, options.small_calls)
        figures[name, "small"] = Figure(seconds, is_close(actual, expected, TOLERANCES["float32"]))
    return figures


def verdict(figure: Figure, is_met: bool | None) -> str:
    """`is_met` is None where there is no target."""
    if not figure.is_right:
        return "WRONG RESULT"
    return {None: "", True: "met", False: "MISSED"}[is_met]


def print_large(ours: Figures, theirs: Figures, elements: int) -> None:
    print("| Work | GB/s | PyTorch, GB/s | Of the faster copy's | Target | |")
    print("|---|--:|--:|--:|--:|---|")
    for dtype, item_size in (("float32", 4), ("bfloat16", 2)):
        gigabytes = elements * item_size / 1e9
        copy_rate = 2 * gigabytes / min(side["copy", dtype].seconds for side in (ours, theirs))
        for name, op in LARGE.items():
            own, peer = (op.passes * gigabytes / x[name, dtype].seconds for x in (ours, theirs))
            share = own / copy_rate
            target = f"at least {BANDWIDTH_TARGET:.0%}" if op.has_target else ""
            mark = verdict(ours[name, dtype], share >= BANDWIDTH_TARGET if target else None)
            print(f"| {name}, {dtype} | {own:.0f} | {peer:.0f} | {share:.0%} | {target} | {mark} |")


def print_small(ours: Figures, theirs: Figures) -> None:
    print("| 4 x 4 | µs | PyTorch, µs | Ratio | Target | |")
    print("|---|--:|--:|--:|--:|---|")
    for name in SMALL:
        own, peer = (side[name, "small"].seconds * 1e6 for side in (ours, theirs))
        mark = verdict(ours[name, "small"], own / peer <= SMALL_OP_TARGET)
        target = f"at most {SMALL_OP_TARGET}"
        print(f"| {name} | {own:.1f} | {peer:.1f} | {own / peer:.2f} | {target} | {mark} |")


def report(ours: Figures, theirs: Figures, elements: int) -> int:
    """Prints the tables in Markdown, and gives the exit status."""
    print_large(ours, theirs, elements)
    print()
    print_small(ours, theirs)
    wrong = [" ".join(key) for key, figure in ours.items() if not figure.is_right]
    print(f"\nUnlike the CPU's: {', '.join(wrong)}" if wrong else "\nEvery result is the CPU's.")
    return int(bool(wrong))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=32768)
    parser.add_argument("--columns", type=int, default=4096)
    parser.add_argument("--calls", type=int, default=20, help="in a round, of a large op")
    parser.add_argument("--small-calls", type=int, default=1000, help="and of a small one")
    parser.add_argument("--peer", default="torch", help="the library to compare with")
    parser.add_argument("--peer-device", default="cuda")
    options = parser.parse_args()
    if options.rows < PERIOD or min(options.columns, options.calls, options.small_calls) < 1:
        parser.error(f"--rows must be at least {PERIOD}, and the other numbers at least 1")
    options.rows -= options.rows % PERIOD
    sides = []
    for library, device in (("c10lite", "cuda"), (options.peer, options.peer_device)):
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            sides.append(process.submit(measure, library, device, options).result())
    return report(sides[0], sides[1], options.rows * options.columns)


if __name__ == "__main__":
    sys.exit(main())
