"""The random ops whose arguments choose among overloads."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, TypedDict, Unpack

from . import _ops
from ._binding.handles import TensorBase

if TYPE_CHECKING:
    from collections.abc import Sequence
    from types import EllipsisType

    from ._binding.arguments import DeviceLike
    from ._tensor.tensor import Tensor
    from ._types.dtype import dtype as DType
    from ._types.generator import Generator
    from ._types.options import layout as Layout
    from ._types.options import memory_format as MemoryFormat


class _Options(TypedDict, total=False):
    generator: Generator | None
    dtype: DType | None
    device: DeviceLike | None
    layout: Layout | None
    requires_grad: bool
    pin_memory: bool


class _FactoryOptions(_Options, total=False):
    out: Tensor | None


class _LikeOptions(_Options, total=False):
    memory_format: MemoryFormat | None


def _bounds(name: str, low: Any, high: Any) -> tuple[int, int]:
    """One bound alone is the upper one."""
    if low is None and high is None:
        raise TypeError(f"{name}: expected (high) or (low, high) as bounds")
    return (0, low) if high is None else (0 if low is None else low, high)


def randint(
    low: int | None = None,
    high: int | Sequence[int] | None = None,
    size: Sequence[int] | None = None,
    **options: Unpack[_FactoryOptions],
) -> Tensor:
    """randint(high, size) or randint(low, high, size): equally likely integers below high."""
    sizes: Any = size
    if size is None:
        high, sizes = None, high
    if not isinstance(sizes, (tuple, list)):
        raise TypeError("randint: expected (high, size) or (low, high, size), with size a tuple")
    return _ops.randint(*_bounds("randint", low, high), sizes, **options)


def randint_like(
    input: Tensor,
    low: int | Tensor | None = None,
    high: int | None = None,
    **options: Unpack[_LikeOptions],
) -> Tensor:
    """randint_like(input, high) or (input, low, high): randint, in a tensor like input."""
    return _ops.randint_like(input, *_bounds("randint_like", low, high), **options)


def random_(
    self: Tensor,
    from_: int | None = None,
    to: int | EllipsisType | None = ...,
    *,
    generator: Generator | None = None,
) -> Tensor:
    """random_(), random_(to) or random_(from, to): fills self with equally likely integers.

    With no `to`, or with None, they go as far as the dtype can count.
    """
    if to is ...:
        from_, to = None, from_
    return _ops.random_(self, 0 if from_ is None else from_, to, generator=generator)


def normal(
    mean: Tensor | float,
    std: Tensor | float = 1.0,
    size: Sequence[int] | None = None,
    **options: Unpack[_FactoryOptions],
) -> Tensor:
    """Normally distributed numbers. Either mean or std is a tensor, or there is a size."""
    keywords: Any = options
    if size is not None:
        return _ops.normal_sized(mean, std, size, **options)  # type: ignore[arg-type]
    if not isinstance(mean, TensorBase) and not isinstance(std, TensorBase):
        raise TypeError("normal: expected a size, since neither mean nor std is a tensor")
    return _ops.normal_each(mean, std, **keywords)


def bernoulli(
    input: Tensor,
    p: Tensor | float | None = None,
    *,
    generator: Generator | None = None,
    out: Tensor | None = None,
) -> Tensor:
    """For each element a 1 or a 0. The probability of a 1 is p, or else the element."""
    if p is None:
        return _ops.bernoulli(input, generator=generator, out=out)
    if isinstance(p, TensorBase):
        return _ops.bernoulli_each(input, p, generator=generator, out=out)
    return _ops.bernoulli_p(input, p, generator=generator, out=out)


def bernoulli_(
    self: Tensor, p: Tensor | float = 0.5, *, generator: Generator | None = None
) -> Tensor:
    """Sets each element to 1 with probability p, and else to 0."""
    if isinstance(p, TensorBase):
        return _ops.bernoulli_each_(self, p, generator=generator)
    return _ops.bernoulli_p_(self, p, generator=generator)
