"""RMSprop."""

from __future__ import annotations

from typing import Any, ClassVar

from .._tensor.tensor import Tensor
from ._options import DESCENT, Check, flag, non_negative
from ._rule import Options, RuleOptimizer, State, apply_decay, average_squares, restore_lost_squares
from .optimizer import ParamsT

__all__ = ["RMSprop"]


class RMSprop(RuleOptimizer):
    """Divides the gradient by its running root mean square, or if `centered`, by its deviation."""

    _checks: ClassVar[dict[str, Check]] = {
        **DESCENT,
        **dict.fromkeys(("alpha", "eps", "momentum"), non_negative),
        "centered": flag,
    }
    _moments = ("square_avg", "momentum_buffer", "grad_avg")
    _switches: ClassVar[dict[str, str]] = {"momentum_buffer": "momentum", "grad_avg": "centered"}

    def __init__(
        self,
        params: ParamsT,
        lr: float | Tensor = 1e-2,
        alpha: float = 0.99,
        eps: float = 1e-8,
        weight_decay: float = 0,
        momentum: float = 0,
        centered: bool = False,
        capturable: bool = False,
        foreach: bool | None = None,
        maximize: bool = False,
        differentiable: bool = False,
    ) -> None:
        defaults = {
            "lr": lr,
            "alpha": alpha,
            "eps": eps,
            "weight_decay": weight_decay,
            "momentum": momentum,
            "centered": centered,
            "capturable": capturable,
            "foreach": foreach,
            "maximize": maximize,
            "differentiable": differentiable,
        }
        super().__init__(params, defaults)

    def _move(self, options: Options, param: Tensor, grad: Tensor, state: State) -> None:
        grad = apply_decay(options, param, grad)
        variance = average_squares(state.square_avg, grad, options.alpha)
        if options.centered:
            mean = state.grad_avg.lerp_(grad, 1 - options.alpha)
            variance = variance.addcmul(mean, mean, value=-1)
        size = variance.sqrt() + options.eps
        if options.momentum:
            state.momentum_buffer.mul_(options.momentum).addcdiv_(grad, size)
            param.sub_(state.momentum_buffer, alpha=options.lr)
        else:
            param.addcdiv_(grad, size, value=-options.lr)

    def _mend(self, options: Options, state: dict[str, Any]) -> None:
        if (mean := state.get("grad_avg")) is not None:
            step = state["step"].item()
            restore_lost_squares(mean, state["square_avg"], step, options.alpha, options.alpha)
