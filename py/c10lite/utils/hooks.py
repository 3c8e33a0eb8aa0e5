"""The handle that removes a hook."""

from .._tensor.gradients import RemovableHandle

__all__ = ["RemovableHandle"]
