"""What is particular to sim, and the loading of modules."""

import signal
import subprocess
import sys

import pytest

import c10lite as torch
from support import run_python


def test_nothing_is_loaded_before_its_first_use():
    run_python(
        """
        from pathlib import Path
        import c10lite.sim
        from c10lite.cuda import Stream
        c10lite.device("cuda:1")
        assert "libc10lite_" not in Path("/proc/self/maps").read_text()
        assert c10lite.sim.is_available() and c10lite.sim.device_count() == 2
        assert "libc10lite_sim" in Path("/proc/self/maps").read_text()
        """
    )


def test_a_missing_module_says_how_to_get_it():
    with pytest.raises(RuntimeError, match=r"libc10lite_npu\.so is neither in .* load_library"):
        torch.ones(1, device="npu")
    with pytest.raises(RuntimeError, match=r"got '\.\./sim'$"):
        torch.device("../sim")


@pytest.mark.uninstrumented("ASan reports the fault that is wanted")
def test_host_code_that_touches_device_memory_faults():
    code = "import ctypes, c10lite; ctypes.string_at(c10lite.ones(4, device='sim').data_ptr(), 4)"
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, check=False)
    assert result.returncode == -signal.SIGSEGV


def test_the_cache_is_emptied_before_the_capacity_runs_out():
    run_python(
        """
        import pytest
        import c10lite as torch

        def mebibytes(count):
            return torch.empty(count << 20, dtype=torch.uint8, device="sim")

        mebibytes(12)
        kept = mebibytes(14)
        assert torch.sim.memory_stats()["num_alloc_retries"] == 1
        small = mebibytes(2)  # in a segment of its own size, since one of 20 does not fit
        with pytest.raises(torch.OutOfMemoryError, match="sim:0 is out of memory: 1048576 bytes"):
            mebibytes(1)
        assert torch.empty(16 << 20, dtype=torch.uint8, device="sim:1").numel()
        """,
        env={"C10LITE_SIM_MEMORY": str(16 << 20)},
    )


def test_the_delay_holds_each_task_back_and_exit_does_not_wait():
    run_python(
        """
        import c10lite as torch
        x = torch.ones(1, device="sim") * 2
        assert not torch.sim.current_stream().query()
        """,
        env={"C10LITE_SIM_DELAY_US": "600000000"},
    )


def test_a_bad_setting_is_named():
    run_python(
        """
        import pytest, c10lite
        with pytest.raises(RuntimeError, match="C10LITE_SIM_MEMORY must be a whole number"):
            c10lite.ones(1, device="sim")
        """,
        env={"C10LITE_SIM_MEMORY": "1GB"},
    )


@pytest.mark.parametrize(
    ("policy", "expected"),
    [
        ("allow", ""),
        ("warn", "aten::exp falls back from 'sim' to the CPU"),
        ("error", "'sim' has no kernel for this call of aten::exp"),
        ("loud", "C10LITE_FALLBACK='loud' is ignored"),
    ],
)
def test_the_fallback_policy_comes_from_the_environment(policy, expected):
    code = """
        import sys, c10lite as torch
        x = torch.ones(2, device="sim") * 2
        try:
            x.exp().exp()
        except NotImplementedError as error:
            print(error, file=sys.stderr)
        print(*torch.library.fallback_counts())
        """
    result = run_python(code, env={"C10LITE_FALLBACK": policy})
    assert result.stdout == "aten::exp\n"
    assert result.stderr.count(expected) == 1


def test_the_cache_can_be_switched_off():
    run_python(
        """
        import c10lite as torch
        x = torch.ones(3, device="sim") + 1
        assert (torch.sim.memory_reserved(), x.tolist()) == (12, [2, 2, 2])
        del x
        assert torch.sim.memory_reserved() == 0
        """,
        env={"C10LITE_NO_MEMORY_CACHING": "1", "C10LITE_SIM_DELAY_US": "2000"},
    )
