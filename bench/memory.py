"""Prints the peak resident memory of the demo's training, on c10lite and on PyTorch.

Each library runs the same source in a process of its own. The figure is the peak above what was
resident after the imports.
"""

import argparse
import importlib
import multiprocessing
import re
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

ROOT = Path(__file__).parents[1]
LIBRARIES = {"c10lite": "c10lite", "torch": "PyTorch"}


def status_mib(field: str) -> float:
    (kib,) = re.findall(rf"^{field}:\s*(\d+) kB", Path("/proc/self/status").read_text(), re.M)
    return int(kib) / 1024


def put_pytorch_in_our_place() -> None:
    for ours, theirs in {
        "c10lite": "torch",
        "c10lite.nn": "torch.nn",
        "c10lite.nn.functional": "torch.nn.functional",
        "c10lite.safetensors": "safetensors.torch",
    }.items():
        sys.modules[ours] = importlib.import_module(theirs)
    # The first optimizer imports this, which must not count as training.
    importlib.import_module("torch._dynamo")


def measure(library: str, steps: int) -> tuple[float, float]:
    """What is resident after the imports, and the peak above that."""
    if library == "torch":
        put_pytorch_in_our_place()
    sys.path.insert(0, str(ROOT / "examples" / "char_model"))
    train = importlib.import_module("train")
    text = "".join(map(train.read_text, [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]))
    imported = status_mib("VmRSS")
    trainer = train.Trainer(text, train.Sizes(), train.Recipe())
    for _ in range(steps):
        trainer.step()
    return imported, status_mib("VmHWM") - imported


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=100, help="default: %(default)s")
    steps = parser.parse_args().steps
    print("| Library | After the imports, MiB | Peak above that, MiB |\n|---|--:|--:|")
    for library, name in LIBRARIES.items():
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            imported, peak = process.submit(measure, library, steps).result()
        print(f"| {name} | {imported:.1f} | {peak:.1f} |", flush=True)


if __name__ == "__main__":
    main()
