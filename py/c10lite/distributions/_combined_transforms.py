"""Transforms that are made of others."""

from __future__ import annotations

import math
import weakref
from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from typing import Any

import c10lite
from c10lite import Tensor

from . import constraints
from ._declared import delegated, require_dims
from ._transform import DeclaredTransform, Transform
from .constraints import Constraint, _with_more_event_dims
from .utils import _sum_rightmost


def _listed(parts: Iterable[Transform], cache_size: int) -> list[Transform]:
    listed = []
    for part in parts:
        if not isinstance(part, Transform):
            raise ValueError(f"expected a Transform, got {type(part).__name__}")
        listed.append(part.with_cache(cache_size) if cache_size else part)
    return listed


class ComposeTransform(DeclaredTransform):
    """Applies its parts from first to last."""

    _arguments = ("parts",)

    def __init__(self, parts: list[Transform], cache_size: int = 0) -> None:
        super().__init__(cache_size)
        self.parts = _listed(parts, cache_size)

    def _event_dims(self) -> list[int]:
        """Before each part and after the last: the fewest that give every part its own."""
        counts = [0]
        for part in self.parts:
            lack = max(part.domain.event_dim - counts[-1], 0)
            counts = [count + lack for count in counts]
            counts.append(counts[-1] + part.codomain.event_dim - part.domain.event_dim)
        return counts

    @constraints.dependent_property(is_discrete=False)
    def domain(self) -> Constraint:
        first = self.parts[0].domain if self.parts else constraints.real
        return _with_more_event_dims(first, self._event_dims()[0] - first.event_dim)

    @constraints.dependent_property(is_discrete=False)
    def codomain(self) -> Constraint:
        last = self.parts[-1].codomain if self.parts else constraints.real
        return _with_more_event_dims(last, self._event_dims()[-1] - last.event_dim)

    bijective: Any = property(lambda self: all(part.bijective for part in self.parts))

    @property
    def sign(self) -> Any:
        return math.prod(part.sign for part in self.parts)

    def _new_inverse(self) -> Transform:
        inverse = ComposeTransform([part.inv for part in reversed(self.parts)])
        inverse._inv = weakref.ref(self)
        return inverse

    def __call__(self, x: Tensor) -> Tensor:
        return reduce(lambda value, part: part(value), self.parts, x)

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        terms = []
        for index, (part, event_dim) in enumerate(
            zip(self.parts, self._event_dims(), strict=False)
        ):
            image = y if index == len(self.parts) - 1 else part(x)
            term = part.log_abs_det_jacobian(x, image)
            terms.append(_sum_rightmost(term, event_dim - part.domain.event_dim))
            x = image
        return reduce(Tensor.add, terms) if terms else c10lite.zeros_like(x)

    def forward_shape(self, shape: Sequence[int]) -> Sequence[int]:
        return reduce(lambda shape, part: part.forward_shape(shape), self.parts, shape)

    def inverse_shape(self, shape: Sequence[int]) -> Sequence[int]:
        return reduce(lambda shape, part: part.inverse_shape(shape), reversed(self.parts), shape)

    def __repr__(self) -> str:
        parts = ",\n    ".join(map(repr, self.parts))
        return f"{type(self).__name__}(\n    {parts}\n)"


