"""Builds c10lite for this machine's GPU, and tests it there.

It uses the machine's own python3, meson, ninja, toolkit, pytest and PyTorch, and no network. With
no names it takes every step in turn, for as long as the time lasts. The logs go to $OUT if that is
set, and else to build/gpu-logs. GPU_BUILD moves build/gpu, and the folders named after it.
"""

import argparse
import functools
import importlib.util
import os
import re
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from processes import Job, Report, run, run_all

ROOT = Path(__file__).resolve().parents[2]
# The C tests need the library's asserts. Python's build has none, since the benchmark times it.
C_BUILD = ROOT / os.environ.get("GPU_BUILD", "build/gpu")
PYTHON_BUILD, PACKAGES, LOGS = (Path(f"{C_BUILD}-{x}") for x in ("python", "packages", "logs"))
C_TESTS = C_BUILD / "tests" / "c_tests"

TOTAL_SECONDS = 570  # ten minutes, less some time to stop
BUILD_SECONDS = 300
WORKERS = 6  # each has a context on the GPU, and they take turns there


class NotReadyError(Exception):
    """What a step needs is missing, or could not be built."""


class Machine:
    """Builds what the steps need, each part once and at its first use."""

    def __init__(self, report, deadline):
        self.report, self.deadline = report, deadline
        self.failed_commands = set()

    def call(self, *command):
        """The output of a command that must succeed."""
        name = Path(command[0]).name
        if command in self.failed_commands:
            raise NotReadyError(f"{name} has failed before")
        seconds = min(BUILD_SECONDS, self.deadline - time.monotonic())
        outcome = run(Job(name, list(command), dict(os.environ)), seconds)
        self.report.log(outcome)
        if outcome.status != 0:
            self.failed_commands.add(command)
            raise NotReadyError(f"{name}: {outcome.verdict}\n{outcome.output[-2000:]}".strip())
        return outcome.output

    @functools.cached_property
    def architectures(self):
        gpus = self.call("nvidia-smi", "--query-gpu=name,compute_cap", "--format=csv,noheader")
        self.report.say(gpus.strip())
        found = re.findall(r", (\d+)\.(\d)$", gpus, re.MULTILINE)
        if not found:
            raise NotReadyError("nvidia-smi names no GPU")
        return ",".join(sorted({major + minor for major, minor in found}, key=int))

    def configure(self, folder, *options):
        """The options are given each time, since the GPU or the packages may have changed."""
        again = ["--reconfigure"] if (folder / "build.ninja").exists() else []
        common = ["-Dcuda=enabled", "-Dinstruction-sets=native", "-Dmpi=disabled"]
        archs = f"-Dcuda-archs={self.architectures}"
        self.call("meson", "setup", *again, folder, *common, archs, *options)

    @functools.cached_property
    def c_cases(self):
        """The names of the cases in each file."""
        self.configure(C_BUILD, "-Dtests=true", "-Dpython=false")
        self.call("ninja", "-C", C_BUILD, "tests/c_tests", "libc10lite/modules/libc10lite_cuda.so")
        cases = {}
        for line in subprocess.check_output([C_TESTS, "--list"], text=True).splitlines():
            path, name = line.rsplit(" ", 1)
            cases.setdefault(path[path.rindex("tests/c/") :], []).append(name)
        return cases

    @functools.cached_property
    def python_path(self):
        """The folder of the built package."""
        if not importlib.util.find_spec("cffi"):
            self.install_cffi()
        folders = ["--libdir=lib", "-Dpython.platlibdir=python", "-Dpython.purelibdir=python"]
        self.configure(PYTHON_BUILD, "-Dpython=true", f"--prefix={PYTHON_BUILD}/stage", *folders)
        self.call("meson", "install", "-C", PYTHON_BUILD, "--quiet")
        return PYTHON_BUILD / "stage" / "python"

    def install_cffi(self):
        wheels = C_BUILD.parent / "wheels"
        if not (PACKAGES / "cffi").exists():
            if not wheels.exists():
                raise NotReadyError(
                    f"Python lacks cffi: run 'make gpu-wheels' elsewhere, and bring {wheels}"
                )
            source = ["--no-index", "--find-links", wheels]
            self.call(sys.executable, "-m", "pip", "install", *source, "--target", PACKAGES, "cffi")
        os.environ["PYTHONPATH"] = before_python_path(PACKAGES)


