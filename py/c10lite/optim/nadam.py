"""NAdam."""

from __future__ import annotations

from typing import ClassVar

from .._tensor.tensor import Tensor
from ._options import ADAM, Check, flag, non_negative
from ._rule import Options, State
from .adam import AdamFamily
from .optimizer import ParamsT

__all__ = ["NAdam"]


class NAdam(AdamFamily):
    """Adam with Nesterov momentum, which rises from half of `betas[0]` to all of it."""

    _checks: ClassVar[dict[str, Check]] = {
        **ADAM,
        "momentum_decay": non_negative,
        "decoupled_weight_decay": flag,
    }
    _scalars = ("step", "mu_product")  # of the momenta of all steps so far

    def __init__(
        self,
        params: ParamsT,
        lr: float | Tensor = 2e-3,
        betas: tuple[float, float] = (0.9, 0.999),
        eps: float = 1e-8,
        weight_decay: float = 0,
        momentum_decay: float = 4e-3,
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
            "momentum_decay": momentum_decay,
            "decoupled_weight_decay": decoupled_weight_decay,
            "foreach": foreach,
            "maximize": maximize,
            "capturable": capturable,
            "differentiable": differentiable,
        }
        super().__init__(params, defaults)

    def _first_values(self, options: Options, param: Tensor) -> dict[str, float]:
        return {**super()._first_values(options, param), "mu_product": 1}

    def _move(self, options: Options, param: Tensor, grad: Tensor, state: State) -> None:
        beta1, beta2 = options.betas
        grad = self._average(options, param, grad, state)
        momentum, next_momentum = (
            beta1 * (1 - 0.5 * 0.96 ** (step * options.momentum_decay))
            for step in (state.step, state.step + 1)
        )
        product = state.mu_product.mul_(momentum).item()
        size = (state.exp_avg_sq / (1 - beta2**state.step)).sqrt_() + options.eps
        param.addcdiv_(grad, size, value=-options.lr * (1 - momentum) / (1 - product))
        ahead = next_momentum / (1 - product * next_momentum)
        param.addcdiv_(state.exp_avg, size, value=-options.lr * ahead)
