"""arange and meshgrid, whose arguments change their meaning with their number."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from . import _ops

if TYPE_CHECKING:
    from collections.abc import Sequence

    from ._binding.arguments import DeviceLike, Number
    from ._tensor.tensor import Tensor
    from ._types.dtype import dtype as DType
    from ._types.options import layout as Layout


def arange(
    start: Number | Tensor | None = None,
    end: Number | Tensor | None = None,
    step: Number | Tensor | None = None,
    *,
    out: Tensor | None = None,
    dtype: DType | None = None,
    device: DeviceLike | None = None,
    layout: Layout | None = None,
    requires_grad: bool = False,
    pin_memory: bool = False,
) -> Tensor:
    """arange(end) or arange(start, end, step=1): evenly spaced numbers that stop short of end."""
    if start is None or end is None:
        end = start if end is None else end
        if end is None or step is not None:
            raise TypeError("arange: expected (end) or (start, end, step=1)")
        start = 0
    return _ops.arange(
        start,
        end,
        1 if step is None else step,
        dtype=dtype,
        device=device,
        out=out,
        layout=layout,
        requires_grad=requires_grad,
        pin_memory=pin_memory,
    )


def meshgrid(
    *tensors: Tensor | Sequence[Tensor], indexing: str | None = None
) -> tuple[Tensor, ...]:
    """A view of each vector, expanded to the grid of them all. They may come as one list."""
    is_list = len(tensors) == 1 and isinstance(tensors[0], (list, tuple))
    vectors: Any = tensors[0] if is_list else tensors
    return _ops.meshgrid(vectors, indexing=indexing)
