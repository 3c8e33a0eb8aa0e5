"""The sets in which parameters and samples lie."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import c10lite
from c10lite import Tensor

__all__ = [
    "Constraint",
    "MixtureSameFamilyConstraint",
    "boolean",
    "cat",
    "corr_cholesky",
    "dependent",
    "dependent_property",
    "greater_than",
    "greater_than_eq",
    "half_open_interval",
    "independent",
    "integer_interval",
    "interval",
    "is_dependent",
    "less_than",
    "lower_cholesky",
    "lower_triangular",
    "multinomial",
    "nonnegative",
    "nonnegative_integer",
    "one_hot",
    "positive",
    "positive_definite",
    "positive_integer",
    "positive_semidefinite",
    "real",
    "real_vector",
    "simplex",
    "square",
    "stack",
    "symmetric",
    "unit_interval",
]

# How far rounding may take a sum of shares from 1, or a matrix from its transpose.
_ROUNDING = 1e-6


class Constraint:
    """A set, each of whose members fills the last `event_dim` dimensions of a tensor."""

    is_discrete = False
    event_dim = 0
    _shown: tuple[str, ...] = ()

    def check(self, value: Tensor) -> Tensor:
        """For each event in `value`, whether it is in the set."""
        raise NotImplementedError(f"{type(self).__name__} has no check")

    def __repr__(self) -> str:
        bounds = ", ".join(f"{name}={getattr(self, name)}" for name in self._shown)
        return f"{type(self).__name__.removeprefix('_')}({bounds})"


def _all_rightmost(truths: Tensor, count: int) -> Tensor:
    return truths.all(tuple(range(-count, 0))) if count else truths


def _is_whole(value: Tensor) -> Tensor:
    return value % 1 == 0


class _Dependent(Constraint):
    """Stands for a set that depends on a distribution's parameters."""

    def __init__(
        self, *, is_discrete: Any = NotImplemented, event_dim: Any = NotImplemented
    ) -> None:
        self._is_discrete, self._event_dim = is_discrete, event_dim

    def _known(self, name: str) -> Any:
        if (fact := getattr(self, f"_{name}")) is NotImplemented:
            raise NotImplementedError(f"{name} of this constraint depends on the parameters")
        return fact

    is_discrete: Any = property(lambda self: self._known("is_discrete"))
    event_dim: Any = property(lambda self: self._known("event_dim"))

    def _facts(self) -> dict[str, Any]:
        return {"is_discrete": self._is_discrete, "event_dim": self._event_dim}

    def __call__(self, **facts: Any) -> _Dependent:
        """One of which `is_discrete` or `event_dim` is known."""
        return _Dependent(**self._facts() | facts)

    def check(self, value: Tensor) -> Tensor:
        raise ValueError("a dependent constraint checks nothing: ask a distribution for its own")


class _DependentProperty(property, _Dependent):
    """A decorator for a property that, on the class, is a dependent constraint."""

    def __init__(self, fn: Callable[[Any], Constraint] | None = None, **facts: Any) -> None:
        property.__init__(self, fn)
        _Dependent.__init__(self, **facts)

    def __call__(self, fn: Callable[[Any], Constraint]) -> Any:  # type: ignore[override]
        return _DependentProperty(fn, **self._facts())


def is_dependent(constraint: Constraint) -> bool:
    return isinstance(constraint, _Dependent)


class _IndependentConstraint(Constraint):
    """Counts more dimensions to the event, all of whose parts must meet the base constraint."""

    def __init__(self, base_constraint: Constraint, reinterpreted_batch_ndims: int) -> None:
        if reinterpreted_batch_ndims < 0:
            raise ValueError(f"reinterpreted_batch_ndims is negative: {reinterpreted_batch_ndims}")
        self.base_constraint = base_constraint
        self.reinterpreted_batch_ndims = reinterpreted_batch_ndims

    is_discrete: Any = property(lambda self: self.base_constraint.is_discrete)
    event_dim: Any = property(
        lambda self: self.base_constraint.event_dim + self.reinterpreted_batch_ndims
    )

    def check(self, value: Tensor) -> Tensor:
        truths = self.base_constraint.check(value)
        if truths.dim() < self.reinterpreted_batch_ndims:
            raise ValueError(f"{self} needs {self.event_dim} dimensions, not {value.dim()}")
        return _all_rightmost(truths, self.reinterpreted_batch_ndims)

    def __repr__(self) -> str:
        return f"IndependentConstraint({self.base_constraint}, {self.reinterpreted_batch_ndims})"


