"""The base that libraries give to their own context managers, to make them decorators too."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Self

from .._threads.guards import Guard


class _DecoratorContextManager:
    """A subclass defines __enter__ and __exit__, and `clone` if it is made with arguments."""

    def clone(self) -> Self:
        """Each call of a decorated function enters one of these, so calls may nest."""
        return type(self)()

    def _run(self: Any, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        with self.clone():
            return function(*args, **kwargs)

    _drive, __call__ = Guard._drive, Guard.__call__
