"""parallel_for, and the ways in which state crosses threads."""

import random
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import c10lite as torch
from c10lite import autograd, dispatch


@pytest.fixture(autouse=True)
def three_threads():
    before = torch.get_num_threads()
    torch.set_num_threads(3)
    yield
    torch.set_num_threads(before)


def state():
    return (
        torch.is_grad_enabled(),
        torch.is_inference_mode_enabled(),
        autograd.is_forward_grad_enabled(),
        autograd.is_multithreading_enabled(),
        dispatch.included_keys(),
        dispatch.excluded_keys(),
        torch.is_flush_denormal_enabled(),
    )


DEFAULTS = (True, False, True, True, ("ADInplaceOrView",), (), False)


def on_a_new_thread(function):
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(function).result()


def test_a_snapshot_applies_on_any_thread_and_is_undone_whole():
    with torch.ThreadLocalState(), torch.inference_mode():
        dispatch.set_key_included("User1", True)
        dispatch.set_key_excluded("User2", True)
        assert torch.set_flush_denormal(True)
        expected = (False, True, False, False, ("User1",), ("User2", "Autograd"), True)
        assert state() == expected
        assert (dispatch.is_key_included("User1"), dispatch.is_key_excluded("User1")) == (
            True,
            False,
        )
        snapshot, wrapped = torch.ThreadLocalState(), torch.propagate_state(state)

    def apply():
        with snapshot:
            inside = state(), (torch.tensor(2.0**-126) / 2).item()
        return inside, state()

    assert state() == on_a_new_thread(state) == DEFAULTS
    assert on_a_new_thread(apply) == ((expected, 0), DEFAULTS)
    assert on_a_new_thread(wrapped) == wrapped() == expected


def test_the_other_guards():
    with autograd.set_multithreading_enabled(False), autograd.set_forward_grad_enabled(False):
        assert state()[:4] == (True, False, False, False)
    with dispatch.below_autograd():
        assert dispatch.excluded_keys() == ("Autograd",)
    with dispatch.below_inplace_or_view():
        assert dispatch.excluded_keys() == ("Autograd", "ADInplaceOrView")
    assert state() == DEFAULTS


@pytest.mark.parametrize("seed", range(5))
def test_blocks_that_end_in_any_order_follow_the_model(seed):
    kinds = [
        (torch.no_grad, {0: False}),
        (torch.enable_grad, {0: True}),
        (torch.inference_mode, {0: False, 1: True, 2: False, 3: False}),
        (lambda: torch.inference_mode(False), {0: True, 1: False, 2: True, 3: True}),
        (lambda: autograd.set_multithreading_enabled(False), {3: False}),
    ]
    rng, live = random.Random(seed), []
    for step in range(400):
        if step < 350 and rng.random() < 0.5:
            make, fields = rng.choice(kinds)
            live.append((make().__enter__(), fields))
            if rng.random() < 0.2:
                live.append((torch.ThreadLocalState().__enter__(), dict(enumerate(state()[:4]))))
        elif live:
            live.pop(rng.randrange(len(live)))[0].__exit__(None, None, None)
        model = dict(enumerate(DEFAULTS[:4]))
        for _, fields in live:
            model.update(fields)
        assert state()[:4] == tuple(model.values())
    for guard, _ in live:
        guard.__exit__(None, None, None)
    assert state() == DEFAULTS


def test_bodies_run_on_each_thread_under_the_callers_state_and_may_call_ops():
    barrier, seen, out = threading.Barrier(3), {}, torch.zeros(3, 100_000)

    def body(begin, end):
        barrier.wait(60)
        seen[torch.get_thread_num()] = torch.in_parallel_region(), torch.is_grad_enabled()
        out[begin:end] += torch.ones(100_000) * begin

    with torch.no_grad():
        torch.parallel_for(0, 3, 1, body)
    assert seen == dict.fromkeys(range(3), (True, False))
    assert out.sum(1).tolist() == [0, 100_000, 200_000]
    assert (torch.in_parallel_region(), torch.get_thread_num()) == (False, 0)


def test_a_workers_exception_reaches_the_caller_with_its_traceback():
    barrier, error = threading.Barrier(3), KeyError("from a worker")

    def body(begin, end):
        barrier.wait(60)
        if torch.get_thread_num() == 2:
            raise error

    with pytest.raises(KeyError) as caught:
        torch.parallel_for(0, 3, 1, body)
    assert caught.value is error
    assert caught.traceback[-1].name == "body"


def test_reductions_have_the_same_bits_at_any_thread_count():
    x = torch.from_numpy(np.linspace(-1e6, 1e6, 4_096_000, dtype=np.float32) + 0.3)
    results = set()
    for count in (1, 2, 3):
        torch.set_num_threads(count)
        total = torch.parallel_reduce(
            0,
            len(x),
            100_000,
            torch.zeros(()),
            lambda begin, end, zero: zero + x[begin:end].sum(),
            torch.add,
        )
        results.add((total.item(), x.sum().item()))
    assert len(results) == 1
    ranges = torch.parallel_reduce(5, 12, 2, [], lambda b, e, none: [*none, (b, e)], list.__add__)
    assert ranges == [(5, 7), (7, 9), (9, 11), (11, 12)]
    assert torch.parallel_reduce(3, 3, 1, "empty", print, print) == "empty"
