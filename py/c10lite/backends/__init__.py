"""What each back end was built with."""

from . import cpu

__all__ = ["cpu"]
