"""Scaling a loss, so that small gradients survive a backward pass in float16."""

from __future__ import annotations

import warnings
from collections import defaultdict
from collections.abc import Iterable, Mapping
from enum import Enum
from typing import TYPE_CHECKING, Any

from .._devices.accelerator import get_device_module
from .._ops import full
from .._tensor.tensor import Tensor
from .._threads.grad_mode import no_grad
from .._types.dtype import BY_NAME
from .._types.dtype_limits import finfo

if TYPE_CHECKING:
    from .._devices.device import device
    from ..optim import Optimizer

__all__ = ["GradScaler", "OptState"]

_FLOAT32 = BY_NAME["float32"]
_SETTINGS = ("growth_factor", "backoff_factor", "growth_interval")


class OptState(Enum):
    """How far an optimizer has come since the last `update`."""

    READY = 0
    UNSCALED = 1
    STEPPED = 2


def _refresh_per_optimizer_state() -> dict[str, Any]:
    return {"stage": OptState.READY, "found_inf_per_device": {}}


class GradScaler:
    """Call `scale(loss).backward()`, then `step` for each optimizer, and then `update`.

    A step whose gradients are not finite is skipped, and the scale shrinks by `backoff_factor`.
    After `growth_interval` good steps in a row it grows by `growth_factor`. A scaler that is not
    enabled changes nothing, and one for a missing device warns and is not enabled.
    """

    def __init__(
        self,
        device: str = "cuda",
        init_scale: float = 2.0**16,
        growth_factor: float = 2.0,
        backoff_factor: float = 0.5,
        growth_interval: int = 2000,
        enabled: bool = True,
    ) -> None:
        if enabled and not get_device_module(device).is_available():
            warnings.warn(f"GradScaler stays off, since there is no {device} device", stacklevel=2)
            enabled = False
        if enabled and not backoff_factor < 1 < growth_factor:
            raise AssertionError("growth_factor must be above 1, and backoff_factor below 1")
        self._device, self._enabled = device, enabled
        self._growth_factor, self._backoff_factor = growth_factor, backoff_factor
        self._growth_interval = growth_interval
        # The scale, and the count of good steps, become tensors where the first loss is.
        self._init_scale, self._init_growth_tracker = init_scale, 0
        self._scale: Tensor | None = None
        self._growth_tracker: Tensor | None = None
        self._per_optimizer_states: dict[int, Any] = defaultdict(_refresh_per_optimizer_state)

    def scale(self, outputs: Any) -> Any:
        """Multiplies a tensor by the scale, or each tensor in an iterable."""
        if not self._enabled:
            return outputs
        if isinstance(outputs, Tensor):
            if self._scale is None:
                self._lazy_init_scale_growth_tracker(outputs.device)
            return outputs * self._present_scale("scale").to(outputs.device)
        if isinstance(outputs, str) or not isinstance(outputs, Iterable):
            raise ValueError(f"scale: expected tensors, not {type(outputs).__name__}")
        scaled = map(self.scale, outputs)
        return type(outputs)(scaled) if isinstance(outputs, (list, tuple)) else scaled

    def unscale_(self, optimizer: Optimizer) -> None:
        """Divides the gradients by the scale before `step` would, for clipping them."""
        if not self._enabled:
            return
        scale = self._present_scale("unscale_")
        progress = self._per_optimizer_states[id(optimizer)]
        if progress["stage"] is not OptState.READY:
            last = "step" if progress["stage"] is OptState.STEPPED else "unscale_"
            raise RuntimeError(f"{last}() has already been called since the last update()")
        inverse, nothing_found = scale.reciprocal(), scale.new_zeros(())
        found = self._unscale_grads_(optimizer, inverse, nothing_found, False)
        progress.update(stage=OptState.UNSCALED, found_inf_per_device=found)

    def step(self, optimizer: Optimizer, *args: Any, **kwargs: Any) -> Any:
        """Unscales the gradients, unless that is done. If they are finite, it takes the step."""
        if not self._enabled:
            return optimizer.step(*args, **kwargs)
        if "closure" in kwargs:
            raise RuntimeError("an enabled GradScaler takes no closure")
        progress = self._per_optimizer_states[id(optimizer)]
        if progress["stage"] is not OptState.UNSCALED:
            self.unscale_(optimizer)
        if not (found := progress["found_inf_per_device"]):
            raise AssertionError("step: the optimizer has no gradient; call backward() first")
        result = None if any(found.values()) else optimizer.step(*args, **kwargs)
        progress["stage"] = OptState.STEPPED
        return result

    def update(self, new_scale: float | Tensor | None = None) -> None:
        """Ends an iteration: adapts the scale to what the steps have found, or else sets it."""
        if not self._enabled:
            return
        scale, good_steps = self._present_scale("update").item(), self._get_growth_tracker()
        progresses = self._per_optimizer_states.values()
        found = [flag for each in progresses for flag in each["found_inf_per_device"].values()]
        if new_scale is not None:
            scale = float(new_scale)
        elif not found:
            raise AssertionError("update: no gradient has been checked; call step() first")
        elif any(found):
            scale, good_steps = scale * self._backoff_factor, 0
        elif (good_steps := good_steps + 1) >= self._growth_interval:
            grown, good_steps = scale * self._growth_factor, 0
            scale = grown if grown <= finfo(_FLOAT32).max else scale
        self._store(scale, good_steps)
        self._per_optimizer_states.clear()

    def is_enabled(self) -> bool:
        return self._enabled

    def get_scale(self) -> float:
        if not self._enabled:
            return 1.0
        return self._init_scale if self._scale is None else float(self._scale)

    def get_growth_factor(self) -> float:
        return self._growth_factor

    def set_growth_factor(self, new_factor: float) -> None:
        self._growth_factor = new_factor

    def get_backoff_factor(self) -> float:
        return self._backoff_factor

    def set_backoff_factor(self, new_factor: float) -> None:
        self._backoff_factor = new_factor

    def get_growth_interval(self) -> int:
        return self._growth_interval

    def set_growth_interval(self, new_interval: int) -> None:
        self._growth_interval = new_interval

    def state_dict(self) -> dict[str, Any]:
        """It is empty if the scaler is not enabled."""
        if not self._enabled:
            return {}
        settings = {name: getattr(self, f"_{name}") for name in _SETTINGS}
        return {
            "scale": self.get_scale(),
            **settings,
            "_growth_tracker": self._get_growth_tracker(),
        }

    def load_state_dict(self, state_dict: Mapping[str, Any]) -> None:
        """A scaler that is not enabled ignores it."""
        if not self._enabled:
            return
        if not state_dict:
            raise RuntimeError("the state dict is empty, as that of a disabled GradScaler is")
        settings = {f"_{name}": state_dict[name] for name in _SETTINGS}
        self._store(float(state_dict["scale"]), int(state_dict["_growth_tracker"]))
        vars(self).update(settings)

    def __getstate__(self) -> dict[str, Any]:
        if not self._enabled:
            return dict(vars(self))
        if self._per_optimizer_states:
            raise AssertionError("a GradScaler cannot be pickled until update() has been called")
        numbers = {
            "_init_scale": self.get_scale(),
            "_init_growth_tracker": self._get_growth_tracker(),
        }
        return {**vars(self), **numbers, "_scale": None, "_growth_tracker": None}

    def _get_growth_tracker(self) -> int:
        if not self._enabled:
            return 0
        tracker = self._growth_tracker
        return self._init_growth_tracker if tracker is None else int(tracker)

    def _found_inf_per_device(self, optimizer: Optimizer) -> Any:
        return self._per_optimizer_states[id(optimizer)]["found_inf_per_device"]

    def _lazy_init_scale_growth_tracker(self, dev: device) -> None:
        self._scale = full((), self._init_scale, dtype=_FLOAT32, device=dev)
        self._growth_tracker = self._scale.new_full(
            (), self._init_growth_tracker, dtype=BY_NAME["int32"]
        )

    def _present_scale(self, caller: str) -> Tensor:
        if self._scale is None:
            raise AssertionError(f"{caller}: nothing is scaled yet; call scale(loss).backward()")
        return self._scale

    def _store(self, scale: float, good_steps: int) -> None:
        if self._scale is None or self._growth_tracker is None:
            self._init_scale, self._init_growth_tracker = scale, good_steps
        else:
            self._scale.fill_(scale)
            self._growth_tracker.fill_(good_steps)

    @no_grad()
    def _unscale_grads_(
        self, optimizer: Optimizer, inv_scale: Tensor, found_inf: Tensor, allow_fp16: bool
    ) -> dict[device, Tensor]:
        """Gives for each device a copy of `found_inf`, set to 1 if a gradient is not finite."""
        params = (param for group in optimizer.param_groups for param in group["params"])
        # A parameter that is listed twice must be unscaled once.
        grads = [param.grad for param in dict.fromkeys(params) if param.grad is not None]
        if not allow_fp16 and any(grad.dtype is BY_NAME["float16"] for grad in grads):
            raise ValueError("unscaled float16 gradients would vanish; keep float32 parameters")
        factor = inv_scale.item()
        found = {place: found_inf.to(place, copy=True) for place in {x.device for x in grads}}
        for grad in grads:
            found[grad.device].masked_fill_(~grad.mul_(factor).isfinite().all(), 1)
        return found
