"""What each back end was built with."""

from . import cpu, mps

__all__ = ["cpu", "mps"]
