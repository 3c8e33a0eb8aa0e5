"""python -m c10lite.export"""

import runpy
import subprocess
import sys

import pytest

from devices import FIRST
from program_cases import medley
from pt2_writer import Program


@pytest.fixture
def examine(tmp_path, monkeypatch, capsys):
    """Runs the command in this process, and gives what it printed."""

    def examine(program, *options):
        path = program.save(tmp_path / "model.pt2")
        monkeypatch.setattr(sys, "argv", ["export", str(path), "--runs=2", *options])
        runpy.run_module("c10lite.export", run_name="__main__")
        return capsys.readouterr().out

    return examine


def with_sizes():
    p = Program()
    h = p.size("h", min=3, max=10)
    x, count = p.input("x", [4 * h, 2]), p.int_input("count", p.size("n", min=5))
    x.meta["sizes"][0]["as_expr"]["hint"] = {"as_int": 16}
    y, mode = p.input("y", [h + -1], "bool"), p.fixed_input("mode", "sum")
    y.meta["sizes"][0]["as_expr"]["hint"] = {"as_int": 3}
    p.takes({"x": x}, {"rest": {"count": count, "others": [y, mode]}})
    return p.returns(p.call("aten.relu", self=x))


def test_it_describes_runs_and_times(examine):
    report = examine(with_sizes())
    for part in "x: float32 [4*h, 2]", "relu: 1", "x [16, 2], count [5], y [3]", "2 more runs":
        assert part in report


def test_a_size_can_be_set(examine, capsys):
    assert "x [40, 2], count [7], y [9]" in examine(with_sizes(), "--size=h=10", "--size=n=7")
    with pytest.raises(SystemExit, match=r"did not run on these inputs.*at most 40"):
        examine(with_sizes(), "--size=h=11")
    for option, message in ("w=1", "sizes ['h', 'n'], and not ['w']"), ("h", "NAME=NUMBER"):
        with pytest.raises(SystemExit, match="2"):
            examine(with_sizes(), f"--size={option}")
        assert message in capsys.readouterr().err


def test_it_runs_on_a_device(examine):
    assert "it runs" in examine(medley(), f"--device={FIRST}", "--size=batch=3")


def test_the_exit_status_says_whether_it_can_run(tmp_path):
    lacking = Program()
    lacking.call("vendor.fused")
    for program, status, words in (with_sizes(), 0, "it runs"), (lacking, 1, "cannot run"):
        command = [sys.executable, "-m", "c10lite.export", program.save(tmp_path / "a"), "--runs=1"]
        result = subprocess.run(command, capture_output=True, text=True, check=False)
        assert result.returncode == status
        assert words in result.stdout + result.stderr
    assert "fused" in result.stderr
