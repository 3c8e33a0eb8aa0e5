"""Times c10lite beside its peers. A run with no filter also rewrites docs/performance.md."""

import argparse
import os
import platform
import re
import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import partial
from importlib.metadata import version
from pathlib import Path
from statistics import median

import accuracy
import c10lite
import cases
import cliffs
import decoders
import encoders
import libraries
import loading
import memory
import more_cases
import results
from native import Native
from results import Row
from turns import Case, Workers, open_workers

DOCS = Path(__file__).parents[1] / "docs"
HELD_TO_AVX2 = {
    "C10LITE_CPU_CAPABILITY": "avx2",
    "ATEN_CPU_CAPABILITY": "avx2",
    "MKL_ENABLE_INSTRUCTIONS": "AVX2",
    "ONEDNN_MAX_CPU_ISA": "AVX2",
    "OPENBLAS_CORETYPE": "Haswell",
    "NPY_DISABLE_CPU_FEATURES": "X86_V4 AVX512_ICL AVX512_SPR",
}


def beside_fastest_peer(workers: Workers, case: Case, threads: int) -> Row:
    sides = list(case.statements())
    ours, *others = workers.times(case, [(library, threads) for library in sides])
    peer, theirs = min(zip(sides[1:], others, strict=True), key=lambda pair: median(pair[1]))
    return Row(case.group, case.name, threads, ours, peer, theirs)


def scaling_rows(workers: Workers) -> Iterator[Row]:
    def measure(group: str) -> Row:
        two, one = workers.times(cases.MID_SIZE, [("c10lite", 2), ("c10lite", 1)])
        return Row(group, cases.MID_SIZE.name, 2, two, "one thread", one)

    yield measure("scaling")
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as busy:
        try:
            yield measure("scaling, busy")
        finally:
            busy.kill()


def peak_rows(workers: Workers, native: Native) -> Iterator[Row]:
    case = Case("peak", "1024 cubed", "a, b = rand(1024, 1024), rand(1024, 1024)", "a @ b")
    ours, best = workers.times(case, [("c10lite", 1)], partial(native.limit, "fma", 1, 2 * 1024**3))
    yield Row(case.group, case.name, 1, ours, "FMA peak", best)


def bandwidth_rows(workers: Workers, native: Native) -> Iterator[Row]:
    for threads in (1, 2):
        reading = partial(native.limit, "read", threads, cases.WEIGHT_BYTES)
        ours, best = workers.times(cases.ONE_ROW, [("c10lite", threads)], reading)
        yield Row("bandwidth", cases.ONE_ROW.name, threads, ours, "reading", best)


def model_rows(workers: Workers, native: Native, pattern: str) -> Iterator[Row]:
    """Their files are made first, with nothing else running, and are kept in the build folder."""
    folder = native.build.resolve() / "models"
    for case, prepare in [*encoders.cases(folder), *decoders.cases(folder)]:
        if re.search(pattern, f"{case.group}: {case.name}"):
            prepare()
            yield beside_fastest_peer(workers, case, 2)
    for case, size in decoders.bandwidth_cases(folder):
        if re.search(pattern, f"{case.group}: {case.name}"):
            ours, best = workers.times(
                case, [("c10lite", 2)], partial(native.limit, "read", 2, size())
            )
            yield Row(case.group, case.name, 2, ours, "reading", best)


def measure(args: argparse.Namespace, native: Native) -> Iterator[Row]:
    with open_workers(args.rounds) as workers:
        for case in [
            *cases.op_cases(),
            *more_cases.op_cases(),
            *cliffs.op_cases(),
            *loading.op_cases(),
            *cases.program_cases(args.programs),
        ]:
            for threads in args.threads:
                if re.search(args.filter, f"{case.group}: {case.name}"):
                    yield beside_fastest_peer(workers, case, threads)
        yield from model_rows(workers, native, args.filter)
        others: dict[str, Callable[[], Iterator[Row]]] = {
            "peak": lambda: peak_rows(workers, native),
            "bandwidth": lambda: bandwidth_rows(workers, native),
            "scaling": lambda: scaling_rows(workers),
            "from C": native.small_add_rows,
            "first result": native.first_result_rows,
            "node": native.node_rows,
            "fork-join": native.fork_join_rows,
            "all-reduce": native.all_reduce_rows,
            "all-reduce, Python": native.gloo_rows,
            "import": memory.import_rows,
            "libraries": libraries.rows,
        }
        for group, rows in others.items():
            if re.search(args.filter, f"{group}:"):
                yield from rows()


def describe_machine(native: Native) -> str:
    def best(kind: str, threads: int) -> float:
        return min(native.limit(kind, threads) for _ in range(3))

    model = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    cpu = model[1] if model else platform.machine()
    facts = {
        "Processor": f"{cpu}, {c10lite.backends.cpu.get_cpu_capability()}, {os.cpu_count()} cores",
        "FMA peak of one core": f"{1e-9 / best('fma', 1):.0f} GFLOP/s",
        "Reading on one thread": f"{1e-9 / best('read', 1):.0f} GB/s",
        "Reading on two": f"{1e-9 / best('read', 2):.0f} GB/s",
        "A spin hand-off and back": results.amount(best("hand-off", 2), "s"),
        "Python": platform.python_version(),
        "Peers": ", ".join(f"{name} {version(key)}" for key, name in results.PEERS.items()),
    }
    return results.table(["The machine", ""], facts.items())


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("filter", nargs="?", default="", help="a regular expression for 'group: case'")
    add("--build", type=Path, default="build/bench", help="default: %(default)s")
    add("--threads", type=int, nargs="+", default=[1, 2])
    add("--rounds", type=int, default=5)
    add("--programs", type=Path, nargs="+", default=[], help="more programs; see programs.py")
    add("--avx2", action="store_true", help="hold all libraries to AVX2, and write no page")
    args = parser.parse_args()
    args.programs = [path.resolve() for path in args.programs]
    return args


def main() -> None:
    args = parse_arguments()
    os.environ.update(HELD_TO_AVX2 if args.avx2 else {})
    native = Native(args.build, args.rounds)
    print(results.table(results.ROW_HEADER, []))
    rows = []
    for row in measure(args, native):
        rows.append(row)
        print(results.line(row.cells()), flush=True)
    if not rows:
        sys.exit(f"No case matches {args.filter!r}")
    print(f"\n{results.summary(rows)}")
    if args.filter or args.avx2:
        return
    parts = {"machine": describe_machine(native), "memory": memory.program_table(args.programs)}
    parts["accuracy"] = accuracy.table(args.build.resolve() / "models")
    print("", *parts.values(), sep="\n\n")
    parts.update(summary=results.summary(rows), misses=results.misses(rows))
    results.fill_page(DOCS / "performance.md", parts)
    results.draw_chart(rows, DOCS / "performance.svg")


if __name__ == "__main__":
    main()
