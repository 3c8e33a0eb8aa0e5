"""tests/cuda/run_on_gpu.sh with fake tools, and bench/gpu.py on the host's CUDA runtime."""

import importlib
import os
import subprocess
import sys
from argparse import Namespace

import pytest

import c10lite as torch
from host_cuda import ON_HOST, PREAMBLE, needs_toolkit
from support import BUILD, ROOT, run_python

with pytest.MonkeyPatch.context() as patch:
    patch.syspath_prepend(ROOT / "tests" / "cuda")
    patch.syspath_prepend(ROOT / "bench")
    processes, steps, benchmark = map(importlib.import_module, ("processes", "steps", "gpu"))

SUITE, KERNELS = "tests/c/device/suite/streams.c", "tests/c/gpu/create/range.c"
# It stops at its first bad case, as the real one does. A hang is just the status that it gives.
C_TESTS = f"""
[ $1 = --list ] && {{
    for name in $CASES; do echo ../../{SUITE} $name; done
    echo ../../{KERNELS} good; exit
}}
echo "$1 loading=$CUDA_MODULE_LOADING blocks=$C10LITE_GPU_MAX_BLOCKS" >>$CALLS
[ $1 = {SUITE} ] && for name in ${{2:-$CASES}}; do
    case $name in
    wrong) echo "streams.c:1: wrong FAILED: 1 is not 2"; echo "  pending error: why"; exit 1;;
    crash) kill -TERM $$;;
    hang) exit {processes.TIMED_OUT};;
    in_company) [ -n "$2" ] || exit 1;;
    lonely) echo "skipped, since it needs two devices: lonely";;
    esac
done
exit 0
"""


@pytest.fixture
def machine(tmp_path, monkeypatch):
    """A folder with fake tools, which note their calls in its file `calls`."""
    note = 'echo "${0##*/} $*" >>$CALLS'
    programs = {
        "bin/nvidia-smi": "echo 'Newer GPU, 10.0'; echo 'Older GPU, 9.0'",
        "bin/meson": note,
        "bin/ninja": f'{note}; [ -z "$BUILD_ERROR" ] || {{ echo $BUILD_ERROR; exit 1; }}',
        "bin/compute-sanitizer": note,
        "gpu/tests/c_tests": C_TESTS,
    }
    for name, text in programs.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"#!/bin/sh\n{text}\n")
        (tmp_path / name).chmod(0o755)
    (tmp_path / "calls").touch()
    folders = [str(tmp_path / "bin"), os.path.dirname(sys.executable), os.environ["PATH"]]
    monkeypatch.setenv("PATH", os.pathsep.join(folders))
    monkeypatch.setenv("CASES", "good")
    for variable, name in (("GPU_BUILD", "gpu"), ("OUT", "out"), ("CALLS", "calls")):
        monkeypatch.setenv(variable, str(tmp_path / name))
    for variable in ("CUDA_MODULE_LOADING", "C10LITE_GPU_MAX_BLOCKS"):
        monkeypatch.delenv(variable, raising=False)
    return tmp_path


def run_script(*args, status):
    command = [ROOT / "tests" / "cuda" / "run_on_gpu.sh", *args]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode == status, result.stdout + result.stderr
    return result.stdout + result.stderr


def failures(output):
    return [line for line in output.splitlines() if line.startswith("FAILED")]


def test_the_named_steps_share_one_small_build(machine):
    output = run_script("strides", "suite", "kernels", "memcheck", status=0)
    setup, build, *runs, sanitizer = (machine / "calls").read_text().splitlines()
    assert {"-Dcuda-archs=90,100", "-Dinstruction-sets=native"} < set(setup.split())
    assert build.endswith("gpu tests/c_tests libc10lite/modules/libc10lite_cuda.so")
    assert runs == [
        f"{KERNELS} loading= blocks=3",
        f"{SUITE} loading=EAGER blocks=",
        f"{KERNELS} loading= blocks=",
    ]
    assert sanitizer.startswith("compute-sanitizer --tool memcheck")
    assert "strides passed, suite passed, kernels passed, memcheck passed" in output
    assert (machine / "out" / "summary.txt").read_text() == output


def test_no_failure_crash_or_hang_hides_another(machine, monkeypatch):
    monkeypatch.setenv("CASES", "good crash wrong hang lonely")
    output = run_script("suite", "kernels", status=1)
    assert failures(output) == [
        f"FAILED suite: {SUITE} crash: crashed (Terminated): ",
        f"FAILED suite: {SUITE} wrong: failed: FAILED: 1 is not 2 pending error: why",
        f"FAILED suite: {SUITE} hang: timed out: ",
    ]
    assert "skipped, since it needs two devices: lonely" in output
    assert "suite FAILED, kernels passed" in output
    assert "streams.c:1: wrong FAILED" in (machine / "out" / "output.txt").read_text()


@pytest.mark.usefixtures("machine")
def test_a_file_fails_though_each_of_its_cases_passes_alone(monkeypatch):
    monkeypatch.setenv("CASES", "good in_company")
    assert failures(run_script("suite", status=1)) == [f"FAILED suite: {SUITE}: failed: "]


def test_a_build_that_fails_is_shown_and_not_tried_again(machine, monkeypatch):
    monkeypatch.setenv("BUILD_ERROR", "no such header")
    output = run_script("suite", "kernels", status=1)
    assert "no such header" in output
    assert len(failures(output)) == 2
    assert (machine / "calls").read_text().count("ninja") == 1


