"""The CPU back end."""

from .._binding.native import decode, lib

__all__ = ["get_cpu_capability"]


def get_cpu_capability() -> str:
    """The instruction set of the kernels in use: "DEFAULT", "AVX2", "AVX512" or "NEON"."""
    return decode(lib.c10l_cpu_capability())