class IndependentTransform(DeclaredTransform):
    """The same map, whose Jacobian is summed over more dimensions."""

    bijective = delegated("base_transform.bijective")
    sign = delegated("base_transform.sign")
    _arguments = ("base_transform", "reinterpreted_batch_ndims")

    def __init__(
        self, base_transform: Transform, reinterpreted_batch_ndims: int, cache_size: int = 0
    ) -> None:
        super().__init__(cache_size)
        self.base_transform = base_transform.with_cache(cache_size)
        self.reinterpreted_batch_ndims = reinterpreted_batch_ndims

    @constraints.dependent_property(is_discrete=False)
    def domain(self) -> Constraint:
        return constraints.independent(self.base_transform.domain, self.reinterpreted_batch_ndims)

    @constraints.dependent_property(is_discrete=False)
    def codomain(self) -> Constraint:
        return constraints.independent(self.base_transform.codomain, self.reinterpreted_batch_ndims)

    def _call(self, x: Tensor) -> Tensor:
        require_dims("the argument", x, self.domain.event_dim)
        return self.base_transform(x)

    def _inverse(self, y: Tensor) -> Tensor:
        require_dims("the argument", y, self.codomain.event_dim)
        return self.base_transform.inv(y)

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        terms = self.base_transform.log_abs_det_jacobian(x, y)
        return _sum_rightmost(terms, self.reinterpreted_batch_ndims)

    def forward_shape(self, shape: Sequence[int]) -> Sequence[int]:
        return self.base_transform.forward_shape(shape)

    def inverse_shape(self, shape: Sequence[int]) -> Sequence[int]:
        return self.base_transform.inverse_shape(shape)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.base_transform}, {self.reinterpreted_batch_ndims})"


class _SlicedTransform(DeclaredTransform):
    """A transform for each slice along a dimension."""

    _slices: Callable[[Tensor], Sequence[Tensor]]
    _join: Callable[[list[Tensor], int], Tensor]
    _joint_constraint: Callable[[list[Constraint]], Constraint]

    def __init__(self, tseq: Iterable[Transform], dim: int = 0, cache_size: int = 0) -> None:
        super().__init__(cache_size)
        self.transforms = _listed(tseq, cache_size)
        self.dim = dim

    bijective: Any = property(lambda self: all(part.bijective for part in self.transforms))

    @constraints.dependent_property
    def domain(self) -> Constraint:
        return self._joint_constraint([part.domain for part in self.transforms])

    @constraints.dependent_property
    def codomain(self) -> Constraint:
        return self._joint_constraint([part.codomain for part in self.transforms])

    def _paired(self, *tensors: Tensor) -> Iterable[Any]:
        return zip(self.transforms, *map(self._slices, tensors), strict=True)

    def _call(self, x: Tensor) -> Tensor:
        return self._join([part(piece) for part, piece in self._paired(x)], self.dim)

    def _inverse(self, y: Tensor) -> Tensor:
        return self._join([part.inv(piece) for part, piece in self._paired(y)], self.dim)


class CatTransform(_SlicedTransform):
    """Applies each transform to its own run, of the given length, along `dim`."""

    _arguments = ("transforms", "dim", "lengths")
    _join = staticmethod(c10lite.cat)

    def __init__(
        self,
        tseq: Iterable[Transform],
        dim: int = 0,
        lengths: Iterable[int] | None = None,
        cache_size: int = 0,
    ) -> None:
        super().__init__(tseq, dim, cache_size)
        self.lengths = [1] * len(self.transforms) if lengths is None else list(lengths)
        if len(self.lengths) != len(self.transforms):
            raise ValueError(f"{len(self.transforms)} transforms, but {len(self.lengths)} lengths")

    @property
    def length(self) -> int:
        return sum(self.lengths)

    def _slices(self, value: Tensor) -> Sequence[Tensor]:
        return value.split(self.lengths, self.dim)

    def _joint_constraint(self, parts: list[Constraint]) -> Constraint:
        return constraints.cat(parts, self.dim, self.lengths)

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        terms = [
            _sum_rightmost(part.log_abs_det_jacobian(*pair), self.event_dim - part.event_dim)
            for part, *pair in self._paired(x, y)
        ]
        dim = self.dim % x.dim()
        is_within_event = dim >= x.dim() - self.event_dim
        return reduce(Tensor.add, terms) if is_within_event else c10lite.cat(terms, dim)


class StackTransform(_SlicedTransform):
    """Applies each transform to its own index along `dim`."""

    _arguments = ("transforms", "dim")
    _join = staticmethod(c10lite.stack)

    def _slices(self, value: Tensor) -> Sequence[Tensor]:
        return value.unbind(self.dim)

    def _joint_constraint(self, parts: list[Constraint]) -> Constraint:
        return constraints.stack(parts, self.dim)

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        terms = [part.log_abs_det_jacobian(*pair) for part, *pair in self._paired(x, y)]
        return c10lite.stack(terms, self.dim)
