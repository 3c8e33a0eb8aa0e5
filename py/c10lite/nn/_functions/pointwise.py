"""The activations whose signatures no schema spells."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ... import _more_ops

if TYPE_CHECKING:
    from ..._tensor.tensor import Tensor

__all__ = ["rrelu", "rrelu_"]

rrelu_ = _more_ops.rrelu_


def rrelu(
    input: Tensor,
    lower: float = 1 / 8,
    upper: float = 1 / 3,
    training: bool = False,
    inplace: bool = False,
) -> Tensor:
    """leaky_relu with a slope that in training is drawn for each element, and else is the mean."""
    return (rrelu_ if inplace else _more_ops.rrelu)(input, lower, upper, training)
