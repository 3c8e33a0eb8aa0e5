"""Runs a Python program as the ranks of a group, on this machine alone."""

import os
import shutil
import subprocess
import sys
import textwrap
import uuid
from pathlib import Path

import pytest

import c10lite

HAS_MPI = shutil.which("mpirun") and any(Path(c10lite.__file__).parent.glob("lib/*_mpi.so"))
needs_mpi = pytest.mark.skipif(not HAS_MPI, reason="there is no MPI")

# Open MPI's settings: TCP on loopback, even between ranks that could share memory.
MPI_SETTINGS = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "OMPI_MCA_hwloc_base_binding_policy": "none",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "tcp,self",
    "OMPI_MCA_btl_tcp_if_include": "lo",
    "OMPI_MCA_oob_tcp_if_include": "lo",
}
PREAMBLE = """
import os, signal, sys, time
from datetime import timedelta
import pytest
import c10lite as torch
import c10lite.distributed as dist
BACKEND = os.environ["TEST_BACKEND"]
rank = int(os.environ.get("RANK") or os.environ["OMPI_COMM_WORLD_RANK"])
def join(seconds=60):
    dist.init_process_group(BACKEND, timeout=timedelta(seconds=seconds))
"""


def python_command(code):
    return [sys.executable, "-c", PREAMBLE + textwrap.dedent(code)]


def environment(**variables):
    path = os.pathsep.join([os.environ["PYTHONPATH"], str(Path(__file__).parent)])
    return {**os.environ, "PYTHONPATH": path, "TEST_BACKEND": "shm", **variables}


def start_ranks(code, ranks, size):
    """With no launcher, which would stop the others when one ends."""
    shared = {"WORLD_SIZE": str(size), "MASTER_ADDR": uuid.uuid4().hex, "MASTER_PORT": "1"}
    return [
        subprocess.Popen(
            python_command(code),
            env=environment(**shared, RANK=str(rank), C10LITE_NUM_THREADS=str(rank % 3 + 1)),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        for rank in ranks
    ]


def finish(processes):
    """The status and the output of each. None is left running."""
    try:
        outputs = [process.communicate(timeout=120)[0] for process in processes]
        return [(x.returncode, output) for x, output in zip(processes, outputs, strict=True)]
    finally:
        for process in processes:
            process.kill()
            process.communicate()


def run_mpi(code, hosts):
    """`hosts` has a letter for each rank's host."""
    command = ["mpirun"]
    for host in hosts:
        command += ["-n", "1", "env", f"C10LITE_HOST={host}", *python_command(code), ":"]
    settings = environment(**MPI_SETTINGS, TEST_BACKEND="mpi")
    return subprocess.run(
        command[:-1], env=settings, capture_output=True, text=True, timeout=120, check=False
    )


def run_ranks(code, layout):
    """On shared memory for a number, and on MPI for a string of hosts. All must succeed."""
    if isinstance(layout, str):
        result = run_mpi(code, layout)
        assert result.returncode == 0, result.stdout + result.stderr
        return
    results = finish(start_ranks(code, range(layout), layout))
    assert not any(status for status, _ in results), "\n".join(output for _, output in results)


def layouts(*choices):
    cases = [pytest.param(x, marks=needs_mpi if isinstance(x, str) else ()) for x in choices]
    return pytest.mark.parametrize("layout", cases)
