"""Libraries that depend on PyTorch, in a new environment with the stand-in in its place."""

import json
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]


def output(*command):
    return subprocess.check_output(command, text=True)


def test_libraries_run_on_the_wheel_and_the_standin(wheel):
    output(sys.executable, "-m", "venv", "environment")
    python = Path("environment", "bin", "python").absolute()
    pip = [python, "-m", "pip"]
    standin = f"git+{ROOT.as_uri()}#subdirectory=py/standin"
    output(
        *pip, "install", "--no-compile", wheel, standin, "-r", ROOT / "requirements-libraries.txt"
    )
    output(*pip, "check")
    versions = {x["name"]: x["version"] for x in json.loads(output(*pip, "list", "--format=json"))}
    assert versions["torch"].endswith("+c10lite")
    assert not list(Path("environment").rglob("libtorch*"))

    output(python, Path(__file__).with_name("workloads.py"), ROOT / "examples" / "chat.py")

    torchrun = python.with_name("torchrun")
    assert output(torchrun, "--help").startswith("usage:")

    output(*pip, "uninstall", "--yes", "torch", "c10lite")
    (packages,) = Path("environment").glob("lib/python*/site-packages")
    assert [x for name in ("torch", "torch-*", "c10lite*") for x in packages.glob(name)] == []
    assert not torchrun.exists()
