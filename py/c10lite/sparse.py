"""The functions that PyTorch has for sparse tensors alone."""

from . import _ops
from ._tensor.tensor import Tensor

__all__ = ["mm"]


def mm(sparse: Tensor, dense: Tensor) -> Tensor:
    """The strided product of a sparse matrix and a strided one."""
    return _ops.mm(sparse, dense)
