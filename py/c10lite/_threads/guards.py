"""Guards as context managers and decorators."""

from __future__ import annotations

import functools
import sys
import types
from collections.abc import AsyncGenerator, Callable, Generator
from typing import Any, TypeVar, cast

from .blocks import Block, enter_guard, leave_guard

F = TypeVar("F", bound=Callable[..., Any])


class BlockGuard(Block):
    """Sets some of the thread's state for a `with` block.

    That holds for the whole thread, also while a generator or a coroutine in it is suspended.
    """

    __slots__ = ("_tokens",)

    def __init__(self) -> None:
        self._tokens: list[int] = []

    @property
    def _begin(self) -> Callable[[], int]:
        """The one `*_begin` call. It must run no bytecode, where Ctrl-C could lose its token."""
        raise NotImplementedError


class Guard(BlockGuard):
    """Also a decorator, as which it holds only while the function's own body runs."""

    __slots__ = ()

    def _run(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        with self:
            return function(*args, **kwargs)

    @types.coroutine
    def _drive(self, body: Any) -> Generator[Any, Any, Any]:
        """Like `yield from body`, with the guard open during each of its steps."""
        step, value = body.send, None
        while True:
            try:
                yielded = self._run(step, value)
            except StopIteration as stop:
                return stop.value
            try:
                step, value = body.send, (yield yielded)
            except GeneratorExit:
                self._run(body.close)
                raise
            except BaseException as error:
                step, value = body.throw, error

    def __call__(self, function: F) -> F:
        import inspect  # slow to import, and needed only here

        if inspect.isclass(function) or not callable(function):
            raise TypeError(f"{type(self).__name__} decorates functions, not {function!r}")

        def plain(*args: Any, **kwargs: Any) -> Any:
            return self._run(function, *args, **kwargs)

        def generator(*args: Any, **kwargs: Any) -> Generator[Any, Any, Any]:
            steps: Any = self._drive(function(*args, **kwargs))
            return (yield from steps)

        async def coroutine(*args: Any, **kwargs: Any) -> Any:
            return await self._drive(function(*args, **kwargs))

        async def async_generator(*args: Any, **kwargs: Any) -> AsyncGenerator[Any, Any]:
            body = function(*args, **kwargs)
            step = _first_step(body)
            while True:
                try:
                    yielded = await self._drive(step)
                except StopAsyncIteration:
                    return
                try:
                    step = body.asend((yield yielded))
                except GeneratorExit:
                    await self._drive(body.aclose())
                    raise
                except BaseException as error:
                    step = body.athrow(error)

        wrapper: Callable[..., Any] = plain
        if inspect.isgeneratorfunction(function):
            wrapper = generator
        elif inspect.iscoroutinefunction(function):
            wrapper = coroutine
        elif inspect.isasyncgenfunction(function):
            wrapper = async_generator
        return cast(F, functools.wraps(function)(wrapper))


def _enter_with_no_call(self: Any) -> Any:
    """From 3.14 on, `with` looks for Ctrl-C between a call of a C `__enter__` and its block.

    It does not after a Python function has returned, nor after a property has been read.
    """
    return self._entered


BlockGuard.__enter__, BlockGuard.__exit__ = enter_guard, leave_guard  # type: ignore[method-assign]
if sys.version_info >= (3, 14):
    BlockGuard._entered = property(enter_guard)  # type: ignore[attr-defined]
    BlockGuard.__enter__ = _enter_with_no_call  # type: ignore[method-assign]


def _first_step(body: AsyncGenerator[Any, Any]) -> Any:
    """Starts an async generator unknown to the event loop, so that only its wrapper closes it."""
    hooks = sys.get_asyncgen_hooks()
    try:
        sys.set_asyncgen_hooks(firstiter=None, finalizer=lambda _: None)
        return body.asend(None)
    finally:
        sys.set_asyncgen_hooks(*hooks)
