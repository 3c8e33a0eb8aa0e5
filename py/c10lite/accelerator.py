"""The machine's GPUs, whichever back end they have. `sim` does not count as one."""

from ._devices.accelerator import module_of_type
from ._devices.device import device

__all__ = [
    "current_accelerator",
    "current_device_idx",
    "current_device_index",
    "current_stream",
    "device_count",
    "device_index",
    "empty_cache",
    "empty_host_cache",
    "is_available",
    "max_memory_allocated",
    "max_memory_reserved",
    "memory_allocated",
    "memory_reserved",
    "memory_stats",
    "reset_peak_memory_stats",
    "set_device_idx",
    "set_device_index",
    "set_stream",
    "synchronize",
]

_gpus = module_of_type("cuda")

device_count, is_available = _gpus.device_count, _gpus.is_available
empty_cache = empty_host_cache = _gpus.empty_cache
memory_stats, reset_peak_memory_stats = _gpus.memory_stats, _gpus.reset_peak_memory_stats
memory_allocated, max_memory_allocated = _gpus.memory_allocated, _gpus.max_memory_allocated
memory_reserved, max_memory_reserved = _gpus.memory_reserved, _gpus.max_memory_reserved
current_stream, synchronize = _gpus.current_stream, _gpus.synchronize
current_device_index = current_device_idx = _gpus.current_device
set_device_index = set_device_idx = _gpus.set_device
set_stream, device_index = _gpus.set_stream, _gpus.device


def current_accelerator(check_available: bool = False) -> device | None:
    """The type of the GPUs. Whatever `check_available` is, it is None if there are none."""
    return device("cuda") if is_available() else None
