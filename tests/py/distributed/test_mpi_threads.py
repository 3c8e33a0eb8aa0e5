"""MPI's rules for threads, as a library between ours and the real one sees them."""

from pathlib import Path

import pytest

from ranks import needs_mpi, run_mpi
from toolchain import output, required

pytestmark = needs_mpi

HELPERS = """
    from concurrent.futures import ThreadPoolExecutor

    def new_group():
        dist.group.WORLD = None
        join()
        return dist.group.WORLD

    def reduce_often(group, count):
        for i in range(count):
            x = torch.full((3,), i)
            dist.all_reduce(x, group=group)
            assert x.tolist() == [2 * i] * 3
"""


@pytest.fixture(scope="module")
def run_watched(tmp_path_factory):
    watcher = tmp_path_factory.mktemp("mpi") / "rules.so"
    source = Path(__file__).with_name("mpi_thread_rules.c")
    output(required("mpicc"), "-shared", "-fPIC", source, "-o", watcher)

    def run(program):
        load = f"    import ctypes; ctypes.CDLL({str(watcher)!r}, ctypes.RTLD_GLOBAL)"
        result = run_mpi(load + HELPERS + program, "ab")
        assert result.returncode == 0, result.stdout + result.stderr
        assert result.stdout.count("finalized") == 2

    return run


def test_a_group_may_be_joined_on_a_thread_that_then_ends(run_watched):
    run_watched("""
    with ThreadPoolExecutor(1) as pool:
        group = pool.submit(new_group).result()
    reduce_often(group, 3)
    """)


def test_two_groups_on_two_threads_take_turns(run_watched):
    run_watched("""
    groups = [new_group(), new_group()]
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(reduce_often, groups, [50, 50]))
    """)


def test_a_thread_that_waits_to_join_lets_another_work(run_watched):
    run_watched("""
    first = new_group()
    with ThreadPoolExecutor(1) as pool:
        if rank == 0:
            joining = pool.submit(new_group)
        reduce_often(first, 50)
        reduce_often(joining.result() if rank == 0 else new_group(), 3)
    """)


def test_the_threads_of_started_calls_take_turns(run_watched):
    run_watched("""
    join()
    x, y = torch.full((9,), rank), torch.full((9,), 7)
    for _ in range(20):
        works = dist.isend(x, 1 - rank), dist.barrier(async_op=True), dist.irecv(y, 1 - rank)
        assert all(work.wait() for work in works) and (y == 1 - rank).all()
    """)


def test_a_funneled_mpi_refuses_other_threads():
    program = """
    import mpi4py
    mpi4py.rc.thread_level = "funneled"
    from mpi4py import MPI
    group = new_group()
    with ThreadPoolExecutor(1) as pool, pytest.raises(RuntimeError, match="main thread only"):
        pool.submit(new_group).result()
    reduce_often(group, 3)
    assert dist.barrier(group, async_op=True).is_completed()  # no other thread could run it
    """
    result = run_mpi(HELPERS + program, "ab")
    assert result.returncode == 0, result.stdout + result.stderr
