"""The functions of neural networks. Those that a schema can spell are generated from the table."""

from __future__ import annotations

import warnings
from typing import TYPE_CHECKING

from .. import _ops
from .._binding.late_import import adopt_names as _adopt_names
from .._binding.late_import import find_late as _find_late
from .._binding.publish import publish as _publish
from .._functional import *  # noqa: F403

if TYPE_CHECKING:
    from .._more_functional import *  # noqa: F403
    from .._tensor.tensor import Tensor
    from .._types.dtype import dtype as DType
    from ._functions.attention import *  # noqa: F403
    from ._functions.conv import *  # noqa: F403
    from ._functions.dropout import *  # noqa: F403
    from ._functions.grouped import *  # noqa: F403
    from ._functions.loss import *  # noqa: F403
    from ._functions.pointwise import *  # noqa: F403
    from ._functions.pool import *  # noqa: F403
    from ._functions.resample import *  # noqa: F403
    from ._functions.shapes import *  # noqa: F403
else:
    _FAMILIES = (
        "dropout",
        "loss",
        "pool",
        "conv",
        "shapes",
        "attention",
        "pointwise",
        "resample",
        "grouped",
    )
    _LATE = (*(f"c10lite.nn._functions.{name}" for name in _FAMILIES), "c10lite._more_functional")

    def __getattr__(name: str) -> object:
        return _find_late(globals(), _LATE, name)

    def __dir__() -> list[str]:
        _adopt_names(globals(), _LATE)
        return [*globals()]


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


_publish(globals())
