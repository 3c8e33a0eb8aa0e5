"""What the transforms share in taking a function's arguments and results apart."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from .. import _ops
from .._tensor.tensor import Tensor
from ..utils._pytree import PyTree, TreeSpec, tree_flatten

Function = Callable[..., Any]
Argnums = int | tuple[int, ...]


def select(
    func: Function, argnums: Argnums, args: tuple[Any, ...], kwargs: dict[str, Any]
) -> tuple[Function, PyTree]:
    """The chosen argument, or a tuple of those, and `func` as a function of only that."""
    numbers = argnums if isinstance(argnums, tuple) else (argnums,)
    if not numbers or not all(isinstance(number, int) for number in numbers):
        raise RuntimeError(f"argnums must be an int or a tuple of some, not {argnums!r}")
    if not all(-len(args) <= number < len(args) for number in numbers):
        raise RuntimeError(
            f"argnums is {argnums}, but the call has {len(args)} positional arguments"
        )
    places = [number % len(args) for number in numbers]
    if len(set(places)) < len(places):
        raise RuntimeError(f"argnums names an argument twice: {argnums}")

    def of_chosen(chosen: PyTree) -> Any:
        given = dict(zip(places, chosen if isinstance(argnums, tuple) else (chosen,), strict=True))
        return func(*[given.get(place, arg) for place, arg in enumerate(args)], **kwargs)

    return of_chosen, tuple(args[i] for i in places) if isinstance(argnums, tuple) else args[
        argnums
    ]


def split_aux(name: str, result: Any, has_aux: bool) -> tuple[PyTree, PyTree]:
    if not has_aux:
        return result, None
    if not isinstance(result, tuple) or len(result) != 2:
        raise RuntimeError(f"{name}: with has_aux=True, the function must return (output, aux)")
    return result


def tensors_in(what: str, tree: PyTree) -> tuple[list[Tensor], TreeSpec]:
    leaves, spec = tree_flatten(tree)
    if not leaves or not all(isinstance(leaf, Tensor) for leaf in leaves):
        kinds = [type(leaf).__name__ for leaf in leaves]
        raise RuntimeError(f"{what} must be one or more Tensors, not {kinds}")
    return leaves, spec


def tensors_like(what: str, tree: PyTree, models: list[Tensor], spec: TreeSpec) -> list[Tensor]:
    tensors, found = tensors_in(what, tree)
    if found != spec:
        raise RuntimeError(f"{what} must have the structure {spec}, not {found}")
    given, wanted = ([list(x.shape) for x in group] for group in (tensors, models))
    if given != wanted:
        raise RuntimeError(f"{what} must have the shapes {wanted}, not {given}")
    return tensors


def refuse_complex(name: str, tensors: Sequence[Tensor]) -> None:
    if any(tensor.is_complex() for tensor in tensors):
        raise RuntimeError(f"{name}: the inputs and outputs must be real, not complex")


def unit_vectors(model: Tensor) -> Iterator[Tensor]:
    """A tensor for each element, with a 1 only there. An empty model gets one all the same."""
    for index in range(max(model.numel(), 1)):
        unit = model.new_zeros(model.numel())
        unit[index : index + 1] = 1
        yield unit.view(model.shape)


def jacobian_block(parts: Sequence[Tensor], dim: int, output: Tensor, input: Tensor) -> Tensor:
    """Joins the rows, or with a `dim` of -1 the columns, that unit vectors have given."""
    count = (output if dim == 0 else input).numel()
    return _ops.stack(parts, dim).narrow(dim, 0, count).reshape(output.shape + input.shape)