def _with_more_event_dims(constraint: Constraint, count: int) -> Constraint:
    return _IndependentConstraint(constraint, count) if count > 0 else constraint


class MixtureSameFamilyConstraint(Constraint):
    """What all components of a mixture allow. They lie along the last batch dimension."""

    def __init__(self, base_constraint: Constraint) -> None:
        self.base_constraint = base_constraint

    is_discrete: Any = property(lambda self: self.base_constraint.is_discrete)
    event_dim: Any = property(lambda self: self.base_constraint.event_dim)

    def check(self, value: Tensor) -> Tensor:
        if value.dim() < self.event_dim:
            raise ValueError(f"{self} needs {self.event_dim} dimensions, not {value.dim()}")
        return self.base_constraint.check(value.unsqueeze(-1 - self.event_dim)).all(-1)

    def __repr__(self) -> str:
        return f"MixtureSameFamilyConstraint({self.base_constraint})"


class _Real(Constraint):
    def check(self, value: Tensor) -> Tensor:
        return value == value  # all but NaN


class _Boolean(Constraint):
    is_discrete = True

    def check(self, value: Tensor) -> Tensor:
        return (value == 1) | (value == 0)


class _BoundedBelow(Constraint):
    _shown = ("lower_bound",)

    def __init__(self, lower_bound: Tensor | float) -> None:
        self.lower_bound = lower_bound


class _BoundedAbove(Constraint):
    _shown: tuple[str, ...] = ("upper_bound",)

    def __init__(self, upper_bound: Tensor | float) -> None:
        self.upper_bound = upper_bound


class _Bounded(Constraint):
    _shown = ("lower_bound", "upper_bound")

    def __init__(self, lower_bound: Tensor | float, upper_bound: Tensor | float) -> None:
        self.lower_bound, self.upper_bound = lower_bound, upper_bound


class _GreaterThan(_BoundedBelow):
    def check(self, value: Tensor) -> Tensor:
        return value > self.lower_bound


class _GreaterThanEq(_BoundedBelow):
    def check(self, value: Tensor) -> Tensor:
        return value >= self.lower_bound


class _LessThan(_BoundedAbove):
    def check(self, value: Tensor) -> Tensor:
        return value < self.upper_bound


class _Interval(_Bounded):
    def check(self, value: Tensor) -> Tensor:
        return (value >= self.lower_bound) & (value <= self.upper_bound)


class _HalfOpenInterval(_Bounded):
    def check(self, value: Tensor) -> Tensor:
        return (value >= self.lower_bound) & (value < self.upper_bound)


class _IntegerGreaterThan(_BoundedBelow):
    is_discrete = True

    def check(self, value: Tensor) -> Tensor:
        return (value >= self.lower_bound) & _is_whole(value)


class _IntegerLessThan(_BoundedAbove):
    is_discrete = True

    def check(self, value: Tensor) -> Tensor:
        return (value <= self.upper_bound) & _is_whole(value)


class _IntegerInterval(_Bounded):
    is_discrete = True

    def check(self, value: Tensor) -> Tensor:
        return (value >= self.lower_bound) & (value <= self.upper_bound) & _is_whole(value)


class _OneHot(Constraint):
    is_discrete = True
    event_dim = 1

    def check(self, value: Tensor) -> Tensor:
        return boolean.check(value).all(-1) & (value.sum(-1) == 1)


class _Simplex(Constraint):
    event_dim = 1

    def check(self, value: Tensor) -> Tensor:
        return (value >= 0).all(-1) & ((value.sum(-1) - 1).abs() < _ROUNDING)


class _Multinomial(_BoundedAbove):
    """Counts whose sum is at most the bound, so that one batch can hold several totals."""

    is_discrete = True
    event_dim = 1
    _shown = ()

    def check(self, value: Tensor) -> Tensor:
        return (value >= 0).all(-1) & (value.sum(-1) <= self.upper_bound)


class _LowerTriangular(Constraint):
    event_dim = 2

    def check(self, value: Tensor) -> Tensor:
        return _all_rightmost(value == value.tril(), 2)