def before_python_path(folder):
    return os.pathsep.join(filter(None, [str(folder), os.environ.get("PYTHONPATH")]))


def libraries_in_wheels():
    """Names those that came with PyTorch, so that a test fails if they cannot be used."""
    package = importlib.util.find_spec("nvidia")
    folders = package.submodule_search_locations if package else []
    return {
        variable: str(path)
        for variable, name in (("C10LITE_CUBLAS", "cublas"), ("C10LITE_NCCL", "nccl"))
        for folder in folders
        for path in sorted(Path(folder).glob(f"*/lib/lib{name}.so.*"))
    }


def stalls_streams(path):
    return re.search(r"\b(hold|held)\(", (ROOT / path).read_text()) is not None


def environment_for(path, settings):
    """CUDA loads kernels lazily by default, and may then wait for every stream. So a file that
    stalls one has them loaded at the start, and has a queue in the GPU for each stream."""
    for_stalls = {"CUDA_MODULE_LOADING": "EAGER", "CUDA_DEVICE_MAX_CONNECTIONS": "32"}
    return {
        **libraries_in_wheels(),
        **os.environ,
        "C10LITE_TEST_DEVICE": "cuda",
        "C10LITE_FALLBACK": "allow",
        **(for_stalls if stalls_streams(path) else {}),
        **settings,
    }


def c_jobs(folder, machine, settings, prefix=()):
    def job(path, names):
        modules = {"C10LITE_MODULE_PATH": str(C_BUILD / "libc10lite" / "modules")}
        command, environment = [*prefix, C_TESTS, path], environment_for(path, modules | settings)
        cases = [Job(f"{path} {name}", [*command, name], environment) for name in names]
        return Job(path, command, environment, lambda seconds: cases)

    return [job(path, names) for path, names in machine.c_cases.items() if path.startswith(folder)]


def sanitizer_jobs(tool, machine, settings):
    """Without the cache it sees an overrun, but then nothing can be done while a stream is held.
    Errors of the API are left to the tests, some of which cause them."""
    options = ["--tool", tool, "--error-exitcode", "1", "--report-api-errors", "no"]
    uncached = {"C10LITE_NO_MEMORY_CACHING": "1", **OWN_PRODUCTS, **settings}
    jobs = c_jobs(KERNELS, machine, uncached, ["compute-sanitizer", *options])
    return [job for job in jobs if not stalls_streams(job.name)]


def python_files():
    """Those that take their device from tests/py/devices.py, and those of NCCL."""
    return [
        str(path.relative_to(ROOT))
        for path in sorted((ROOT / "tests" / "py").rglob("test_*.py"))
        if "nccl" in path.name or re.search(r"^from devices import", path.read_text(), re.MULTILINE)
    ]


def python_jobs(machine, settings):
    pytest = [sys.executable, "-m", "pytest", "-q", "-rs"]
    package = {
        "PYTHONPATH": before_python_path(machine.python_path),
        "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
        "C10LITE_TEST_BUILD": str(PYTHON_BUILD),
    }

    def job(path):
        environment = environment_for(path, package | settings)

        def cases(seconds):
            listing = run(Job(path, [*pytest, "--collect-only", path], environment), seconds)
            names = [line for line in listing.output.splitlines() if line.startswith(f"{path}::")]
            return [Job(name, [*pytest, name], environment) for name in names]

        return Job(path, [*pytest, path], environment, cases)

    return [job(path) for path in python_files()]


def benchmark_jobs(machine, settings):
    path = "bench/gpu.py"
    package = {"PYTHONPATH": before_python_path(machine.python_path)}
    return [Job(path, [sys.executable, path], environment_for(path, package | settings))]


@dataclass
class Step:
    about: str
    seconds: int  # without the build
    jobs: Callable[[Machine, dict], list[Job]]
    settings: dict = field(default_factory=dict)
    shows_output: bool = False


KERNELS = "tests/c/gpu/"
OWN_PRODUCTS = {"C10LITE_CUBLAS": "off"}
# Odd, so that the last round of a loop leaves some blocks with no work.
SMALL_GRIDS = {"C10LITE_GPU_MAX_BLOCKS": "3"}

