"""Adam."""

from __future__ import annotations

from typing import Any, ClassVar

from .._ops import adam_step_, fill_, full, where, zeros_like
from .._tensor.tensor import Tensor
from .._types.dtype import BY_NAME, get_default_dtype
from ._fused import FusedOptimizer, Update, check_buffer, moment_dtype, non_negative, number
from .optimizer import ParamsT

__all__ = ["Adam"]

_LEAST_FLOAT16 = 2.0**-24


class Adam(FusedOptimizer):
    """Steps by the running mean of the gradients, over the root of that of their squares.

    `foreach`, `fused` and `capturable` change nothing: a step is always fused.
    """

    _later_options: ClassVar[dict[str, Any]] = {
        **FusedOptimizer._later_options,
        "amsgrad": False,
        "capturable": False,
        "decoupled_weight_decay": False,
    }
    _moments = ("exp_avg", "exp_avg_sq", "max_exp_avg_sq")

    def __init__(
        self,
        params: ParamsT,
        lr: float | Tensor = 1e-3,
        betas: tuple[float | Tensor, float | Tensor] = (0.9, 0.999),
        eps: float = 1e-8,
        weight_decay: float = 0,
        amsgrad: bool = False,
        *,
        foreach: bool | None = None,
        maximize: bool = False,
        capturable: bool = False,
        differentiable: bool = False,
        fused: bool | None = None,
        decoupled_weight_decay: bool = False,
    ) -> None:
        defaults = {
            "lr": lr,
            "betas": tuple(betas),
            "eps": eps,
            "weight_decay": weight_decay,
            "amsgrad": amsgrad,
            "maximize": maximize,
            "foreach": foreach,
            "capturable": capturable,
            "differentiable": differentiable,
            "fused": fused,
            "decoupled_weight_decay": decoupled_weight_decay,
        }
        super().__init__(params, defaults)

    def _make_update(self, group: dict[str, Any]) -> Update:
        lr = non_negative(group, "lr")
        beta1, beta2 = _betas(group["betas"])
        eps = non_negative(group, "eps")
        weight_decay = non_negative(group, "weight_decay")
        amsgrad = group["amsgrad"]
        decoupled = bool(group["decoupled_weight_decay"])
        maximize = bool(group["maximize"])

        def update(param: Tensor, grad: Tensor) -> None:
            state = self.state[param]
            if "step" not in state:
                state.update(
                    step=_step_tensor(0), exp_avg=_new_moment(param), exp_avg_sq=_new_moment(param)
                )
            if amsgrad and "max_exp_avg_sq" not in state:
                state["max_exp_avg_sq"] = _new_moment(param)
            step = int(state["step"].item()) + 1
            adam_step_(
                param,
                state["exp_avg"],
                state["exp_avg_sq"],
                grad,
                step,
                lr,
                state["max_exp_avg_sq"] if amsgrad else None,
                beta1=beta1,
                beta2=beta2,
                eps=eps,
                weight_decay=weight_decay,
                decoupled=decoupled,
                maximize=maximize,
            )
            fill_(state["step"], step)

        return update

    def _accept_state(self, subject: str, param: Tensor, state: dict[str, Any]) -> None:
        for name in ("exp_avg", "exp_avg_sq", *state.keys() & {"max_exp_avg_sq"}):
            check_buffer(subject, param, state, name)
        step = number(f"'step' in {subject}", state.get("step"))
        if not (0 <= step < 2**62 and step.is_integer()):
            raise ValueError(f"'step' in {subject} must be a count, but is {step}")
        state["step"] = _step_tensor(step)

    def _validate_loaded(self) -> None:
        super()._validate_loaded()
        for group in self.param_groups:
            for param in group["params"]:
                if state := self.state.get(param):
                    _restore_lost_squares(state, *_betas(group["betas"]))


def _restore_lost_squares(state: dict[str, Any], beta1: float, beta2: float) -> None:
    """State that was kept in float16 can have a square of 0 beside a mean that is not.

    A step would divide that mean by eps alone. So the square becomes that of a steady gradient with
    the same mean, which moves the weight by about lr.
    """
    mean, square, step = state["exp_avg"], state["exp_avg_sq"], state["step"].item()
    if step > 0 and mean.dtype is square.dtype is BY_NAME["float32"]:
        is_lost = (square == 0) & (mean.abs() >= _LEAST_FLOAT16)
        steady = mean.square() * ((1 - beta2**step) / (1 - beta1**step) ** 2)
        where(is_lost, steady, square, out=square)


def _betas(given: Any) -> list[float]:
    betas = [number("a beta", beta) for beta in given]
    if len(betas) != 2 or min(betas) < 0 or max(betas) >= 1:
        raise ValueError(f"betas must be two numbers, at least 0 and below 1, but are {betas}")
    return betas


def _new_moment(param: Tensor) -> Tensor:
    return zeros_like(param, dtype=moment_dtype(param))


def _step_tensor(count: float) -> Tensor:
    """As PyTorch keeps it: on the CPU, and never of a half type, which would stop counting."""
    wide = BY_NAME["float64"]
    dtype = wide if get_default_dtype() is wide else BY_NAME["float32"]
    return full((), count, dtype=dtype, device="cpu")
