"""The three ways in, in a new environment, from each thing that pip installs."""

import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

from program_cases import linear

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
DEMO = ROOT / "examples" / "char_model"
VERSE = "the quick brown fox jumps over a lazy dog\n"
TRAINING = ["--width=32", "--heads=2", "--layers=1", "--context=16", "--steps=200", "--lr=0.02"]
RUN_PROGRAM = """
import c10lite
module = c10lite.export.load("linear.pt2").module()
print(module(c10lite.tensor([[1.0, 10, 100]])).tolist())
"""


def output(*command):
    return subprocess.check_output(command, text=True)


def install(python, *arguments):
    output(python, "-m", "pip", "install", "--no-compile", *arguments)


def compiled(python, *sources):
    flags = shlex.split(output(python, "-m", "c10lite", "--cflags", "--libs"))
    compiler = [*shlex.split(os.environ["CC"]), "-Wall", "-Wextra", "-Werror"]
    output(*compiler, *sources, *flags, "-o", "program")
    return "./program"


@pytest.fixture
def exported():
    linear(np.array([[1, 2, 3], [4, 5, 6]], np.float32)).save("linear.pt2")


@pytest.mark.usefixtures("exported")
def test_an_exported_program_runs_from_python(installed):
    assert output(installed.python, "-c", RUN_PROGRAM) == "[[321.0, 654.0]]\n"


@pytest.mark.usefixtures("exported")
def test_an_exported_program_runs_from_c(installed):
    assert output(compiled(installed.python, HERE / "run_program.c")) == "321 654\n"


def test_the_demo_runs(installed):
    install(installed.python, "-r", DEMO / "requirements.txt")
    shutil.copytree(DEMO, "demo")
    Path("verse.txt").write_text(VERSE * 20)
    output(installed.python, "demo/train.py", "verse.txt", *TRAINING)

    generate = compiled(installed.python, *Path("demo").glob("*.c"))
    text = output(generate, "char_model.safetensors", "--prompt", "the", "--temperature", "0")
    assert text.startswith(VERSE * 2)


# Last, since what it installs could hide a missing dependency from the others.
def test_a_library_runs_on_the_standin(installed):
    pins = (ROOT / "requirements-libraries.txt").read_text()
    libraries = re.findall(r"^(?:timm|torchvision)==.*", pins, re.MULTILINE)
    install(installed.python, installed.standin, *libraries)
    assert output(installed.python, HERE / "timm_job.py") == "[0, 1, 2]\n"
