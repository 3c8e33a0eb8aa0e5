"""Forking, exiting and Ctrl-C, each while a Python task runs."""

import pytest

from support import run_python

STARTERS = ["torch.launch", "torch.ThreadPool(1).submit"]


@pytest.mark.parametrize("starter", STARTERS)
def test_a_forked_child_fails_inherited_futures_and_runs_new_tasks(starter):
    run_python(f"""
        import os, sys, threading, warnings
        import c10lite as torch

        warnings.simplefilter("ignore", DeprecationWarning)  # about fork with threads
        torch.set_num_interop_threads(1)
        start, release = {starter}, threading.Event()
        finished = start(int, 1)
        finished.result()
        running, queued = start(release.wait), start(int, 2)
        if (child := os.fork()) == 0:
            assert finished.result() == 1
            for future in (running, queued):
                assert "parent of this forked process" in str(future.exception())
            assert start(lambda: torch.ones(1 << 20).sum().item()).result() == 1 << 20
            sys.exit(0)
        assert os.waitpid(child, 0)[1] == 0
        release.set()
        assert (running.result(), queued.result()) == (True, 2)
    """)


@pytest.mark.uninstrumented("a child may inherit ASan's own locks")
def test_fork_is_safe_while_every_lock_is_in_use():
    run_python("""
        import os, threading, warnings
        import c10lite as torch

        warnings.simplefilter("ignore", DeprecationWarning)
        torch.set_num_threads(3)

        def use_pools():
            with torch.ThreadPool(2) as pool:
                pool.submit(lambda: torch.launch(torch.ones, 200_000).result()).result()

        def use_the_dispatcher():
            with torch.library.fallback("User0", print), torch.profiler.profile():
                torch.parallel_for(0, 3, 1, lambda begin, end: torch.ones(50_000))

        def forever(action):
            while True:
                action()

        for action in (use_pools, use_pools, use_the_dispatcher):
            threading.Thread(target=forever, args=(action,), daemon=True).start()
        for _ in range(100):
            if (child := os.fork()) == 0:
                use_pools()
                use_the_dispatcher()
                os._exit(0)
            assert os.waitpid(child, 0)[1] == 0
    """)


@pytest.mark.parametrize("starter", STARTERS)
def test_a_task_may_fork(starter):
    run_python(f"""
        import os, warnings
        import c10lite as torch

        warnings.simplefilter("ignore", DeprecationWarning)
        start = {starter}

        def task():
            if (child := os.fork()) == 0:
                os._exit(start(int, 7).result())
            return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])

        assert start(task).result() == 7
    """)


@pytest.mark.parametrize("starter", STARTERS)
def test_exit_finishes_the_tasks_and_those_that_they_start(starter):
    result = run_python(f"""
        import atexit, time

        @atexit.register
        def too_late():
            try:
                start(print)
            except RuntimeError as error:
                print(error)

        import c10lite as torch

        start = {starter}

        def first():
            time.sleep(0.2)
            start(lambda: print(torch.ones(1 << 20).sum().item())).add_done_callback(
                lambda _: time.sleep(0.1) or print("called back")
            )
            time.sleep(0.05)

        start(first)
    """)
    assert result.stderr == ""
    assert result.stdout.splitlines() == [
        "1048576.0",
        "called back",
        "cannot start a task while the interpreter is exiting",
    ]


def test_a_child_of_multiprocessing_finishes_its_tasks():
    result = run_python("""
        import multiprocessing, time
        import c10lite as torch

        def task():
            time.sleep(0.2)
            torch.parallel_for(0, 4, 1, lambda begin, end: torch.launch(time.sleep, 0.01).result())
            print("finished", flush=True)

        child = multiprocessing.get_context("fork").Process(target=torch.launch, args=(task,))
        child.start()
        child.join()
    """)
    assert result.stdout == "finished\n"


def test_exit_is_clean_while_daemon_threads_run_callbacks():
    for _ in range(5):
        run_python("""
            import threading, time
            import c10lite as torch

            def forever(action):
                try:
                    while True:
                        action()
                except RuntimeError:
                    pass

            torch.set_num_threads(3)
            actions = [
                lambda: torch.parallel_for(0, 9, 1, lambda begin, end: torch.ones(9)),
                lambda: torch.launch(torch.ones, 9).result(),
                lambda: torch.ThreadPool(2).submit(int).result(),
            ]
            for action in actions:
                threading.Thread(target=forever, args=(action,), daemon=True).start()
            time.sleep(0.05)
        """)


@pytest.mark.parametrize(
    "wait",
    [
        "torch.launch(release.wait).result()",
        "pool.submit(release.wait); pool.wait()",
        "pool.submit(release.wait); pool.shutdown()",
        "torch.parallel_for(0, 99, 1, lambda *_: torch.get_thread_num() or release.wait())",
    ],
)
def test_ctrl_c_interrupts_a_wait_and_leaves_the_library_usable(wait):
    run_python(f"""
        import os, signal, sysconfig, threading
        import c10lite as torch

        def interrupt():
            os.kill(os.getpid(), signal.SIGINT)
            # A free-threaded Python on a busy core misses a signal in the first moments of any wait
            # for a lock, with or without this package.
            if sysconfig.get_config_var("Py_GIL_DISABLED") and not release.wait(10):
                os.kill(os.getpid(), signal.SIGINT)

        signal.signal(signal.SIGINT, signal.default_int_handler)
        pool, release = torch.ThreadPool(1), threading.Event()
        try:
            threading.Timer(0.1, interrupt).start()
            {wait}
            release.wait()
        except KeyboardInterrupt:
            release.set()
        assert pool.wait()
        assert torch.launch(lambda: torch.ones(1 << 20).sum().item()).result() == 1 << 20
    """)


def test_a_second_ctrl_c_ends_the_wait_at_exit():
    result = run_python("""
        import os, signal, threading, time
        import c10lite as torch

        def never_ends():
            threading.main_thread().join()
            time.sleep(0.5)
            os.kill(os.getpid(), signal.SIGINT)
            while True:
                torch.ones(100)

        signal.signal(signal.SIGINT, signal.default_int_handler)
        torch.launch(never_ends)
    """)
    assert "KeyboardInterrupt" in result.stderr


@pytest.mark.parametrize("order", ["c10lite, threadpoolctl", "threadpoolctl, c10lite"])
def test_threadpoolctl_sees_and_limits_the_pool(order):
    run_python(f"""
        import {order}

        c10lite.set_num_threads(3)
        (info,) = [i for i in threadpoolctl.threadpool_info() if i["user_api"] == "c10lite"]
        assert (info["num_threads"], info["version"]) == (3, c10lite.__version__)
        with threadpoolctl.threadpool_limits(1):
            assert c10lite.get_num_threads() == 1
        assert c10lite.get_num_threads() == 3
    """)
