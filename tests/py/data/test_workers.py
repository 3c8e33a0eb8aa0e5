import gc
import multiprocessing
import os
import random
import resource
import signal
import subprocess
import sys
import textwrap
import time
from collections import namedtuple

import numpy as np
import pytest

import c10lite as torch
from c10lite.utils.data import DataLoader, IterableDataset, TensorDataset, get_worker_info
from support import run_python

pytestmark = pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
FORK = multiprocessing.get_context("fork")
Pair = namedtuple("Pair", "first second")


class Computed:
    def __init__(self, function, count):
        self.function, self.count = function, count

    def __getitem__(self, index):
        return self.function(index)

    def __len__(self):
        return self.count


def loader_of(function, count, batch_size=None, workers=2, **options):
    options = {"num_workers": workers, "multiprocessing_context": FORK, **options}
    return DataLoader(Computed(function, count), batch_size, **options)


def shared_mappings():
    with open("/proc/self/maps") as maps:
        return sum("/dev/shm" in line or "memfd:" in line for line in maps)


@pytest.fixture(autouse=True)
def no_process_is_left():
    before = set(multiprocessing.active_children())
    yield
    assert set(multiprocessing.active_children()) <= before


def test_workers_give_the_batches_of_one_process():
    dataset = TensorDataset(torch.randn(50, 3), torch.arange(50))

    def epoch(**options):
        torch.manual_seed(0)
        return list(DataLoader(dataset, 4, shuffle=True, **options))

    batches = epoch(num_workers=3, prefetch_factor=1)
    torch.testing.assert_close(batches, epoch(), rtol=0, atol=0)
    assert all(tensor.is_shared() for batch in batches for tensor in batch)


def test_any_batch_arrives_whole():
    def sample(_):
        image = torch.arange(24.0).view(1, 2, 3, 4).to(memory_format=torch.channels_last)
        return {
            "pair": Pair(image, image[0, :, ::2]),
            "expanded": torch.ones(1, requires_grad=True).expand(5).detach(),
            "many": [torch.full((i,), i) for i in range(40)],
            "long": list(range(10_000)),
        }

    for batch in loader_of(sample, 3, collate_fn=lambda x: x):
        assert batch["long"] == sample(0)["long"]
        torch.testing.assert_close({**batch, "long": 0}, {**sample(0), "long": 0})
        assert batch["pair"].first.is_contiguous(memory_format=torch.channels_last)


def test_long_lists_of_indices_do_not_block_both_sides():
    loader = DataLoader(range(400_000), 100_000, num_workers=1, collate_fn=list, prefetch_factor=4)
    assert [batch[0] for batch in loader] == [0, 100_000, 200_000, 300_000]


def test_memory_is_reused_but_never_under_a_batch_that_is_kept():
    gc.collect()  # or what earlier tests left might be unmapped midway
    before = shared_mappings()
    loader = loader_of(lambda i: torch.full((1000 + 20 * i,), i), 300, workers=1)
    most = max(shared_mappings() for _ in loader)
    assert 0 < most - before < 16
    kept = [batch[:2].numpy() for batch in loader]
    assert [array[0] for array in kept] == list(range(300))
    assert shared_mappings() - before <= 64


def test_a_batch_that_a_forked_child_has_is_not_overwritten():
    batches = iter(loader_of(lambda i: torch.tensor(i), 20, workers=1))
    held, done = [next(batches)], FORK.Event()
    child = FORK.Process(target=lambda: sys.exit(done.wait() and held[0].item()))
    child.start()
    held.clear()
    assert sum(batch.item() for batch in batches) == 190
    done.set()
    child.join()
    assert child.exitcode == 0


def test_out_of_order_a_slow_worker_holds_up_no_other():
    rest_is_taken = FORK.Event()
    loader = loader_of(
        lambda i: i or rest_is_taken.wait() * 0, 6, in_order=False, prefetch_factor=1
    )
    batches = iter(loader)
    assert [next(batches) for _ in range(5)] == [1, 2, 3, 4, 5]
    rest_is_taken.set()
    assert list(batches) == [0]


class Shares(IterableDataset):
    def __iter__(self):
        worker = get_worker_info().id
        return iter(range(10 * worker, 10 * worker + (5, 0, 2)[worker]))


@pytest.mark.parametrize(
    ("drop_last", "expected"),
    [(False, [[0, 1], [20, 21], [2, 3], [4]]), (True, [[0, 1], [20, 21], [2, 3]])],
)
def test_streams_take_turns_in_each_epoch(drop_last, expected):
    options = {"persistent_workers": True, "multiprocessing_context": FORK}
    loader = DataLoader(Shares(), 2, num_workers=3, drop_last=drop_last, **options)
    next(iter(loader))
    for _ in range(2):
        assert [batch.tolist() for batch in loader] == expected


