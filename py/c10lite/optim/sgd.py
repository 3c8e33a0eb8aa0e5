"""Stochastic gradient descent."""

from __future__ import annotations

from typing import Any, ClassVar

from .._ops import empty_like, sgd_step_
from .._tensor.tensor import Tensor
from ._fused import FusedOptimizer, Update, check_buffer, moment_dtype, non_negative, number
from .optimizer import ParamsT

__all__ = ["SGD"]


class SGD(FusedOptimizer):
    """Gradient descent with momentum. `foreach` and `fused` change nothing: a step is always fused.

    The momentum buffer starts as the first gradient, and then becomes
    `momentum * buffer + (1 - dampening) * gradient`.
    """

    _later_options: ClassVar[dict[str, Any]] = {**FusedOptimizer._later_options, "nesterov": False}
    _moments = ("momentum_buffer",)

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

    def _make_update(self, group: dict[str, Any]) -> Update:
        lr = non_negative(group, "lr")
        momentum = non_negative(group, "momentum")
        dampening = number("dampening", group["dampening"])
        weight_decay = non_negative(group, "weight_decay")
        nesterov = bool(group["nesterov"] and momentum)  # one group may do without momentum
        maximize = bool(group["maximize"])
        if nesterov and dampening:
            raise ValueError("nesterov needs a momentum, and no dampening")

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

    def _accept_state(self, subject: str, param: Tensor, state: dict[str, Any]) -> None:
        if state.get("momentum_buffer") is not None:
            check_buffer(subject, param, state, "momentum_buffer")
