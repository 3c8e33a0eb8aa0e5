"""Ops on indices and masks whose arguments choose among several rows of the op table."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal, overload

from . import _ops
from ._binding.arguments import Number
from ._binding.handles import TensorBase

if TYPE_CHECKING:
    from ._tensor.tensor import Tensor


@overload
def nonzero(
    input: Tensor, *, as_tuple: Literal[False] = False, out: Tensor | None = None
) -> Tensor: ...
@overload
def nonzero(input: Tensor, *, as_tuple: Literal[True]) -> tuple[Tensor, ...]: ...
def nonzero(
    input: Tensor, *, as_tuple: bool = False, out: Tensor | None = None
) -> Tensor | tuple[Tensor, ...]:
    """The coordinates of the elements that are not zero: a row each, or a vector per dimension."""
    if not as_tuple:
        return _ops.nonzero(input, out=out)
    if out is not None:
        raise RuntimeError("nonzero: out cannot be used with as_tuple")
    if isinstance(input, TensorBase) and input.ndim == 0:
        input = _ops.unsqueeze(input, 0)
    return _ops.unbind(_ops.nonzero(input), 1)


@overload
def where(condition: Tensor) -> tuple[Tensor, ...]: ...
@overload
def where(
    condition: Tensor, input: Tensor | Number, other: Tensor | Number, *, out: Tensor | None = None
) -> Tensor: ...
def where(
    condition: Tensor,
    input: Tensor | Number | None = None,
    other: Tensor | Number | None = None,
    *,
    out: Tensor | None = None,
) -> Tensor | tuple[Tensor, ...]:
    """input where the condition holds, and other elsewhere. Alone, it is nonzero as a tuple."""
    if input is not None and other is not None:
        return _ops.where(condition, input, other, out=out)
    if input is None and other is None and out is None:
        return nonzero(condition, as_tuple=True)
    raise TypeError("where: expected a condition alone, or with both 'input' and 'other'")


def where_method(self: Tensor, condition: Tensor, other: Tensor | Number) -> Tensor:
    """self where the condition holds, and other elsewhere."""
    return _ops.where(condition, self, other)


def masked_select(input: Tensor, mask: Tensor, *, out: Tensor | None = None) -> Tensor:
    """A vector of the elements where the bool mask is true. The two are broadcast together."""
    if out is None:
        return _ops.masked_select(input, mask)
    return _ops.masked_select_out(input, mask, out=out)


def _one_of(name: str, src: Tensor | Number | None, value: Number | None) -> Tensor | Number:
    given = [x for x in (src, value) if x is not None]
    if len(given) != 1:
        raise TypeError(f"{name}: expected one of 'src' and 'value'")
    return given[0]


def scatter(
    input: Tensor,
    dim: int,
    index: Tensor,
    src: Tensor | Number | None = None,
    *,
    value: Number | None = None,
    reduce: str | None = None,
    out: Tensor | None = None,
) -> Tensor:
    """input with elements of src, or one value, written to the places that gather would read.

    reduce is 'add' or 'multiply' to combine them with what is there.
    """
    if value is None and isinstance(src, TensorBase):
        return _ops.scatter(input, dim, index, src, reduce=reduce, out=out)
    number = _one_of("scatter", src, value)
    return _ops.scatter_value(input, dim, index, number, reduce=reduce, out=out)


def scatter_(
    input: Tensor,
    dim: int,
    index: Tensor,
    src: Tensor | Number | None = None,
    *,
    value: Number | None = None,
    reduce: str | None = None,
) -> Tensor:
    """scatter, in place."""
    if value is None and isinstance(src, TensorBase):
        return _ops.scatter_(input, dim, index, src, reduce=reduce)
    return _ops.scatter_value_(input, dim, index, _one_of("scatter_", src, value), reduce=reduce)


def repeat_interleave(
    input: Tensor,
    repeats: Tensor | int | None = None,
    dim: int | None = None,
    *,
    output_size: int | None = None,
) -> Tensor:
    """A copy with each index along dim repeated in a row. Without dim, input is flattened first.

    Without repeats, input holds the counts, and the result has their indices, repeated.
    """
    if isinstance(repeats, TensorBase):
        return _ops.repeat_interleave_tensor(input, repeats, dim, output_size=output_size)
    if repeats is not None:
        return _ops.repeat_interleave(input, repeats, dim, output_size=output_size)
    if dim is not None:
        raise TypeError("repeat_interleave: 'dim' needs 'repeats'")
    return _ops.repeat_interleave_indices(input, output_size=output_size)
