"""softmax and log_softmax, which here may leave out their dimension."""

from __future__ import annotations

import warnings
from typing import TYPE_CHECKING

from .. import _ops

if TYPE_CHECKING:
    from .._tensor.tensor import Tensor
    from .._types.dtype import dtype as DType


def _implicit_dim(name: str, input: Tensor, stacklevel: int) -> int:
    dim = 0 if input.dim() in (0, 1, 3) else 1
    message = f"Implicit dimension choice for {name} is deprecated; pass dim={dim}"
    warnings.warn(message, stacklevel=stacklevel)
    return dim


def softmax(
    input: Tensor, dim: int | None = None, _stacklevel: int = 3, dtype: DType | None = None
) -> Tensor:
    """exp(input), scaled to sum to 1 along dim. input is first converted to dtype, if given."""
    if dim is None:
        dim = _implicit_dim("softmax", input, _stacklevel)
    return _ops.softmax(input, dim, dtype)


def log_softmax(
    input: Tensor, dim: int | None = None, _stacklevel: int = 3, dtype: DType | None = None
) -> Tensor:
    """The logarithm of softmax, which stays finite where softmax underflows."""
    if dim is None:
        dim = _implicit_dim("log_softmax", input, _stacklevel)
    return _ops.log_softmax(input, dim, dtype)
