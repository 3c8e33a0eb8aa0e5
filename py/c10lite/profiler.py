"""Timing the ops that a block of code runs."""

from __future__ import annotations

import gzip
import os
import time
import warnings
from collections.abc import Callable, Iterable
from enum import Enum
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, NamedTuple, Self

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
from ._checkpoints.replace_file import replace_file
from ._devices.accelerator import module_of_type
from ._threads.blocks import Change, Step
from ._threads.guards import Guard

__all__ = [
    "EventList",
    "ProfilerAction",
    "ProfilerActivity",
    "Record",
    "profile",
    "record_function",
    "schedule",
    "supported_activities",
    "tensorboard_trace_handler",
]

_SORT_KEYS = (
    "count",
    "self_cpu_time_total",
    "cpu_time_total",
    "self_cpu_memory_usage",
    "cpu_memory_usage",
    "cpu_time",
)
# Nothing is measured on a device, so all rows tie in these.
_DEVICE_SORT_KEYS = {
    key.replace("cpu", device) for key in _SORT_KEYS[1:] for device in ("cuda", "device", "xpu")
}


class ProfilerActivity(Enum):
    CPU = 0
    XPU = 1
    CUDA = 2


def supported_activities() -> set[ProfilerActivity]:
    return {ProfilerActivity.CPU}


def _check_activities(activities: Iterable[ProfilerActivity]) -> None:
    """Programs also ask for devices that the machine lacks, which is harmless."""
    wanted = list(activities)
    if not wanted or not all(isinstance(each, ProfilerActivity) for each in wanted):
        raise ValueError("profile: activities must have one or more of ProfilerActivity")
    if ProfilerActivity.CUDA in wanted and module_of_type("cuda").is_available():
        raise NotImplementedError("profile: ProfilerActivity.CUDA is not supported; use CPU")


class ProfilerAction(Enum):
    """What a profile does in a step. RECORD_AND_SAVE ends a cycle."""

    NONE = 0
    WARMUP = 1
    RECORD = 2
    RECORD_AND_SAVE = 3


def schedule(
    *,
    wait: int,
    warmup: int,
    active: int,
    repeat: int = 0,
    skip_first: int = 0,
    skip_first_wait: int = 0,
) -> Callable[[int], ProfilerAction]:
    """Cycles of steps, of which the `active` ones are recorded. With `repeat=0` they never end."""
    if active <= 0 or min(wait, warmup, repeat, skip_first) < 0:
        raise AssertionError("schedule: active must be positive, and no count can be negative")
    length = wait + warmup + active

    def action(step: int) -> ProfilerAction:
        cycle, place = divmod(step - skip_first + (wait if skip_first_wait else 0), length)
        if step < skip_first or 0 < repeat <= cycle or place < wait:
            return ProfilerAction.NONE
        if place < wait + warmup:
            return ProfilerAction.WARMUP
        return ProfilerAction.RECORD if place < length - 1 else ProfilerAction.RECORD_AND_SAVE

    return action


