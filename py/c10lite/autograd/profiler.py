"""PyTorch's older place for the profiler's names."""

from ..profiler import EventList, profile, record_function

__all__ = ["EventList", "profile", "record_function"]
