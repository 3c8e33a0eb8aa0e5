"""The base of the optimizers that update each parameter by one op."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, ClassVar

from .._binding.handles import wrap
from .._binding.native import NONE, lib, own
from .._tensor.tensor import Tensor
from .._threads.grad_mode import enable_grad, no_grad
from .._types.dtype import BY_NAME, dtype
from .optimizer import Optimizer, ParamsT, _params_in, _require_keys, _widened

Update = Callable[[Tensor, Tensor], None]  # takes a parameter and its gradient


class FusedOptimizer(Optimizer):
    # The options that a checkpoint from an older PyTorch may lack, with what they were then.
    _later_options: ClassVar[dict[str, Any]] = {
        "maximize": False,
        "foreach": None,
        "differentiable": False,
        "fused": None,
    }
    _moments: ClassVar[tuple[str, ...]] = ()  # the keys of the state that is shaped as a parameter

    def __init__(self, params: ParamsT, defaults: dict[str, Any]) -> None:
        if defaults["fused"] and defaults["foreach"]:
            raise RuntimeError("`fused` and `foreach` cannot both be True")
        self._validate_group(defaults)
        super().__init__(params, defaults)

    def step(self, closure: Callable[[], Any] | None = None) -> Any:
        """Updates each parameter that has a gradient. Returns what `closure`, run first, does."""
        loss = None
        if closure is not None:
            with enable_grad():
                loss = closure()
        # Options may be set at any time, and a bad one must not stop a step halfway.
        updates = [self._checked_update(group) for group in self.param_groups]
        with no_grad():
            for group, update in zip(self.param_groups, updates, strict=True):
                for param in group["params"]:
                    # Quicker than `param.grad`, which must give the same object each time.
                    if (grad := own(lib.c10l_grad, param._handle)) != NONE:
                        update(param, wrap(grad))
        return loss

    def _make_update(self, group: dict[str, Any]) -> Update:
        """Checks the group's options, and binds them."""
        raise NotImplementedError

    def _accept_state(self, subject: str, param: Tensor, state: dict[str, Any]) -> None:
        """Checks the state that was loaded for a parameter."""
        raise NotImplementedError

    def _checked_update(self, group: dict[str, Any]) -> Update:
        if group["differentiable"]:
            raise NotImplementedError(
                "differentiable=True is not supported: a step has no gradient"
            )
        return self._make_update(group)

    def _validate_group(self, group: dict[str, Any]) -> None:
        self._checked_update(group)

    def _validate_loaded(self) -> None:
        for index, group in enumerate(self.param_groups):
            try:
                self._validate_group(group)
            except KeyError as error:
                raise ValueError(
                    f"saved group {index} has no option {error}, which {type(self).__name__} needs"
                ) from None
        for number, param in enumerate(_params_in(self.param_groups)):
            subject = f"the saved state of parameter {number}"
            _require_keys(subject, self.state.get(param, {}))
            if self.state.get(param):
                self._accept_state(subject, param, self.state[param])

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        for group in self.param_groups:
            for name, value in self._later_options.items():
                group.setdefault(name, value)
        for param in _params_in(self.param_groups):
            if isinstance(kept := self.state.get(param), dict):
                for name in self._moments:
                    if isinstance(moment := kept.get(name), Tensor) and moment.dtype is param.dtype:
                        kept[name] = moment.to(moment_dtype(param))


def moment_dtype(param: Tensor) -> dtype:
    """Small moments would vanish in float16, and large ones overflow. bfloat16 has the range."""
    return param.dtype if param.dtype is BY_NAME["bfloat16"] else _widened(param.dtype)


def number(name: str, value: Any) -> float:
    """A number, or a tensor with one element, as a finite float."""
    if isinstance(value, Tensor):
        if value.numel() != 1:
            raise ValueError(f"a tensor for {name} must have 1 element, not {value.numel()}")
    elif not hasattr(value, "__float__"):
        raise TypeError(f"{name} must be a number, not {type(value).__name__}")
    result = float(value)
    if not math.isfinite(result):
        raise ValueError(f"{name} must be finite, but is {result}")
    return result


def non_negative(group: dict[str, Any], name: str) -> float:
    value = number(name, group[name])
    if value < 0:
        raise ValueError(f"{name} must be at least 0, but is {value}")
    return value


def check_buffer(subject: str, param: Tensor, state: dict[str, Any], name: str) -> None:
    if name not in state:
        raise ValueError(f"{subject} has no {name!r}")
    buffer = state[name]
    if not isinstance(buffer, Tensor):
        kind = f"{type(buffer).__module__}.{type(buffer).__name__}"
        raise TypeError(f"in {subject}, {name!r} must be a c10lite.Tensor, not {kind}")
    if buffer.shape != param.shape or buffer.dtype not in (param.dtype, _widened(param.dtype)):
        raise ValueError(
            f"in {subject}, {name!r} is {buffer.dtype} of shape {list(buffer.shape)}, "
            f"but the parameter is {param.dtype} of shape {list(param.shape)}"
        )
