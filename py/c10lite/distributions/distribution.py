"""The protocol of a distribution, which other libraries subclass."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NoReturn, Self

import c10lite
from c10lite import Size, Tensor

from .constraints import Constraint, is_dependent
from .utils import lazy_property

__all__ = ["Distribution"]

_NO_SHAPE = Size()


class Distribution:
    """A batch of distributions. A draw has the shape sample_shape + batch_shape + event_shape."""

    has_rsample = False
    has_enumerate_support = False
    _validate_args = __debug__

    def __init__(
        self,
        batch_shape: Size = _NO_SHAPE,
        event_shape: Size = _NO_SHAPE,
        validate_args: bool | None = None,
    ) -> None:
        self._batch_shape, self._event_shape = batch_shape, event_shape
        if validate_args is not None:
            self._validate_args = validate_args
        if self._validate_args:
            self._validate_parameters()

    @staticmethod
    def set_default_validate_args(value: bool) -> None:
        """Whether parameters and values are checked where `validate_args` is not given."""
        if value not in (True, False):
            raise ValueError(f"set_default_validate_args takes True or False, not {value!r}")
        Distribution._validate_args = value

    def _lacks(self, name: str) -> NoReturn:
        raise NotImplementedError(f"{type(self).__name__} has no {name}")

    # A subclass gives each of these as a class attribute or as a property.
    if TYPE_CHECKING:
        arg_constraints: Any
        support: Any
    else:
        arg_constraints = property(lambda self: self._lacks("arg_constraints"))
        support = property(lambda self: self._lacks("support"))

    @property
    def batch_shape(self) -> Size:
        return self._batch_shape

    @property
    def event_shape(self) -> Size:
        return self._event_shape

    @property
    def mean(self) -> Tensor:
        self._lacks("mean")

    @property
    def mode(self) -> Tensor:
        self._lacks("mode")

    @property
    def variance(self) -> Tensor:
        self._lacks("variance")

    @property
    def stddev(self) -> Tensor:
        return self.variance.sqrt()

    def expand(self, batch_shape: Sequence[int], _instance: Self | None = None) -> Self:
        """The same with a larger batch shape, whose parameters are views of these."""
        self._lacks("expand")

    def sample(self, sample_shape: Sequence[int] = ()) -> Tensor:
        """Draws that have no gradient."""
        with c10lite.no_grad():
            return self.rsample(sample_shape)

    def rsample(self, sample_shape: Sequence[int] = ()) -> Tensor:
        """Draws that are a differentiable function of the parameters and of noise."""
        self._lacks("rsample")

    def sample_n(self, n: int) -> Tensor:
        warnings.warn("sample_n(n) is deprecated: call sample((n,))", FutureWarning, stacklevel=2)
        return self.sample(Size((n,)))

    def log_prob(self, value: Tensor) -> Tensor:
        """The logarithm of the density, or of the mass, at each event in `value`."""
        self._lacks("log_prob")

    def cdf(self, value: Tensor) -> Tensor:
        self._lacks("cdf")

    def icdf(self, value: Tensor) -> Tensor:
        self._lacks("icdf")

    def enumerate_support(self, expand: bool = True) -> Tensor:
        """Every value along dimension 0. The batch dimensions have size 1 unless `expand`."""
        self._lacks("enumerate_support")

    def entropy(self) -> Tensor:
        self._lacks("entropy")

    def perplexity(self) -> Tensor:
        return self.entropy().exp()

    def _extended_shape(self, sample_shape: Sequence[int] = ()) -> Size:
        return Size((*sample_shape, *self._batch_shape, *self._event_shape))

    def _get_checked_instance(self, cls: type, _instance: Self | None = None) -> Self:
        """The empty object that the `expand` of `cls` fills."""
        if _instance is not None:
            return _instance
        if type(self).__init__ is not cls.__init__:  # type: ignore[misc]
            raise NotImplementedError(
                f"{type(self).__name__} has its own __init__, so it needs its own expand"
            )
        return object.__new__(type(self))

    def _declared(self, name: str) -> Any:
        """The attribute, or None and a warning if the class lacks it."""
        try:
            return getattr(self, name)
        except NotImplementedError:
            advice = "define it, or pass validate_args=False"
            warnings.warn(f"{type(self).__name__} has no `{name}`: {advice}", stacklevel=4)
            return None

    def _require(self, name: str, value: Tensor, constraint: Constraint) -> None:
        if not constraint.check(value).all():
            raise ValueError(f"{type(self).__name__}: {name} must be in {constraint}, got\n{value}")

    def _validate_parameters(self) -> None:
        for name, constraint in (self._declared("arg_constraints") or {}).items():
            is_derived = name not in self.__dict__ and isinstance(
                getattr(type(self), name), lazy_property
            )
            if not is_derived and not is_dependent(constraint):
                self._require(f"the parameter {name}", getattr(self, name), constraint)

    def _validate_sample(self, value: Tensor) -> None:
        if not isinstance(value, Tensor):
            raise ValueError(f"the value must be a Tensor, not {type(value).__name__}")
        shape, event_shape = tuple(value.shape), tuple(self._event_shape)
        if event_shape and shape[-len(event_shape) :] != event_shape:
            raise ValueError(f"the value's shape {shape} must end in the event's, {event_shape}")
        own_shape = (*self._batch_shape, *event_shape)
        for given, own in zip(reversed(shape), reversed(own_shape), strict=False):
            if given != own and given != 1 and own != 1:
                raise ValueError(f"the value's shape {shape} does not broadcast with {own_shape}")
        if (support := self._declared("support")) is not None:
            self._require("the value", value, support)

    def __repr__(self) -> str:
        stored = {name: vars(self)[name] for name in self.arg_constraints if name in vars(self)}
        shown = [f"{name}: {x if x.numel() == 1 else x.shape}" for name, x in stored.items()]
        return f"{type(self).__name__}({', '.join(shown)})"
