"""Adadelta."""

from __future__ import annotations

from typing import ClassVar

from .._tensor.tensor import Tensor
from ._options import DESCENT, Check, between, non_negative
from ._rule import Options, RuleOptimizer, State, apply_decay, average_squares
from .optimizer import ParamsT

__all__ = ["Adadelta"]


class Adadelta(RuleOptimizer):
    """Scales the gradient by the size of recent steps, over that of recent gradients."""

    _checks: ClassVar[dict[str, Check]] = {**DESCENT, "rho": between(0, 1), "eps": non_negative}
    _moments = ("square_avg", "acc_delta")

    def __init__(
        self,
        params: ParamsT,
        lr: float | Tensor = 1.0,
        rho: float = 0.9,
        eps: float = 1e-6,
        weight_decay: float = 0,
        foreach: bool | None = None,
        *,
        capturable: bool = False,
        maximize: bool = False,
        differentiable: bool = False,
    ) -> None:
        defaults = {
            "lr": lr,
            "rho": rho,
            "eps": eps,
            "weight_decay": weight_decay,
            "foreach": foreach,
            "capturable": capturable,
            "maximize": maximize,
            "differentiable": differentiable,
        }
        super().__init__(params, defaults)

    def _move(self, options: Options, param: Tensor, grad: Tensor, state: State) -> None:
        grad = apply_decay(options, param, grad)
        grad_size = (average_squares(state.square_avg, grad, options.rho) + options.eps).sqrt_()
        delta = ((state.acc_delta + options.eps).sqrt_() / grad_size).mul_(grad)
        average_squares(state.acc_delta, delta, options.rho)
        param.sub_(delta, alpha=options.lr)
