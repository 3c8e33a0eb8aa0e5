"""vmap, as a loop over the batch."""

from __future__ import annotations

from functools import partial, wraps
from typing import Any

from .. import _ops
from .._binding.native import lib
from .._tensor.tensor import Tensor
from ..random import get_rng_state, set_rng_state
from ..utils._pytree import PyTree, TreeSpec, tree_flatten
from ._arguments import Function


class Randomness:
    """What the runs of one loop get when they draw random numbers."""

    def __init__(self, name: str, mode: str) -> None:
        if mode not in ("error", "different", "same"):
            raise RuntimeError(
                f"{name}: randomness must be 'error', 'different' or 'same': {mode!r}"
            )
        self.name, self.mode = name, mode
        self.start = get_rng_state() if mode == "same" else None
        self.has_drawn = False

    def run(self, func: Function, /, *args: Any, **kwargs: Any) -> Any:
        if self.has_drawn and self.start is not None:
            set_rng_state(self.start)
        count = lib.c10l_thread_draw_count()
        result = func(*args, **kwargs)
        self.has_drawn = lib.c10l_thread_draw_count() != count
        if self.has_drawn and self.mode == "error":
            raise RuntimeError(
                f"{self.name}: the function draws random numbers; "
                "pass randomness='different' or 'same'"
            )
        if self.has_drawn and self.start is not None and self.start.equal(get_rng_state()):
            raise NotImplementedError(f"{self.name}: randomness='same' needs the default generator")
        return result


def _dims_for(what: str, dims: PyTree, spec: TreeSpec) -> list[int | None]:
    """One for each leaf. A dim in the place of a container is for all that is in it."""
    if dims is None or isinstance(dims, int):
        return [dims] * spec.num_leaves
    try:
        if spec.is_leaf():
            raise ValueError(f"expected an int or None, not {dims!r}")
        pairs = zip(spec._matching_children(dims), spec.children(), strict=True)
    except ValueError as error:
        raise ValueError(f"vmap: {what} does not fit the values: {error}") from None
    return [dim for inner, child in pairs for dim in _dims_for(what, inner, child)]


def _batch_size(leaves: list[Any], dims: list[int | None]) -> int:
    sizes = set()
    for leaf, dim in zip(leaves, dims, strict=True):
        if dim is None:
            continue
        if not isinstance(leaf, Tensor):
            raise ValueError(f"vmap: an input of type {type(leaf).__name__} needs the in_dim None")
        if not -leaf.ndim <= dim < leaf.ndim:
            raise ValueError(f"vmap: an input of shape {list(leaf.shape)} has no dimension {dim}")
        sizes.add(leaf.shape[dim])
    if len(sizes) != 1:
        raise ValueError(f"vmap: the mapped dimensions must have one size, not {sorted(sizes)}")
    return sizes.pop()


def _samples(leaf: Any, dim: int | None, size: int) -> Any:
    """An empty batch has one sample of zeros, which shows the shapes of the results."""
    if dim is None:
        return [leaf] * max(size, 1)
    return leaf.unbind(dim) if size else [leaf.sum(dim, dtype=leaf.dtype)]


def _joined(results: tuple[Any, ...], dim: int | None, size: int) -> Any:
    first = results[0]
    if dim is None:
        if isinstance(first, Tensor) and not all(_is_same(first, other) for other in results):
            raise ValueError("vmap: a result whose out_dim is None varies over the batch")
        return first
    if not isinstance(first, Tensor):
        raise ValueError(f"vmap: a result of type {type(first).__name__} needs the out_dim None")
    batch = _ops.stack(results, dim)
    return batch if size else batch.narrow(dim, 0, 0)


def _is_same(first: Tensor, other: Tensor) -> bool:
    return first is other or first.allclose(other, rtol=0, atol=0, equal_nan=True)


def vmap(
    func: Function,
    in_dims: PyTree = 0,
    out_dims: PyTree = 0,
    randomness: str = "error",
    *,
    chunk_size: int | None = None,
) -> Function:
    """A function that calls `func` for each sample of a batch in turn, and stacks the results.

    `in_dims` has the batch's dimension, or None, for the positional arguments, and `out_dims` for
    the results. The samples may draw "different" random numbers or the "same".
    """
    Randomness("vmap", randomness)
    if chunk_size is not None and chunk_size < 1:
        raise ValueError(f"vmap: chunk_size must be positive, not {chunk_size}")

    @wraps(func, updated=())
    def mapped(*args: Any, **kwargs: Any) -> Any:
        leaves, spec = tree_flatten(args)
        dims = _dims_for("in_dims", in_dims, spec)
        size, draws = _batch_size(leaves, dims), Randomness("vmap", randomness)
        columns = [_samples(leaf, dim, size) for leaf, dim in zip(leaves, dims, strict=True)]
        results = [
            draws.run(func, *spec.unflatten(sample), **kwargs)
            for sample in zip(*columns, strict=True)
        ]
        result_spec = tree_flatten(results[0])[1]
        # As in PyTorch, a lone result takes its dim in a tuple too.
        is_wrapped = result_spec.is_leaf() and isinstance(out_dims, tuple) and len(out_dims) == 1
        dims = _dims_for("out_dims", out_dims[0] if is_wrapped else out_dims, result_spec)
        by_leaf = zip(*map(result_spec.flatten_up_to, results), strict=True)
        return result_spec.unflatten(map(partial(_joined, size=size), by_leaf, dims))

    return mapped
