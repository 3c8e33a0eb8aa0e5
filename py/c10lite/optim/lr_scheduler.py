"""Schedules for an optimizer's learning rates. Call `step()` after the optimizer's own.

To resume a run, make the optimizer and the scheduler first, and then load the state of both.
"""

from __future__ import annotations

import copy
import math
from collections.abc import Callable, Mapping, Sequence
from types import FunctionType
from typing import Any, ClassVar

from .optimizer import Optimizer, _require_keys

__all__ = ["CosineAnnealingLR", "LRScheduler", "LambdaLR", "StepLR"]


class LRScheduler:
    """The base of schedules. A subclass sets its attributes before `__init__`, and has `get_lr`.

    `last_epoch` counts the steps. Making a scheduler takes the first, which is number 0 unless
    `last_epoch` says where an earlier run stopped.
    """

    _settings: ClassVar[tuple[str, ...]] = ()  # what a state dict for this kind must have

    def __init__(self, optimizer: Optimizer, last_epoch: int = -1) -> None:
        groups = _groups_of(optimizer)
        for index, group in enumerate(groups):
            if last_epoch == -1:
                group.setdefault("initial_lr", copy.deepcopy(group["lr"]))
            elif "initial_lr" not in group:
                raise KeyError(
                    f"resuming from last_epoch={last_epoch} needs 'initial_lr' in parameter group "
                    f"{index}; load the optimizer's state first"
                )
        self.optimizer = optimizer
        self.base_lrs = [group["initial_lr"] for group in groups]
        self.last_epoch = last_epoch
        self._step_count = 0
        self._is_initial = True
        self.step()
        self._is_initial = False

    def get_lr(self) -> list[Any]:
        """For `step`: each group's rate at `last_epoch`, which has just gone up."""
        raise NotImplementedError(f"{type(self).__name__} does not define get_lr")

    def get_last_lr(self) -> list[Any]:
        """The rate that the last step gave each group."""
        return list(self._last_lr)

    def step(self) -> None:
        groups = self.optimizer.param_groups
        self.last_epoch += 1
        self._step_count += 1
        try:
            rates = list(self.get_lr())
            if len(rates) != len(groups):
                raise ValueError(
                    f"the schedule has {len(rates)} rates for {len(groups)} parameter groups"
                )
        except BaseException:
            self.last_epoch -= 1
            self._step_count -= 1
            raise
        for group, rate in zip(groups, rates, strict=True):
            group["lr"] = rate
        self._last_lr = rates

    def state_dict(self) -> dict[str, Any]:
        """Every attribute but the optimizer."""
        return {name: value for name, value in vars(self).items() if name != "optimizer"}

    def load_state_dict(self, state_dict: Mapping[str, Any]) -> None:
        """Takes the attributes. The current rates come with the optimizer's own state."""
        self._check_state(state_dict)
        vars(self).update(state_dict)

    def _check_state(self, state_dict: Mapping[str, Any]) -> None:
        subject = f"the state dict for {type(self).__name__}"
        _require_keys(subject, state_dict, "last_epoch", "base_lrs", *self._settings)
        if len(state_dict["base_lrs"]) != len(self.base_lrs):
            raise ValueError(
                f"{subject} is for {len(state_dict['base_lrs'])} parameter groups, "
                f"not {len(self.base_lrs)}"
            )


_LRScheduler = LRScheduler  # the name that older subclasses know


class StepLR(LRScheduler):
    """Multiplies the rates by `gamma` after every `step_size` steps."""

    _settings = ("step_size", "gamma")

    def __init__(
        self, optimizer: Optimizer, step_size: int, gamma: float = 0.1, last_epoch: int = -1
    ) -> None:
        self.step_size = _positive("step_size", step_size)
        self.gamma = gamma
        super().__init__(optimizer, last_epoch)

    def get_lr(self) -> list[Any]:
        is_due = self.last_epoch != 0 and self.last_epoch % self.step_size == 0
        rates = [group["lr"] for group in self.optimizer.param_groups]
        return [rate * self.gamma for rate in rates] if is_due else rates


class CosineAnnealingLR(LRScheduler):
    """Lowers the rates to `eta_min` along half a cosine of `T_max` steps, and then raises them.

    Each rate follows from the one before, so a change that something else makes to it is kept.
    """

    _settings = ("T_max", "eta_min")

    def __init__(
        self, optimizer: Optimizer, T_max: int, eta_min: float = 0.0, last_epoch: int = -1
    ) -> None:
        self.T_max = _positive("T_max", T_max)
        self.eta_min = eta_min
        super().__init__(optimizer, last_epoch)

    def get_lr(self) -> list[Any]:
        rates = [group["lr"] for group in self.optimizer.param_groups]
        if self._is_initial:
            return rates
        if (self.last_epoch - 1) % (2 * self.T_max) == self.T_max:
            # At the bottom there is no height to scale.
            rise = 1 - math.cos(math.pi / self.T_max)
            pairs = zip(rates, self.base_lrs, strict=False)
            return [rate + (base - self.eta_min) * rise / 2 for rate, base in pairs]
        ratio = self._height(self.last_epoch) / self._height(self.last_epoch - 1)
        return [ratio * (rate - self.eta_min) + self.eta_min for rate in rates]

    def _height(self, epoch: int) -> float:
        return 1 + math.cos(math.pi * epoch / self.T_max)


class LambdaLR(LRScheduler):
    """Sets each rate to its first value times `lr_lambda(last_epoch)`.

    `lr_lambda` is one function, or a list with one for each group. A state dict holds no function,
    but does hold the attributes of a callable object.
    """

    _settings = ("lr_lambdas",)

    def __init__(
        self,
        optimizer: Optimizer,
        lr_lambda: Callable[[int], float] | Sequence[Callable[[int], float]],
        last_epoch: int = -1,
    ) -> None:
        count = len(_groups_of(optimizer))
        self.lr_lambdas = (
            list(lr_lambda) if isinstance(lr_lambda, Sequence) else [lr_lambda] * count
        )
        if len(self.lr_lambdas) != count:
            raise ValueError(f"expected {count} lr_lambdas, but got {len(self.lr_lambdas)}")
        super().__init__(optimizer, last_epoch)

    def get_lr(self) -> list[Any]:
        pairs = zip(self.base_lrs, self.lr_lambdas, strict=True)
        return [base * factor(self.last_epoch) for base, factor in pairs]

    def state_dict(self) -> dict[str, Any]:
        attributes = [
            None if isinstance(factor, FunctionType) else dict(getattr(factor, "__dict__", {}))
            for factor in self.lr_lambdas
        ]
        return {**super().state_dict(), "lr_lambdas": attributes}

    def load_state_dict(self, state_dict: Mapping[str, Any]) -> None:
        self._check_state(state_dict)
        pairs = zip(self.lr_lambdas, state_dict["lr_lambdas"], strict=True)
        updates = [(vars(factor), dict(saved)) for factor, saved in pairs if saved]
        super().load_state_dict({**state_dict, "lr_lambdas": self.lr_lambdas})
        for attributes, saved in updates:
            attributes.update(saved)


def _groups_of(optimizer: Optimizer) -> list[dict[str, Any]]:
    if not isinstance(optimizer, Optimizer):
        raise TypeError(f"expected an Optimizer, not {type(optimizer).__name__}")
    return optimizer.param_groups


def _positive(name: str, value: int) -> int:
    if not value > 0:
        raise ValueError(f"{name} must be positive, but is {value}")
    return value
