"""The norms of `torch.linalg`. Of those for matrices, there is only the Frobenius norm."""

from collections.abc import Sequence

from . import _linalg
from ._binding.arguments import Dims, Number
from ._binding.publish import publish as _publish
from ._linalg import *  # noqa: F403
from ._tensor.tensor import Tensor
from ._types.dtype import dtype as DType

__all__ = ["norm"]
__all__ += _linalg.__all__


def norm(
    input: Tensor,
    ord: Number | str | None = None,
    dim: Dims = None,
    keepdim: bool = False,
    *,
    dtype: DType | None = None,
    out: Tensor | None = None,
) -> Tensor:
    """A vector norm over one dimension, a matrix norm over two, or by default the 2-norm of all."""
    if ord is not None or dim is not None:
        count = input.ndim if dim is None else len(dim) if isinstance(dim, Sequence) else 1
        if count not in (1, 2):
            raise RuntimeError(f"linalg.norm: expected 1 or 2 dimensions to reduce, not {count}")
        if isinstance(ord, str) and (count == 1 or ord not in ("fro", "nuc")):
            raise RuntimeError(f"linalg.norm: {ord!r} is no norm over {count} dimension(s)")
        if count == 2 and ord not in (None, "fro"):
            raise NotImplementedError(
                f"linalg.norm: the matrix norm of order {ord!r} is not implemented; "
                "linalg.vector_norm takes the elements as one vector"
            )
    order = 2 if ord is None or isinstance(ord, str) else ord
    return _linalg.vector_norm(input, order, dim, keepdim, dtype=dtype, out=out)


_publish(globals())
