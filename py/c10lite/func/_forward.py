"""The transforms that push tangents forward."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import ExitStack
from functools import wraps
from typing import Any

from .. import _ops
from .._tensor.tensor import Tensor
from .._threads.grad_mode import set_forward_grad_enabled
from ..autograd.forward_ad import dual_level, make_dual, unpack_dual
from ..utils._pytree import PyTree, tree_flatten, tree_leaves, tree_map, tree_map_only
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
from ._level import Level
from ._reverse import Recording, jacrev
from ._vmap import Randomness

_Pushed = tuple[PyTree, list[Tensor | None], PyTree]  # the result, its leaves' tangents, and aux


def _push_duals(func: Function, primals: PyTree, tangents: PyTree, has_aux: bool) -> _Pushed:
    def dual(primal: Tensor, tangent: Tensor) -> Tensor:
        # A copy, since a write to the dual tensor changes its tangent.
        return make_dual(primal, tangent.clone())

    result, aux = split_aux("jvp", func(tree_map(dual, primals, tangents)), has_aux)
    outputs, _ = tensors_in("jvp: the function's result", result)
    result, aux = tree_map_only(Tensor, lambda x: unpack_dual(x).primal, (result, aux))
    return result, [unpack_dual(output).tangent for output in outputs], aux


class _Linearization:
    """Forward mode by going backward twice. The first pass is linear in its cotangents, so its own
    derivative for those multiplies by the Jacobian."""

    def __init__(self, name: str, func: Function, primals: PyTree, has_aux: bool) -> None:
        self.run, self.transposed = Recording(name, func, primals, has_aux), Level()
        self.followed = [output for output in self.run.outputs if output.requires_grad]
        probes = [self.transposed.track(_ops.zeros_like(output)) for output in self.followed]
        self.pulled = self.run.pull(self.followed, probes, create_graph=True)
        self.transposed.adopt(self.run)

    def push(self, tangents: Sequence[Tensor]) -> list[Tensor | None]:
        records = self.transposed.needs_history([*tangents, *self.pulled])
        pushed = iter(self.transposed.settle(self.transposed.pull(self.pulled, tangents, records)))
        return [next(pushed) if output.requires_grad else None for output in self.run.outputs]


def _push(func: Function, primals: PyTree, tangents: PyTree, has_aux: bool) -> _Pushed:
    """The process has one dual level. Whoever finds it taken goes backward twice instead."""
    with ExitStack() as stack:
        try:
            stack.enter_context(dual_level())
        except RuntimeError:
            pass
        else:
            stack.enter_context(set_forward_grad_enabled(True))
            return _push_duals(func, primals, tangents, has_aux)
    linear = _Linearization("jvp", func, primals, has_aux)
    result, aux = linear.run.settle((linear.run.result, linear.run.aux))
    return result, linear.push(tree_leaves(tangents)), aux


def _filled(result: PyTree, tangents: list[Tensor | None]) -> PyTree:
    outputs, spec = tree_flatten(result)
    pairs = zip(outputs, tangents, strict=True)
    return spec.unflatten(
        _ops.zeros_like(x) if tangent is None else tangent for x, tangent in pairs
    )


def jvp(
    func: Function,
    primals: tuple[PyTree, ...],
    tangents: tuple[PyTree, ...],
    *,
    strict: bool = False,
    has_aux: bool = False,
) -> tuple[Any, ...]:
    """The result of `func(*primals)`, its Jacobian times the tangents, and any aux.

    An output that is independent of the inputs gets zeros, or with `strict` is an error.
    """
    if not isinstance(primals, tuple):
        raise RuntimeError(f"jvp: the primals must be a tuple, not {type(primals).__name__}")
    tensors_like("jvp: the tangents", tangents, *tensors_in("jvp: the primals", primals))
    result, pushed, aux = _push(lambda args: func(*args), primals, tangents, has_aux)
    if strict and any(tangent is None for tangent in pushed):
        raise RuntimeError("jvp: an output is independent of the inputs, which strict=True forbids")
    return (result, _filled(result, pushed), aux) if has_aux else (result, _filled(result, pushed))


def linearize(func: Function, *primals: PyTree) -> tuple[Any, Function]:
    """The function's result, and a function that does `jvp` at that point with no other run."""
    linear = _Linearization("linearize", lambda args: func(*args), primals, False)
    run = linear.run

    def push_forward(*tangents: PyTree) -> Any:
        leaves = tensors_like("linearize: the tangents", tangents, run.inputs, run.input_spec)
        return _filled(run.result, linear.push(leaves))

    return run.settle(run.result), push_forward


def jacfwd(
    func: Function, argnums: Argnums = 0, has_aux: bool = False, *, randomness: str = "error"
) -> Function:
    """What `jacrev` gives, by a run of `func` for each element of the inputs."""
    Randomness("jacfwd", randomness)

    @wraps(func, updated=())
    def jacobian_of(*args: Any, **kwargs: Any) -> Any:
        of_chosen, primals = select(func, argnums, args, kwargs)
        inputs, input_spec = tensors_in("jacfwd: the arguments", primals)
        refuse_complex("jacfwd", inputs)
        draws, zeros = Randomness("jacfwd", randomness), [_ops.zeros_like(x) for x in inputs]
        columns: list[list[list[Tensor]]] = [[] for _ in inputs]  # by input, element and output
        for i, input in enumerate(inputs):
            for unit in unit_vectors(input):
                tangents = input_spec.unflatten([*zeros[:i], unit, *zeros[i + 1 :]])
                result, pushed, aux = draws.run(_push, of_chosen, primals, tangents, has_aux)
                columns[i].append(tree_leaves(_filled(result, pushed)))
        outputs, output_spec = tree_flatten(result)
        refuse_complex("jacfwd", outputs)
        jacobian = output_spec.unflatten(
            input_spec.unflatten(
                jacobian_block([column[k] for column in columns[i]], -1, output, input)
                for i, input in enumerate(inputs)
            )
            for k, output in enumerate(outputs)
        )
        return (jacobian, aux) if has_aux else jacobian

    return jacobian_of


def hessian(func: Function, argnums: Argnums = 0) -> Function:
    """The Jacobian of the Jacobian."""
    return jacrev(jacrev(func, argnums), argnums)
