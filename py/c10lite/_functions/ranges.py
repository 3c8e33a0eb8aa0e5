"""range: the older form of arange, which includes its end."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

from .. import _ops
from .._binding.error_names import NamingErrors
from .._types.dtype import dtype, get_default_dtype

if TYPE_CHECKING:
    from .._tensor.tensor import Tensor

__all__ = ["range"]


def range(
    start: float | Tensor,
    end: float | Tensor,
    step: float | Tensor = 1,
    *,
    dtype: dtype | None = None,
    out: Tensor | None = None,
    **options: Any,
) -> Tensor:
    """From `start` up to and with `end`. It has the default dtype even for ints."""
    start, end, step = float(start), float(end), float(step)
    if not (step and 0 <= (steps := (end - start) / step) < math.inf):
        raise RuntimeError(f"range: steps of {step} do not lead from {start} to {end}")
    kind = dtype or (get_default_dtype() if out is None else out.dtype)
    # Half a step past the last value, so that rounding cannot change the count.
    limit = start + (int(steps) + (0.5 if kind.is_floating_point else 1)) * step
    with NamingErrors("range"):
        return _ops.arange(start, limit, step, dtype=kind, out=out, **options)
