"""The functions of neural networks. Those that a schema can spell are generated from the table."""

from __future__ import annotations

import warnings
from typing import TYPE_CHECKING

from .. import _ops
from .._binding.late_import import adopt_names as _adopt_names
from .._binding.late_import import find_late as _find_late
from .._binding.publish import publish as _publish
from .._functional import *  # noqa: F403
from ._functions.conv import *  # noqa: F403
from ._functions.pool import *  # noqa: F403
from ._functions.shapes import *  # noqa: F403

if TYPE_CHECKING:
    from .._more_functional import *  # noqa: F403
    from .._tensor.tensor import Tensor
    from .._types.dtype import dtype as DType
    from ._functions.pointwise import *  # noqa: F403
else:
    _LATE = (
        "c10lite._more_functional",
        "c10lite.nn._functions.pointwise",
    )

    def __getattr__(name: str) -> object:
        return _find_late(globals(), _LATE, name)

    def __dir__() -> list[str]:
        _adopt_names(globals(), _LATE)
        return [*globals()]


def dropout(input: Tensor, p: float = 0.5, training: bool = True, inplace: bool = False) -> Tensor:
    """In training, zeroes each element with probability p and scales the others by 1 / (1 - p)."""
    if p < 0 or p > 1:
        raise ValueError(f"dropout: p must be a probability from 0 to 1, but is {p}")
    # With nothing to drop there must be no write, which would move the version counter.
    writes = inplace and training and p != 0
    return (_ops.dropout_ if writes else _ops.dropout)(input, p, training)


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


def softmin(
    input: Tensor, dim: int | None = None, _stacklevel: int = 3, dtype: DType | None = None
) -> Tensor:
    """The softmax of -input."""
    if dim is None:
        dim = _implicit_dim("softmin", input, _stacklevel)
    return _ops.softmax(_ops.neg(input), dim, dtype)


def log_softmax(
    input: Tensor, dim: int | None = None, _stacklevel: int = 3, dtype: DType | None = None
) -> Tensor:
    """The logarithm of softmax, which stays finite where softmax underflows."""
    if dim is None:
        dim = _implicit_dim("log_softmax", input, _stacklevel)
    return _ops.log_softmax(input, dim, dtype)


def _reduction(size_average: bool | None, reduce: bool | None, reduction: str) -> str:
    if size_average is None and reduce is None:
        return reduction
    if reduce is None or reduce:
        reduction = "mean" if size_average is None or size_average else "sum"
    else:
        reduction = "none"
    message = f"size_average and reduce are deprecated; pass reduction={reduction!r}"
    warnings.warn(message, stacklevel=3)
    return reduction


def cross_entropy(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    size_average: bool | None = None,
    ignore_index: int = -100,
    reduce: bool | None = None,
    reduction: str = "mean",
    label_smoothing: float = 0.0,
) -> Tensor:
    """The cross entropy of logits along dimension 1 against class indices or probabilities."""
    reduction = _reduction(size_average, reduce, reduction)
    return _ops.cross_entropy(input, target, weight, ignore_index, reduction, label_smoothing)


def nll_loss(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    size_average: bool | None = None,
    ignore_index: int = -100,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    """The negated log-probabilities that class indices pick along dimension 1."""
    reduction = _reduction(size_average, reduce, reduction)
    return _ops.nll_loss(input, target, weight, ignore_index, reduction)


def mse_loss(
    input: Tensor,
    target: Tensor,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
    weight: Tensor | None = None,
) -> Tensor:
    """The squared differences. With a weight, their mean is a weighted one."""
    return _ops.mse_loss(input, target, _reduction(size_average, reduce, reduction), weight)


def l1_loss(
    input: Tensor,
    target: Tensor,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
    weight: Tensor | None = None,
) -> Tensor:
    """The absolute differences. With a weight, their mean is a weighted one."""
    return _ops.l1_loss(input, target, _reduction(size_average, reduce, reduction), weight)


def binary_cross_entropy_with_logits(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
    pos_weight: Tensor | None = None,
) -> Tensor:
    """The cross entropy of sigmoid(input) against target. pos_weight scales its positive part."""
    reduction = _reduction(size_average, reduce, reduction)
    return _ops.binary_cross_entropy_with_logits(input, target, weight, reduction, pos_weight)


_publish(globals())
