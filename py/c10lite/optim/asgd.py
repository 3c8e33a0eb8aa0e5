"""Averaged stochastic gradient descent."""

from __future__ import annotations

from typing import ClassVar

from .._tensor.tensor import Tensor
from ._options import DESCENT, Check, non_negative, number
from ._rule import Options, RuleOptimizer, State, apply_decay
from .optimizer import ParamsT

__all__ = ["ASGD"]


class ASGD(RuleOptimizer):
    """Descends at a falling rate. The state "ax" averages the parameter from step `t0` on."""

    _checks: ClassVar[dict[str, Check]] = {
        **DESCENT,
        "lambd": non_negative,
        "alpha": number,
        "t0": number,
    }
    _scalars = ("step", "eta", "mu")  # the next step's rate, and its weight in the average
    _moments = ("ax",)

    def __init__(
        self,
        params: ParamsT,
        lr: float | Tensor = 1e-2,
        lambd: float = 1e-4,
        alpha: float = 0.75,
        t0: float = 1e6,
        weight_decay: float = 0,
        foreach: bool | None = None,
        maximize: bool = False,
        differentiable: bool = False,
        capturable: bool = False,
    ) -> None:
        defaults = {
            "lr": lr,
            "lambd": lambd,
            "alpha": alpha,
            "t0": t0,
            "weight_decay": weight_decay,
            "foreach": foreach,
            "maximize": maximize,
            "differentiable": differentiable,
            "capturable": capturable,
        }
        super().__init__(params, defaults)

    def _first_values(self, options: Options, param: Tensor) -> dict[str, float]:
        return {"step": 0, "eta": options.lr, "mu": 1, "ax": 0}

    def _move(self, options: Options, param: Tensor, grad: Tensor, state: State) -> None:
        grad = apply_decay(options, param, grad)
        rate = state.eta.item()
        param.mul_(1 - options.lambd * rate).sub_(grad, alpha=rate)
        state.ax.lerp_(param, state.mu.item())
        state.eta.fill_(options.lr / (1 + options.lambd * options.lr * state.step) ** options.alpha)
        state.mu.fill_(1 / max(1, state.step - options.t0))
