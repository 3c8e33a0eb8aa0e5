"""What the layers share for their settings: the type of a size, printing, and a check."""

from collections.abc import Callable, Sequence
from typing import Any

from ..._tensor.tensor import Tensor

Sizes = Sequence[int] | int
# Far above any real model. Layers are made one by one, so a mistaken count would run for hours.
MAX_LAYERS = 10_000


def describe(layer: object, *names: str) -> str:
    """Attributes as extra_repr shows them."""
    return ", ".join(f"{name}={getattr(layer, name)}" for name in names)


def changed(layer: object, **defaults: object) -> list[str]:
    """The same, for each attribute that has not its default."""
    return [describe(layer, x) for x, default in defaults.items() if getattr(layer, x) != default]


def showing(*names: str, **defaults: object) -> Callable[[Any], str]:
    """An extra_repr of the named attributes, and of those keywords that have another value."""

    def extra_repr(self: object) -> str:
        return ", ".join([*(describe(self, name) for name in names), *changed(self, **defaults)])

    return extra_repr


def showing_value(name: str) -> Callable[[Any], str]:
    """An extra_repr of one attribute, without its name."""

    def extra_repr(self: object) -> str:
        return str(getattr(self, name))

    return extra_repr


def check_depth(num_layers: int) -> None:
    if num_layers > MAX_LAYERS:
        raise ValueError(f"num_layers must be at most {MAX_LAYERS}, but is {num_layers}")


def check_ndim(
    layer: object, input: Tensor, ndims: tuple[int, ...], error: type[Exception] = ValueError
) -> None:
    if input.ndim not in ndims:
        raise error(
            f"{type(layer).__name__}: expected an input of {' or '.join(map(str, ndims))} "
            f"dimensions, but its shape is {list(input.shape)}"
        )
