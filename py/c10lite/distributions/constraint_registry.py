"""For each constraint, a transform from unconstrained numbers onto it."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from . import constraints, transforms
from .constraints import Constraint
from .transforms import AffineTransform, ComposeTransform, Transform

__all__ = ["ConstraintRegistry", "biject_to", "transform_to"]

_Factory = Callable[[Any], Transform]


class ConstraintRegistry:
    """Called with a constraint, it returns what the factory for that type makes of it."""

    def __init__(self) -> None:
        self._registry: dict[type, _Factory] = {}

    def register(
        self, constraint: Constraint | type[Constraint], factory: _Factory | None = None
    ) -> Any:
        """Without a `factory`, it is a decorator for one."""
        if factory is None:
            return partial(self.register, constraint)
        kind = constraint if isinstance(constraint, type) else type(constraint)
        if not issubclass(kind, Constraint):
            raise TypeError(f"expected a Constraint or a class of them, got {constraint!r}")
        self._registry[kind] = factory
        return factory

    def __call__(self, constraint: Constraint) -> Transform:
        if type(constraint) not in self._registry:
            raise NotImplementedError(f"no transform is registered for {type(constraint).__name__}")
        return self._registry[type(constraint)](constraint)


def _onto_ray(start: Any, direction: int) -> Transform:
    return ComposeTransform([transforms.ExpTransform(), AffineTransform(start, direction)])


def _onto_interval(interval: Any) -> Transform:
    low, high, sigmoid = interval.lower_bound, interval.upper_bound, transforms.SigmoidTransform()
    if all(isinstance(bound, (int, float)) for bound in (low, high)) and (low, high) == (0, 1):
        return sigmoid
    return ComposeTransform([sigmoid, AffineTransform(low, high - low)])


def _registry_with(own: dict[Any, _Factory]) -> ConstraintRegistry:
    onto = ConstraintRegistry()
    factories: dict[Any, _Factory] = {
        constraints.real: lambda _: transforms.identity_transform,
        constraints.greater_than: lambda c: _onto_ray(c.lower_bound, 1),
        constraints.greater_than_eq: lambda c: _onto_ray(c.lower_bound, 1),
        constraints.less_than: lambda c: _onto_ray(c.upper_bound, -1),
        constraints.interval: _onto_interval,
        constraints.half_open_interval: _onto_interval,
        constraints.corr_cholesky: lambda _: transforms.CorrCholeskyTransform(),
        constraints.independent: lambda c: transforms.IndependentTransform(
            onto(c.base_constraint), c.reinterpreted_batch_ndims
        ),
        constraints.cat: lambda c: transforms.CatTransform(map(onto, c.cseq), c.dim, c.lengths),
        constraints.stack: lambda c: transforms.StackTransform(map(onto, c.cseq), c.dim),
    }
    for constraint, factory in (factories | own).items():
        onto.register(constraint, factory)
    return onto


# Its transforms are one to one and have a Jacobian, as sampling in the unconstrained space needs.
biject_to = _registry_with({constraints.simplex: lambda _: transforms.StickBreakingTransform()})

# Its transforms may have spare numbers, and treat them all alike, which suits an optimizer.
transform_to = _registry_with(
    {
        constraints.simplex: lambda _: transforms.SoftmaxTransform(),
        constraints.lower_cholesky: lambda _: transforms.LowerCholeskyTransform(),
        constraints.positive_definite: lambda _: transforms.PositiveDefiniteTransform(),
        constraints.positive_semidefinite: lambda _: transforms.PositiveDefiniteTransform(),
    }
)
