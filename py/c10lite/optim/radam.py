"""Rectified Adam."""

from __future__ import annotations

import math
from typing import ClassVar

from .._tensor.tensor import Tensor
from ._options import ADAM, Check, flag
from ._rule import Options, State
from .adam import AdamFamily
from .optimizer import ParamsT

__all__ = ["RAdam"]


class RAdam(AdamFamily):
    """Adam that divides by the mean square only once enough steps have gone into that."""

    _checks: ClassVar[dict[str, Check]] = {**ADAM, "decoupled_weight_decay": flag}

    def __init__(
        self,
        params: ParamsT,
        lr: float | Tensor = 1e-3,
        betas: tuple[float, float] = (0.9, 0.999),
        eps: float = 1e-8,
        weight_decay: float = 0,
        decoupled_weight_decay: bool = False,
        *,
        foreach: bool | None = None,
        maximize: bool = False,
        capturable: bool = False,
        differentiable: bool = False,
    ) -> None:
        defaults = {
            "lr": lr,
            "betas": betas,
            "eps": eps,
            "weight_decay": weight_decay,
            "decoupled_weight_decay": decoupled_weight_decay,
            "foreach": foreach,
            "maximize": maximize,
            "capturable": capturable,
            "differentiable": differentiable,
        }
        super().__init__(params, defaults)

    def _move(self, options: Options, param: Tensor, grad: Tensor, state: State) -> None:
        beta1, beta2 = options.betas
        self._average(options, param, grad, state)
        rate = options.lr / (1 - beta1**state.step)
        unbiasing = 1 - beta2**state.step
        # The length of the plain moving average that the mean square is worth: at most, and now.
        limit = 2 / (1 - beta2) - 1
        length = limit - 2 * state.step * beta2**state.step / unbiasing
        if length <= 5:
            param.sub_(state.exp_avg, alpha=rate)
            return
        rectifier = (length - 4) * (length - 2) * limit / ((limit - 4) * (limit - 2) * length)
        size = state.exp_avg_sq.sqrt() + options.eps
        param.addcdiv_(state.exp_avg, size, value=-rate * math.sqrt(rectifier * unbiasing))
