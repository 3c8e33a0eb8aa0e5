"""No call of the public interface may crash the interpreter. tests/py/sweep.py makes the calls."""

import json
import os
import subprocess
import sys

from support import ROOT

SWEEP = ROOT / "tests" / "py" / "sweep.py"
SEED, ROUNDS = "0", "24"


def test_hostile_arguments_give_results_or_exceptions(tmp_path):
    result = subprocess.run(
        [sys.executable, SWEEP, SEED, ROUNDS],
        cwd=tmp_path,
        env={**os.environ, "CUDA_VISIBLE_DEVICES": "", "OPENBLAS_NUM_THREADS": "1"},
        capture_output=True,
        text=True,
        check=False,
    )
    last_call = (tmp_path / "last_call.txt").read_text().partition("\0")[0]
    assert result.returncode == 0, f"status {result.returncode} in {last_call}\n{result.stderr}"

    # A sweep that is stopped by the first check of each function would show little.
    returned = json.loads((tmp_path / "returned.json").read_text())
    assert len(returned) > 1500
    assert sum(map(bool, returned.values())) > 0.8 * len(returned)
