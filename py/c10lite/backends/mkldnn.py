"""oneDNN, which c10lite does not call. Its flags keep their values, and have no effect."""

from types import SimpleNamespace

from .._threads.blocks import Change
from ._flags import changed

__all__ = ["flags", "is_available"]

enabled, deterministic = True, False
allow_tf32: bool | None = None
fp32_precision = "none"
conv, matmul, rnn = (SimpleNamespace(fp32_precision="none") for _ in range(3))


def is_available() -> bool:
    return False


def flags(
    enabled: bool = False,
    deterministic: bool = False,
    allow_tf32: bool = True,
    fp32_precision: str = "none",
) -> Change[None]:
    """Sets the flags for a block."""
    return changed(
        globals(),
        enabled=enabled,
        deterministic=deterministic,
        allow_tf32=allow_tf32,
        fp32_precision=fp32_precision,
    )
