"""Resilient backpropagation."""

from __future__ import annotations

from typing import Any, ClassVar

from .._ops import ones_like
from .._tensor.tensor import Tensor
from ._options import Check, flag, non_negative, number, several
from ._rule import Options, RuleOptimizer, State
from .optimizer import ParamsT

__all__ = ["Rprop"]


class Rprop(RuleOptimizer):
    """Steps by the gradient's sign. An element's step grows while that holds, and else shrinks."""

    _checks: ClassVar[dict[str, Check]] = {
        "lr": non_negative,
        "etas": several(number, number),
        "step_sizes": several(number, number),
        "maximize": flag,
    }
    _moments = ("prev", "step_size")

    def __init__(
        self,
        params: ParamsT,
        lr: float | Tensor = 1e-2,
        etas: tuple[float, float] = (0.5, 1.2),
        step_sizes: tuple[float, float] = (1e-6, 50),
        *,
        capturable: bool = False,
        foreach: bool | None = None,
        maximize: bool = False,
        differentiable: bool = False,
    ) -> None:
        defaults = {
            "lr": lr,
            "etas": etas,
            "step_sizes": step_sizes,
            "capturable": capturable,
            "foreach": foreach,
            "maximize": maximize,
            "differentiable": differentiable,
        }
        super().__init__(params, defaults)

    def _options(self, group: dict[str, Any]) -> Options:
        options = super()._options(group)
        if not 0 < options.etas[0] < 1 < options.etas[1]:
            raise ValueError(f"etas must have 0 < first < 1 < second, but are {options.etas}")
        return options

    def _first_values(self, options: Options, param: Tensor) -> dict[str, float]:
        return {"step": 0, "prev": 0, "step_size": options.lr}

    def _move(self, options: Options, param: Tensor, grad: Tensor, state: State) -> None:
        shrinking, growth = options.etas
        agreement = grad.detach() * state.prev.detach()
        has_turned = agreement < 0
        factor = ones_like(agreement).masked_fill_(agreement > 0, growth)
        state.step_size.mul_(factor.masked_fill_(has_turned, shrinking)).clamp_(*options.step_sizes)
        state.prev.copy_(grad).masked_fill_(has_turned, 0)  # it rests for a step after a turn
        param.addcmul_(state.prev.sign(), state.step_size, value=-1)
