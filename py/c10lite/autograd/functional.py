"""Derivatives of a function of tensors. `func` has the ones that compose."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from .. import _ops
from .._tensor.graph import grad
from .._tensor.tensor import Tensor
from .._threads.grad_mode import enable_grad, set_grad_enabled
from ..func import jacfwd

__all__ = ["hessian", "hvp", "jacobian", "jvp", "vhp", "vjp"]

_Function = Callable[..., Any]
_Tensors = Tensor | tuple[Tensor, ...]


def _as_tuple(value: Any, what: str) -> tuple[Tensor, ...]:
    items = value if isinstance(value, tuple) else (value,)
    for item in items:
        if not isinstance(item, Tensor):
            raise TypeError(
                f"{what} must be a Tensor or a tuple of them, not {type(item).__name__}"
            )
    return items


def _like(model: object, items: Sequence[Any]) -> Any:
    """A tuple if the model is one, or else the only item."""
    return tuple(items) if isinstance(model, tuple) else items[0]


class _Call:
    """One run of a function, in grad mode, and the products with its Jacobian."""

    def __init__(self, func: _Function, inputs: _Tensors, create_graph: bool, strict: bool) -> None:
        self.create_graph, self.strict = create_graph, strict
        self.inputs = self.tracked(_as_tuple(inputs, "the inputs"))
        self.result = func(*self.inputs)
        self.outputs = _as_tuple(self.result, "the function's result")

    def tracked(self, tensors: tuple[Tensor, ...]) -> tuple[Tensor, ...]:
        """Each gets a node of its own, even one that is given twice."""
        return tuple(
            x.view_as(x) if self.create_graph and x.requires_grad else x.detach().requires_grad_()
            for x in tensors
        )

    def vectors(self, v: _Tensors | None, models: tuple[Tensor, ...]) -> tuple[Tensor, ...]:
        if v is None:
            if len(models) != 1 or models[0].numel() != 1:
                raise RuntimeError(
                    "v can be None only where it stands for one tensor of one element"
                )
            return (_ops.ones_like(models[0]),)
        vectors = _as_tuple(v, "v")
        given, wanted = ([list(x.shape) for x in group] for group in (vectors, models))
        if given != wanted:
            raise RuntimeError(f"v must have the shapes {wanted}, not {given}")
        return self.tracked(vectors)

    def pull(
        self,
        outputs: Sequence[Tensor],
        inputs: Sequence[Tensor],
        vectors: Sequence[Tensor],
        is_last: bool = True,
    ) -> tuple[Tensor, ...]:
        """The vectors times the Jacobian. It has a graph, unless it is the last and needs none."""
        used = [i for i, output in enumerate(outputs) if output.requires_grad]
        found: tuple[Any, ...] = (None,) * len(inputs)
        if used:
            roots, seeds = [outputs[i] for i in used], [vectors[i] for i in used]
            found = grad(roots, inputs, seeds, True, self.create_graph or not is_last, True, True)
        if self.strict and (len(used) < len(outputs) or any(x is None for x in found)):
            raise RuntimeError("an output is independent of an input, which strict=True forbids")
        found = tuple(
            _ops.zeros_like(x, requires_grad=self.create_graph and is_last) if g is None else g
            for g, x in zip(found, inputs, strict=True)
        )
        if self.strict and self.create_graph and not all(g.requires_grad for g in found):
            raise RuntimeError(
                "a derivative is independent of the inputs, which strict=True forbids"
            )
        return found

    def push(self, outputs: Sequence[Tensor], vectors: Sequence[Tensor]) -> tuple[Tensor, ...]:
        """The Jacobian times the vectors. `pull` is linear, so that is its derivative."""
        probes = [_ops.zeros_like(output, requires_grad=True) for output in outputs]
        return self.pull(self.pull(outputs, self.inputs, probes, is_last=False), probes, vectors)

    def gradient(self) -> tuple[Tensor, ...]:
        if not isinstance(self.result, Tensor) or self.result.numel() != 1:
            raise RuntimeError("the function must return a single Tensor with one element")
        return self.pull(self.outputs, self.inputs, self.vectors(None, self.outputs), is_last=False)

    def given(self, model: object, tensors: Sequence[Tensor]) -> Any:
        """As the caller gets them."""
        return _like(model, [x if self.create_graph else x.detach() for x in tensors])

    def with_result(self, model: object, products: Sequence[Tensor]) -> tuple[Any, Any]:
        return self.given(self.result, self.outputs), self.given(model, products)

    def blocks(self, output: Tensor) -> list[Tensor]:
        """The Jacobian of one output for each input, a row at a time."""
        rows = []
        for index in range(output.numel()):
            unit = output.new_zeros(output.numel())
            unit[index] = 1
            rows.append(self.pull([output], self.inputs, [unit.view(output.shape)]))
        return [
            (_ops.stack([row[i] for row in rows]) if rows else x.new_zeros(0)).reshape(
                output.shape + x.shape
            )
            for i, x in enumerate(self.inputs)
        ]


@enable_grad()
def vjp(
    func: _Function,
    inputs: _Tensors,
    v: _Tensors | None = None,
    create_graph: bool = False,
    strict: bool = False,
) -> tuple[Any, Any]:
    """The function's result, and `v` times its Jacobian.

    Here and below, results have a history only with `create_graph`. Where an output is independent
    of an input the derivative is zero, or with `strict` an error.
    """
    call = _Call(func, inputs, create_graph, strict)
    vectors = call.vectors(v, call.outputs)
    return call.with_result(inputs, call.pull(call.outputs, call.inputs, vectors))


@enable_grad()
def jvp(
    func: _Function,
    inputs: _Tensors,
    v: _Tensors | None = None,
    create_graph: bool = False,
    strict: bool = False,
) -> tuple[Any, Any]:
    """The function's result, and its Jacobian times `v`."""
    call = _Call(func, inputs, create_graph, strict)
    return call.with_result(call.result, call.push(call.outputs, call.vectors(v, call.inputs)))