@pytest.mark.usefixtures("machine")
def test_what_there_is_no_time_for_has_not_passed():
    expected = [f"FAILED {name}: not run, for lack of time" for name in steps.STEPS]
    assert failures(run_script("--total=0", status=1)) == expected
    assert "1 files or cases not run" in run_script("suite", "--limit=-1", status=1)
    assert "there is no step 'suit'" in run_script("suit", status=2)


def test_a_command_is_ended_at_its_limit():
    assert (
        processes.run(processes.Job("nap", ["sleep", "600"], dict(os.environ)), 0.01).verdict
        == "timed out"
    )


def test_python_is_built_once_cffi_appears(machine, monkeypatch):
    monkeypatch.setattr(steps, "C_BUILD", machine / "gpu")
    monkeypatch.setattr(steps, "PYTHON_BUILD", machine / "gpu-python")
    monkeypatch.setattr(steps, "PACKAGES", machine / "gpu-packages")
    monkeypatch.setenv("PYTHONPATH", "brought")
    monkeypatch.setitem(sys.modules, "cffi", None)
    builder = steps.Machine(processes.Report(machine / "out"), deadline=float("inf"))
    with pytest.raises(steps.NotReadyError, match="lacks cffi"):
        steps.python_jobs(builder, {})

    (machine / "gpu-packages" / "cffi").mkdir(parents=True)
    (machine / "gpu-python").mkdir()
    (machine / "gpu-python" / "build.ninja").touch()
    found = {job.name: job.environment for job in steps.python_jobs(builder, {})}
    setup = (machine / "calls").read_text().splitlines()[0]
    assert {"--reconfigure", "-Dpython=true"} < set(setup.split())
    holding, training = (found[f"tests/py/device/test_{x}.py"] for x in ("interface", "dtypes"))
    assert holding["PYTHONPATH"].endswith(f"stage/python:{machine}/gpu-packages:brought")
    assert (holding["CUDA_MODULE_LOADING"], training.get("CUDA_MODULE_LOADING")) == ("EAGER", None)
    assert "tests/py/device/test_cuda_module.py" not in found


def test_the_real_c_tests_are_listed_and_run_one_by_one():
    program = BUILD / "tests" / "c_tests"
    listing = subprocess.check_output([program, "--list"], text=True).splitlines()
    name = "the_cpu_is_the_first_entry"
    assert any(line.endswith(f"tests/c/device/backend.c {name}") for line in listing)
    assert subprocess.check_output([program, "tests/c/device/backend.c", name])[:9] == b"1 passed,"


@needs_toolkit
def test_a_bad_cap_on_the_grid_is_named():
    code = """
    with pytest.raises(ValueError, match="C10LITE_GPU_MAX_BLOCKS must be a positive integer"):
        torch.ones(1, device="cuda")
    """
    run_python(PREAMBLE + code, env={**ON_HOST, "C10LITE_GPU_MAX_BLOCKS": "few"})


@needs_toolkit
def test_the_benchmark_runs_tiny_with_no_fallback():
    options = "--rows=14 --columns=8 --calls=1 --small-calls=1 --peer=c10lite --peer-device=cpu"
    output = subprocess.check_output(
        [sys.executable, ROOT / "bench" / "gpu.py", *options.split()],
        env={**os.environ, **ON_HOST, "C10LITE_FALLBACK": "error"},
        text=True,
    )
    assert output.count("| at least 80% |") == 10
    assert output.count("| at most 0.5 |") == 4
    assert output.endswith("Every result is the CPU's.\n")


@pytest.mark.parametrize(("row", "error"), [(0, 0.5), (13, 0.5), (13, float("nan"))])
def test_the_benchmark_finds_one_wrong_element(row, error, monkeypatch, capsys):
    def spoiled(functional, x, y):
        result = x + y
        if len(x) > benchmark.PERIOD:
            result[row, 3] += error
        return result

    monkeypatch.setitem(benchmark.LARGE, "add", benchmark.LargeOp(3, spoiled))
    options = Namespace(rows=14, columns=8, calls=1, small_calls=1)
    with torch.random.fork_rng(devices=[]):
        figures = benchmark.measure("c10lite", "cpu", options)
    assert benchmark.report(figures, figures, 14 * 8) == 1
    assert capsys.readouterr().out.endswith("Unlike the CPU's: add float32, add bfloat16\n")


def test_the_benchmark_marks_each_figure_against_its_target(capsys):
    keys = [(name, dtype) for name in benchmark.LARGE for dtype in benchmark.TOLERANCES]
    theirs = dict.fromkeys(
        keys + [(x, "small") for x in benchmark.SMALL], benchmark.Figure(1, True)
    )
    seconds = {("add", "float32"): 2, ("sum", "small"): 0.25}
    ours = theirs | {key: benchmark.Figure(value, True) for key, value in seconds.items()}
    assert benchmark.report(ours, theirs, 10**9) == 0
    assert {
        "| add, float32 | 6 | 12 | 75% | at least 80% | MISSED |",
        "| gelu, bfloat16 | 4 | 4 | 100% | at least 80% | met |",
        "| sum | 250000.0 | 1000000.0 | 0.25 | at most 0.5 | met |",
        "| add | 1000000.0 | 1000000.0 | 1.00 | at most 0.5 | MISSED |",
    } < set(capsys.readouterr().out.splitlines())