# In order of worth.
STEPS = {
    "suite": Step("the back-end suite", 90, functools.partial(c_jobs, "tests/c/device/suite/")),
    "kernels": Step("each kernel against the CPU's", 120, functools.partial(c_jobs, KERNELS)),
    "strides": Step(
        "the same on grids of 3 blocks, and without cuBLAS",
        90,
        functools.partial(c_jobs, KERNELS),
        SMALL_GRIDS | OWN_PRODUCTS,
    ),
    "python": Step("the Python tests of devices", 120, python_jobs),
    "benchmark": Step(
        "bench/gpu.py", 90, benchmark_jobs, {"C10LITE_FALLBACK": "error"}, shows_output=True
    ),
    **{
        tool: Step(
            "the kernels under compute-sanitizer", 240, functools.partial(sanitizer_jobs, tool)
        )
        for tool in ("memcheck", "racecheck", "synccheck")
    },
}


def first_complaint(outcome):
    """What the C tests, pytest or compute-sanitizer first found wrong, or else the last line."""
    patterns = [r"FAILED: .*(\n  pending error: .+)?", r"^E  .*", r"^={9} (?!COMPUTE-SANITIZER).*"]
    found = re.search("|".join(patterns), outcome.output, re.MULTILINE)
    last_line = outcome.output.strip().rpartition("\n")[2]
    return " ".join((found[0] if found else last_line).split())[:300]


def take(step, machine, seconds):
    """Runs a step, and gives a line for each problem."""
    report, start = machine.report, time.monotonic()
    if start >= machine.deadline:
        return ["not run, for lack of time"]
    try:
        jobs = step.jobs(machine, step.settings)
    except NotReadyError as error:
        report.say(str(error))
        return [f"not run: {str(error).splitlines()[0]}"]
    if not jobs:
        return ["no tests were found"]

    built = time.monotonic()
    # A file that hangs leaves the time to run its cases, one of which hangs again.
    seconds_each = seconds / 3 if len(jobs) > 1 else seconds
    outcomes = run_all(jobs, report, min(machine.deadline, built + seconds), seconds_each, WORKERS)
    for outcome in outcomes:
        skips = re.findall(r"^skipped\b.*", outcome.output, re.MULTILINE | re.IGNORECASE)
        for text in [outcome.output] if step.shows_output else skips:
            report.say(text)
    passed, late = (sum(x.status == status for x in outcomes) for status in (0, None))
    times = f"{time.monotonic() - built:.0f} s, after {built - start:.0f} s of building"
    report.say(f"{passed} of {len(outcomes)} processes passed in {times}")
    problems = [f"{x.job.name}: {x.verdict}: {first_complaint(x)}" for x in outcomes if x.status]
    return problems + ([f"{late} files or cases not run, for lack of time"] if late else [])


def parse_options():
    listing = [f"  {name:10} {step.seconds:3} s  {step.about}" for name, step in STEPS.items()]
    parser = argparse.ArgumentParser(
        prog="run_on_gpu.sh",
        description=__doc__,
        epilog="\n".join(["steps, with their time limits:", *listing]),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("steps", nargs="*", metavar="STEP")
    parser.add_argument("--limit", type=float, help="seconds for each step, in place of its own")
    parser.add_argument(
        "--total", type=float, default=TOTAL_SECONDS, help="seconds in all (default: %(default)s)"
    )
    options = parser.parse_args()
    for name in options.steps:
        if name not in STEPS:
            parser.error(f"there is no step '{name}'; the steps are {', '.join(STEPS)}")
    return options


def main():
    options = parse_options()
    report = Report(Path(os.environ.get("OUT") or LOGS).resolve())
    os.chdir(ROOT)
    machine = Machine(report, time.monotonic() + options.total)
    verdicts = {}
    for name in options.steps or STEPS:
        step = STEPS[name]
        report.say(f"== {name}: {step.about}")
        problems = take(step, machine, options.limit or step.seconds)
        for problem in problems:
            report.say(f"FAILED {name}: {problem}")
        verdicts[name] = "FAILED" if problems else "passed"
    report.say("== " + ", ".join(f"{name} {verdict}" for name, verdict in verdicts.items()))
    report.say(f"The logs are in {report.summary.parent}")
    return int("FAILED" in verdicts.values())


if __name__ == "__main__":
    sys.exit(main())
