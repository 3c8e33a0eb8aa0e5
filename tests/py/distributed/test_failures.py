"""Ranks that never come, stall, die or are interrupted."""

import os
import signal
import time
from pathlib import Path

import pytest

from ranks import MPI_SETTINGS, finish, layouts, needs_mpi, run_mpi, run_ranks, start_ranks
from support import run_python


@pytest.mark.parametrize("impatient", [0, 2])
def test_a_rank_that_never_joins_is_named(impatient):
    """The rank that gives up then leaves, which the other must not take for the cause."""
    program = f"join(5 if rank == {impatient} else 3600)"
    for status, output in finish(start_ranks(program, [0, 2], 3)):
        assert status == 1
        assert "TimeoutError" in output
        assert "rank 1 did not" in output


def test_a_killed_rank_is_named_long_before_the_timeout():
    program = """
    join(3600)
    if rank == 1:
        if os.fork() == 0:  # a child that lives on must not hide the death
            os.closerange(1, 3)
            time.sleep(10)
        os.kill(os.getpid(), signal.SIGKILL)
    for _ in range(2):
        with pytest.raises(RuntimeError, match="rank 1 died"):
            dist.all_reduce(torch.ones(3))
    """
    results = finish(start_ranks(program, range(3), 3))
    assert [status for status, _ in results] == [0, -signal.SIGKILL, 0], results


@pytest.mark.parametrize("victim", [0, 1])
def test_a_rank_that_is_killed_while_another_is_awaited_is_named(victim):
    processes = start_ranks("join(3600)", range(2), 3)
    # A rank has joined once it has its lock on the segment.
    while not all(f" {x.pid} " in Path("/proc/locks").read_text() for x in processes):
        assert all(x.poll() is None for x in processes)
        time.sleep(0.01)
    time.sleep(0.1)
    processes[victim].kill()
    assert f"rank {victim} died" in finish(processes)[1 - victim][1]


@needs_mpi
def test_mpi_under_another_launcher_is_an_error():
    settings = {**MPI_SETTINGS, "WORLD_SIZE": "2"}
    program = """
    import pytest, c10lite
    with pytest.raises(RuntimeError, match="WORLD_SIZE is 2, but 'mpi' finds one rank"):
        c10lite.distributed.init_process_group("mpi")
    """
    run_python(program, env=settings)


@layouts(3, "aba")
def test_a_rank_that_has_left_is_named(layout):
    program = """
    join(3600)
    if rank != 1:
        with pytest.raises(RuntimeError, match="rank 1 died or left"):
            dist.all_reduce(torch.ones(3))
        print("as expected", flush=True)
    """
    if isinstance(layout, int):
        run_ranks(program, layout)
    else:
        assert "as expected" in run_mpi(program, layout).stdout


STALL = """
    join(3600 if rank == 1 else 5)
    if rank == 1:
        time.sleep(3600)
    dist.all_reduce(torch.ones(3))
    """


def test_a_stalled_rank_is_named_at_the_timeout():
    first, stalled, last = start_ranks(STALL, range(3), 3)
    try:
        results = finish([first, last])
    finally:
        stalled.kill()
        finish([stalled])
    assert all("rank 1 did not arrive within 5 s" in output for _, output in results), results


@needs_mpi
def test_a_stalled_host_is_named_and_the_job_ends():
    result = run_mpi(STALL, "aba")
    assert result.returncode != 0
    assert "rank 1 did not arrive within 5 s" in result.stderr


@pytest.mark.parametrize(
    "wait", ["join(3600)", "join(); dist.recv(torch.ones(1) if rank else None, 1 - rank)"]
)
def test_ctrl_c_ends_a_wait(wait):
    program = f"""
    import threading
    def interrupt_later():
        while {"recv" in wait} and not dist.is_initialized():
            time.sleep(0.01)
        time.sleep(0.3)
        os.kill(os.getpid(), signal.SIGINT)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    error, text = (RuntimeError, "KeyboardInterrupt") if rank else (KeyboardInterrupt, None)
    with pytest.raises(error, match=text):
        if rank == 0:
            threading.Thread(target=interrupt_later).start()
        {wait}
    """
    results = finish(start_ranks(program, range(1 + ("recv" in wait)), 2))
    assert not any(status for status, _ in results), results


def test_too_little_shared_memory_is_an_error_with_the_size():
    program = r"""
    import resource
    resource.setrlimit(resource.RLIMIT_FSIZE, (2**20, 2**20))
    with pytest.raises(torch.OutOfMemoryError, match=r"cannot reserve \d{7} bytes of shared"):
        join()
    """
    [(status, output)] = finish(start_ranks(program, [0], 2))
    assert status == 0, output


def test_the_segment_is_private_and_has_no_name_that_could_outlast_a_kill():
    processes = start_ranks("join(); print(flush=True); time.sleep(3600)", range(2), 2)
    try:
        for process in processes:
            assert process.stdout.readline() == "\n"
            links = [entry.path for entry in os.scandir(f"/proc/{process.pid}/fd")]
            [segment] = [os.stat(x) for x in links if os.readlink(x).startswith("/dev/shm/")]
            assert (segment.st_nlink, segment.st_mode & 0o777) == (0, 0o600)
            assert segment.st_blocks * 512 >= segment.st_size
    finally:
        for process in processes:
            process.kill()
        finish(processes)


def test_ranks_that_disagree_on_the_size_are_told():
    program = "dist.init_process_group(world_size=2 + rank, timeout=timedelta(seconds=3600))"
    first, second = start_ranks(program, range(2), 2)
    try:
        [(_, output)] = finish([second])
    finally:
        first.kill()
        finish([first])
    assert "rank 0 has a group of 2" in output


def test_a_forked_child_cannot_use_or_close_the_group():
    program = """
    join()
    work = dist.irecv(torch.ones(1), 1 - rank)
    if (child := os.fork()) == 0:
        for call in (dist.barrier, work.wait):
            with pytest.raises(RuntimeError, match="belongs to the parent"):
                call()
        sys.exit(0)
    assert os.waitpid(child, 0)[1] == 0
    time.sleep(0.2 * rank)
    dist.barrier()
    dist.send(torch.ones(1), 1 - rank)
    work.wait()
    """
    run_ranks(program, 2)
