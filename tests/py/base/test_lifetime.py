"""The wrapper's design rests on these: Ctrl-C is never lost, and no finalizer comes too late."""

import gc
import sys
import threading
import weakref

import numpy as np
import pytest

import c10lite as torch
from support import run_python


def test_ctrl_c_stops_a_loop_of_small_ops_every_time():
    run_python("""
        import random, signal, sys, time
        import numpy as np
        import c10lite as torch

        swallowed = []
        sys.unraisablehook = swallowed.append
        signal.signal(signal.SIGALRM, signal.default_int_handler)  # what SIGINT runs
        random.seed(0)
        x = torch.ones(16)
        stopped = 0
        for _ in range(500):
            try:
                signal.setitimer(signal.ITIMER_REAL, random.uniform(1e-4, 2e-3))
                deadline = time.monotonic() + 30
                while not swallowed and time.monotonic() < deadline:
                    cycle = [np.float64(2) * (x + x).view(4, 4) * 2]
                    cycle.append(cycle)
                break
            except KeyboardInterrupt:
                stopped += 1
        assert stopped == 500, (stopped, swallowed)
    """)


def registering(statement):
    reason = "Python looks for Ctrl-C between a call and any __enter__"
    return pytest.param(
        statement, marks=pytest.mark.skipif(sys.version_info >= (3, 14), reason=reason)
    )


@pytest.mark.parametrize(
    "statement",
    [
        "with torch.no_grad(): x + x",
        "with torch.inference_mode(), torch.dispatch.include_keys('User0'): pass",
        "with Mode(): x + x",
        "with torch.overrides.BaseTorchFunctionMode(), torch._C.DisableTorchFunctionSubclass(): -x",
        "-x.as_subclass(Sub)",
        "with torch.profiler.profile(): pass",
        "with torch.set_grad_enabled(False): x + x",
        "with torch.autograd.set_multithreading_enabled(False): pass",
        "with torch.autograd.set_forward_grad_enabled(False): pass",
        "torch.set_grad_enabled(False)(x.dim)()",
        "with torch.sim.device(1), torch.sim.Stream(): pass",
        "with forward_ad.dual_level(): pass",
        "with torch.autocast('cpu'), torch.device('meta'): pass",
        "with torch.random.fork_rng(): torch.rand(1)",
        "with parallel.no_sync(): pass",
        registering("with weight.register_hook(sys.exit): pass"),
        registering("with layer.register_forward_hook(sys.exit): pass"),
        registering("with torch.library.define('ctrl_c::op() -> ()'): pass"),
        "with torch.library.Library('ctrl_c', 'DEF') as library: library.define('op() -> ()')",
        "decorated()",
        "torch.from_numpy(array)",
    ],
)
def test_ctrl_c_leaves_no_guard_open_and_no_array_held(statement):
    run_python(f"""
        import os, random, signal, sys
        import numpy as np
        import c10lite as torch
        from c10lite.autograd import forward_ad

        class Mode(torch.DispatchMode):
            def __torch_dispatch__(self, func, types, args, kwargs):
                return func(*args, **kwargs)

        class Sub(torch.Tensor):
            pass

        signal.signal(signal.SIGALRM, signal.default_int_handler)
        x, array, decorated = torch.ones(1), np.ones(1), torch.inference_mode(lambda: None)
        torch.distributed.init_process_group("shm", f"local://{{os.getpid()}}", None, 1, 0)
        weight, layer = torch.ones((), requires_grad=True), torch.nn.Identity()
        parallel = torch.nn.parallel.DistributedDataParallel(torch.nn.Linear(1, 1))
        random_state, stream = torch.get_rng_state(), torch.sim.current_stream()
        references, swallowed = sys.getrefcount(array), []
        sys.unraisablehook = swallowed.append
        torch._C._is_torch_function_enabled()
        {statement}  # its first run may import, and importlib can itself swallow a Ctrl-C

        def repeat():
            while not swallowed:
                {statement}
            sys.exit("a Ctrl-C was swallowed")

        for _ in range(500):
            try:
                signal.setitimer(signal.ITIMER_REAL, random.uniform(1e-4, 5e-4))
                repeat()
            except KeyboardInterrupt:
                assert torch.is_grad_enabled()
                assert torch._C._is_torch_function_enabled()
                assert not torch._C._is_torch_function_mode_enabled()
                assert torch.dispatch.included_keys() == ("ADInplaceOrView",)
                assert torch.autograd.is_multithreading_enabled()
                assert torch.autograd.is_forward_grad_enabled()
                assert torch.sim.current_stream() == stream
                assert torch.equal(torch.get_rng_state(), random_state)
                assert parallel.require_backward_grad_sync
                forward_ad.exit_dual_level(level=forward_ad.enter_dual_level())
                layer(weight).backward()
        torch.library.define("ctrl_c::op() -> ()")
        torch.from_numpy(np.ones(1))  # drains the queue
        assert sys.getrefcount(array) == references
    """)


