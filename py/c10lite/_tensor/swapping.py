"""Exchanges what two Tensor objects stand for."""

from .._binding.handles import register
from .tensor import Tensor


def swap_tensors(t1: Tensor, t2: Tensor) -> None:
    """Gives each object the other's data, gradient, history, class and attributes."""
    for tensor in (t1, t2):
        cls = type(tensor)
        if not issubclass(cls, Tensor):
            raise TypeError(f"swap_tensors: expected two tensors, not {cls.__name__}")
        if cls.__basicsize__ != Tensor.__basicsize__:
            raise NotImplementedError(f"swap_tensors: {cls.__name__} has slots of its own")
    t1.__class__, t2.__class__ = type(t2), type(t1)
    t1.__dict__, t2.__dict__ = vars(t2), vars(t1)
    t1._handle, t2._handle = t2._handle, t1._handle
    register(t1)
    register(t2)


swap_tensors.__module__ = "c10lite.utils"
