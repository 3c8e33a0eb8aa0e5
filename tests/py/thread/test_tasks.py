import concurrent.futures as futures
import gc
import os
import threading
import time
import weakref
from pathlib import Path

import pytest

import c10lite as torch

PATIENCE = 60  # only ends a test that has hung


@pytest.fixture
def one_interop_thread():
    before = torch.get_num_interop_threads()
    torch.set_num_interop_threads(1)
    yield
    torch.set_num_interop_threads(before)


def thread_names():
    names = []
    for path in Path("/proc/self/task").glob("*/comm"):
        try:
            names.append(path.read_text().strip())
        except OSError:  # it has just ended
            continue
    return names


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.001)


def test_a_pool_is_an_executor_whose_threads_have_its_name():
    def ours():
        return sorted(name for name in thread_names() if name.startswith("loader"))

    with torch.ThreadPool(2, "loader") as pool:
        assert isinstance(pool, futures.Executor)
        assert list(pool.map(lambda n: torch.ones(n).sum().item(), range(5))) == [0, 1, 2, 3, 4]
        assert pool.submit(dict, fn=1, self=2).result() == {"fn": 1, "self": 2}
        eventually(lambda: ours() == ["loader-0", "loader-1"])
    eventually(lambda: not ours())
    with pytest.raises(RuntimeError, match="shut down"):
        pool.submit(print)


@pytest.mark.parametrize("error", [KeyError("lost"), SystemExit(3), KeyboardInterrupt()])
def test_a_failed_task_gives_the_same_exception_and_keeps_its_worker(error):
    def fail():
        raise error

    with torch.ThreadPool(1) as pool:
        worker = pool.submit(threading.get_native_id).result()
        assert pool.submit(fail).exception() is error
        assert pool.submit(threading.get_native_id).result() == worker
    assert torch.launch(fail).exception() is error


def test_indices_idle_counts_and_membership():
    barrier = threading.Barrier(4)

    def hold(worker, extra):
        barrier.wait(PATIENCE)
        barrier.wait(PATIENCE)
        return worker + extra, pool.in_pool(), other.in_pool()

    with torch.ThreadPool(3) as pool, torch.ThreadPool(-1) as other:
        assert (pool.size, pool.idle_count(), pool.in_pool()) == (3, 3, False)
        assert other.size >= 1
        held = [pool.submit_indexed(hold, extra=10) for _ in range(3)]
        barrier.wait(PATIENCE)
        assert (pool.idle_count(), pool.wait(timeout=0.01)) == (0, False)
        barrier.wait(PATIENCE)
        assert pool.wait()
        assert pool.idle_count() == 3
        assert sorted(future.result(0) for future in held) == [
            (n, True, False) for n in (10, 11, 12)
        ]
        with pytest.raises(RuntimeError, match="own task"):
            pool.submit(pool.wait).result()


def test_the_initializer_sets_up_each_thread_for_good():
    local = threading.local()

    def initialize(value):
        local.value = value
        torch.set_grad_enabled(False)

    def task():
        seen = local.value, torch.is_grad_enabled(), torch.is_inference_mode_enabled()
        torch.set_grad_enabled(True)
        return seen

    with torch.inference_mode(), torch.ThreadPool(2, initializer=initialize, initargs=(7,)) as pool:
        assert {pool.submit(task).result() for _ in range(20)} == {(7, False, False)}


def test_a_failed_initializer_breaks_the_pool():
    with torch.ThreadPool(1, initializer=lambda: 1 / 0) as pool:
        error = pool.submit(print).exception()
    assert isinstance(error, futures.BrokenExecutor)
    assert isinstance(error.__cause__, ZeroDivisionError)


def test_a_numa_node_confines_the_workers():
    with pytest.raises(ValueError, match="no NUMA node 999"):
        torch.ThreadPool(1, numa_node=999)
    node = Path("/sys/devices/system/node/node0")
    if not node.exists():
        pytest.skip("this kernel shows no NUMA nodes")
    cpus = {int(path.name[3:]) for path in node.glob("cpu[0-9]*")} & os.sched_getaffinity(0)

    def from_a_pinned_thread():
        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
        with torch.ThreadPool(1, numa_node=0) as pool:
            return pool.submit(os.sched_getaffinity, 0).result()

    with futures.ThreadPoolExecutor(1) as outer:
        assert outer.submit(from_a_pinned_thread).result() == cpus


