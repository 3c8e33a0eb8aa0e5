"""Muon."""

from __future__ import annotations

import math
from typing import Any, ClassVar

from .._tensor.tensor import Tensor
from ._options import Check, count, flag, non_negative, number, one_of, several
from ._rule import Options, RuleOptimizer, State
from .optimizer import ParamsT

__all__ = ["Muon"]


class Muon(RuleOptimizer):
    """For matrices: steps by the running mean of the gradients, made nearly orthogonal.

    `adjust_lr_fn` scales the rate by the shape. With "match_rms_adamw", a rate for AdamW fits.
    """

    __module__ = "c10lite.optim"
    _checks: ClassVar[dict[str, Check]] = {
        **dict.fromkeys(("lr", "weight_decay", "momentum", "eps"), non_negative),
        "nesterov": flag,
        "ns_coefficients": several(number, number, number),
        "ns_steps": count,
        "adjust_lr_fn": one_of(None, "original", "match_rms_adamw"),
    }
    _scalars = ()
    _moments = ("momentum_buffer",)
    _takes_complex = False

    def __init__(
        self,
        params: ParamsT,
        lr: float | Tensor = 1e-3,
        weight_decay: float = 0.1,
        momentum: float = 0.95,
        nesterov: bool = True,
        ns_coefficients: tuple[float, float, float] = (3.4445, -4.775, 2.0315),
        eps: float = 1e-7,
        ns_steps: int = 5,
        adjust_lr_fn: str | None = None,
    ) -> None:
        defaults = {
            "lr": lr,
            "weight_decay": weight_decay,
            "momentum": momentum,
            "nesterov": nesterov,
            "ns_coefficients": ns_coefficients,
            "eps": eps,
            "ns_steps": ns_steps,
            "adjust_lr_fn": adjust_lr_fn,
        }
        super().__init__(params, defaults)

    def _options(self, group: dict[str, Any]) -> Options:
        for param in group.get("params", ()):
            if param.dim() != 2:
                raise ValueError(f"Muon takes only 2D parameters, not shape {list(param.shape)}")
        options = super()._options(group)
        if options.ns_steps >= 100:
            raise ValueError(f"ns_steps must be below 100, but is {options.ns_steps}")
        return options

    def _move(self, options: Options, param: Tensor, grad: Tensor, state: State) -> None:
        mean = state.momentum_buffer.lerp_(grad, 1 - options.momentum)
        direction = grad.lerp(mean, options.momentum) if options.nesterov else mean
        rows, columns = param.shape
        if options.adjust_lr_fn == "match_rms_adamw":
            scale = 0.2 * math.sqrt(max(rows, columns))
        else:
            scale = math.sqrt(max(1, rows / max(1, columns)))
        param.mul_(1 - options.lr * options.weight_decay)
        param.sub_(_orthogonalized(direction, options), alpha=options.lr * scale)


def _orthogonalized(matrix: Tensor, options: Options) -> Tensor:
    """Newton-Schulz iteration, in bfloat16, which brings the singular values near 1."""
    if matrix.size(0) > matrix.size(1):  # the Gram matrix of the transpose is smaller
        return _orthogonalized(matrix.t(), options).t()
    linear, cubic, quintic = options.ns_coefficients
    matrix = matrix.bfloat16()
    matrix = matrix / matrix.norm().clamp_(min=options.eps)
    for _ in range(options.ns_steps):
        gram = matrix @ matrix.t()
        polynomial = gram.addmm(gram, gram, beta=cubic, alpha=quintic)
        matrix = matrix.addmm(polynomial, matrix, beta=linear)
    return matrix
