"""What `c10lite.cuda` and `c10lite.sim` are: the interface of torch.cuda, for any back end."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from types import ModuleType, SimpleNamespace
from typing import TYPE_CHECKING, Any

from .._binding.arguments import DeviceLike
from .._binding.late_import import import_late
from .._binding.native import OutOfMemoryError, check, decode, ffi, lib
from .._threads.guards import Guard
from .._types.generator import Generator, default_generator
from ..random import get_rng_state, manual_seed, seed, set_rng_state
from . import streams
from .device import code_of_type, device

if TYPE_CHECKING:
    from .._tensor.tensor import Tensor

_STATS = (
    "allocation",
    "segment",
    "requested_bytes",
    "allocated_bytes",
    "active_bytes",
    "reserved_bytes",
)
_KINDS = ("current", "peak", "allocated", "freed")
_Device = DeviceLike | None


class DeviceGuard(Guard):
    """Makes a device current for a block. With None or a negative index it leaves that alone."""

    __slots__ = ("_code", "_type_name")

    def __init__(self, type_name: str, device: _Device) -> None:
        super().__init__()
        self._type_name = type_name
        self._code = self._code_of(device)

    def _code_of(self, device: _Device) -> int:
        if device is None or (isinstance(device, int) and device < 0):
            return int(lib.C10L_DEVICE_AUTO)
        return code_of_type(self._type_name, device)

    @property
    def _begin(self) -> Callable[[], int]:
        return partial(lib.c10l_optional_device_begin, self._code)

    def reset_device(self, device: _Device) -> None:
        """Inside the block, moves on to another device. The end restores the original one."""
        # A copy of the list, which other threads may be changing.
        token = next(filter(lib.c10l_guard_is_live, self._tokens[::-1]), 0)
        check(lib.c10l_device_guard_reset(token, self._code_of(device)))


class DeviceModule(ModuleType):
    """The devices of one type. A `device` argument that is None stands for the current one."""

    OutOfMemoryError = OutOfMemoryError
    StreamContext = AbstractContextManager  # what `stream` gives, for annotations

    def __init__(self, type_name: str) -> None:
        super().__init__(f"c10lite.{type_name}", DeviceModule.__doc__)
        self._type_name = type_name
        self.Stream: type[streams.Stream] = self._subclass(streams.Stream)
        self.ExternalStream: type[streams.ExternalStream] = self._subclass(
            streams.ExternalStream, self.Stream
        )
        self.Event: type[streams.Event] = self._subclass(streams.Event)
        streams.event_classes[type_name] = self.Event

    def __getattr__(self, name: str) -> Any:
        if self.__name__ != "c10lite.cuda" or name not in ("amp", "random"):
            raise AttributeError(f"module {self.__name__!r} has no attribute {name!r}")
        return import_late(f"c10lite.cuda.{name}")

    def _subclass(self, *bases: type) -> Any:
        members = {"_type_name": self._type_name, "__slots__": (), "__module__": self.__name__}
        return type(bases[0].__name__, bases, {**members, "__doc__": bases[0].__doc__})

    def _code(self, device: _Device) -> int:
        return code_of_type(self._type_name, device)

    @property
    def _type(self) -> int:
        return int(lib.c10l_device_get_type(self._code(None)))

    def device_count(self) -> int:
        """It is 0 if the back end's module, its driver or its devices are missing."""
        try:
            return int(lib.c10l_device_count(self._type))
        except RuntimeError:
            return 0

    def is_available(self) -> bool:
        return self.device_count() > 0

    def is_initialized(self) -> bool:
        """Whether any of the devices has held a tensor."""
        counts = (self.memory_stats(index) for index in range(self.device_count()))
        return any(count["allocation.all.allocated"] for count in counts)

    def is_bf16_supported(self, including_emulation: bool = True) -> bool:
        return self.is_available()

    def is_tf32_supported(self) -> bool:
        """Products of float32 always have their full precision."""
        return False

    def is_current_stream_capturing(self) -> bool:
        """There are no graphs to capture."""
        return False

    def get_device_properties(self, device: _Device = None) -> SimpleNamespace:
        """With `name`, `major`, `minor`, `total_memory` and `multi_processor_count`."""
        found = ffi.new("c10l_device_properties *")
        check(lib.c10l_device_get_properties(self._code(device), found))
        return SimpleNamespace(
            name=decode(found.name),
            major=found.major,
            minor=found.minor,
            total_memory=found.total_bytes,
            multi_processor_count=found.processor_count,
        )

    def get_device_name(self, device: _Device = None) -> str:
        return str(self.get_device_properties(device).name)

    def get_device_capability(self, device: _Device = None) -> tuple[int, int]:
        properties = self.get_device_properties(device)
        return properties.major, properties.minor

    def mem_get_info(self, device: _Device = None) -> tuple[int, int]:
        """The free bytes of the device, and all its bytes. Cached memory is not free."""
        free = ffi.new("size_t *")
        check(lib.c10l_device_free_bytes(self._code(device), free))
        return free[0], self.get_device_properties(device).total_memory

    def current_device(self) -> int:
        return self.current_stream().device.index or 0

    def set_device(self, device: DeviceLike) -> None:
        """For this thread. A negative index changes nothing."""
        if not (isinstance(device, int) and device < 0):
            check(lib.c10l_set_current_stream(lib.c10l_current_stream(self._code(device))))

    def device(self, device: _Device) -> DeviceGuard:
        return DeviceGuard(self._type_name, device)

    def device_of(self, tensor: Tensor | None) -> DeviceGuard:
        """A guard for the tensor's device, or an empty one if that is of another type."""
        is_ours = tensor is not None and tensor.device.type == self._type_name
        return self.device(tensor.device if tensor is not None and is_ours else None)

    def current_stream(self, device: _Device = None) -> streams.Stream:
        return self.Stream._from_code(lib.c10l_current_stream(self._code(device)))

    def default_stream(self, device: _Device = None) -> streams.Stream:
        return self.Stream._from_code(lib.c10l_default_stream(self._code(device)))

    def set_stream(self, stream: streams.Stream | None) -> None:
        """For this thread. It makes the stream's device current too."""
        if stream is not None:
            check(lib.c10l_set_current_stream(streams.stream_code(stream)))

    def stream(self, stream: streams.Stream | None) -> AbstractContextManager[Any]:
        """Makes a stream and its device current for a block. None changes nothing."""
        return (
            nullcontext() if stream is None else self.Stream._from_code(streams.stream_code(stream))
        )

    def synchronize(self, device: _Device = None) -> None:
        """Waits for all streams of the device."""
        streams.wait(lib.c10l_device_query, lib.c10l_device_synchronize, self._code(device))

    def memory_stats(self, device: _Device = None) -> dict[str, int]:
        """With keys such as "allocated_bytes.all.peak". With no device, all counts are 0."""
        stats = ffi.new("c10l_memory_stats *")
        if self.is_available():
            check(lib.c10l_device_memory_stats(self._code(device), stats))
        return _as_dict(stats, ".all")

    def host_memory_stats(self) -> dict[str, int]:
        """The counters of pinned memory, with keys such as "allocated_bytes.peak"."""
        stats = ffi.new("c10l_memory_stats *")
        check(lib.c10l_pinned_memory_stats(self._type, stats))
        return _as_dict(stats, "")

    def memory_allocated(self, device: _Device = None) -> int:
        return self.memory_stats(device)["allocated_bytes.all.current"]

    def max_memory_allocated(self, device: _Device = None) -> int:
        return self.memory_stats(device)["allocated_bytes.all.peak"]

    def memory_reserved(self, device: _Device = None) -> int:
        return self.memory_stats(device)["reserved_bytes.all.current"]

    def max_memory_reserved(self, device: _Device = None) -> int:
        return self.memory_stats(device)["reserved_bytes.all.peak"]

    memory_cached, max_memory_cached = memory_reserved, max_memory_reserved

    def memory_summary(self, device: _Device = None, abbreviated: bool = False) -> str:
        """A table of memory_stats. It is short, whatever `abbreviated` says."""
        stats = self.memory_stats(device)
        rows = [["", *_KINDS]]
        rows += [[name, *(f"{stats[f'{name}.all.{x}']:,}" for x in _KINDS)] for name in _STATS]
        return "".join(("{:16}" + "{:>20}" * len(_KINDS) + "\n").format(*row) for row in rows)

    def reset_peak_memory_stats(self, device: _Device = None) -> None:
        if self.is_available():
            check(lib.c10l_reset_peak_memory_stats(self._code(device)))

    reset_max_memory_allocated = reset_peak_memory_stats

    def empty_cache(self) -> None:
        """Gives cached device memory and pinned memory back to the back end."""
        if self.is_available():
            check(lib.c10l_empty_cache(self._type))

    def manual_seed(self, seed: int) -> None:
        """All devices draw from the default generator. With none available this does nothing."""
        if self.is_available():
            manual_seed(seed)

    def seed(self) -> None:
        if self.is_available():
            seed()

    manual_seed_all, seed_all = manual_seed, seed

    @property
    def default_generators(self) -> tuple[Generator, ...]:
        return (default_generator,) * self.device_count()

    def initial_seed(self) -> int:
        return default_generator.initial_seed()

    def get_rng_state(self, device: _Device = None) -> Tensor:
        return get_rng_state()

    def set_rng_state(self, new_state: Tensor, device: _Device = None) -> None:
        set_rng_state(new_state)

    def get_rng_state_all(self) -> list[Tensor]:
        return [get_rng_state() for _ in range(self.device_count())]

    def set_rng_state_all(self, new_states: Iterable[Tensor]) -> None:
        for state in new_states:
            set_rng_state(state)


