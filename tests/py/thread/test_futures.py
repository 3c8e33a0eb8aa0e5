import threading

import pytest

import c10lite as torch
from c10lite.futures import Future, collect_all, wait_all


def test_a_value_from_another_thread_passes_along_a_chain():
    first = torch.Future[int]()
    last = first.then(lambda x: x.value() + 1).then(lambda x: x.value() * 2)
    assert not last.done()
    threading.Thread(target=first.set_result, args=(3,)).start()
    assert last.wait() == 8
    assert last.then(Future.value).value() == 8


def test_a_future_is_set_once_and_has_no_value_before():
    future = Future()
    with pytest.raises(RuntimeError, match="not done"):
        future.value()
    future.set_result(None)
    with pytest.raises(RuntimeError, match="done already"):
        future.set_exception(KeyError())


def test_an_error_reaches_what_follows():
    failing = Future()
    following, whole = failing.then(Future.wait), collect_all([Future(), failing, failing])
    failing.set_exception(KeyError("lost"))
    for future in (failing, whole):
        with pytest.raises(KeyError, match="lost"):
            future.value()
    with pytest.raises(RuntimeError, match=r"KeyError.*lost"):
        following.wait()


def test_collect_all_waits_for_the_last_and_keeps_the_order():
    futures = [Future() for _ in range(3)]
    whole = collect_all(futures)
    for index in (2, 0, 1):
        assert not whole.done()
        futures[index].set_result(index)
    assert whole.value() == futures
    assert wait_all(futures) == [0, 1, 2]
    assert wait_all([]) == []
