"""Adam."""

from __future__ import annotations

from typing import Any, ClassVar

from .._ops import adam_step_, add_
from .._tensor.tensor import Tensor
from ._options import ADAM, Check, flag
from ._rule import (
    Options,
    RuleOptimizer,
    State,
    Update,
    apply_decay,
    average_squares,
    restore_lost_squares,
)
from .optimizer import ParamsT

__all__ = ["Adam"]


class AdamFamily(RuleOptimizer):
    """The optimizers that keep running means of the gradients and of their squares."""

    _moments: ClassVar[tuple[str, ...]] = ("exp_avg", "exp_avg_sq")

    def _average(self, options: Options, param: Tensor, grad: Tensor, state: State) -> Tensor:
        """Applies the weight decay, updates both means, and returns the gradient that went in."""
        grad = apply_decay(options, param, grad)
        state.exp_avg.lerp_(grad, 1 - options.betas[0])
        average_squares(state.exp_avg_sq, grad, options.betas[1])
        return grad

    def _mend(self, options: Options, state: dict[str, Any]) -> None:
        step = state["step"].item()
        restore_lost_squares(state["exp_avg"], state["exp_avg_sq"], step, *options.betas)


class Adam(AdamFamily):
    """Steps by the running mean of the gradients, over the root of that of their squares."""

    _checks: ClassVar[dict[str, Check]] = {**ADAM, "amsgrad": flag, "decoupled_weight_decay": flag}
    _moments = ("exp_avg", "exp_avg_sq", "max_exp_avg_sq")
    _switches: ClassVar[dict[str, str]] = {"max_exp_avg_sq": "amsgrad"}

    def __init__(
        self,
        params: ParamsT,
        lr: float | Tensor = 1e-3,
        betas: tuple[float | Tensor, float | Tensor] = (0.9, 0.999),
        eps: float = 1e-8,
        weight_decay: float = 0,
        amsgrad: bool = False,
        *,
        foreach: bool | None = None,
        maximize: bool = False,
        capturable: bool = False,
        differentiable: bool = False,
        fused: bool | None = None,
        decoupled_weight_decay: bool = False,
    ) -> None:
        defaults = {
            "lr": lr,
            "betas": tuple(betas),
            "eps": eps,
            "weight_decay": weight_decay,
            "amsgrad": amsgrad,
            "foreach": foreach,
            "maximize": maximize,
            "capturable": capturable,
            "differentiable": differentiable,
            "fused": fused,
            "decoupled_weight_decay": decoupled_weight_decay,
        }
        super().__init__(params, defaults)

    def _move(self, options: Options, param: Tensor, grad: Tensor, state: State) -> None:
        beta1, beta2 = options.betas
        self._average(options, param, grad, state)
        square = state.exp_avg_sq
        if options.amsgrad:
            square = state.max_exp_avg_sq.copy_(state.max_exp_avg_sq.clone().maximum(square))
        size = (square / (1 - beta2**state.step)).sqrt_() + options.eps
        param.addcdiv_(state.exp_avg, size, value=-options.lr / (1 - beta1**state.step))

    def _bind(self, options: Options) -> Update:
        if options.differentiable:
            return super()._bind(options)
        lr, (beta1, beta2), eps, amsgrad = options.lr, options.betas, options.eps, options.amsgrad
        weight_decay, decoupled = options.weight_decay, options.decoupled_weight_decay
        maximize = options.maximize

        def update(param: Tensor, grad: Tensor) -> None:
            state = self.state[param]
            if "step" not in state or (amsgrad and "max_exp_avg_sq" not in state):
                state.update(self._missing_state(self._first_values(options, param), param, state))
            step = int(state["step"].item()) + 1
            adam_step_(
                param,
                state["exp_avg"],
                state["exp_avg_sq"],
                grad,
                step,
                lr,
                state["max_exp_avg_sq"] if amsgrad else None,
                beta1=beta1,
                beta2=beta2,
                eps=eps,
                weight_decay=weight_decay,
                decoupled=decoupled,
                maximize=maximize,
            )
            add_(state["step"], 1)  # a new number each step would churn the cache of scalars

        return update
