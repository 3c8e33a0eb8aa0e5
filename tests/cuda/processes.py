"""Runs commands within time limits, finds the cases that fail, and keeps the log of that."""

import signal
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

# Of a command's output: enough for a stack of errors, while a flood still leaves a small log.
KEPT_BYTES = 32 << 10
TIMED_OUT = 124  # the status of `timeout`


@dataclass
class Job:
    name: str
    command: list
    environment: dict
    # Gives a job for each case of a file of tests. It is told the seconds that it may take.
    cases: Callable[[float], list["Job"]] = lambda seconds: []


@dataclass
class Outcome:
    job: Job
    status: int | None  # None if there was no time left to start it
    output: str = ""
    seconds: float = 0

    @property
    def verdict(self):
        if self.status is None:
            return "not run, for lack of time"
        if self.status == TIMED_OUT:
            return "timed out"
        if self.status < 0:
            return f"crashed ({signal.strsignal(-self.status)})"
        return "failed" if self.status else "passed"


def run(job, seconds):
    """`timeout` ends the command's children too, even if this process is killed first."""
    if seconds <= 0:
        return Outcome(job, None)
    start = time.monotonic()
    # A file, since a child that outlived the command would keep a pipe open.
    with tempfile.TemporaryFile() as file:
        status = subprocess.call(
            ["timeout", "--kill-after=2", f"{seconds}", *job.command],
            env=job.environment,
            stdin=subprocess.DEVNULL,
            stdout=file,
            stderr=file,
        )
        file.seek(0)
        output = file.read()
    if len(output) > KEPT_BYTES:
        output = output[: KEPT_BYTES // 2] + b"\n[...]\n" + output[-KEPT_BYTES // 2 :]
    return Outcome(job, status, output.decode(errors="replace"), time.monotonic() - start)


class Report:
    """summary.txt has what is printed, and output.txt each command's output. Both are written line
    by line, so that a run which is cut off leaves them."""

    def __init__(self, folder):
        folder.mkdir(parents=True, exist_ok=True)
        self.summary, self.output = folder / "summary.txt", folder / "output.txt"
        self.summary.write_text("")
        self.output.write_text("")
        self.lock = threading.Lock()

    def say(self, text):
        print(text, flush=True)
        self.append(self.summary, text)

    def log(self, outcome):
        heading = f"== {outcome.job.name}: {outcome.verdict}, {outcome.seconds:.1f} s"
        command = " ".join(map(str, outcome.job.command))
        self.append(self.output, f"{heading}\n$ {command}\n{outcome.output}")

    def append(self, path, text):
        with self.lock, path.open("a") as file:
            print(text, file=file)


def run_all(jobs, report, deadline, seconds_each, workers):
    """An outcome for each job, or in its place one for each of its cases if it fails.

    A failed check, a crash, a hang or a broken GPU context hides the rest of a file, so its cases
    are then run in a process each. The file's own outcome stays unless a case explains it.
    """

    def seconds_left():
        return min(seconds_each, deadline - time.monotonic())

    def run_logged(job):
        outcome = run(job, seconds_left())
        report.log(outcome)
        return outcome

    outcomes = []
    with ThreadPoolExecutor(workers) as pool:
        for whole in list(pool.map(run_logged, jobs)):
            cases = whole.job.cases(seconds_left()) if whole.status else []
            parts = list(pool.map(run_logged, cases))
            outcomes += parts if any(part.status for part in parts) else [whole, *parts]
    return outcomes
