"""Flags that are the entries of a dict, such as a module's globals."""

from collections.abc import Callable
from functools import partial
from typing import Any

from .._threads.blocks import Change, Step


def changed(flags: dict[str, Any], **values: object) -> Change[None]:
    """Sets flags for a block. One that is given as None stays as it is."""
    given = {name: value for name, value in values.items() if value is not None}

    def prepare() -> tuple[Step, Step]:
        previous = {name: flags[name] for name in given}
        return partial(flags.update, given), partial(flags.update, previous)

    return Change(prepare, None)


def switch(flags: dict[str, bool], name: str) -> tuple[Callable[[bool], None], Callable[[], bool]]:
    """The functions that set and read one flag."""

    def enable(enabled: bool) -> None:
        flags[name] = bool(enabled)

    def is_enabled() -> bool:
        return flags[name]

    return enable, is_enabled
