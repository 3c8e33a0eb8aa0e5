"""cuDNN, which c10lite does not call. Its flags keep their values, and have no effect."""

from types import SimpleNamespace

from .._threads.blocks import Change
from ._flags import changed

__all__ = ["flags", "is_acceptable", "is_available", "version"]

enabled = allow_tf32 = True
benchmark = deterministic = False
benchmark_limit: int | None = None
fp32_precision = "none"
conv, rnn = SimpleNamespace(fp32_precision="tf32"), SimpleNamespace(fp32_precision="tf32")


def is_available() -> bool:
    return False


def is_acceptable(tensor: object) -> bool:
    return False


def version() -> int | None:
    return None


def flags(
    enabled: bool = False,
    benchmark: bool = False,
    benchmark_limit: int = 10,
    deterministic: bool = False,
    allow_tf32: bool = True,
    fp32_precision: str = "none",
) -> Change[None]:
    """Sets the flags for a block."""
    return changed(
        globals(),
        enabled=enabled,
        benchmark=benchmark,
        benchmark_limit=benchmark_limit,
        deterministic=deterministic,
        allow_tf32=allow_tf32,
        fp32_precision=fp32_precision,
    )
