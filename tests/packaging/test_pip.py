"""The demo's job, in a new environment, from each thing that pip installs."""

import os
import shlex
import shutil
import subprocess
import sysconfig
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
DEMO = ROOT / "examples" / "char_model"
VERSE = "the quick brown fox jumps over a lazy dog\n"
TRAINING = ["--width=32", "--heads=2", "--layers=1", "--context=16", "--steps=200", "--lr=0.02"]


def output(*command):
    return subprocess.check_output(command, text=True)


def environment_with(base_python, *pip_arguments):
    """The interpreter of a new environment, with that and the demo's needs installed."""
    output(base_python, "-m", "venv", "an environment")
    python = Path("an environment", "bin", "python").absolute()
    install = [python, "-m", "pip", "install", "--no-compile", "-r", DEMO / "requirements.txt"]
    output(*install, *pip_arguments)
    return python


def demo_text(python):
    """Trains on the verse, and returns what the C program then writes after its first word."""
    shutil.copytree(DEMO, "demo")
    Path("verse.txt").write_text(VERSE * 20)
    output(python, "demo/train.py", "verse.txt", *TRAINING)

    flags = shlex.split(output(python, "-m", "c10lite", "--cflags", "--libs"))
    compiler = [*shlex.split(os.environ["CC"]), "-Wall", "-Wextra", "-Werror"]
    output(*compiler, *Path("demo").glob("*.c"), *flags, "-o", "generate")
    return output("./generate", "char_model.safetensors", "--prompt", "the", "--temperature", "0")


def test_the_wheel_is_for_any_python_3_and_holds_only_the_package(wheel):
    _, version, tag = wheel.stem.split("-", 2)
    assert tag == "py3-none-" + sysconfig.get_platform().replace("-", "_")
    metadata = f"c10lite-{version}.dist-info"
    with zipfile.ZipFile(wheel) as archive:
        assert f"Tag: {tag}" in archive.read(f"{metadata}/WHEEL").decode().splitlines()
        assert {name.split("/")[0] for name in archive.namelist()} == {"c10lite", metadata}


def test_the_demo_runs_from_the_wheel(each_python, wheel):
    assert demo_text(environment_with(each_python, wheel)).startswith(VERSE * 2)


@pytest.mark.usefixtures("without_development_tools")
def test_the_demo_runs_from_a_git_repository(last_python, pytestconfig):
    options = pytestconfig.getoption("meson_option")
    settings = [f"--config-settings=setup-args={option}" for option in options]
    python = environment_with(last_python, *settings, f"git+{ROOT.as_uri()}")
    assert demo_text(python).startswith(VERSE * 2)
