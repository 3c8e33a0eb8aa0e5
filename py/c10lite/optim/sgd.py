"""Stochastic gradient descent."""

from __future__ import annotations

from typing import Any, ClassVar

from .._ops import empty_like, sgd_step_
from .._tensor.tensor import Tensor
from ._options import DESCENT, Check, flag, non_negative, number
from ._rule import Options, RuleOptimizer, State, Update, apply_decay, moment_dtype
from .optimizer import ParamsT

__all__ = ["SGD"]


class SGD(RuleOptimizer):
    """Gradient descent with momentum.

    The momentum buffer starts as the first gradient, and then becomes
    `momentum * buffer + (1 - dampening) * gradient`.
    """

    _checks: ClassVar[dict[str, Check]] = {
        **DESCENT,
        "momentum": non_negative,
        "dampening": number,
        "nesterov": flag,
    }
    _scalars = ()
    _moments = ("momentum_buffer",)
    _switches: ClassVar[dict[str, str]] = {"momentum_buffer": "momentum"}

    def __init__(
        self,
        params: ParamsT,
        lr: float | Tensor = 1e-3,
        momentum: float = 0,
        dampening: float = 0,
        weight_decay: float | Tensor = 0,
        nesterov: bool = False,
        *,
        maximize: bool = False,
        foreach: bool | None = None,
        differentiable: bool = False,
        fused: bool | None = None,
    ) -> None:
        if nesterov and momentum == 0:
            raise ValueError("nesterov needs a momentum, and no dampening")
        defaults = {
            "lr": lr,
            "momentum": momentum,
            "dampening": dampening,
            "weight_decay": weight_decay,
            "nesterov": nesterov,
            "maximize": maximize,
            "foreach": foreach,
            "differentiable": differentiable,
            "fused": fused,
        }
        super().__init__(params, defaults)

    def _options(self, group: dict[str, Any]) -> Options:
        options = super()._options(group)
        options.nesterov &= options.momentum != 0  # one group may do without momentum
        if options.nesterov and options.dampening:
            raise ValueError("nesterov needs a momentum, and no dampening")
        return options

    def _move(self, options: Options, param: Tensor, grad: Tensor, state: State) -> None:
        grad = apply_decay(options, param, grad)
        if options.momentum:
            weight = 1 if state.is_new else 1 - options.dampening
            buffer = state.momentum_buffer.mul_(options.momentum).add_(grad, alpha=weight)
            grad = grad.add(buffer, alpha=options.momentum) if options.nesterov else buffer
        param.sub_(grad, alpha=options.lr)

    def _bind(self, options: Options) -> Update:
        if options.differentiable:
            return super()._bind(options)
        lr, momentum, dampening = options.lr, options.momentum, options.dampening
        weight_decay, nesterov, maximize = options.weight_decay, options.nesterov, options.maximize

        def update(param: Tensor, grad: Tensor) -> None:
            buffer = self.state[param].get("momentum_buffer") if momentum else None
            first_step = buffer is None and momentum != 0
            if first_step:
                buffer = empty_like(param, dtype=moment_dtype(param))
            sgd_step_(
                param,
                grad,
                lr,
                buffer,
                momentum=momentum,
                dampening=dampening,
                weight_decay=weight_decay,
                nesterov=nesterov,
                maximize=maximize,
                first_step=first_step,
            )
            if first_step:
                self.state[param]["momentum_buffer"] = buffer

        return update
