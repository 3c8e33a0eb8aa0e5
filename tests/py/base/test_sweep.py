"""No call of the public interface may crash the interpreter. tests/py/sweep.py makes the calls."""

import json
import os
import subprocess
import sys

from support import ROOT

SWEEP = ROOT / "tests" / "py" / "sweep.py"
SEED, ROUNDS = "0", "24"
# These have only the classes of hooks, which nn.utils makes. Their functions count under that name.
NEVER_RETURN = {"torch.nn.utils.spectral_norm", "torch.nn.utils.weight_norm"}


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
    # A sparse tensor refuses most methods of Tensor, whatever their arguments.
    returned = {name: x for name, x in returned.items() if not name.startswith("SparseTensor.")}
    assert len(returned) > 1500
    assert sum(map(bool, returned.values())) > 0.8 * len(returned)
    owners = {name.rpartition(".")[0] for name in returned if ".ops." not in name}
    reached = {name.rpartition(".")[0] for name, count in returned.items() if count}
    assert {owner for owner in owners - reached if owner.startswith("torch.")} <= NEVER_RETURN

    # A class with no public name is reached only through public_interface.INSTANCES.
    assert json.loads((tmp_path / "unswept.json").read_text()) == {}
