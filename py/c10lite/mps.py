"""Apple's GPUs, for which c10lite has no back end. Programs ask when they choose a device."""

from ._devices.accelerator import module_of_type

__all__ = ["device_count", "empty_cache", "is_available", "manual_seed"]

_devices = module_of_type("mps")
device_count, is_available = _devices.device_count, _devices.is_available
manual_seed = _devices.manual_seed
empty_cache = _devices.empty_cache
