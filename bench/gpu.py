"""Times c10lite's CUDA kernels beside PyTorch's, and prints a Markdown table.

Each library runs in a process of its own. A large op is given as a share of the bandwidth of a
device-to-device copy, and a small one by the time that Python takes to queue it.
"""

import argparse
import importlib
import multiprocessing
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from typing import Any

COLUMNS = 4096
BANDWIDTH_TARGET, SMALL_OP_TARGET = 0.8, 0.5
Work = Callable[[Any, Any, Any], Any]

# For each: how many tensors of the input's size it reads or writes, and the work.
LARGE: dict[str, tuple[int, Work]] = {
    "copy": (2, lambda F, x, y: y.copy_(x)),
    "add": (3, lambda F, x, y: x + y),
    "multiply by a number": (2, lambda F, x, y: x * 2),
    "gelu": (2, lambda F, x, y: F.gelu(x)),
    "layer norm": (2, lambda F, x, y: F.layer_norm(x, [COLUMNS], y[0], y[1])),
    "softmax": (2, lambda F, x, y: x.softmax(1)),
    "sum of rows": (1, lambda F, x, y: x.sum(1)),
}
SMALL: dict[str, Work] = {
    "add": lambda F, x, y: x + y,
    "multiply by a number": lambda F, x, y: x * 2,
    "sum": lambda F, x, y: x.sum(),
    "matmul": lambda F, x, y: x @ y,
}


def seconds_each(torch: Any, work: Work, x: Any, y: Any, calls: int) -> float:
    """The best of five rounds, each of which ends when the device is done."""
    rounds = []
    for _ in range(6):
        torch.cuda.synchronize()
        start = time.perf_counter()
        for _ in range(calls):
            work(torch.nn.functional, x, y)
        torch.cuda.synchronize()
        rounds.append((time.perf_counter() - start) / calls)
    return min(rounds[1:])


def measure(library: str, rows: int, calls: int) -> dict[tuple[str, str], float]:
    """Bytes per second for the large ops, and seconds for the small ones."""
    torch = importlib.import_module(library)
    results = {}
    for dtype in ("float32", "bfloat16"):
        row = torch.linspace(-3, 3, COLUMNS).to("cuda", getattr(torch, dtype))
        x, y = (row.expand(rows, COLUMNS).contiguous() for _ in range(2))
        for name, (passes, work) in LARGE.items():
            results[name, dtype] = passes * x.nbytes / seconds_each(torch, work, x, y, calls)
    x, y = torch.ones(2, 4, 4, device="cuda")
    for name, work in SMALL.items():
        results[name, "small"] = seconds_each(torch, work, x, y, 50 * calls)
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=32768)
    parser.add_argument("--calls", type=int, default=20)
    parser.add_argument("--peer", default="torch")
    options = parser.parse_args()
    results = []
    for library in ("c10lite", options.peer):
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            results.append(process.submit(measure, library, options.rows, options.calls).result())
    ours, theirs = results

    print(f"| Work | GB/s | Of a copy's (target {BANDWIDTH_TARGET:.0%}) | PyTorch, GB/s |")
    print("|---|--:|--:|--:|")
    for (name, dtype), rate in ours.items():
        if dtype != "small":
            share = rate / max(ours["copy", dtype], theirs["copy", dtype])
            peer = theirs[name, dtype]
            print(f"| {name}, {dtype} | {rate / 1e9:.0f} | {share:.0%} | {peer / 1e9:.0f} |")
    print(f"\n| 4 x 4 | µs | PyTorch, µs | Ratio (target {SMALL_OP_TARGET}) |\n|---|--:|--:|--:|")
    for name in SMALL:
        own, peer = ours[name, "small"], theirs[name, "small"]
        print(f"| {name} | {own * 1e6:.1f} | {peer * 1e6:.1f} | {own / peer:.2f} |")


if __name__ == "__main__":
    main()
