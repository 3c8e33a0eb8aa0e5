import os

import pytest

from support import run_python

NO_SETTING = dict.fromkeys(["C10LITE_NUM_THREADS", "MKL_NUM_THREADS", "OMP_NUM_THREADS"], "")
PRELUDE = """
        import os, threading
        import c10lite as torch

        def thread_count():
            return len(os.listdir("/proc/self/task"))
"""


def run(code, **variables):
    return run_python(PRELUDE + code, {**NO_SETTING, **variables})


@pytest.mark.parametrize(
    ("variables", "expected"),
    [
        ({"C10LITE_NUM_THREADS": "5", "MKL_NUM_THREADS": "6", "OMP_NUM_THREADS": "7"}, 5),
        ({"MKL_NUM_THREADS": "6", "OMP_NUM_THREADS": "7"}, 6),
        ({"OMP_NUM_THREADS": "7,2"}, 7),
    ],
)
def test_the_first_variable_sets_the_default(variables, expected):
    assert run("        print(torch.get_num_threads())", **variables).stdout == f"{expected}\n"


@pytest.mark.parametrize("bad", ["0", "-2", "two", "3x", "99999999999999999999"])
def test_a_bad_value_warns_once_and_is_passed_over(bad):
    code = "        print(torch.get_num_threads(), torch.get_num_threads())"
    result = run(code, C10LITE_NUM_THREADS=bad, OMP_NUM_THREADS="3")
    assert result.stdout == "3 3\n"
    assert result.stderr.count(f"C10LITE_NUM_THREADS={bad} is not a number") == 1


def test_the_affinity_mask_limits_the_default():
    run(f"""
        os.sched_setaffinity(0, [{min(os.sched_getaffinity(0))}])
        assert torch.get_num_threads() == 1
    """)


def test_import_and_small_ops_start_no_thread():
    run("""
        torch.set_num_threads(4)
        torch.ones(30_000).clone()
        assert thread_count() == 1
        torch.ones(1 << 20)
        assert thread_count() == 4
    """)


def test_many_threads_share_one_pool_and_one_setting():
    run("""
        torch.set_num_threads(3)
        barrier, seen = threading.Barrier(9), []

        def work():
            torch.ones(1 << 20).exp()
            barrier.wait()
            barrier.wait()
            seen.append(torch.get_num_threads())

        threads = [threading.Thread(target=work) for _ in range(8)]
        for thread in threads:
            thread.start()
        barrier.wait()
        assert thread_count() == 1 + 8 + 2
        torch.set_num_threads(1)
        barrier.wait()
        for thread in threads:
            thread.join()
        assert seen == [1] * 8
    """)


def test_a_forked_child_gets_a_fresh_pool_while_another_thread_computes():
    run("""
        torch.set_num_threads(3)
        x = torch.ones(1 << 18)

        def compute():
            while True:
                x + x

        threading.Thread(target=compute, daemon=True).start()
        for _ in range(40):
            x + x
            if (child := os.fork()) == 0:
                last = (x + x).select(0, -1).item()
                os._exit(0 if (last, thread_count()) == (2, 3) else 1)
            assert os.waitpid(child, 0)[1] == 0
    """)