@enable_grad()
def vhp(
    func: _Function,
    inputs: _Tensors,
    v: _Tensors | None = None,
    create_graph: bool = False,
    strict: bool = False,
) -> tuple[Any, Any]:
    """A scalar function's result, and `v` times its Hessian."""
    call = _Call(func, inputs, create_graph, strict)
    products = call.pull(call.gradient(), call.inputs, call.vectors(v, call.inputs))
    return call.with_result(inputs, products)


@enable_grad()
def hvp(
    func: _Function,
    inputs: _Tensors,
    v: _Tensors | None = None,
    create_graph: bool = False,
    strict: bool = False,
) -> tuple[Any, Any]:
    """A scalar function's result, and its Hessian times `v`. `vhp` takes one backward less."""
    call = _Call(func, inputs, create_graph, strict)
    return call.with_result(inputs, call.push(call.gradient(), call.vectors(v, call.inputs)))


def _is_forward(strategy: str, vectorize: bool, strict: bool) -> bool:
    if strategy not in ("reverse-mode", "forward-mode"):
        raise ValueError(f"the strategy must be 'reverse-mode' or 'forward-mode', not {strategy!r}")
    if strategy == "forward-mode" and not vectorize:
        raise NotImplementedError("the strategy 'forward-mode' needs vectorize=True")
    if vectorize and strict:
        raise RuntimeError("strict=True cannot go with vectorize=True")
    return strategy == "forward-mode"


@enable_grad()
def jacobian(
    func: _Function,
    inputs: _Tensors,
    create_graph: bool = False,
    strict: bool = False,
    vectorize: bool = False,
    strategy: str = "reverse-mode",
) -> Any:
    """For each output and then each input, a tensor with the output's and the input's dimensions.

    It takes a pass for each element of the outputs, or in forward mode of the inputs, whatever
    `vectorize` is.
    """
    if _is_forward(strategy, vectorize, strict):
        tensors = _as_tuple(inputs, "the inputs")
        with set_grad_enabled(create_graph):
            return jacfwd(func, _like(inputs, range(len(tensors))))(*tensors)
    call = _Call(func, inputs, create_graph, strict)
    return _like(call.result, [call.given(inputs, call.blocks(output)) for output in call.outputs])


@enable_grad()
def hessian(
    func: _Function,
    inputs: _Tensors,
    create_graph: bool = False,
    strict: bool = False,
    vectorize: bool = False,
    outer_jacobian_strategy: str = "reverse-mode",
) -> Any:
    """The Jacobian of a scalar function's gradient."""

    @enable_grad()
    def gradient(*tensors: Tensor) -> Any:
        # Unlike detach(), a sum keeps the tangents of forward mode.
        tracked = tuple(
            x if x.requires_grad else x + _ops.zeros_like(x, requires_grad=True) for x in tensors
        )
        return _like(inputs, _Call(func, tracked, True, strict).gradient())

    return jacobian(gradient, inputs, create_graph, strict, vectorize, outer_jacobian_strategy)
