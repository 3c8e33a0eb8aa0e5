"""The functions whose arguments no schema can spell. All are also in `c10lite` itself."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, Literal, overload

from . import _ops
from ._binding.handles import TensorBase

if TYPE_CHECKING:
    from types import EllipsisType

    from ._binding.arguments import Dims, Number
    from ._tensor.tensor import Tensor
    from ._types.dtype import dtype as DType

__all__ = ["einsum", "lu", "meshgrid", "norm", "tensordot"]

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


def tensordot(
    a: Tensor, b: Tensor, dims: int | Sequence[Dims] | Tensor = 2, out: Tensor | None = None
) -> Tensor:
    """The products, summed over two lists of dimensions, or over a's last and b's first `dims`."""
    given: Any = dims
    if isinstance(given, TensorBase):
        given = given.item() if given.numel() == 1 else given.tolist()  # type: ignore[attr-defined]
    if not isinstance(given, int):
        dims_a, dims_b = given
        return _ops.tensordot(a, b, dims_a, dims_b, out=out)
    if not 0 <= given <= min(a.ndim, b.ndim):
        raise RuntimeError(
            f"tensordot: cannot sum over {given} dimensions of tensors with {a.ndim} and {b.ndim}"
        )
    return _ops.tensordot(a, b, range(-given, 0), range(given), out=out)


def lu(
    A: Tensor,
    pivot: bool = True,
    get_infos: bool = False,
    out: Sequence[Tensor] | None = None,
) -> tuple[Tensor, ...]:
    """What linalg.lu_factor_ex gives, but its info only with get_infos."""
    if out is not None and len(out) != 2 + get_infos:
        raise TypeError(f"lu: out must have {2 + get_infos} tensors, not {len(out)}")
    targets = out if out is None or get_infos else (*out, A.new_empty(0).int())
    results = _ops.linalg_lu_factor_ex(A, pivot=pivot, out=targets)
    return results if get_infos else results[:2]


def meshgrid(
    *tensors: Tensor | Sequence[Tensor], indexing: str | None = None
) -> tuple[Tensor, ...]:
    """A view of each vector, expanded to the grid of them all. They may come as one list."""
    is_list = len(tensors) == 1 and isinstance(tensors[0], (list, tuple))
    vectors: Any = tensors[0] if is_list else tensors
    return _ops.meshgrid(vectors, indexing=indexing)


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
    return _ops.nonzero_numpy(input)


def norm(
    input: Tensor,
    p: Number | str | None = "fro",
    dim: Dims = None,
    keepdim: bool = False,
    out: Tensor | None = None,
    dtype: DType | None = None,
) -> Tensor:
    """The vector p-norm over dim, or of all elements. 'fro' is 2, and 'nuc' the nuclear norm."""
    if p == "nuc":
        if dtype is not None:
            raise ValueError("norm: the nuclear norm takes no dtype")
        if dim is None:
            return _ops.nuclear_norm(input, keepdim, out=out)
        return _ops.nuclear_norm_dim(input, dim, keepdim, out=out)
    if isinstance(p, str):
        if p != "fro":
            raise RuntimeError(f"norm: p must be a number, 'fro' or 'nuc', not {p!r}")
        p = 2
    return _ops.norm(input, p, dim, keepdim, out=out, dtype=dtype)