def test_only_persistent_workers_serve_the_next_epoch():
    for is_persistent in (False, True):
        loader = loader_of(lambda _: os.getpid(), 2, persistent_workers=is_persistent)
        assert (list(loader) == list(loader)) == is_persistent


def test_each_worker_has_its_own_seeds_and_one_thread():
    def sample(_):
        info = get_worker_info()
        facts = (info.id, info.num_workers, info.dataset.mark, torch.get_num_threads())
        assert torch.initial_seed() == info.seed
        return facts, [torch.rand(()).item(), random.random(), np.random.rand()]

    def initialize(worker_id):
        get_worker_info().dataset.mark = worker_id + 10

    loader = loader_of(sample, 2, worker_init_fn=initialize, generator=torch.Generator())
    loader.generator.manual_seed(5)
    epochs = list(loader) + list(loader)
    assert [facts for facts, _ in epochs[:2]] == [[0, 2, 10, 1], [1, 2, 11, 1]]
    assert len({draw for _, draws in epochs for draw in draws}) == 12
    loader.generator.manual_seed(5)
    assert list(loader) == epochs[:2]
    assert get_worker_info() is None


def test_an_exception_arrives_with_its_class_and_traceback_and_the_rest_follows():
    class Local(ArithmeticError):
        pass

    def sample(index):
        if index == 2:
            raise Local("mine")
        return [lambda: {}["key"], b"\xff".decode, None, lambda: sample, int][index]()

    batches = iter(loader_of(sample, 5))
    for kind, text in [
        (KeyError, "(?s)worker process 0.\n.*in sample.*KeyError: 'key'"),
        (UnicodeDecodeError, "(?s)0xff.*in sample"),
        (ArithmeticError, "Local: mine"),
        (Exception, "local object"),
    ]:
        with pytest.raises(kind, match=text):
            next(batches)
    assert list(batches) == [0]


def test_a_failed_worker_init_fn_is_raised():
    batches = iter(loader_of(int, 2, worker_init_fn=lambda _: 1 / 0))
    with pytest.raises(ZeroDivisionError):
        next(batches)
    batches._shutdown_workers()


@pytest.mark.parametrize(
    ("trouble", "timeout", "cause"),
    [
        (lambda: signal.raise_signal(signal.SIGKILL), 0, "killed by signal SIGKILL"),
        (lambda: os._exit(3), 0, "exit code 3"),
        (lambda: time.sleep(60), 0.05, "timed out after 0.05 seconds"),
    ],
)
def test_death_and_delay_reach_the_caller_and_the_next_epoch_begins_anew(trouble, timeout, cause):
    loader = loader_of(lambda i: i and trouble(), 2, timeout=timeout, persistent_workers=True)
    with pytest.raises(RuntimeError, match=cause):
        list(loader)
    loader.dataset.function, loader.timeout = int, 0
    assert list(loader) == [0, 1]
    loader._iterator._shutdown_workers()


def test_an_abandoned_iterator_ends_its_workers():
    batches = iter(loader_of(int, 100))
    workers = batches._workers
    del batches
    assert [worker.exitcode for worker in workers] == [0, 0]


def test_a_worker_without_shared_memory_says_so():
    def forbid_files(_):
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, resource.RLIM_INFINITY))

    batches = iter(loader_of(lambda _: torch.ones(1 << 20), 1, worker_init_fn=forbid_files))
    with pytest.raises(torch.OutOfMemoryError, match="/dev/shm"):
        next(batches)
    assert list(batches) == []


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_no_worker_outlives_its_parent(how):
    code = """
        import signal, time
        from c10lite.utils.data import DataLoader

        def stall(batch):
            print(flush=True)
            time.sleep(600)

        signal.signal(signal.SIGINT, signal.default_int_handler)
        list(DataLoader(range(9), num_workers=2, collate_fn=stall, multiprocessing_context="fork"))
    """
    command = [sys.executable, "-c", textwrap.dedent(code)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, start_new_session=True, **pipes) as parent:
        assert parent.stdout.read(2) == b"\n\n"
        (os.killpg if how == signal.SIGINT else os.kill)(parent.pid, how)
        _, errors = parent.communicate(timeout=60)  # the pipes end with the last process
    assert errors.count(b"KeyboardInterrupt") == (how == signal.SIGINT)


def test_new_interpreters_can_be_workers():
    run_python("""
        import c10lite as torch
        from c10lite.utils.data import DataLoader, TensorDataset

        for method in ("spawn", "forkserver"):
            dataset = TensorDataset(torch.arange(4))
            loader = DataLoader(dataset, 2, num_workers=1, multiprocessing_context=method)
            assert [batch.tolist() for (batch,) in loader] == [[0, 1], [2, 3]]
    """)