def _as_dict(stats: Any, pool: str) -> dict[str, int]:
    counters = {
        f"{name}{pool}.{kind}": getattr(getattr(stats, name), kind)
        for name in _STATS
        for kind in _KINDS
    }
    return {**counters, "num_alloc_retries": stats.retries, "num_ooms": stats.failures}


_modules: dict[str, DeviceModule] = {}


def module_of_type(name: str) -> DeviceModule:
    """It loads no back end."""
    return _modules.get(name) or _modules.setdefault(name, DeviceModule(name))


def importable_module(name: str) -> DeviceModule:
    """Its submodules are in the package's folder of that name."""
    module = sys.modules[f"c10lite.{name}"] = module_of_type(name)
    module.__path__ = [f"{folder}/{name}" for folder in sys.modules["c10lite"].__path__]
    return module


class Event(streams.Event):
    """An event for the type of that device. None stands for the GPUs, or else the CPU."""

    def __init__(
        self, device: _Device = None, *, enable_timing: bool = False, blocking: bool = False
    ) -> None:
        super().__init__(enable_timing, blocking)
        self._type_name = get_device_module(device)._type_name


def get_device_module(device_type: DeviceLike | None = None) -> DeviceModule:
    """The functions for devices of that type. None stands for the GPUs, or else the CPU."""
    if device_type is None:
        device_type = "cuda" if module_of_type("cuda").is_available() else "cpu"
    return module_of_type(device(device_type).type)
