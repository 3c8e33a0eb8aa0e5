"""What follows from a class's declared parameters, so that the class holds only its formulas."""

from __future__ import annotations

from collections.abc import Sequence
from operator import attrgetter
from typing import Any, ClassVar, Self

import c10lite
from c10lite import Size, Tensor

from . import constraints
from .distribution import Distribution
from .utils import (
    _limits,
    _standard_normal,
    broadcast_all,
    lazy_property,
    logits_to_probs,
    probs_to_logits,
)


def delegated(path: str) -> Any:
    """A property that stands for an attribute of a part, such as "base_dist.loc"."""
    return property(attrgetter(path))


def the_one_given(**alternatives: Any) -> tuple[str, Any]:
    given = [(name, value) for name, value in alternatives.items() if value is not None]
    if len(given) != 1:
        raise ValueError(f"give exactly one of {' and '.join(alternatives)}")
    return given[0]


def require_dims(name: str, tensor: Tensor, count: int) -> None:
    if tensor.dim() < count:
        raise ValueError(f"{name} needs {count} or more dimensions, and has {tensor.dim()}")


def uniform_noise(model: Tensor, shape: Sequence[int]) -> Tensor:
    """Between 0 and 1, and never either."""
    noise = c10lite.rand(shape, dtype=model.dtype, device=model.device)
    return noise.clamp_(min=_limits(model.dtype).tiny)


def normal_noise(model: Tensor, shape: Sequence[int]) -> Tensor:
    return _standard_normal(shape, model.dtype, model.device)


class Declared(Distribution):
    """The base of this package's distributions.

    `_batched` names the tensors and inner distributions whose shapes begin with the batch shape.
    A class lists only those that are not in its `arg_constraints` or in a base's list.
    """

    _batched: ClassVar[tuple[str, ...]] = ()
    _family: ClassVar[type]  # the nearest class of this package

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if cls.__module__.startswith(f"{__package__}."):
            names = [name for base in cls.__mro__ for name in vars(base).get("_batched", ())]
            if isinstance(cls.arg_constraints, dict):
                names += cls.arg_constraints
            cls._family, cls._batched = cls, tuple(dict.fromkeys(names))

    def _bind(self, validate_args: bool | None, **parameters: Tensor | float) -> None:
        """Starts a distribution of scalars: its parameters are broadcast, stored and checked."""
        tensors = broadcast_all(*parameters.values())
        for name, tensor in zip(parameters, tensors, strict=True):
            setattr(self, name, tensor)
        Distribution.__init__(self, tensors[0].shape, validate_args=validate_args)

    def _checked(self, value: Tensor) -> Tensor:
        if self._validate_args:
            self._validate_sample(value)
        return value

    def _enumerated(self, values: Tensor, expand: bool) -> Tensor:
        """Puts the batch dimensions after the first dimension of `values`."""
        values = values.view(len(values), *[1] * len(self._batch_shape), *self._event_shape)
        return values.expand(self._extended_shape((len(values),))) if expand else values

    def expand(self, batch_shape: Sequence[int], _instance: Self | None = None) -> Self:
        expanded = self._get_checked_instance(self._family, _instance)
        batch_shape, state = Size(batch_shape), vars(expanded)
        for name, value in vars(self).items():
            if name in self._batched:
                shape = value.batch_shape if isinstance(value, Distribution) else value.shape
                state[name] = value.expand(batch_shape + shape[len(self._batch_shape) :])
            elif not isinstance(getattr(type(self), name, None), lazy_property):
                state.setdefault(name, value)
        expanded._batch_shape = batch_shape
        return expanded


class _ProbsOrLogits(Declared):
    """Is given one of the two, as `_param`, and derives the other at its first use."""

    _batched = ("_param",)
    _is_binary: ClassVar[bool]
    _param: Tensor

    @lazy_property
    def probs(self) -> Tensor:
        return logits_to_probs(self.logits, self._is_binary)

    @lazy_property
    def logits(self) -> Tensor:
        return probs_to_logits(self.probs, self._is_binary)

    @property
    def param_shape(self) -> Size:
        return self._param.shape


class OfTrials(_ProbsOrLogits):
    """Has a chance of success."""

    arg_constraints = {"probs": constraints.unit_interval, "logits": constraints.real}
    _is_binary = True

    def __init__(
        self,
        probs: Tensor | float | None = None,
        logits: Tensor | float | None = None,
        validate_args: bool | None = None,
    ) -> None:
        self._bind_chance(validate_args, probs, logits)

    def _bind_chance(
        self, validate_args: bool | None, probs: Any, logits: Any, **others: Tensor | float
    ) -> None:
        name, given = the_one_given(probs=probs, logits=logits)
        self._bind(validate_args, **{name: given}, **others)
        self._param = getattr(self, name)


class OfCategories(_ProbsOrLogits):
    """Has a weight for each category, along the last dimension. They are stored normalized."""

    arg_constraints = {"probs": constraints.simplex, "logits": constraints.real_vector}
    _is_binary = False
    _has_vector_events = True

    def __init__(
        self,
        probs: Tensor | None = None,
        logits: Tensor | None = None,
        validate_args: bool | None = None,
    ) -> None:
        name, weights = the_one_given(probs=probs, logits=logits)
        require_dims(name, weights, 1)
        if name == "probs":
            self._param = weights / weights.sum(-1, keepdim=True)
        else:
            self._param = (weights if weights.is_floating_point() else weights * 1.0).log_softmax(
                -1
            )
        setattr(self, name, self._param)
        shape = weights.shape
        self._num_events: int = shape[-1]
        if self._has_vector_events:
            Distribution.__init__(self, shape[:-1], shape[-1:], validate_args)
        else:
            Distribution.__init__(self, shape[:-1], validate_args=validate_args)

    def _draw_categories(self, sample_shape: Sequence[int]) -> Tensor:
        """Indices, of the shape sample_shape + batch_shape."""
        count, probs = Size(sample_shape).numel(), self.probs
        if count == 0:
            return probs.new_empty((*sample_shape, *self._batch_shape), dtype=c10lite.int64)
        drawn = c10lite.multinomial(probs.reshape(-1, self._num_events), count, True)
        return (drawn if count == 1 else drawn.t()).reshape((*sample_shape, *self._batch_shape))

    def _log_prob_of_categories(self, indices: Tensor) -> Tensor:
        logits, indices = self.logits, indices.long()
        if indices.shape != self._batch_shape:
            shape = c10lite.broadcast_shapes(indices.shape, self._batch_shape)
            logits, indices = logits.expand(*shape, -1), indices.expand(shape)
        return logits.gather(-1, indices.unsqueeze(-1)).squeeze(-1)

    def _entropy_of_categories(self) -> Tensor:
        finite = self.logits.clamp(min=_limits(self.logits.dtype).min)  # 0 log 0 counts as 0
        return -(self.probs * finite).sum(-1)