def tensorboard_trace_handler(
    dir_name: str | os.PathLike[str], worker_name: str | None = None, use_gzip: bool = False
) -> Callable[[profile], None]:
    """An `on_trace_ready` that writes each cycle's trace to a new file in a folder."""

    def write(finished: profile) -> None:
        worker = worker_name or f"{os.uname().nodename}_{os.getpid()}"
        name = f"{worker}.{time.time_ns()}.pt.trace.json{'.gz' if use_gzip else ''}"
        os.makedirs(dir_name, exist_ok=True)
        finished.export_chrome_trace(os.path.join(dir_name, name))

    return write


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

    @property
    def cpu_time(self) -> float:
        """The mean time of a call."""
        return self.cpu_time_total / max(self.count, 1)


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

    @property
    def self_cpu_time_total(self) -> float:
        return sum(row.self_cpu_time_total for row in self)

    def table(self, sort_by: str | None = None, row_limit: int = 100) -> str:
        """`sort_by` names a count, time or size of Record. A negative `row_limit` is none."""
        sort_by = None if sort_by in _DEVICE_SORT_KEYS else sort_by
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
    A `schedule` chooses the steps to record. `on_trace_ready` gets the profile after each cycle.
    """

    def __init__(
        self,
        *,
        activities: Iterable[ProfilerActivity] | None = None,
        schedule: Callable[[int], ProfilerAction] | None = None,
        on_trace_ready: Callable[[profile], object] | None = None,
        record_shapes: bool = True,
        profile_memory: bool = True,
        with_stack: bool = False,
        with_flops: bool = False,
        with_modules: bool = False,
        acc_events: bool = False,
    ) -> None:
        if activities is not None:
            _check_activities(activities)
        if acc_events and schedule:
            raise NotImplementedError("profile: acc_events cannot add up the cycles of a schedule")
        if with_stack or with_flops or with_modules:
            warnings.warn("profile: stacks, flops and modules are not recorded", stacklevel=2)
        self.schedule = schedule or (lambda step: ProfilerAction.RECORD)
        self.on_trace_ready = on_trace_ready
        self.step_num, self.current_action = 0, self.schedule(0)
        self._handle: Handle = NULL
        super().__init__()

    @property
    def _is_recording(self) -> bool:
        return self.current_action in (ProfilerAction.RECORD, ProfilerAction.RECORD_AND_SAVE)

    @property
    def _begin(self) -> Callable[[], int]:
        if self._tokens:
            raise RuntimeError("profile: it is already in progress")
        if not self._is_recording:  # a guard that sets nothing, and the last cycle stays readable
            self._after_exit = None
            return partial(lib.c10l_optional_device_begin, lib.C10L_DEVICE_AUTO)
        self._handle = checked(own(lib.c10l_profile_new))
        stop = partial(lib.c10l_profile_stop, self._handle)
        self._after_exit = self._stop_and_report if self.on_trace_ready else stop
        return partial(lib.c10l_profile_begin, self._handle)

    def _stop_and_report(self) -> None:
        check(lib.c10l_profile_stop(self._handle))
        if self.on_trace_ready:
            self.on_trace_ready(self)

    def step(self) -> None:
        """Moves on to the next step of the schedule."""
        ends_cycle = self.current_action is ProfilerAction.RECORD_AND_SAVE
        was_recording = self._is_recording
        self.step_num += 1
        self.current_action = self.schedule(self.step_num)
        if self._tokens and (ends_cycle or was_recording != self._is_recording):
            try:
                self.stop()
            finally:
                self.start()

    def start(self) -> None:
        self.__enter__()

    def stop(self) -> None:
        self.__exit__()

    def _started(self) -> Handle:
        if not self._handle:
            raise RuntimeError("profile: it has not been started, or has recorded no step")
        return self._handle

    def _records(self, grouping: int) -> EventList:
        handle, records = self._started(), ffi.new("const c10l_profile_record **")
        count = non_negative(lib.c10l_profile_records(handle, grouping, records))
        return EventList(_from_c(records[0][i]) for i in range(count))

    def events(self) -> EventList:
        """Each call, in the order of their start."""
        return self._records(lib.C10L_PROFILE_EACH_CALL)

    def key_averages(
        self, group_by_input_shape: bool = False, group_by_stack_n: int = 0
    ) -> EventList:
        """The sums by op, or by op and shapes, with the most self time first."""
        by_shapes, by_op = lib.C10L_PROFILE_BY_OP_AND_SHAPES, lib.C10L_PROFILE_BY_OP
        return self._records(by_shapes if group_by_input_shape else by_op)

    def table(self, sort_by: str | None = None, row_limit: int = 100) -> str:
        """The table by op. Each row has the shapes of the op's longest call."""
        return self.key_averages().table(sort_by, row_limit)

    def export_chrome_trace(self, path: str | os.PathLike[str]) -> None:
        """Writes a file for chrome://tracing or Perfetto, with a row per thread.

        It is compressed if its name ends in ".gz".
        """
        if not os.fsdecode(path).endswith(".gz"):
            check(lib.c10l_profile_export_chrome_trace(self._started(), encode_path(path)))
            return
        with TemporaryDirectory() as folder:
            self.export_chrome_trace(plain := Path(folder, "trace.json"))
            replace_file(path, partial(_write_compressed, plain.read_bytes()))


def _write_compressed(data: bytes, unbuffered: IO[bytes]) -> None:
    with open(unbuffered.fileno(), "wb", closefd=False) as file:
        file.write(gzip.compress(data))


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
