"""Adafactor."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import ClassVar

from .._tensor.tensor import Tensor
from .._types.dtype_limits import finfo
from ._options import DESCENT, Check, between, non_negative, optional, several
from ._rule import Options, RuleOptimizer, State
from .optimizer import ParamsT

__all__ = ["Adafactor"]


class Adafactor(RuleOptimizer):
    """Keeps a matrix's mean squares only by row and by column, and steps relative to its size.

    `eps` has the least size of a gradient, by default the dtype's precision, and that of a
    parameter. `d` limits the root mean square of the scaled gradient.
    """

    __module__ = "c10lite.optim"
    _checks: ClassVar[dict[str, Check]] = {
        **DESCENT,
        "beta2_decay": between(-math.inf, 0),
        "eps": several(optional(non_negative), non_negative),
        "d": between(1, math.inf),
    }
    _moments = ("row_var", "col_var", "variance")
    _takes_complex = False

    def __init__(
        self,
        params: ParamsT,
        lr: float | Tensor = 1e-2,
        beta2_decay: float = -0.8,
        eps: tuple[float | None, float] = (None, 1e-3),
        d: float = 1.0,
        weight_decay: float = 0.0,
        *,
        foreach: bool | None = None,
        maximize: bool = False,
    ) -> None:
        defaults = {
            "lr": lr,
            "beta2_decay": beta2_decay,
            "eps": eps,
            "d": d,
            "weight_decay": weight_decay,
            "foreach": foreach,
            "maximize": maximize,
        }
        super().__init__(params, defaults)

    def _first_values(self, options: Options, param: Tensor) -> dict[str, float]:
        moments = ("row_var", "col_var") if param.dim() > 1 else ("variance",)
        return dict.fromkeys(("step", *moments), 0)

    def _shape_of(self, moment: str, param: Tensor) -> Sequence[int]:
        match moment, tuple(param.shape):
            case "row_var", (*batch, rows, _):
                return (*batch, rows, 1)
            case "col_var", (*batch, _, columns):
                return (*batch, 1, columns)
        return param.shape

    def _move(self, options: Options, param: Tensor, grad: Tensor, state: State) -> None:
        least_grad, least_param = options.eps
        if least_grad is None:
            least_grad = finfo(state.param_dtype).eps
        rate = _root_mean_square(param).clamp_(min=least_param) * min(options.lr, state.step**-0.5)
        if options.weight_decay:
            param.mul_(1 - options.lr * options.weight_decay)

        squares, weight = grad * grad, state.step**options.beta2_decay
        if grad.dim() > 1:
            rows = state.row_var.lerp_(squares.mean(-1, keepdim=True), weight)
            columns = state.col_var.lerp_(squares.mean(-2, keepdim=True), weight)
            variance = rows / rows.mean(-2, keepdim=True).clamp_(min=least_grad) * columns
        else:
            variance = state.variance.lerp_(squares, weight)
        scaled = variance.clamp(min=least_grad**2).rsqrt_().mul_(grad)
        excess = (_root_mean_square(scaled) / options.d).clamp_(min=1)
        param.addcmul_(scaled, rate / excess, value=-1)


def _root_mean_square(values: Tensor) -> Tensor:
    return values.norm() / math.sqrt(values.numel())