class _LowerCholesky(_LowerTriangular):
    def check(self, value: Tensor) -> Tensor:
        return super().check(value) & (value.diagonal(0, -2, -1) > 0).all(-1)


class _CorrCholesky(_LowerCholesky):
    """The factor of a correlation matrix, whose rows have length 1."""

    def check(self, value: Tensor) -> Tensor:
        tolerance = 10 * value.shape[-1] * c10lite.finfo(value.dtype).eps
        lengths = c10lite.linalg.vector_norm(value.detach(), dim=-1)
        return super().check(value) & ((lengths - 1).abs() <= tolerance).all(-1)


class _Square(Constraint):
    event_dim = 2

    def check(self, value: Tensor) -> Tensor:
        *batch_shape, rows, columns = value.shape
        return value.new_full(batch_shape, rows == columns, dtype=c10lite.bool)


class _Symmetric(_Square):
    def check(self, value: Tensor) -> Tensor:
        if value.shape[-2] != value.shape[-1]:
            return super().check(value)
        is_symmetric = _all_rightmost(value.isclose(value.mT, atol=_ROUNDING), 2)
        return self._among_symmetric(value.detach(), is_symmetric)

    def _among_symmetric(self, value: Tensor, is_symmetric: Tensor) -> Tensor:
        return is_symmetric


class _PositiveSemidefinite(_Symmetric):
    def _among_symmetric(self, value: Tensor, is_symmetric: Tensor) -> Tensor:
        without_nan = value.where(is_symmetric[..., None, None], 0)
        return is_symmetric & (c10lite.linalg.eigvalsh(without_nan) >= 0).all(-1)


class _PositiveDefinite(_Symmetric):
    def _among_symmetric(self, value: Tensor, is_symmetric: Tensor) -> Tensor:
        return is_symmetric & (c10lite.linalg.cholesky_ex(value).info == 0)


class _Sliced(Constraint):
    """A constraint for each slice along a dimension."""

    def __init__(self, cseq: Iterable[Constraint], dim: int = 0) -> None:
        self.cseq, self.dim = list(cseq), dim

    is_discrete: Any = property(lambda self: any(part.is_discrete for part in self.cseq))

    def _checks(self, slices: Sequence[Tensor]) -> list[Tensor]:
        return [part.check(x) for part, x in zip(self.cseq, slices, strict=True)]


class _Cat(_Sliced):
    def __init__(
        self, cseq: Iterable[Constraint], dim: int = 0, lengths: Iterable[int] | None = None
    ) -> None:
        super().__init__(cseq, dim)
        self.lengths = [1] * len(self.cseq) if lengths is None else list(lengths)
        if len(self.lengths) != len(self.cseq):
            raise ValueError(f"{len(self.cseq)} constraints, but {len(self.lengths)} lengths")

    event_dim: Any = property(lambda self: max(part.event_dim for part in self.cseq))

    def check(self, value: Tensor) -> Tensor:
        return c10lite.cat(self._checks(value.split(self.lengths, self.dim)), self.dim)


class _Stack(_Sliced):
    @property
    def event_dim(self) -> int:  # type: ignore[override]
        of_parts = max(part.event_dim for part in self.cseq)
        return of_parts + (self.dim + of_parts < 0)

    def check(self, value: Tensor) -> Tensor:
        return c10lite.stack(self._checks(value.unbind(self.dim)), self.dim)


cat = _Cat
dependent_property = _DependentProperty
greater_than = _GreaterThan
greater_than_eq = _GreaterThanEq
half_open_interval = _HalfOpenInterval
independent = _IndependentConstraint
integer_interval = _IntegerInterval
interval = _Interval
less_than = _LessThan
multinomial = _Multinomial
stack = _Stack

boolean = _Boolean()
corr_cholesky = _CorrCholesky()
dependent = _Dependent()
lower_cholesky = _LowerCholesky()
lower_triangular = _LowerTriangular()
nonnegative = greater_than_eq(0.0)
nonnegative_integer = _IntegerGreaterThan(0)
one_hot = _OneHot()
positive = greater_than(0.0)
positive_definite = _PositiveDefinite()
positive_integer = _IntegerGreaterThan(1)
positive_semidefinite = _PositiveSemidefinite()
real = _Real()
real_vector = independent(real, 1)
simplex = _Simplex()
square = _Square()
symmetric = _Symmetric()
unit_interval = interval(0.0, 1.0)
