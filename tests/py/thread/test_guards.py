import asyncio
import contextlib
import copy
import inspect
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import c10lite as torch
from c10lite import is_grad_enabled


@pytest.fixture(autouse=True)
def state_is_restored():
    yield
    assert is_grad_enabled()
    assert not torch.is_inference_mode_enabled()


def test_blocks_nest_and_end_on_an_exception():
    guard = torch.no_grad()
    with guard:
        with torch.enable_grad(), guard:
            assert not is_grad_enabled()
        with pytest.raises(KeyError), torch.enable_grad():
            raise KeyError
        assert not is_grad_enabled()


def test_set_grad_enabled_is_a_call_a_block_and_a_decorator():
    torch.set_grad_enabled(False)
    assert not is_grad_enabled()
    with torch.set_grad_enabled(True):
        assert is_grad_enabled()
    assert not is_grad_enabled()
    torch.set_grad_enabled(True)

    decorated = torch.set_grad_enabled(False)(is_grad_enabled)
    assert is_grad_enabled()
    assert not decorated()


def test_a_setter_inside_a_block_ends_with_it():
    with torch.enable_grad():
        torch.set_grad_enabled(False)
        assert not is_grad_enabled()


@pytest.mark.parametrize(
    "decorator", [torch.no_grad, torch.no_grad(), torch.inference_mode, torch.inference_mode()]
)
def test_a_decorator_keeps_the_function_and_its_arguments(decorator):
    @decorator
    def report(depth, *, function=None, self=None):
        """Documented."""
        return report(depth - 1) if depth else is_grad_enabled()

    assert report(3, function=1, self=2) is False
    assert (report.__name__, report.__doc__) == ("report", "Documented.")


def test_inference_tensors_cannot_be_written_to_afterwards():
    with torch.inference_mode():
        assert torch.is_inference_mode_enabled()
        made = torch.ones(2).add_(1)
        with torch.inference_mode(False):
            assert not torch.ones(2).is_inference()
    assert made.is_inference()
    with pytest.raises(RuntimeError, match="add_: an inference tensor"):
        made.add_(1)
    assert made.tolist() == [2, 2]


def test_two_tasks_may_leave_their_blocks_in_either_order():
    async def task(first_wait, then_set):
        with torch.no_grad():
            await first_wait()
            inside = is_grad_enabled()
        then_set()
        return inside

    async def main():
        first_done = asyncio.Event()
        return await asyncio.gather(
            task(lambda: asyncio.sleep(0.01), first_done.set), task(first_done.wait, lambda: None)
        )

    assert asyncio.run(main()) == [False, False]


def test_a_decorated_generator_has_the_mode_only_in_its_body():
    log = []

    @torch.no_grad()
    def generate():
        try:
            log.append(((yield is_grad_enabled()), is_grad_enabled()))
            yield
        except KeyError:
            yield is_grad_enabled()
        finally:
            log.append(is_grad_enabled())
        return "done"

    assert inspect.isgeneratorfunction(generate)
    steps = generate()
    assert (next(steps), is_grad_enabled()) == (False, True)
    steps.send("sent")
    assert steps.throw(KeyError()) is False
    with pytest.raises(StopIteration, match="done"):
        next(steps)
    abandoned = generate()
    next(abandoned)
    abandoned.close()
    assert log == [("sent", False), False, False]


def test_a_decorated_coroutine_has_the_mode_only_in_its_body():
    log = []

    async def watch():
        for _ in range(3):
            log.append(is_grad_enabled())
            await asyncio.sleep(0)
        return len(log)

    async def main():
        return await asyncio.gather(torch.no_grad()(watch)(), watch())

    assert asyncio.run(main()) == [6, 6]
    assert log == [False, True] * 3


def test_a_decorated_async_generator_has_the_mode_only_in_its_body():
    log = []

    @torch.no_grad()
    async def generate():
        try:
            while True:
                await asyncio.sleep(0)
                log.append((yield is_grad_enabled()))
        except KeyError:
            yield is_grad_enabled()
        finally:
            await asyncio.sleep(0)
            log.append(is_grad_enabled())

    async def main():
        steps = generate()
        assert (await anext(steps), is_grad_enabled()) == (False, True)
        assert await steps.asend("sent") is False
        assert await steps.athrow(KeyError()) is False
        assert [step async for step in steps] == []
        left_to_the_loop = generate()
        await anext(left_to_the_loop)
        return left_to_the_loop

    asyncio.run(main())
    assert log == ["sent", False, False]


