"""einsum, which takes its subscripts as an equation or as a list after each operand."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, overload

from . import _ops
from ._binding.handles import TensorBase

if TYPE_CHECKING:
    from types import EllipsisType

    from ._tensor.tensor import Tensor

_LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"


def _letter(subscript: Any) -> str:
    if subscript is Ellipsis:
        return "..."
    if not 0 <= operator.index(subscript) < len(_LETTERS):
        raise ValueError(f"einsum: subscript {subscript} is not from 0 to {len(_LETTERS) - 1}")
    return _LETTERS[operator.index(subscript)]


def _letters(sublist: Iterable[Any]) -> str:
    return "".join(map(_letter, sublist))


@overload
def einsum(equation: str, /, *operands: Tensor) -> Tensor: ...
@overload
def einsum(equation: str, operands: Sequence[Tensor], /) -> Tensor: ...
@overload
def einsum(operand: Tensor, /, *rest: Tensor | Sequence[int | EllipsisType]) -> Tensor: ...
def einsum(*args: Any) -> Tensor:
    """The product of the operands, summed over the subscripts that the output lacks.

    einsum("ij,jk->ik", a, b), einsum("ij,jk->ik", [a, b]) and einsum(a, [0, 1], b, [1, 2], [0, 2])
    are the same. If no output is given, it has the subscripts that occur once, in sorted order.
    """
    if len(args) < 2:
        raise ValueError("einsum: expected an equation and operands, or operands and subscripts")
    if isinstance(args[0], TensorBase):
        equation = ",".join(map(_letters, args[1::2]))
        if len(args) % 2:
            equation += "->" + _letters(args[-1])
        return _ops.einsum(equation, args[:-1:2])
    is_list = len(args) == 2 and isinstance(args[1], (list, tuple))
    return _ops.einsum(args[0], args[1] if is_list else args[1:])
