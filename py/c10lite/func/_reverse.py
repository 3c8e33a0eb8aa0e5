"""The transforms that go backward."""

from __future__ import annotations

from functools import wraps
from typing import Any

from .. import _ops
from .._tensor.tensor import Tensor
from ..utils._pytree import PyTree, tree_flatten
from ._arguments import (
    Argnums,
    Function,
    jacobian_block,
    refuse_complex,
    select,
    split_aux,
    tensors_in,
    tensors_like,
    unit_vectors,
)
from ._level import Level, is_differentiable


class Recording(Level):
    """A run of a function of one tree, with the graph from that to its outputs."""

    def __init__(self, name: str, func: Function, primals: PyTree, has_aux: bool) -> None:
        super().__init__()
        self.inputs, self.input_spec = tree_flatten(primals)
        tracked = self.input_spec.unflatten(map(self.track, self.inputs))
        self.result, self.aux = split_aux(name, self.run(func, tracked), has_aux)
        self.outputs, self.output_spec = tensors_in(f"{name}: the function's result", self.result)


def _gradient_value_aux(
    name: str, func: Function, primals: PyTree, has_aux: bool
) -> tuple[Any, ...]:
    run = Recording(name, func, primals, has_aux)
    if not isinstance(run.result, Tensor) or run.result.ndim > 0 or run.result.is_complex():
        raise RuntimeError(f"{name}: the function must return a real Tensor with no dimensions")
    seed = _ops.ones_like(run.result)
    gradients = run.pull(run.outputs, [seed], run.needs_history(run.outputs), retain_graph=False)
    return run.settle((run.input_spec.unflatten(gradients), run.result, run.aux))  # type: ignore[no-any-return]


def grad_and_value(func: Function, argnums: Argnums = 0, has_aux: bool = False) -> Function:
    """Like `grad`, but the new function gives (gradient, what `func` returns)."""

    @wraps(func, updated=())
    def with_gradient(*args: Any, **kwargs: Any) -> Any:
        chosen = select(func, argnums, args, kwargs)
        gradient, value, aux = _gradient_value_aux("grad_and_value", *chosen, has_aux)
        return gradient, (value, aux) if has_aux else value

    return with_gradient


def grad(func: Function, argnums: Argnums = 0, has_aux: bool = False) -> Function:
    """The gradient of a scalar function for one argument or for a tuple of them, as a function.

    An argument may be a tree of tensors. With `has_aux`, `func` returns (output, aux), and the new
    function (gradient, aux).
    """

    @wraps(func, updated=())
    def gradient_of(*args: Any, **kwargs: Any) -> Any:
        gradient, _, aux = _gradient_value_aux(
            "grad", *select(func, argnums, args, kwargs), has_aux
        )
        return (gradient, aux) if has_aux else gradient

    return gradient_of


def vjp(func: Function, *primals: PyTree, has_aux: bool = False) -> tuple[Any, ...]:
    """The function's result, a function that multiplies cotangents by its Jacobian, and any aux."""
    run = Recording("vjp", lambda args: func(*args), primals, has_aux)
    if not all(map(is_differentiable, run.outputs)):
        raise RuntimeError("vjp: the function's results must be floating-point or complex")

    def pull_back(
        cotangents: PyTree, retain_graph: bool = True, create_graph: bool | None = None
    ) -> Any:
        seeds = tensors_like("vjp: the cotangents", cotangents, run.outputs, run.output_spec)
        records = create_graph is not False and run.needs_history([*seeds, *run.outputs])
        products = run.pull(run.outputs, seeds, records, retain_graph)
        return run.settle(run.input_spec.unflatten(products))

    result, aux = run.settle((run.result, run.aux))
    return (result, pull_back, aux) if has_aux else (result, pull_back)


def jacrev(
    func: Function, argnums: Argnums = 0, *, has_aux: bool = False, chunk_size: int | None = None
) -> Function:
    """The Jacobian as a function. It has the tree of the outputs, with that of the inputs in each
    leaf. It runs `func` once, and goes backward for each element of the outputs."""
    if chunk_size is not None and chunk_size < 1:
        raise ValueError(f"jacrev: chunk_size must be positive, not {chunk_size}")

    @wraps(func, updated=())
    def jacobian_of(*args: Any, **kwargs: Any) -> Any:
        run = Recording("jacrev", *select(func, argnums, args, kwargs), has_aux)
        refuse_complex("jacrev", run.inputs + run.outputs)
        records = run.needs_history(run.outputs)

        def blocks(output: Tensor) -> PyTree:
            rows = [run.pull([output], [unit], records) for unit in unit_vectors(output)]
            return run.input_spec.unflatten(
                jacobian_block([row[i] for row in rows], 0, output, input)
                for i, input in enumerate(run.inputs)
            )

        jacobian = run.output_spec.unflatten(map(blocks, run.outputs))
        return run.settle((jacobian, run.aux) if has_aux else jacobian)

    return jacobian_of
