"""The forms of arange, whose first argument changes its meaning with their number."""

from __future__ import annotations

from typing import TYPE_CHECKING

from . import _ops

if TYPE_CHECKING:
    from ._arguments import DeviceLike, Number
    from ._dtype import dtype as DType
    from ._tensor import Tensor


def arange(
    start: Number | Tensor | None = None,
    end: Number | Tensor | None = None,
    step: Number | Tensor | None = None,
    *,
    out: Tensor | None = None,
    dtype: DType | None = None,
    device: DeviceLike | None = None,
) -> Tensor:
    """arange(end) or arange(start, end, step=1): evenly spaced numbers that stop short of end."""
    if start is None or end is None:
        end = start if end is None else end
        if end is None or step is not None:
            raise TypeError("arange: expected (end) or (start, end, step=1)")
        start = 0
    return _ops.arange(start, end, 1 if step is None else step, dtype=dtype, device=device, out=out)
