"""Holding derivatives against finite differences."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from .. import _ops
from .._tensor.graph import grad
from .._tensor.tensor import Tensor
from .._threads.grad_mode import is_grad_enabled
from .._types.generator import Generator
from . import forward_ad


class GradcheckError(RuntimeError):
    """A derivative differs from its finite difference."""


def _as_tuple(value: Any) -> tuple[Any, ...]:
    return tuple(value) if isinstance(value, (tuple, list)) else (value,)


def _is_variable(value: object) -> bool:
    return isinstance(value, Tensor) and value.requires_grad


def _flat(tensors: Sequence[Tensor]) -> Tensor:
    """All the real numbers in them, as one vector."""
    reals = [_ops.view_as_real(x) if x.is_complex() else x for x in tensors]
    return _ops.cat([x.reshape(-1).double() for x in reals] or [_ops.zeros(0)])


def _shaped(vector: Tensor, like: Tensor) -> Tensor:
    if like.is_complex():
        vector = _ops.view_as_complex(vector.view(-1, 2))
    return vector.view(like.shape).to(like)


def _directions(count: int, is_fast: bool) -> Tensor:
    """As rows: each axis, or one seeded direction of length 1."""
    if not is_fast:
        return _ops.eye(count).double()
    row = _ops.randn(1, count, generator=Generator().manual_seed(count)).double()
    return row / row.norm()


class _Partial:
    """`func` from one of its inputs to a vector. Outputs that are marked as having no gradient are
    left out, unless that leaves none."""

    def __init__(self, func: Callable[..., Any], inputs: tuple[Any, ...], variable: Tensor) -> None:
        self.func, self.inputs, self.variable = func, inputs, variable
        outputs = self.inexact_outputs(variable)
        has_history = [output.requires_grad for output in outputs]
        self.kept = [i for i, has in enumerate(has_history) if has or not any(has_history)]
        self.result = _flat([outputs[i] for i in self.kept])

    def inexact_outputs(self, value: Tensor) -> list[Tensor]:
        returned = self.func(*[value if x is self.variable else x for x in self.inputs])
        tensors = [x for x in _as_tuple(returned) if isinstance(x, Tensor)]
        return [x for x in tensors if x.is_floating_point() or x.is_complex()]

    def __call__(self, value: Tensor) -> Tensor:
        outputs = self.inexact_outputs(value)
        return _flat([outputs[i] for i in self.kept])

    def difference(self, direction: Tensor, eps: float) -> Tensor:
        """It changes the variable itself, which `func` may also know by other means."""
        data, original, ends = self.variable.data, self.variable.detach().clone(), []
        try:
            for step in (eps, -eps):
                data.copy_(original + step * _shaped(direction, data))
                ends.append(self(self.variable).detach())
        finally:
            data.copy_(original)
        return (ends[0] - ends[1]) / (2 * eps)

    def gradient(self, weights: Tensor) -> Tensor:
        if not self.result.requires_grad:
            return _flat([_ops.zeros_like(self.variable)])
        weights = weights.to(self.result)
        return _flat(grad(self.result, self.variable, weights, True, materialize_grads=True))

    def tangent(self, direction: Tensor) -> Tensor:
        with forward_ad.dual_level():
            result = self(forward_ad.make_dual(self.variable, _shaped(direction, self.variable)))
            tangent = forward_ad.unpack_dual(result).tangent
        return _ops.zeros_like(result) if tangent is None else tangent.detach()


def _stacked(function: Callable[[Tensor], Tensor], rows: Tensor) -> Tensor:
    return _ops.stack([function(row) for row in rows]).cpu()


def gradcheck(
    func: Callable[..., Any],
    inputs: Any,
    *,
    eps: float = 1e-6,
    atol: float = 1e-5,
    rtol: float = 1e-3,
    raise_exception: bool = True,
    check_forward_ad: bool = False,
    fast_mode: bool = False,
) -> bool:
    """Compares the Jacobian of `func` with finite differences, for each input that requires grad.

    The default tolerances are for float64. `fast_mode` compares it along one direction only.
    """
    inputs = _as_tuple(inputs)
    variables = {i: value for i, value in enumerate(inputs) if _is_variable(value)}
    if not variables or not is_grad_enabled():
        raise ValueError("gradcheck: it needs grad mode, and an input that requires grad")
    for position, variable in variables.items():
        function = _Partial(func, inputs, variable)
        if variable.numel() == 0 or function.result.numel() == 0:
            continue
        steps = _directions(len(_flat([variable])), fast_mode)
        weights = _directions(len(function.result), fast_mode)
        found = {"backward": steps @ _stacked(function.gradient, weights).T}
        if check_forward_ad:
            found["forward"] = _stacked(function.tangent, steps) @ weights.T
        differences = _ops.stack([function.difference(step, eps) for step in steps]).cpu()
        expected = differences @ weights.T
        for mode, jacobian in found.items():
            if jacobian.allclose(expected, rtol, atol):
                continue
            if not raise_exception:
                return False
            raise GradcheckError(
                f"the Jacobian for input {position} in {mode} mode is\n{jacobian}\n"
                f"but finite differences give\n{expected}"
            )
    return True


def gradgradcheck(
    func: Callable[..., Any], inputs: Any, grad_outputs: Any = None, **options: Any
) -> bool:
    """gradcheck, with its options, for the gradients of `func`."""
    inputs = _as_tuple(inputs)
    count = len(inputs)

    def outputs_with_history(*args: Any) -> list[Tensor]:
        return [output for output in _as_tuple(func(*args)) if _is_variable(output)]

    def gradients(*args: Any) -> tuple[Tensor, ...]:
        outputs = outputs_with_history(*args[:count])
        variables = filter(_is_variable, args[:count])
        return grad(outputs, variables, args[count:], create_graph=True, materialize_grads=True)

    if grad_outputs is None:
        generator = Generator().manual_seed(0)
        grad_outputs = [
            _shaped(_ops.randn(len(_flat([output])), generator=generator), output).requires_grad_()
            for output in outputs_with_history(*inputs)
        ]
    return gradcheck(gradients, (*inputs, *_as_tuple(grad_outputs)), **options)
