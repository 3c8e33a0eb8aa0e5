"""sentence-transformers and transformers, on the stand-in and on PyTorch.

Each side has a folder of links to the packages that pip would install for it, and sees no others.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
import tomllib
from collections.abc import Iterator
from importlib import import_module
from importlib.metadata import Distribution, distribution
from pathlib import Path
from typing import Any

import numpy as np
from packaging.requirements import Requirement

import c10lite
from results import Row
from turns import PATIENCE_SECONDS, settings_for

HERE = Path(__file__).parent
MODELS = ("sentence-transformers/all-MiniLM-L6-v2", "HuggingFaceTB/SmolLM2-135M-Instruct")
STANDIN = HERE.parent / "py" / "standin"
MOST_ROUNDS = 3  # each takes a quarter of a minute
# The group, the name and the unit of each of the job's figures.
FIGURES = [
    ("libraries, start", "to the first embedding", "s"),
    ("libraries, memory", "peak of embedding", "MiB"),
    ("libraries", "encode 128 sentences with MiniLM", "s"),
    ("libraries", "generate 32 tokens with SmolLM2", "s"),
]


def with_dependencies(names: list[str], left_out: str = "") -> Iterator[Distribution]:
    seen = {left_out}
    while names:
        if (name := names.pop()) not in seen:
            seen.add(name)
            yield (found := distribution(name))
            needs = map(Requirement, found.requires or ())
            names += [x.name for x in needs if not x.marker or x.marker.evaluate({"extra": ""})]


def standin_needs() -> list[str]:
    """What pip installs for the stand-in and for c10lite, but for those two."""
    standin, ours = (
        tomllib.loads((folder / "pyproject.toml").read_text())["project"]
        for folder in (STANDIN, HERE.parent)
    )
    needs = standin["dependencies"] + ours["dependencies"] + ours["optional-dependencies"]["linalg"]
    return [need.name for need in map(Requirement, needs) if need.name != "c10lite"]


def link_packages(folder: Path, distributions: Iterator[Distribution]) -> None:
    folder.mkdir()
    for each in distributions:
        for top in {file.parts[0] for file in each.files or ()} - {"..", "__pycache__"}:
            if not (folder / top).is_symlink():
                (folder / top).symlink_to(str(each.locate_file(top)))


def make_environments(ours: Path, theirs: Path) -> None:
    link_packages(theirs, with_dependencies(["sentence-transformers"]))
    link_packages(ours, with_dependencies(["sentence-transformers", *standin_needs()], "torch"))
    (ours / "c10lite").symlink_to(Path(c10lite.__file__).parent)
    install = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target"]
    subprocess.check_call([*install, ours, STANDIN])


def mib_of(folder: Path) -> float:
    walk = os.walk(folder, followlinks=True)
    return sum(Path(at, x).stat().st_size for at, _, names in walk for x in names) / 2**20


def run_job(environment: Path, models: list[str]) -> Any:
    command = [sys.executable, "-S", "-P", str(HERE / "library_job.py"), str(time.time()), *models]
    settings = {"PYTHONPATH": str(environment), "HF_HUB_DISABLE_PROGRESS_BARS": "1"}
    settings = settings_for(2) | settings
    return json.loads(subprocess.check_output(command, env=settings, timeout=PATIENCE_SECONDS))


def rows(most_rounds: int) -> Iterator[Row]:
    download = import_module("huggingface_hub").snapshot_download
    wanted = {
        "allow_patterns": ["*.json", "*.txt", "model.safetensors"],
        "ignore_patterns": "onnx/*",
    }
    models = [download(name, **wanted) for name in MODELS]
    with tempfile.TemporaryDirectory() as folder:
        sides = Path(folder, "ours"), Path(folder, "theirs")
        make_environments(*sides)
        our_size, their_size = ([mib_of(side)] for side in sides)
        rounds = [
            [run_job(side, models) for side in sides] for _ in range(min(most_rounds, MOST_ROUNDS))
        ]
    np.testing.assert_allclose(rounds[0][0]["results"], rounds[0][1]["results"], atol=1e-4)
    yield Row("libraries, size", "the environment", 2, our_size, "torch", their_size, "MiB")
    for column, (group, name, unit) in enumerate(FIGURES):
        ours, theirs = ([pair[side]["figures"][column] for pair in rounds] for side in range(2))
        yield Row(group, name, 2, ours, "torch", theirs, unit)
