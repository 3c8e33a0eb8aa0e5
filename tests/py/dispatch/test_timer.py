import pytest

import c10lite as torch
from c10lite.utils.benchmark import Measurement, Timer


def test_runs_are_counted_after_a_warm_up_and_with_the_chosen_threads():
    runs, threads = [], torch.get_num_threads()
    timer = Timer(
        "runs.append(torch.get_num_threads())",
        globals={"runs": runs},
        timer=lambda: len(runs) / 4096,
        label="appending",
        num_threads=3,
    )
    once = timer.timeit(10)
    assert (once.raw_times, once.mean, once.iqr, runs) == ([10 / 4096], 1 / 4096, 0, [3] * 12)
    blocks = timer.blocked_autorange(min_run_time=20 / 4096)
    assert (blocks.number_per_run, blocks.times) == (8, [1 / 4096] * 3)
    assert str(blocks).startswith("appending\n  Median: 244.14 us")
    with pytest.raises(ZeroDivisionError):
        Timer("1 / 0", num_threads=3).timeit(1)
    assert torch.get_num_threads() == threads


def test_the_statistics_are_of_one_run():
    measured = Measurement(2, [2, 4, 6, 20])
    assert (measured.mean, measured.median, measured.iqr) == (4, 2.5, 3)
