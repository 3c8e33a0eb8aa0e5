"""The benchmarks in C. Each program does the work that its arguments name, and prints seconds."""

import importlib.util
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from statistics import median

from exports import CHAIN_LENGTH, exported
from results import Row
from turns import PATIENCE_SECONDS, settings_for

HERE = Path(__file__).parent
ALL_REDUCE_BYTES = {"4 KiB": 4 << 10, "256 KiB": 256 << 10, "16 MiB": 16 << 20}
FIRST_TOKENS = 16
MOST_NODE_SECONDS = 200e-9
AS_ROOT = {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}


def numbers(command: Sequence[object], threads: int = 1) -> list[float]:
    settings = settings_for(threads) | AS_ROOT | {"GLOO_SOCKET_IFNAME": "lo"}
    settings["PYTHONPATH"] = os.pathsep.join([str(HERE), settings.get("PYTHONPATH", "")])
    output = subprocess.check_output([*map(str, command)], env=settings, timeout=PATIENCE_SECONDS)
    return [*map(float, output.split())]


def package_folder(name: str) -> Path:
    """Finds it without importing it."""
    package = importlib.util.find_spec(name)
    assert package
    assert package.origin
    return Path(package.origin).parent


class Native:
    def __init__(self, build: Path, rounds: int) -> None:
        self.build, self.rounds = build, rounds
        self.program = cache(self.build_program)

    def build_program(self, name: str) -> Path | None:
        """None if what it needs is not installed."""
        result = subprocess.run(
            ["meson", "compile", "-C", self.build, name],
            capture_output=True,
            text=True,
            check=False,
        )
        if "target not found" in result.stdout + result.stderr:
            print(f"Skipping {name}: see bench/meson.build for what it needs", file=sys.stderr)
            return None
        if result.returncode:
            raise RuntimeError(f"cannot build {name}:\n{result.stdout}{result.stderr}")
        return self.build / "bench" / name

    def in_turn(self, commands: Sequence[Sequence[object]], threads: int) -> list[list[float]]:
        rounds = [[numbers(x, threads)[0] for x in commands] for _ in range(self.rounds)]
        return [list(times) for times in zip(*rounds, strict=True)]

    def limit(self, kind: str, threads: int, count: int = 1) -> float:
        """The seconds for so many floating-point operations, bytes read, or hand-offs."""
        return count * numbers([self.program("limits"), kind], threads)[0]

    def libtorch_program(self) -> Path:
        source, program = HERE / "small_add_torch.cpp", self.build / "bench" / "small_add_torch"
        folder = package_folder("torch")
        if not program.exists() or program.stat().st_mtime < source.stat().st_mtime:
            flags = [f"-I{folder}/include", f"-L{folder}/lib", f"-Wl,-rpath,{folder}/lib"]
            compiler = [os.environ.get("CXX", "c++"), "-O2", "-std=c++20"]
            subprocess.check_call(
                [*compiler, source, "-o", program, *flags, "-ltorch_cpu", "-lc10"]
            )
        return program

    def small_add_rows(self) -> Iterator[Row]:
        commands = [[x] for x in (self.program("small_add"), self.libtorch_program())]
        for threads in (1, 2):
            ours, theirs = self.in_turn(commands, threads)
            yield Row("from C", "add of 16 floats", threads, ours, "libtorch", theirs)

    def first_result_rows(self) -> Iterator[Row]:
        model = exported(self.build / "models/minilm.pt2")
        peer = f"import encoders; print(encoders.onnx_first_result({FIRST_TOKENS}))"
        commands: list[list[object]] = [
            [self.program("first_result"), model, FIRST_TOKENS],
            [sys.executable, "-c", peer],
        ]
        ours, theirs = self.in_turn(commands, 2)
        yield Row("first result", f"MiniLM, {FIRST_TOKENS} tokens", 2, ours, "onnxruntime", theirs)

    def node_rows(self) -> Iterator[Row]:
        model = exported(self.build / "models/chain.pt2")
        (ours,) = self.in_turn([[self.program("node_overhead"), model, CHAIN_LENGTH]], 1)
        yield Row("node", "add of 16 floats", 1, ours, "the limit", [MOST_NODE_SECONDS] * len(ours))

    def fork_join_rows(self) -> Iterator[Row]:
        if program := self.program("fork_join"):
            peers = ["libgomp", "pthreadpool"]
            ours, *others = self.in_turn([[program, x] for x in ("c10lite", *peers)], 2)
            peer, theirs = min(zip(peers, others, strict=True), key=lambda pair: median(pair[1]))
            yield Row("fork-join", "two chunks that meet", 2, ours, peer, theirs)

    def all_reduce_rows(self) -> Iterator[Row]:
        if shutil.which("mpirun") and (program := self.program("all_reduce")):
            for name, size in ALL_REDUCE_BYTES.items():
                times = numbers(["mpirun", "-n", 2, program, size, self.rounds])
                yield Row("all-reduce", name, 1, times[::2], "Open MPI", times[1::2])

    def gloo_rows(self) -> Iterator[Row]:
        meeting = self.build.resolve() / "bench" / "gloo_meeting"
        launch = [sys.executable, "-m", "c10lite.run", "-n", 2, HERE / "all_reduce_ranks.py"]
        for group, name in (
            ("all-reduce, Python", "4 KiB"),
            ("all-reduce, Python, large", "16 MiB"),
        ):
            meeting.unlink(missing_ok=True)
            times = numbers([*launch, meeting, ALL_REDUCE_BYTES[name], self.rounds])
            yield Row(group, name, 1, times[::2], "Gloo", times[1::2])
