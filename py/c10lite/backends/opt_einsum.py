"""The package opt_einsum, which c10lite does not call. Its flags have no effect."""

from .._threads.blocks import Change
from ._flags import changed

__all__ = ["flags", "is_available"]

enabled = False
strategy: str | None = None


def is_available() -> bool:
    return False


def flags(enabled: bool | None = None, strategy: str | None = None) -> Change[None]:
    """Sets the flags for a block."""
    return changed(globals(), enabled=enabled, strategy=strategy)
