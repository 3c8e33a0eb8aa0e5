"""The functions that PyTorch has for sparse tensors alone."""

from collections.abc import Sequence
from typing import Any

from . import _ops
from ._tensor.sparse import SparseTensor, sparse_coo_tensor
from ._tensor.tensor import Tensor
from ._types.dtype import BY_NAME, dtype

__all__ = ["DoubleTensor", "FloatTensor", "HalfTensor", "LongTensor", "mm"]


class _SparseType(type):
    """The class of FloatTensor and its like, an older way to call `sparse_coo_tensor`."""

    dtype: dtype

    def __call__(cls, indices: Tensor, values: Tensor, size: Sequence[int] | None = None) -> Tensor:
        if not isinstance(values, Tensor) or values.dtype is not cls.dtype:
            raise TypeError(f"{cls.__name__}: the values must be a tensor of {cls.dtype}")
        return sparse_coo_tensor(indices, values, size)

    def __instancecheck__(cls, value: Any) -> bool:
        return isinstance(value, SparseTensor) and value.dtype is cls.dtype


DoubleTensor = _SparseType("DoubleTensor", (), {"dtype": BY_NAME["float64"]})
FloatTensor = _SparseType("FloatTensor", (), {"dtype": BY_NAME["float32"]})
HalfTensor = _SparseType("HalfTensor", (), {"dtype": BY_NAME["float16"]})
LongTensor = _SparseType("LongTensor", (), {"dtype": BY_NAME["int64"]})


def mm(sparse: Tensor, dense: Tensor) -> Tensor:
    """The strided product of a sparse matrix and a strided one."""
    return _ops.mm(sparse, dense)
