"""PyTorch's older place for the profiler's names."""

from ..profiler import profile, record_function

__all__ = ["profile", "record_function"]
