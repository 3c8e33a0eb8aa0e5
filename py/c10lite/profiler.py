"""Timing the ops that a block of code runs."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from enum import Enum
from functools import partial
from typing import NamedTuple, Self

from ._binding.arguments import text
from ._binding.native import (
    NULL,
    Handle,
    check,
    checked,
    decode,
    encode_path,
    ffi,
    lib,
    non_negative,
    own,
    take_string,
)
from ._threads.blocks import Change, Step
from ._threads.guards import Guard

__all__ = ["EventList", "ProfilerActivity", "Record", "profile", "record_function"]

_SORT_KEYS = (
    "count",
    "self_cpu_time_total",
    "cpu_time_total",
    "self_cpu_memory_usage",
    "cpu_memory_usage",
)


class ProfilerActivity(Enum):
    CPU = 0


class Record(NamedTuple):
    """One call of an op, or the sum of several. Times are in microseconds, and memory in bytes.

    "Self" leaves out the ops that it called. Memory is that of the tensors that were allocated.
    """

    key: str
    input_shapes: str
    count: int  # type: ignore[assignment]
    cpu_time_total: float
    self_cpu_time_total: float
    cpu_memory_usage: int
    self_cpu_memory_usage: int
    start: float
    thread: int

    @property
    def name(self) -> str:
        return self.key


def _from_c(record: Handle) -> Record:
    return Record(
        decode(record.name),
        decode(record.shapes),
        record.count,
        record.total_ns / 1000,
        record.self_ns / 1000,
        record.total_bytes,
        record.self_bytes,
        record.start_ns / 1000,
        record.thread,
    )


class EventList(list[Record]):
    """Records, which print as a table."""

    def table(self, sort_by: str | None = None, row_limit: int = 100) -> str:
        """`sort_by` names a count, time or size of Record. A negative `row_limit` is none."""
        if sort_by is not None and sort_by not in _SORT_KEYS:
            raise ValueError(f"table: sort_by must be one of {_SORT_KEYS}, not {sort_by!r}")
        rows = sorted(self, key=lambda row: -getattr(row, sort_by) if sort_by else 0)
        rows = rows if row_limit < 0 else rows[:row_limit]
        fields = [
            {
                "name": ffi.new("char[]", row.key.encode()),
                "shapes": ffi.new("char[]", row.input_shapes.encode()),
                "count": row.count,
                "total_ns": round(row.cpu_time_total * 1000),
                "self_ns": round(row.self_cpu_time_total * 1000),
                "total_bytes": row.cpu_memory_usage,
            }
            for row in rows
        ]
        records = ffi.new("c10l_profile_record[]", fields)
        return take_string(own(lib.c10l_profile_table, records, len(fields)))

    def __str__(self) -> str:
        return self.table()


class profile(Guard):
    """Records the ops of this thread, and of those that get its state, as launched tasks do.

    Shapes and memory are always recorded, whatever the arguments that PyTorch has for them say.
    """

    def __init__(
        self,
        *,
        activities: Iterable[ProfilerActivity] | None = None,
        record_shapes: bool = True,
        profile_memory: bool = True,
    ) -> None:
        if activities is not None and {*list(activities)} != {ProfilerActivity.CPU}:
            raise ValueError("profile: the only activity is ProfilerActivity.CPU")
        self._handle: Handle = NULL
        super().__init__()

    @property
    def _begin(self) -> Callable[[], int]:
        if self._tokens:
            raise RuntimeError("profile: it is already in progress")
        self._handle = checked(own(lib.c10l_profile_new))
        self._after_exit = partial(lib.c10l_profile_stop, self._handle)
        return partial(lib.c10l_profile_begin, self._handle)

    def start(self) -> None:
        self.__enter__()

    def stop(self) -> None:
        self.__exit__()

    def _started(self) -> Handle:
        if not self._handle:
            raise RuntimeError("profile: it has not been started")
        return self._handle

    def _records(self, grouping: int) -> EventList:
        handle, records = self._started(), ffi.new("const c10l_profile_record **")
        count = non_negative(lib.c10l_profile_records(handle, grouping, records))
        return EventList(_from_c(records[0][i]) for i in range(count))

    def events(self) -> EventList:
        """Each call, in the order of their start."""
        return self._records(lib.C10L_PROFILE_EACH_CALL)

    def key_averages(self, group_by_input_shape: bool = False) -> EventList:
        """The sums by op, or by op and shapes, with the most self time first."""
        by_shapes, by_op = lib.C10L_PROFILE_BY_OP_AND_SHAPES, lib.C10L_PROFILE_BY_OP
        return self._records(by_shapes if group_by_input_shape else by_op)

    def table(self, sort_by: str | None = None, row_limit: int = 100) -> str:
        """The table by op. Each row has the shapes of the op's longest call."""
        return self.key_averages().table(sort_by, row_limit)

    def export_chrome_trace(self, path: str | os.PathLike[str]) -> None:
        """Writes a file for chrome://tracing or Perfetto, with a row per thread."""
        check(lib.c10l_profile_export_chrome_trace(self._started(), encode_path(path)))


class record_function(Change[None]):
    """Gives a block or a function a row in the profile, as if it were an op."""

    def __init__(self, name: str, args: str | None = None) -> None:
        encoded = text(name)

        def prepare() -> tuple[Step, Step]:
            return type(None), partial(
                ffi.release, checked(own(lib.c10l_profile_range_new, encoded))
            )

        super().__init__(prepare, None)
        self.name, self.args = name, args

    def _recreate_cm(self) -> Self:
        return type(self)(self.name, self.args)
