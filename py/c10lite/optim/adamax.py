"""Adamax."""

from __future__ import annotations

from .._tensor.tensor import Tensor
from ._options import ADAM
from ._rule import Options, RuleOptimizer, State, apply_decay
from .optimizer import ParamsT

__all__ = ["Adamax"]


class Adamax(RuleOptimizer):
    """Adam with a decaying maximum of the gradients in place of their root mean square."""

    _checks = ADAM
    _moments = ("exp_avg", "exp_inf")

    def __init__(
        self,
        params: ParamsT,
        lr: float | Tensor = 2e-3,
        betas: tuple[float, float] = (0.9, 0.999),
        eps: float = 1e-8,
        weight_decay: float = 0,
        foreach: bool | None = None,
        *,
        maximize: bool = False,
        differentiable: bool = False,
        capturable: bool = False,
    ) -> None:
        defaults = {
            "lr": lr,
            "betas": betas,
            "eps": eps,
            "weight_decay": weight_decay,
            "foreach": foreach,
            "maximize": maximize,
            "differentiable": differentiable,
            "capturable": capturable,
        }
        super().__init__(params, defaults)

    def _move(self, options: Options, param: Tensor, grad: Tensor, state: State) -> None:
        beta1, beta2 = options.betas
        grad = apply_decay(options, param, grad)
        state.exp_avg.lerp_(grad, 1 - beta1)
        state.exp_inf.copy_((state.exp_inf * beta2).maximum(grad.abs().add_(options.eps)))
        param.addcdiv_(state.exp_avg, state.exp_inf, value=-options.lr / (1 - beta1**state.step))