def test_threads_start_at_the_defaults_and_can_share_a_guard():
    shared, entered, may_leave = torch.no_grad(), threading.Event(), threading.Event()

    def other_thread():
        before = is_grad_enabled()
        with shared:
            entered.set()
            may_leave.wait()
            return before, is_grad_enabled()

    with ThreadPoolExecutor(1) as pool:
        with shared:
            result = pool.submit(other_thread)
            entered.wait()
        may_leave.set()
        assert result.result() == (True, False)


class Negating(torch.DispatchMode):
    def __torch_dispatch__(self, func, types, args, kwargs):
        return -func(*args, **kwargs)


def suspended_in(guard):
    def steps():
        with guard:
            yield

    generator = steps()
    next(generator)
    return generator


def on_another_thread(function, *args):
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(function, *args).result()


@pytest.mark.parametrize(
    ("make_guard", "observe"),
    [
        (torch.no_grad, is_grad_enabled),
        (torch.no_grad, lambda: on_another_thread(torch.propagate_state(is_grad_enabled))),
        (torch.no_grad, lambda x=torch.ones(1, requires_grad=True): (x + x).requires_grad),  # noqa: B008
        (lambda: torch.set_grad_enabled(False), is_grad_enabled),
        (torch.inference_mode, lambda: torch.tensor([1]).is_inference()),
        (lambda: torch.dispatch.include_keys("User0"), torch.dispatch.included_keys),
        (lambda: torch.sim.device(1), lambda: torch.sim.current_device()),
        (lambda: torch.sim.Stream(), lambda: torch.sim.current_stream()),
        (Negating, lambda: torch.ones(1).tolist()),
        (torch.profiler.profile, torch.dispatch.included_keys),
    ],
)
def test_another_thread_may_finish_a_generator_inside_a_block(make_guard, observe):
    before = observe()
    generator = suspended_in(make_guard())
    assert observe() != before
    assert on_another_thread(lambda: (list(generator), is_grad_enabled())) == ([], True)
    assert observe() == before


def test_a_block_that_ends_elsewhere_spares_what_came_later():
    generator = suspended_in(torch.no_grad())
    with torch.no_grad():
        on_another_thread(generator.close)
        assert not is_grad_enabled()
    assert is_grad_enabled()
    on_another_thread(suspended_in(torch.no_grad()).close)
    torch.set_grad_enabled(False)
    assert not is_grad_enabled()
    torch.set_grad_enabled(True)


def test_a_block_may_outlast_the_thread_or_the_task_that_began_it():
    assert list(on_another_thread(suspended_in, torch.no_grad())) == []
    with torch.ThreadPool(1) as pool:
        generator = pool.submit(suspended_in, torch.no_grad()).result()
        assert pool.submit(list, generator).result() == []


def test_a_block_that_is_not_open_cannot_end():
    with pytest.raises(RuntimeError, match="not open"):
        torch.no_grad().__exit__(None, None, None)


def test_many_blocks_of_one_guard_may_end_elsewhere():
    guard = torch.no_grad()
    generators = [suspended_in(guard) for _ in range(32_000)]
    assert not is_grad_enabled()
    on_another_thread(lambda: [generator.close() for generator in generators])


def test_a_setter_works_in_an_exit_stack_and_as_a_copy():
    setter = torch.set_grad_enabled(False)
    copied = copy.deepcopy(setter)
    for guard in (setter, copied):
        with contextlib.ExitStack() as stack:
            stack.enter_context(guard)
            assert not is_grad_enabled()
        assert is_grad_enabled()


def test_a_change_decorates_a_function_that_calls_itself():
    @torch.random.fork_rng()
    def draw(depth):
        return [torch.rand(1).item(), *(draw(depth - 1) if depth else [])]

    assert draw(2) == draw(2)


def test_key_guards():
    dispatch = torch.dispatch
    x = torch.ones(1)
    with dispatch.include_keys("User0", "User2"), dispatch.exclude_keys("ADInplaceOrView"):
        assert dispatch.included_keys() == ("User2", "User0", "ADInplaceOrView")
        assert dispatch.excluded_keys() == ("ADInplaceOrView",)
        x.add_(1)
    assert (x.item(), x._version) == (2, 0)
    assert dispatch.excluded_keys() == ()
    with pytest.raises(ValueError, match="'Nope' is not a dispatch key"):
        dispatch.include_keys("Nope")
    with pytest.raises(ValueError, match="back end"), dispatch.exclude_keys("CPU"):
        pass


def test_threads_share_one_guard():
    @torch.no_grad()
    def nest(depth):
        return torch.is_grad_enabled() or (depth > 0 and nest(depth - 1))

    def repeat():
        return not any(nest(i % 4) or not torch.is_grad_enabled() for i in range(10_000))

    with torch.ThreadPool(3) as pool:
        futures = [pool.submit(repeat) for _ in range(3)]
    assert [future.result() for future in futures] == [True] * 3
