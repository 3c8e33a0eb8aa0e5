"""The functions that PyTorch has for sparse tensors alone."""

from collections.abc import Sequence
from typing import Any

from . import _ops
from ._tensor.sparse import SparseTensor, sparse_coo_tensor
from ._tensor.tensor import Tensor
from ._types.dtype import BY_NAME, dtype

__all__ = ["DoubleTensor", "FloatTensor", "HalfTensor", "LongTensor", "mm", "sum"]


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
    """The product of a sparse matrix and another, which has the layout of that other."""
    return _ops.mm(sparse, dense)


def sum(
    input: Tensor, dim: int | Sequence[int] | None = None, dtype: dtype | None = None
) -> Tensor:
    """The result is sparse if a sparse dimension is left, and else strided."""
    if not isinstance(input, SparseTensor):
        raise TypeError("sparse.sum: expected a sparse tensor")
    values = input._stored if dtype is None else input._stored.to(dtype)
    if dim is None:
        return values.sum(dtype=dtype)
    given, split = [dim] if isinstance(dim, int) else list(dim), input.sparse_dim()
    if not all(-input.ndim <= each < input.ndim for each in given):
        raise IndexError(f"sparse.sum: the dimensions {given} do not fit {list(input.shape)}")
    summed = {each % input.ndim for each in given}
    if not given or len(summed) < len(given):
        raise RuntimeError(f"sparse.sum: expected one or more distinct dimensions, not {given}")
    kept = [each for each in range(input.ndim) if each not in summed]
    of_values = [each - split + 1 for each in summed if each >= split]
    if not (rows := [each for each in kept if each < split]):
        return values.sum([0, *of_values], dtype=dtype)
    values = values.sum(of_values, dtype=dtype) if of_values else values
    size = [input.shape[each] for each in kept]
    return SparseTensor(input._coordinates[rows], values, size, False).coalesce()