def test_a_real_ctrl_c_during_a_large_op_stops_it_and_leaks_nothing():
    run_python("""
        import os, signal, threading
        import c10lite as torch

        signal.signal(signal.SIGINT, signal.default_int_handler)
        x = torch.ones(4 << 20)
        x.exp()
        cached = torch.cpu.memory_cached()
        for _ in range(20):
            try:
                threading.Timer(0.01, os.kill, (os.getpid(), signal.SIGINT)).start()
                while True:
                    x.exp()
            except KeyboardInterrupt:
                pass
            assert torch.cpu.memory_cached() == cached
    """)


class Keeper:
    """Sits in a cycle, and uses its tensor as it dies."""

    def __init__(self, tensor, on_death):
        self.tensor, self.on_death, self.cycle = tensor, on_death, self

    def __del__(self):
        self.on_death(self.tensor)


def test_a_finalizer_in_a_cycle_can_use_its_tensor():
    seen = []

    def use(tensor):
        torch.zeros(4)  # would take over the memory, were it free
        seen.append((tensor._use_count(), (tensor + 1).tolist()))

    for value in range(100):
        Keeper(torch.full((4,), value), use)
    gc.collect()
    assert sorted(seen) == [(1, [value + 1] * 4) for value in range(100)]


def test_a_finalizer_in_a_cycle_can_keep_its_tensor():
    gc.collect()  # what earlier tests left would go into the cache too
    rescued = []
    Keeper(torch.full((1 << 20,), 7.0), rescued.append)
    torch.cpu.empty_cache()
    gc.collect()
    assert torch.cpu.memory_cached() == 0
    assert (rescued[0].numpy() == 7).all()
    rescued.clear()
    assert torch.cpu.memory_cached() == 4 << 20


def test_a_tensor_in_a_cycle_is_freed_with_it():
    gc.collect()  # what earlier tests left would go into the cache too
    cycle = [torch.empty(1 << 20)]
    cycle.append(cycle)
    torch.cpu.empty_cache()
    del cycle
    gc.collect()
    assert torch.cpu.memory_cached() == 4 << 20


def test_identity_holds_where_it_can_be_seen():
    x = torch.ones(2, 2)
    assert x.add_(1) is x
    assert x.contiguous() is x
    assert x.float() is x
    assert x.cpu() is x
    assert torch.neg(x, out=x) is x
    assert x.t().contiguous() is not x
    assert x._use_count() == 1
    assert weakref.ref(x)() is x


def test_a_borrowed_array_lives_exactly_as_long_as_its_tensors():
    array = np.arange(4.0)
    alive = weakref.ref(array)
    view = torch.from_numpy(array).narrow(0, 1, 2)
    del array
    assert view.tolist() == [1, 2]
    assert alive() is not None
    del view
    gc.collect()  # any call lets the interpreter drain the queue
    assert alive() is None


def test_borrowed_arrays_are_freed_while_the_main_thread_is_blocked():
    references = []

    def borrow_many():
        for _ in range(50):
            array = np.ones(3)
            references.append(weakref.ref(array))
            torch.from_numpy(array)
        references[:] = [reference for reference in references if reference() is not None]

    thread = threading.Thread(target=borrow_many)
    thread.start()
    thread.join()
    assert len(references) <= 1  # the last may still be queued


def test_exit_is_clean_with_tensors_alive_and_threads_computing():
    result = run_python("""
        import threading
        import numpy as np
        import c10lite as torch

        def compute():
            while True:
                torch.from_numpy(np.ones(300_000, np.float32)).exp()

        borrowed = torch.from_numpy(np.ones(3))
        exported = torch.ones(3).numpy()
        torch.set_num_threads(3)
        torch.ones(1 << 20).exp()
        threading.Thread(target=compute, daemon=True).start()
    """)
    assert result.stderr == ""


def test_a_finalizer_can_use_its_tensor_during_exit():
    result = run_python("""
        import c10lite as torch

        class Last:
            def __del__(self):
                print((self.tensor + self.tensor).item())

        tensor = torch.tensor(2.0)
        last = Last()
        last.tensor, last.cycle = tensor, last
    """)
    assert (result.stdout, result.stderr) == ("4.0\n", "")


@pytest.mark.parametrize("length", [2, 2000])
def test_a_tensor_that_was_given_other_data_has_no_part_in_its_old_memory(length):
    x = torch.ones(length)
    alias = x.detach()
    x.data = torch.zeros(3)
    assert alias.resize_(3000)[:2].tolist() == [1, 1]
    del alias
    assert x.tolist() == [0, 0, 0]
