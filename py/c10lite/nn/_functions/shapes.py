"""embedding_bag, whose bags may also come as the rows of a matrix."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ... import _ops

if TYPE_CHECKING:
    from ..._tensor.tensor import Tensor

__all__ = ["embedding_bag"]

_MODES = ("sum", "mean", "max")


def embedding_bag(
    input: Tensor,
    weight: Tensor,
    offsets: Tensor | None = None,
    max_norm: float | None = None,
    norm_type: float = 2,
    scale_grad_by_freq: bool = False,
    mode: str = "mean",
    sparse: bool = False,
    per_sample_weights: Tensor | None = None,
    include_last_offset: bool = False,
    padding_idx: int | None = None,
) -> Tensor:
    """The sum, mean or max of the rows of weight that each bag of indices names.

    A bag is a row of a matrix, or the part of a vector from one of the offsets to the next. An
    empty bag gives zeros. First, rows whose norm exceeds max_norm are scaled down, in place.
    """
    if mode not in _MODES:
        raise ValueError(f"embedding_bag: mode must be one of {_MODES}, not {mode!r}")
    if input.ndim != (2 if offsets is None else 1) or (offsets is not None and offsets.ndim != 1):
        raise ValueError(
            "embedding_bag: expected a matrix of indices, or vectors of indices and offsets, but "
            f"the shapes are {input.shape} and {None if offsets is None else offsets.shape}"
        )
    if per_sample_weights is not None:
        if per_sample_weights.shape != input.shape:
            raise ValueError(
                f"embedding_bag: per_sample_weights has shape {per_sample_weights.shape}, "
                f"but input has shape {input.shape}"
            )
        per_sample_weights = per_sample_weights.flatten()
    if offsets is None:
        offsets = _ops.arange(len(input), dtype=input.dtype, device=input.device) * input.size(1)
        input, include_last_offset = input.flatten(), False
    options = (scale_grad_by_freq, _MODES.index(mode), sparse, per_sample_weights)
    arguments = (input, offsets, *options, include_last_offset, padding_idx)
    if max_norm is not None:
        # A call that is refused must leave weight as it is.
        _ops.embedding_bag_padding_idx(weight.detach()[:, :0], *arguments)
        _ops.embedding_renorm_(weight, input, max_norm, norm_type)
    return _ops.embedding_bag_padding_idx(weight, *arguments)[0]
