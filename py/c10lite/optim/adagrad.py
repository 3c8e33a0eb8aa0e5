"""Adagrad."""

from __future__ import annotations

from typing import ClassVar

from .._tensor.tensor import Tensor
from ._options import DESCENT, Check, non_negative
from ._rule import Options, RuleOptimizer, State, apply_decay
from .optimizer import ParamsT

__all__ = ["Adagrad"]


class Adagrad(RuleOptimizer):
    """Divides the gradient by the root of the sum of all its squares so far.

    The state exists from the start, so that processes can share it.
    """

    _checks: ClassVar[dict[str, Check]] = {
        **DESCENT,
        **dict.fromkeys(("lr_decay", "initial_accumulator_value", "eps"), non_negative),
    }
    _moments = ("sum",)

    def __init__(
        self,
        params: ParamsT,
        lr: float | Tensor = 1e-2,
        lr_decay: float = 0,
        weight_decay: float = 0,
        initial_accumulator_value: float = 0,
        eps: float = 1e-10,
        foreach: bool | None = None,
        *,
        maximize: bool = False,
        differentiable: bool = False,
        fused: bool | None = None,
    ) -> None:
        defaults = {
            "lr": lr,
            "lr_decay": lr_decay,
            "weight_decay": weight_decay,
            "initial_accumulator_value": initial_accumulator_value,
            "eps": eps,
            "foreach": foreach,
            "maximize": maximize,
            "differentiable": differentiable,
            "fused": fused,
        }
        super().__init__(params, defaults)
        for group in self.param_groups:
            options = self._options(group)
            for param in group["params"]:
                first_values = self._first_values(options, param)
                self.state[param] = self._missing_state(first_values, param, {})

    def share_memory(self) -> None:
        """Moves the sums to memory that other processes can share."""
        for state in self.state.values():
            state["sum"].share_memory_()

    def _first_values(self, options: Options, param: Tensor) -> dict[str, float]:
        return {"step": 0, "sum": options.initial_accumulator_value}

    def _move(self, options: Options, param: Tensor, grad: Tensor, state: State) -> None:
        grad = apply_decay(options, param, grad)
        rate = options.lr / (1 + (state.step - 1) * options.lr_decay)
        state.sum.addcmul_(grad, grad)
        param.addcdiv_(grad, state.sum.sqrt() + options.eps, value=-rate)
