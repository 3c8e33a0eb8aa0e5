"""Checkpoints, whole models and optimizers move both ways between the stand-in and PyTorch."""

import os
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).parent
STANDIN = HERE.parents[1] / "py" / "standin"


def test_training_goes_on_in_the_other(tmp_path):
    (ours := tmp_path / "ours").mkdir()
    (theirs := tmp_path / "theirs").mkdir()
    program = [sys.executable, "-B", HERE / "moving.py"]
    standin = {**os.environ, "PYTHONPATH": f"{STANDIN}{os.pathsep}{os.environ['PYTHONPATH']}"}
    subprocess.check_call([*program, "write", ours], env=standin)
    subprocess.check_call([*program, "write", theirs, "read", ours])
    subprocess.check_call([*program, "read", theirs], env=standin)
