"""Time and resident memory, each in a new process: of the import, and of whole programs."""

import compileall
import importlib.util
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from results import Row, table

LIBRARIES = ("c10lite", "torch")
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
import huggingface_hub.file_download, programs, timeit
programs.load({library!r})
before = mib("VmRSS")
print(min(timeit.repeat(programs.{call}, number=1, repeat=4)), mib("VmHWM") - before)
"""


def measure(code: str) -> list[float]:
    command = [sys.executable, "-c", PREAMBLE + code]
    return [*map(float, subprocess.check_output(command, cwd=Path(__file__).parent).split())]


def import_rows() -> Iterator[Row]:
    package = importlib.util.find_spec("c10lite")
    assert package
    assert package.origin
    compileall.compile_dir(Path(package.origin).parent, quiet=1)  # as pip does
    rounds = [[measure(IMPORT.format(library=x)) for x in LIBRARIES] for _ in range(5)]
    for column, (group, unit) in enumerate([("import", "s"), ("import memory", "MiB")]):
        ours, theirs = ([pair[side][column] for pair in rounds] for side in range(2))
        yield Row(group, "import", 1, ours, "torch", theirs, unit)


def program_table(files: list[Path]) -> str:
    calls = {
        "The demo's training": "training({!r})",
        "The same, 10 times the batch": "training({!r}, 10)",
        "MiniLM": "encoder({!r})",
        "MiniLM, 10 times the batch": "encoder({!r}, 10)",
        **{file.stem: f"from_file({{!r}}, {str(file)!r})" for file in files},
    }
    lines = []
    for name, call in calls.items():
        (ours, our_peak), (theirs, their_peak) = (
            measure(PROGRAM.format(library=x, call=call.replace("{!r}", repr(x), 1)))
            for x in LIBRARIES
        )
        lines.append(
            [name, *(f"{x:,.0f}" for x in (ours * 1e3, theirs * 1e3, our_peak, their_peak))]
        )
    return table(
        ["Program", "ms", "PyTorch, ms", "Peak above the imports, MiB", "PyTorch, MiB"], lines
    )
