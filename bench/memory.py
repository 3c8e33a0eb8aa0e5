"""What takes a new process to measure: the import, and the peak memory of whole programs."""

import sys
from collections.abc import Iterator

from native import numbers
from results import Row

LIBRARIES = ("c10lite", "torch")
MOST_ROUNDS = 3  # for peak memory, which hardly varies
PREAMBLE = """
import time
def mib(field):
    return next(int(x.split()[1]) for x in open("/proc/self/status") if x.startswith(field)) / 1024
"""
IMPORT = """
before, start = mib("VmRSS"), time.perf_counter()
import {library}
print(time.perf_counter() - start, mib("VmRSS") - before)
"""
PROGRAM = """
import huggingface_hub.file_download, programs
programs.load(library := {library!r})
before = mib("VmRSS")
run = programs.{call}
run(), run()  # an optimizer has its state only from the second step on
print(mib("VmHWM") - before)
"""


def measure(code: str) -> list[float]:
    return numbers([sys.executable, "-c", PREAMBLE + code], 2)


def import_rows() -> Iterator[Row]:
    rounds = [[measure(IMPORT.format(library=x)) for x in LIBRARIES] for _ in range(5)]
    for column, (group, unit) in enumerate([("import", "s"), ("import memory", "MiB")]):
        ours, theirs = ([pair[side][column] for pair in rounds] for side in range(2))
        yield Row(group, "import", 2, ours, "torch", theirs, unit)


def peak_rows(name: str, call: str, rounds: int) -> Iterator[Row]:
    pairs = [
        [measure(PROGRAM.format(library=x, call=call))[-1] for x in LIBRARIES]
        for _ in range(min(rounds, MOST_ROUNDS))
    ]
    ours, theirs = zip(*pairs, strict=True)
    yield Row("programs, memory", name, 2, ours, "torch", theirs, "MiB")
