"""What the binding may rely on in the interpreter and in cffi, and what it does without."""

import re
import sys
import sysconfig
import warnings
from pathlib import Path

import pytest

import c10lite as torch
import c10lite.nn.functional as F
from support import ROOT, run_python

FRAME_ACCESS = re.compile(
    r"_getframe|_current_frames|currentframe|inspect\.(stack|trace|getouterframes)|(extract|walk)_stack"
    r"|\b(f_(back|locals|globals|code)|(tb|gi|cr|ag)_frame)\b|\blocals\(\)|PyFrame|Py\w+_GetFrame"
)


def test_nothing_reads_frames_or_a_private_table_of_cffi():
    installed = Path(torch.__file__).parent  # which has the generated modules too
    paths = [*installed.rglob("*.py"), *(ROOT / "py" / "native").iterdir()]
    assert {"_ops.py", "ownership.c"} <= {path.name for path in paths}
    for path in paths:
        text = path.read_text()
        # Anomaly detection is there to show a traceback.
        assert bool(FRAME_ACCESS.search(text)) == (path.name == "anomaly_mode.py"), path
        assert not re.search(r"\b_C_API\b", text), path


@pytest.mark.parametrize("hash_is_known", [True, False])
def test_handles_are_released_whatever_the_hash_of_a_pointer_is(hash_is_known):
    run_python(f"""
        import builtins, gc, weakref
        import numpy as np

        usual_hash = hash
        if not {hash_is_known}:
            builtins.hash = lambda value: usual_hash(value) ^ 1 << 40
        import c10lite as torch
        from c10lite._binding import native
        builtins.hash = usual_hash
        assert (native._release is None) == {hash_is_known}

        base = torch.ones(4)
        view = base[1:]
        assert base._use_count() == 2
        del view
        assert base._use_count() == 1

        torch.empty(1 << 20)[1:]
        assert torch.cpu.memory_cached() == 4 << 20

        array = np.ones(3)
        alive = weakref.ref(array)
        torch.from_numpy(array)
        del array
        gc.collect()
        assert alive() is None
    """)


@pytest.mark.parametrize(
    "call",
    [
        lambda: torch.neg(torch.ones(2), out=torch.ones(1)),
        lambda: torch.ones(1).var(),
        lambda: F.mse_loss(torch.ones(2, 1), torch.ones(2)),
        lambda: torch.nn.Sequential(torch.nn.MSELoss())[0](torch.ones(2, 1), torch.ones(2)),
        lambda: torch.ops.aten.neg.out(torch.ones(2), out=torch.ones(1)),
    ],
)
def test_a_warning_from_c_names_the_callers_line_and_is_shown_once(call):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("default")
        filters = list(warnings.filters)
        call()
        call()
        assert warnings.filters == filters
    assert [(w.filename, w.lineno) for w in caught] == [(__file__, call.__code__.co_firstlineno)]


@pytest.mark.skipif(not sysconfig.get_config_var("Py_GIL_DISABLED"), reason="there is a GIL")
def test_the_package_leaves_the_gil_off():
    torch.from_dlpack(torch.ones(1).numpy())
    assert not sys._is_gil_enabled()
