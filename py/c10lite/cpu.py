"""The CPU's cache of freed buffers."""

from ._binding.native import lib

__all__ = ["empty_cache", "memory_cached"]


def memory_cached() -> int:
    """The bytes in freed buffers that are kept for reuse."""
    return int(lib.c10l_cpu_cached_bytes())


def empty_cache() -> None:
    """Gives the freed buffers back to the system."""
    lib.c10l_cpu_empty_cache()
