"""All that the benchmark measures, as jobs that succeed or fail each by itself."""

import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from statistics import median

import accuracy
import cases
import cliffs
import decoders
import encoders
import facts
import libraries
import loading
import memory
import more_cases
from native import Native
from record import Job
from results import Row
from turns import Case, Workers


def beside_fastest_peer(workers: Workers, case: Case, threads: Sequence[int]) -> Iterator[Row]:
    sides = list(case.statements())
    for count in threads:
        ours, *others = workers.times(case, [(library, count) for library in sides])
        peer, theirs = min(zip(sides[1:], others, strict=True), key=lambda pair: median(pair[1]))
        yield Row(case.group, case.name, count, ours, peer, theirs)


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


def model_rows(workers: Workers, case: Case, make_files: Callable[[], object]) -> Iterator[Row]:
    """The files are made first, with nothing else running, and are kept in the build folder."""
    make_files()
    return beside_fastest_peer(workers, case, [2])


def decoding_rows(
    workers: Workers, native: Native, case: Case, bytes_read: Callable[[], int]
) -> Iterator[Row]:
    reading = partial(native.limit, "read", 2, bytes_read())
    ours, best = workers.times(case, [("c10lite", 2)], reading)
    yield Row(case.group, case.name, 2, ours, "reading", best)


def program_jobs(
    workers: Workers, threads: Sequence[int], calls: dict[str, str]
) -> Iterator[tuple[str, Job]]:
    for name, call in calls.items():
        case = Case("programs", name, f"import programs; run = programs.{call}", "run()")
        yield case.label, partial(beside_fastest_peer, workers, case, threads)
        yield f"programs, memory: {name}", partial(memory.peak_rows, name, call, workers.rounds)


def own_jobs(workers: Workers, threads: Sequence[int], files: list[Path]) -> dict[str, Job]:
    """For the user's programs."""
    calls = {file.name: f"from_file(library, {str(file.resolve())!r})" for file in files}
    return dict(program_jobs(workers, threads, calls))


def standard_jobs(workers: Workers, native: Native, threads: Sequence[int]) -> dict[str, Job]:
    """Those of the page, by their labels. The README's come early, in case a run is cut short."""
    folder = native.build.resolve() / "models"
    jobs = dict(program_jobs(workers, threads, cases.PROGRAMS))
    for case, make_files in [*encoders.cases(folder), *decoders.cases(folder)]:
        jobs[case.label] = partial(model_rows, workers, case, make_files)
    for case, bytes_read in decoders.bandwidth_cases(folder):
        jobs[case.label] = partial(decoding_rows, workers, native, case, bytes_read)
    jobs |= {
        "import:": memory.import_rows,
        "libraries:": partial(libraries.rows, native.rounds),
        "peak:": partial(peak_rows, workers, native),
        "bandwidth:": partial(bandwidth_rows, workers, native),
        "scaling:": partial(scaling_rows, workers),
        "from C:": native.small_add_rows,
        "first result:": native.first_result_rows,
        "node:": native.node_rows,
        "fork-join:": native.fork_join_rows,
        "all-reduce:": native.all_reduce_rows,
        "all-reduce, Python:": native.gloo_rows,
        "accuracy:": partial(accuracy.table, folder),
        "sizes:": partial(facts.sizes, native.build),
        "machine:": partial(facts.machine, native),
    }
    for module in (cases, more_cases, cliffs, loading):
        for case in module.op_cases():
            jobs[case.label] = partial(beside_fastest_peer, workers, case, threads)
    return jobs
