"""Distributions that are made of others."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Generic, TypeVar

from c10lite import Size, Tensor, no_grad

from . import constraints
from ._choices import Categorical
from ._declared import Declared, delegated
from .constraints import _with_more_event_dims
from .distribution import Distribution
from .transforms import ComposeTransform, Transform
from .utils import _sum_rightmost

__all__ = ["Independent", "MixtureSameFamily", "TransformedDistribution"]

_Base = TypeVar("_Base", bound=Distribution)


class Independent(Declared, Generic[_Base]):
    """Counts the last batch dimensions of a distribution to its event."""

    arg_constraints: dict[str, constraints.Constraint] = {}
    has_rsample = delegated("base_dist.has_rsample")
    mean = delegated("base_dist.mean")
    mode = delegated("base_dist.mode")
    variance = delegated("base_dist.variance")
    _batched = ("base_dist",)

    def __init__(
        self,
        base_distribution: _Base,
        reinterpreted_batch_ndims: int,
        validate_args: bool | None = None,
    ) -> None:
        shape, moved = base_distribution.batch_shape, reinterpreted_batch_ndims
        if not 0 <= moved <= len(shape):
            raise ValueError(f"cannot reinterpret {moved} dimensions of the batch {tuple(shape)}")
        self.base_dist, self.reinterpreted_batch_ndims = base_distribution, moved
        kept = len(shape) - moved
        super().__init__(shape[:kept], shape[kept:] + base_distribution.event_shape, validate_args)

    @property
    def has_enumerate_support(self) -> bool:  # type: ignore[override]
        return not self.reinterpreted_batch_ndims and self.base_dist.has_enumerate_support

    @constraints.dependent_property
    def support(self) -> Any:
        return _with_more_event_dims(self.base_dist.support, self.reinterpreted_batch_ndims)

    def sample(self, sample_shape: Sequence[int] = ()) -> Tensor:
        return self.base_dist.sample(sample_shape)

    def rsample(self, sample_shape: Sequence[int] = ()) -> Tensor:
        return self.base_dist.rsample(sample_shape)

    def log_prob(self, value: Tensor) -> Tensor:
        return _sum_rightmost(self.base_dist.log_prob(value), self.reinterpreted_batch_ndims)

    def entropy(self) -> Tensor:
        return _sum_rightmost(self.base_dist.entropy(), self.reinterpreted_batch_ndims)

    def enumerate_support(self, expand: bool = True) -> Tensor:
        if self.reinterpreted_batch_ndims:
            self._lacks("enumerate_support")
        return self.base_dist.enumerate_support(expand)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.base_dist}, {self.reinterpreted_batch_ndims})"


class TransformedDistribution(Declared):
    """What a draw from the base becomes when the transforms are applied to it in turn."""

    arg_constraints: dict[str, constraints.Constraint] = {}
    has_rsample = delegated("base_dist.has_rsample")
    _batched = ("base_dist",)

    def __init__(
        self,
        base_distribution: Distribution,
        transforms: Transform | list[Any],
        validate_args: bool | None = None,
    ) -> None:
        self.transforms = [transforms] if isinstance(transforms, Transform) else transforms
        if not isinstance(self.transforms, list):
            raise ValueError(f"expected a Transform or a list of them, got {transforms!r}")
        base, whole = base_distribution, ComposeTransform(self.transforms)
        taken, base_shape = whole.domain.event_dim, base.batch_shape + base.event_shape
        if len(base_shape) < taken:
            raise ValueError(f"the transforms need {taken} dimensions, not {tuple(base_shape)}")

        # The parameters of a transform may have more batch dimensions than the base.
        shape = Size(whole.forward_shape(base_shape))
        needed = Size(whole.inverse_shape(shape))
        if needed != base_shape:
            base = base.expand(needed[: len(needed) - len(base.event_shape)])
        if taken > len(base.event_shape):
            base = Independent(base, taken - len(base.event_shape))
        self.base_dist: Any = base
        batch_dims = len(base.batch_shape)
        Distribution.__init__(self, shape[:batch_dims], shape[batch_dims:], validate_args)

    @constraints.dependent_property(is_discrete=False)
    def support(self) -> Any:
        if not self.transforms:
            return self.base_dist.support
        last = self.transforms[-1].codomain
        return _with_more_event_dims(last, len(self._event_shape) - last.event_dim)

    def _forward(self, value: Tensor) -> Tensor:
        for part in self.transforms:
            value = part(value)
        return value

    def sample(self, sample_shape: Sequence[int] = ()) -> Tensor:
        with no_grad():
            return self._forward(self.base_dist.sample(sample_shape))

    def rsample(self, sample_shape: Sequence[int] = ()) -> Tensor:
        return self._forward(self.base_dist.rsample(sample_shape))

    def log_prob(self, value: Tensor) -> Tensor:
        image, event_dim = self._checked(value), len(self._event_shape)
        log_stretch: Tensor | float = 0.0
        for part in reversed(self.transforms):
            source, unsummed = part.inv(image), event_dim - part.codomain.event_dim
            log_stretch = log_stretch + _sum_rightmost(
                part.log_abs_det_jacobian(source, image), unsummed
            )
            image, event_dim = source, unsummed + part.domain.event_dim
        log_density: Tensor = self.base_dist.log_prob(image)
        return log_density - log_stretch

    def _monotonize_cdf(self, share: Tensor) -> Tensor:
        """A decreasing transform swaps the two tails."""
        sign: Tensor | int = ComposeTransform(self.transforms).sign
        return sign * share + (1 - sign) / 2

    def cdf(self, value: Tensor) -> Tensor:
        for part in reversed(self.transforms):
            value = part.inv(value)
        if self._validate_args:
            self.base_dist._validate_sample(value)
        return self._monotonize_cdf(self.base_dist.cdf(value))

    def icdf(self, value: Tensor) -> Tensor:
        return self._forward(self.base_dist.icdf(self._monotonize_cdf(value)))


class MixtureSameFamily(Declared):
    """A draw from one of the components, which lie along their last batch dimension."""

    arg_constraints: dict[str, constraints.Constraint] = {}
    mixture_distribution = delegated("_mixture_distribution")
    component_distribution = delegated("_component_distribution")
    _batched = ("_mixture_distribution", "_component_distribution")

    def __init__(
        self,
        mixture_distribution: Categorical,
        component_distribution: Distribution,
        validate_args: bool | None = None,
    ) -> None:
        choice, components = mixture_distribution, component_distribution
        if not isinstance(choice, Categorical) or not isinstance(components, Distribution):
            raise ValueError("MixtureSameFamily takes a Categorical and a Distribution")
        weights_shape, shape = tuple(choice.param_shape), components.batch_shape
        pairs = zip(reversed(weights_shape), reversed(shape), strict=False)
        if weights_shape[-1:] != shape[-1:] or any(a != b and 1 not in (a, b) for a, b in pairs):
            raise ValueError(f"weights of shape {weights_shape} for components of {tuple(shape)}")
        self._mixture_distribution, self._component_distribution = choice, components
        self._component_dim = -1 - len(components.event_shape)
        super().__init__(shape[:-1], components.event_shape, validate_args)

    @constraints.dependent_property
    def support(self) -> constraints.Constraint:
        return constraints.MixtureSameFamilyConstraint(self._component_distribution.support)

    def _average(self, of_components: Tensor) -> Tensor:
        weights = self._mixture_distribution.probs
        weights = weights.reshape(*weights.shape, *[1] * len(self._event_shape))
        return (weights * of_components).sum(self._component_dim)

    @property
    def mean(self) -> Tensor:
        return self._average(self._component_distribution.mean)

    @property
    def variance(self) -> Tensor:
        components = self._component_distribution
        offsets = components.mean - self.mean.unsqueeze(self._component_dim)
        return self._average(components.variance + offsets.square())

    def sample(self, sample_shape: Sequence[int] = ()) -> Tensor:
        choice, dim = self._mixture_distribution, self._component_dim
        weights = choice.probs.detach().expand(*self._batch_shape, -1)
        chosen = Categorical(weights, validate_args=False).sample(sample_shape)
        draws = self._component_distribution.sample(sample_shape)
        return draws.take_along_dim(chosen.reshape(*chosen.shape, *[1] * -dim), dim).squeeze(dim)

    def log_prob(self, value: Tensor) -> Tensor:
        value = self._checked(value).unsqueeze(self._component_dim)
        log_weights = self._mixture_distribution.logits.log_softmax(-1)
        return (log_weights + self._component_distribution.log_prob(value)).logsumexp(-1)

    def cdf(self, x: Tensor) -> Tensor:
        shares = self._component_distribution.cdf(x.unsqueeze(self._component_dim))
        return (self._mixture_distribution.probs * shares).sum(-1)

    def __repr__(self) -> str:
        parts = f"{self._mixture_distribution},\n  {self._component_distribution}"
        return f"{type(self).__name__}(\n  {parts})"
