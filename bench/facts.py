"""The tables that hold no ratios: the machine, and the sizes of files."""

import os
import platform
import re
import subprocess
import tempfile
from importlib.metadata import version
from pathlib import Path

import c10lite
import results
from native import Native, package_folder


def machine(native: Native) -> str:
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


def stripped_bytes(library: Path) -> int:
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, library.name)
        subprocess.check_call(["strip", "-o", copy, library])
        return copy.stat().st_size


def package_bytes(name: str) -> int:
    paths = (x for x in package_folder(name).rglob("*") if x.suffix != ".pyc")
    return sum(x.stat().st_size for x in paths if x.is_file() and not x.is_symlink())


def sizes(build: Path) -> str:
    libraries = build / "libc10lite/libc10lite.so", package_folder("torch") / "lib/libtorch_cpu.so"
    measured = {
        "`libc10lite.so` and `libtorch_cpu.so`, after `strip`": map(stripped_bytes, libraries),
        "The installed Python package, without bytecode": map(package_bytes, ("c10lite", "torch")),
    }
    lines = [[name, *(f"{size / 1e6:.1f}" for size in pair)] for name, pair in measured.items()]
    return results.table([f"On {platform.machine()}", "c10lite, MB", "PyTorch, MB"], lines)