@pytest.mark.parametrize("cancel", [False, True])
def test_shutdown_finishes_or_cancels_the_queue(cancel):
    started, release = threading.Event(), threading.Event()
    pool = torch.ThreadPool(1)
    running = pool.submit(lambda: started.set() or release.wait(PATIENCE))
    queued = [pool.submit(int, n) for n in range(3)]
    started.wait(PATIENCE)
    pool.shutdown(wait=False, cancel_futures=cancel)
    release.set()
    pool.shutdown()
    assert running.result(0)
    assert not futures.wait(queued, timeout=0).not_done
    assert [future.cancelled() or future.result() for future in queued] == (
        [True] * 3 if cancel else [0, 1, 2]
    )


def test_a_dropped_pool_finishes_its_work_and_frees_everything():
    argument = torch.ones(3)
    alive = weakref.ref(argument)
    future = torch.ThreadPool(1, "dropped").submit(torch.sum, argument)
    del argument
    assert future.result().item() == 3
    eventually(lambda: "dropped-0" not in thread_names())
    gc.collect()
    assert alive() is None


def test_launch_carries_the_state_unless_told_not_to():
    def report():
        return torch.is_inference_mode_enabled(), torch.ones(1).is_inference()

    with torch.inference_mode():
        carried, plain = torch.launch(report), torch.launch(report, propagate_state=False)
    assert isinstance(carried, futures.Future)
    assert (carried.result(), plain.result()) == ((True, True), (False, False))


WAYS_TO_WAIT = {
    "result": lambda children: sum(child.result() for child in children),
    "timed": lambda children: sum(child.result(PATIENCE) for child in children),
    "wait": lambda children: sum(child.result(0) for child in futures.wait(children).done),
    "as_completed": lambda children: sum(
        child.result(0) for child in futures.as_completed(children)
    ),
}


@pytest.mark.usefixtures("one_interop_thread")
@pytest.mark.parametrize("way", WAYS_TO_WAIT)
def test_a_launch_can_wait_for_launches_on_a_full_pool(way):
    def fibonacci(n):
        return n if n < 2 else WAYS_TO_WAIT[way]([torch.launch(fibonacci, n - k) for k in (1, 2)])

    assert torch.launch(fibonacci, 8).result(PATIENCE) == 21
    # From the thousandth worker of the process on, its number takes room from its name.
    eventually(lambda: sum(name.startswith("c10l-lau") for name in thread_names()) == 1)


@pytest.mark.usefixtures("one_interop_thread")
def test_a_launch_can_wait_for_a_pool_that_waits_for_a_launch():
    with torch.ThreadPool(1) as pool:
        outer = torch.launch(lambda: pool.submit(lambda: torch.launch(int, 5).result()).result())
        assert outer.result(PATIENCE) == 5


@pytest.mark.usefixtures("one_interop_thread")
def test_a_body_on_an_intra_op_worker_can_wait_for_a_launch():
    barrier, results = threading.Barrier(2), []

    def body(begin, end):
        barrier.wait(PATIENCE)
        if torch.get_thread_num() == 1:
            results.append(torch.launch(int, 5).result(PATIENCE))

    before = torch.get_num_threads()
    torch.set_num_threads(2)
    try:
        torch.launch(torch.parallel_for, 0, 2, 1, body).result()
    finally:
        torch.set_num_threads(before)
    assert results == [5]


@pytest.mark.usefixtures("one_interop_thread")
def test_nested_launches_have_threads_of_their_own_and_not_too_many():
    peak = 0

    def count_leaves(depth, parent):
        nonlocal peak
        me = threading.get_ident()
        assert me != parent
        peak = max(peak, len(os.listdir("/proc/self/task")))
        children = [torch.launch(count_leaves, depth - 1, me) for _ in range(2 * (depth > 0))]
        return sum(child.result() for child in children) or 1

    before = len(thread_names())
    assert torch.launch(count_leaves, 10, None).result(PATIENCE) == 1024
    assert peak - before < 512  # half of what taking the queue in order needs


def test_a_waiter_does_not_wait_for_the_done_callbacks():
    release, woken = threading.Event(), threading.Event()
    first = torch.launch(release.wait, PATIENCE)
    seen = []
    first.add_done_callback(lambda _: seen.append(woken.wait(PATIENCE)))
    before = torch.get_num_interop_threads()
    torch.set_num_interop_threads(2)
    second = torch.launch(lambda: (release.set(), first.result(), woken.set()))
    second.result(PATIENCE)
    torch.set_num_interop_threads(before)
    eventually(lambda: seen == [True])


def test_a_pool_is_not_idle_during_its_initializers():
    release = threading.Event()
    with torch.ThreadPool(2, initializer=release.wait, initargs=(PATIENCE,)) as pool:
        assert (pool.idle_count(), pool.wait(0)) == (0, False)
        release.set()
        assert (pool.wait(), pool.idle_count()) == (True, 2)
