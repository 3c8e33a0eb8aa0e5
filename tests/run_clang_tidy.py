"""Runs clang-tidy once on each C file of a build.

A kernel is compiled for every instruction set, but only the headers of vec/ differ between them. So
kernels are checked as portable code, and one small one for each other set as well.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

FOR_EVERY_SET = "add_clamp.c"
# The analyzer follows a function's paths until it has seen this many states. This is the bound of
# its shallow mode; the default, three times as many, takes CI minutes longer.
ANALYZER = ["-Xclang", "-analyzer-config", "-Xclang", "max-nodes=75000"]


def chosen_commands(build):
    chosen = {}
    for command in json.loads((build / "compile_commands.json").read_text()):
        source = (build / command["file"]).resolve()
        is_for_a_set = "ISA_SUFFIX" in command["command"] and "PORTABLE" not in command["command"]
        if (
            source.suffix == ".c"
            and not source.is_relative_to(build)
            and (not is_for_a_set or source.name == FOR_EVERY_SET)
        ):
            chosen.setdefault((source, is_for_a_set and command["output"]), command)
    return chosen


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()
    chosen = chosen_commands(options.build.resolve())
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(options.jobs) as pool:
        (Path(folder) / "compile_commands.json").write_text(json.dumps(list(chosen.values())))
        tidy = ["clang-tidy", "-p", folder, "--quiet", *(f"--extra-arg={x}" for x in ANALYZER)]
        commands = [[*tidy, source] for source in {key[0] for key in chosen}]
        return any(list(pool.map(subprocess.call, commands)))


if __name__ == "__main__":
    sys.exit(main())
