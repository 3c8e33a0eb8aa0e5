"""Streams and events. Each device module has subclasses for its type."""

from __future__ import annotations

import time
from collections.abc import Callable
from functools import partial
from typing import Any, ClassVar, Self

from .._binding.arguments import DeviceLike
from .._binding.native import Handle, address, check, checked, ffi, lib, non_negative, own
from .._threads.guards import Guard
from .device import code_of_type, device, device_from_code

_Device = device


def is_done(query: Callable[..., int], subject: Any) -> bool:
    result = ffi.new("bool *")
    check(query(subject, result))
    return bool(result[0])


def wait(query: Callable[..., int], synchronize: Callable[..., int], subject: Any) -> None:
    """It polls, so that Ctrl-C can end a long wait. That adds at most a twentieth to its time."""
    start = time.perf_counter()
    while not is_done(query, subject):
        time.sleep(min((time.perf_counter() - start) / 20, 0.01))
    check(synchronize(subject))


class Stream(Guard):
    """A queue of work on a device, from the pool. In a `with` block it is the current one.

    A negative priority is high.
    """

    __module__ = "c10lite"
    __slots__ = ("_stream_code",)
    _type_name: ClassVar[str]
    _stream_code: int

    def __init__(self, device: DeviceLike | None = None, priority: int = 0) -> None:
        super().__init__()
        if type(self) is Stream:  # each type of device has a subclass
            from .accelerator import get_device_module

            self.__class__ = get_device_module(device).Stream
        code = code_of_type(self._type_name, device)
        self._stream_code = non_negative(lib.c10l_stream_from_pool(code, -(priority < 0)))

    @classmethod
    def _from_code(cls, code: int) -> Self:
        stream = object.__new__(cls)
        Guard.__init__(stream)
        stream._stream_code = non_negative(code)
        return stream

    @property
    def _begin(self) -> Callable[[], int]:
        return partial(lib.c10l_stream_begin, self._stream_code)

    @property
    def device(self) -> _Device:
        return device_from_code(lib.c10l_stream_device(self._stream_code))

    @property
    def priority(self) -> int:
        return int(lib.c10l_stream_priority(self._stream_code))

    @property
    def native_handle(self) -> int:
        """The back end's own handle, which is 0 for a default stream."""
        return address(lib.c10l_stream_handle(self._stream_code))

    cuda_stream = native_handle

    def query(self) -> bool:
        """Whether all its work is done."""
        return is_done(lib.c10l_stream_query, self._stream_code)

    def synchronize(self) -> None:
        wait(lib.c10l_stream_query, lib.c10l_stream_synchronize, self._stream_code)

    def wait_event(self, event: Event) -> None:
        """Later work on this stream waits for the event. The caller does not."""
        check(lib.c10l_stream_wait_event(self._stream_code, _event_handle(event)))

    def wait_stream(self, stream: Stream) -> None:
        """Later work on this stream waits for all that the other has so far."""
        check(lib.c10l_stream_wait_stream(self._stream_code, stream_code(stream)))

    def record_event(self, event: Event | None = None) -> Event:
        event = event_classes[self._type_name]() if event is None else event
        check(lib.c10l_event_record(_event_handle(event), self._stream_code))
        return event

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Stream) and self._stream_code == other._stream_code

    def __hash__(self) -> int:
        return self._stream_code

    def __repr__(self) -> str:
        name = f"c10lite.{self._type_name}.Stream"
        return f"<{name} device={self.device} handle={self.native_handle:#x}>"


class ExternalStream(Stream):
    """A stream that was made with the back end's own interface. The caller keeps it alive."""

    __slots__ = ()

    def __init__(self, stream_ptr: int, device: DeviceLike | None = None) -> None:
        Guard.__init__(self)
        code, handle = code_of_type(self._type_name, device), ffi.cast("void *", stream_ptr)
        self._stream_code = non_negative(lib.c10l_stream_from_handle(code, handle))


class Event:
    """A point in a stream. Until it is recorded it counts as done."""

    __slots__ = ("_event_handle",)
    _type_name: str

    def __init__(self, enable_timing: bool = False, blocking: bool = False) -> None:
        self._event_handle = checked(own(lib.c10l_event_new, bool(enable_timing)))

    def _stream_or_current(self, stream: Stream | None) -> int:
        if stream is not None:
            return stream_code(stream)
        return non_negative(lib.c10l_current_stream(code_of_type(self._type_name, None)))

    @property
    def device(self) -> _Device | None:
        code = lib.c10l_event_device(self._event_handle)
        return None if code < 0 else device_from_code(code)

    def record(self, stream: Stream | None = None) -> None:
        check(lib.c10l_event_record(self._event_handle, self._stream_or_current(stream)))

    def wait(self, stream: Stream | None = None) -> None:
        """Later work on the stream waits for this event. The caller does not."""
        check(lib.c10l_stream_wait_event(self._stream_or_current(stream), self._event_handle))

    def query(self) -> bool:
        return is_done(lib.c10l_event_query, self._event_handle)

    def synchronize(self) -> None:
        wait(lib.c10l_event_query, lib.c10l_event_synchronize, self._event_handle)

    def elapsed_time(self, end_event: Event) -> float:
        """In milliseconds. Both events must have timing, and be done."""
        result = ffi.new("double *")
        check(lib.c10l_event_elapsed(self._event_handle, _event_handle(end_event), result))
        return float(result[0])


event_classes: dict[str, type[Event]] = {}


def stream_code(stream: object) -> int:
    if not isinstance(stream, Stream):
        raise TypeError(f"expected a Stream, not {type(stream).__name__}")
    return stream._stream_code


def _event_handle(event: object) -> Handle:
    if not isinstance(event, Event):
        raise TypeError(f"expected an Event, not {type(event).__name__}")
    return event._event_handle
