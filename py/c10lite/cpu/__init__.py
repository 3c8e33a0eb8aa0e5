"""The CPU as a device, and its cache of freed buffers."""

from types import ModuleType

from .._binding.late_import import import_late
from .._binding.native import lib
from .._devices.accelerator import module_of_type

__all__ = [
    "Event",
    "Stream",
    "current_device",
    "current_stream",
    "device_count",
    "empty_cache",
    "is_available",
    "is_initialized",
    "memory_cached",
    "set_device",
    "stream",
    "synchronize",
]

_cpu = module_of_type("cpu")
Stream, Event, current_stream, stream = _cpu.Stream, _cpu.Event, _cpu.current_stream, _cpu.stream
device_count = _cpu.device_count
is_available = is_initialized = _cpu.is_available


def __getattr__(name: str) -> ModuleType:
    if name != "amp":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return import_late(f"{__name__}.amp")


def current_device() -> str:
    return "cpu"


def set_device(device: object) -> None:
    """There is only one."""


def synchronize(device: object = None) -> None:
    """An op on the CPU is done when it returns."""


def memory_cached() -> int:
    """The bytes in freed buffers that are kept for reuse."""
    return int(lib.c10l_cpu_cached_bytes())


def empty_cache() -> None:
    """Gives the freed buffers back to the system."""
    lib.c10l_cpu_empty_cache()
