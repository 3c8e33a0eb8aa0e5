"""Utilities, under PyTorch's names. Each but `dlpack` is imported at its first use."""

from .._binding.late_import import import_late as _import_late
from . import dlpack as dlpack

_LATE_MODULES = (
    "_contextlib",
    "_foreach_utils",
    "_pytree",
    "benchmark",
    "checkpoint",
    "data",
    "deterministic",
    "flop_counter",
    "hooks",
    "model_zoo",
    "weak",
)


def __getattr__(name: str) -> object:
    if name == "swap_tensors":
        return _import_late("c10lite._tensor.swapping").swap_tensors
    if name not in _LATE_MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return _import_late(f"{__name__}.{name}")
