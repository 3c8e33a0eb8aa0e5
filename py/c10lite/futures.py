"""Values that arrive later, under PyTorch's names."""

from __future__ import annotations

import concurrent.futures
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Generic, TypeVar

from ._binding.arguments import DeviceLike

__all__ = ["Future", "collect_all", "wait_all"]

_Value = TypeVar("_Value")
_Next = TypeVar("_Next")


class Future(Generic[_Value]):
    """A value or an error, which one thread sets and any may wait for.

    A callback runs on the thread that sets it, or at once if it is set already.
    """

    def __init__(self, *, devices: Sequence[DeviceLike] | None = None) -> None:
        if devices:
            raise NotImplementedError("Future: it cannot wait for the streams of `devices`")
        self._outcome: concurrent.futures.Future[_Value] = concurrent.futures.Future()

    def done(self) -> bool:
        return self._outcome.done()

    def wait(self) -> _Value:
        """Gives the value, or raises the error, once there is one."""
        return self._outcome.result()

    def value(self) -> _Value:
        """Like `wait`, for a future that is done."""
        if not self.done():
            raise RuntimeError("value: the future is not done")
        return self.wait()

    def set_result(self, result: _Value) -> None:
        self._finish(self._outcome.set_result, result)

    def set_exception(self, result: Exception) -> None:
        if not isinstance(result, Exception):
            raise TypeError(f"set_exception: expected an Exception, not {type(result).__name__}")
        self._finish(self._outcome.set_exception, result)

    def _finish(self, setter: Callable[[Any], None], outcome: object) -> None:
        try:
            setter(outcome)
        except concurrent.futures.InvalidStateError:
            raise RuntimeError("the future is done already") from None

    def add_done_callback(self, callback: Callable[[Future[_Value]], object]) -> None:
        """The callback gets this future. An error in it is only logged."""
        self._outcome.add_done_callback(lambda _: callback(self))

    def then(self, callback: Callable[[Future[_Value]], _Next]) -> Future[_Next]:
        """The future of `callback(self)`. If that raises, it has a RuntimeError with this cause."""
        following: Future[_Next] = Future()

        def run(future: Future[_Value]) -> None:
            try:
                result = callback(future)
            except Exception as cause:
                error = RuntimeError(f"then: the callback raised {type(cause).__name__}: {cause}")
                error.__cause__ = cause
                following.set_exception(error)
            else:
                following.set_result(result)

        self.add_done_callback(run)
        return following


def collect_all(futures: Iterable[Future[Any]]) -> Future[list[Future[Any]]]:
    """Has the list of the futures once all are done, or else the error of the first to fail."""
    members = list(futures)
    if not all(isinstance(member, Future) for member in members):
        raise TypeError("collect_all: expected futures")
    whole: Future[list[Future[Any]]] = Future()
    # A pop is atomic, so exactly one callback finds itself the last, or the first to fail.
    is_last, is_first = [True] + [False] * (len(members) - 1), {"failure": True}

    def count(member: Future[Any]) -> None:
        if (error := member._outcome.exception()) is None:
            if is_last.pop():
                whole.set_result(members)
        elif is_first.pop("failure", False):
            whole._outcome.set_exception(error)

    for member in members:
        member.add_done_callback(count)
    if not members:
        whole.set_result(members)
    return whole


def wait_all(futures: Iterable[Future[_Value]]) -> list[_Value]:
    """The value of each."""
    return [future.wait() for future in collect_all(futures).wait()]
