import os
import pickle
import signal
import subprocess
import sys
import textwrap
import threading
import time
from multiprocessing.reduction import ForkingPickler

import pytest

import c10lite as torch
import c10lite.multiprocessing as mp
from support import run_python

pytestmark = pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")


class Marked(torch.Tensor):
    pass


def sent(value):
    return pickle.loads(ForkingPickler.dumps(value))


PROGRAM = """
    import c10lite as torch
    import c10lite.multiprocessing as mp

    def add_one(model, x, inbox, outbox):
        model.weight.data += 1
        x += 1
        inbox.get().fill_(1)
        outbox.put(torch.arange(3))
        inbox.get()

    def double(x):
        return x.mul_(2)

    def write_rank(rank, x):
        x[rank] = rank + 1

    if __name__ == "__main__":
        for method in ("fork", "spawn", "forkserver"):
            context = mp.get_context(method)
            model, x, storage = torch.nn.Linear(1, 1), torch.zeros(4), torch.UntypedStorage([0])
            before = model.share_memory().weight.item()
            inbox, outbox = context.Queue(), context.Queue()
            arguments = (model, x.share_memory_()[2:], inbox, outbox)
            child = context.Process(target=add_one, args=arguments)
            child.start()
            inbox.put(storage)
            assert outbox.get().tolist() == [0, 1, 2]
            inbox.put(None)
            child.join()
            assert abs(model.weight.item() - before - 1) < 1e-6, method
            assert (x.tolist(), storage.tolist()) == ([0, 0, 1, 1], [1]), method
        with mp.get_context("fork").Pool(1) as pool:
            assert pool.apply(double, (x,)).tolist() == x.tolist() == [0, 0, 2, 2]
        ranks = torch.zeros(2)
        mp.spawn(write_rank, (ranks,), nprocs=2)
        assert ranks.tolist() == [1, 2]
"""


def test_tensors_pass_under_each_start_method(tmp_path):
    (script := tmp_path / "program.py").write_text(textwrap.dedent(PROGRAM))
    subprocess.run([sys.executable, script], check=True, timeout=120)


def test_a_message_keeps_layouts_ties_and_classes():
    x = torch.arange(6.0).view(2, 3)
    x.note = "kept"
    parameter = torch.nn.Parameter(torch.ones(1))
    whole, column, weight, empty = sent([x, x[:, 1], parameter, torch.ones(0, 2)])
    column.zero_()
    weight.data += 1
    assert whole.tolist() == x.tolist() == [[0, 0, 2], [3, 0, 5]]
    assert (type(weight), weight.requires_grad, parameter.item()) == (type(parameter), True, 2)
    assert (whole.note, empty.shape, sent(x).data_ptr()) == ("kept", (0, 2), whole.data_ptr())
    with pytest.raises(RuntimeError, match="detach"):
        sent(parameter * 2)


def test_a_shared_tensor_of_a_subclass_stays_both():
    x = torch.ones(2).as_subclass(Marked).share_memory_()
    x.note = "kept"
    received = sent(x).zero_()
    assert (type(received), received.note, x.tolist()) == (Marked, "kept", [0, 0])


def test_sending_does_not_cut_a_tensor_off_from_its_array():
    x = torch.ones(2)
    array, received = x.numpy(), sent(x)
    x += 1
    assert (array.tolist(), received.tolist()) == ([2, 2], [1, 1])


def test_no_write_is_lost_while_another_thread_sends():
    for _ in range(10):
        x = torch.zeros(10_000)
        sender = threading.Thread(target=sent, args=(x,))
        sender.start()
        for _ in range(100):
            x[:].add_(1)
        sender.join()
        assert (x == 100).all()


def test_a_sender_that_has_ended_is_named():
    queue = mp.get_context("fork").SimpleQueue()
    child = mp.get_context("fork").Process(target=queue.put, args=(torch.ones(1),))
    child.start()
    child.join()
    with pytest.raises(RuntimeError, match="process that sent it has ended"):
        queue.get()


def test_limits_give_errors_and_no_file_is_left():
    run_python("""
        import os, resource, signal, pytest
        import c10lite as torch

        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, resource.RLIM_INFINITY))
        x = torch.ones(1 << 20)
        with pytest.raises(RuntimeError, match="cannot reserve 4194304 bytes .* /dev/shm"):
            x.share_memory_()
        assert not x.is_shared() and x.all()

        kept, limits = [torch.ones(1).share_memory_()], resource.getrlimit(resource.RLIMIT_NOFILE)
        with open("/proc/self/maps") as maps:
            assert all("(deleted)" in line for line in maps if "/dev/shm" in line)
        resource.setrlimit(resource.RLIMIT_NOFILE, (40, limits[1]))
        with pytest.raises(RuntimeError, match="ulimit -n"):
            while True:
                kept.append(torch.ones(1).share_memory_())
        torch.multiprocessing.set_sharing_strategy("file_system")
        kept.append(torch.ones(1).share_memory_())
    """)


def fail_first(index, how):
    if index == 0:
        how()
    time.sleep(60)


def failure_of(how):
    context = mp.start_processes(fail_first, (how,), 2, join=False, start_method="fork")
    with pytest.raises((mp.ProcessRaisedException, mp.ProcessExitedException)) as raised:
        context.join()
    assert not any(process.is_alive() for process in context.processes)
    error = pickle.loads(pickle.dumps(raised.value))
    assert (error.error_index, error.pid) == (0, context.pids()[0])
    return error


def test_the_first_failure_ends_the_others():
    assert "KeyError: 'xxx" in str(failure_of(lambda: {}["x" * 200_000]))
    assert failure_of(lambda: os._exit(3)).exit_code == 3
    assert failure_of(lambda: signal.raise_signal(signal.SIGKILL)).signal_name == "SIGKILL"
