"""Schedules for an optimizer's learning rates. Call `step()` after the optimizer's own.

To resume a run, make the optimizer and the scheduler first, and then load the state of both.
"""

from __future__ import annotations

import math
import warnings
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from itertools import pairwise
from types import FunctionType
from typing import Any, ClassVar, SupportsFloat

from .._binding.publish import real_module
from .._tensor.tensor import Tensor
from ._options import between, one_of
from .optimizer import Optimizer, _require_keys

__all__ = [
    "ChainedScheduler",
    "ConstantLR",
    "CosineAnnealingLR",
    "CosineAnnealingWarmRestarts",
    "CyclicLR",
    "ExponentialLR",
    "LRScheduler",
    "LambdaLR",
    "LinearLR",
    "MultiStepLR",
    "MultiplicativeLR",
    "OneCycleLR",
    "PolynomialLR",
    "ReduceLROnPlateau",
    "SequentialLR",
    "StepLR",
]

_PerGroup = float | Sequence[float]  # one value for all parameter groups, or one for each
_fraction = between(0, 1)


class LRScheduler:
    """The base of schedules. A subclass sets its attributes before `__init__`, and has `get_lr`.

    `last_epoch` counts the steps. Making a scheduler takes the first, which is number 0 unless
    `last_epoch` says where an earlier run stopped.
    """

    # What a state dict for this kind must have, besides the lists with an item for each group.
    _settings: ClassVar[tuple[str, ...]] = ("last_epoch",)
    _group_lists: ClassVar[tuple[str, ...]] = ("base_lrs",)
    _is_initial = False
    _get_lr_called_within_step = False

    def __init__(self, optimizer: Optimizer, last_epoch: int = -1) -> None:
        groups = _groups_of(optimizer)
        for index, group in enumerate(groups):
            if last_epoch == -1:
                group.setdefault("initial_lr", _snapshot(group["lr"]))
            elif "initial_lr" not in group:
                raise KeyError(
                    f"resuming from last_epoch={last_epoch} needs 'initial_lr' in parameter group "
                    f"{index}; load the optimizer's state first"
                )
        self.optimizer = optimizer
        self.base_lrs = [_snapshot(group["initial_lr"]) for group in groups]
        self.last_epoch = last_epoch
        self._initial_step()

    def get_lr(self) -> list[Any]:
        """For `step`: each group's rate at `last_epoch`, which has just gone up."""
        raise NotImplementedError(f"{type(self).__name__} does not define get_lr")

    def get_last_lr(self) -> list[Any]:
        """The rate that the last step gave each group."""
        return list(self._last_lr)

    def step(self, epoch: int | None = None) -> None:
        """Sets the rates of the next step. With `epoch`, which is deprecated, those of that one."""
        if epoch is not None:
            warnings.warn("`epoch` is deprecated; call step() without it", stacklevel=2)
        self._step_count += 1
        try:
            self._update_lr(epoch)
        except BaseException:
            self._step_count -= 1
            raise

    def _initial_step(self) -> None:
        self._step_count = 0
        self._is_initial = True
        try:
            self.step()
        finally:
            self._is_initial = False

    def _start_over(self) -> None:
        """Takes step 0 again, from the present rates."""
        self.last_epoch = -1
        self._initial_step()

    def _take_turn(self) -> None:
        """Sets the rates of step 0, whatever they were, at a milestone of a `SequentialLR`."""
        self._update_lr(0)

    def _update_lr(self, epoch: Any = None) -> None:
        """A jump to `epoch` cannot build on the last rates, so it prefers a closed form."""
        before = self.last_epoch
        self.last_epoch = self.last_epoch + 1 if epoch is None else epoch
        closed_form = None if epoch is None else getattr(self, "_get_closed_form_lr", None)
        try:
            self._set_rates_by(closed_form or self.get_lr)
        except BaseException:
            self.last_epoch = before
            raise

    def _set_rates_by(self, get_rates: Callable[[], Iterable[Any]]) -> None:
        self._get_lr_called_within_step = True
        try:
            rates = list(get_rates())
        finally:
            self._get_lr_called_within_step = False
        groups = self.optimizer.param_groups
        if len(rates) != len(groups):
            raise ValueError(
                f"the schedule has {len(rates)} rates for {len(groups)} parameter groups"
            )
        for group, rate in zip(groups, rates, strict=True):
            _update_param_group_val(group, "lr", rate)
        self._last_lr = self._rates()

    def _rates(self) -> list[Any]:
        return _param_groups_val_list(self.optimizer, "lr")

    def _rates_times(self, factor: float) -> list[Any]:
        return [rate * factor for rate in self._rates()]

    def _bases_times(self, factor: float) -> list[Any]:
        return [base * factor for base in self.base_lrs]

    def state_dict(self) -> dict[str, Any]:
        """Every attribute but the optimizer."""
        return {name: value for name, value in vars(self).items() if name != "optimizer"}

    def load_state_dict(self, state_dict: Mapping[str, Any]) -> None:
        """Takes the attributes. The current rates come with the optimizer's own state."""
        self._check_state(state_dict)
        vars(self).update(state_dict)

    def _check_state(self, state_dict: Mapping[str, Any]) -> None:
        subject = f"the state dict for {type(self).__name__}"
        _require_keys(subject, state_dict, *self._settings, *self._group_lists)
        for name in self._group_lists:
            if (saved := len(state_dict[name])) != (own := len(getattr(self, name))):
                raise ValueError(f"{subject} is for {saved} parameter groups, not {own}")


_LRScheduler = LRScheduler  # the name that older subclasses know


class StepLR(LRScheduler):
    """Multiplies the rates by `gamma` after every `step_size` steps."""

    _settings = ("last_epoch", "step_size", "gamma")

    def __init__(
        self, optimizer: Optimizer, step_size: int, gamma: float = 0.1, last_epoch: int = -1
    ) -> None:
        self.step_size = _positive("step_size", step_size)
        self.gamma = gamma
        super().__init__(optimizer, last_epoch)

    def get_lr(self) -> list[Any]:
        is_due = self.last_epoch != 0 and self.last_epoch % self.step_size == 0
        return self._rates_times(self.gamma if is_due else 1)

    def _get_closed_form_lr(self) -> list[Any]:
        return self._bases_times(self.gamma ** (self.last_epoch // self.step_size))


class MultiStepLR(LRScheduler):
    """Multiplies the rates by `gamma` at each of the steps in `milestones`."""

    _settings = ("last_epoch", "milestones", "gamma")

    def __init__(
        self,
        optimizer: Optimizer,
        milestones: Iterable[int],
        gamma: float = 0.1,
        last_epoch: int = -1,
    ) -> None:
        self.milestones = Counter(milestones)
        self.gamma = gamma
        super().__init__(optimizer, last_epoch)

    def get_lr(self) -> list[Any]:
        return self._rates_times(self.gamma ** self.milestones.get(self.last_epoch, 0))

    def _get_closed_form_lr(self) -> list[Any]:
        passed = sum(times for epoch, times in self.milestones.items() if epoch <= self.last_epoch)
        return self._bases_times(self.gamma**passed)


class ExponentialLR(LRScheduler):
    """Multiplies the rates by `gamma` at every step."""

    _settings = ("last_epoch", "gamma")

    def __init__(self, optimizer: Optimizer, gamma: float, last_epoch: int = -1) -> None:
        self.gamma = gamma
        super().__init__(optimizer, last_epoch)

    def get_lr(self) -> list[Any]:
        return self._rates_times(1 if self._is_initial else self.gamma)

    def _get_closed_form_lr(self) -> list[Any]:
        return self._bases_times(self.gamma**self.last_epoch)


class ConstantLR(LRScheduler):
    """Scales the rates by `factor` for the first `total_iters` steps."""

    _settings = ("last_epoch", "factor", "total_iters")

    def __init__(
        self,
        optimizer: Optimizer,
        factor: float = 1 / 3,
        total_iters: int = 5,
        last_epoch: int = -1,
    ) -> None:
        self.factor = _fraction("factor", factor)
        self.total_iters = total_iters
        super().__init__(optimizer, last_epoch)

    def get_lr(self) -> list[Any]:
        if self.last_epoch == 0:
            return self._rates_times(self.factor)
        return self._rates_times(1 / self.factor if self.last_epoch == self.total_iters else 1)

    def _get_closed_form_lr(self) -> list[Any]:
        return self._bases_times(self.factor if self.last_epoch < self.total_iters else 1)


class LinearLR(LRScheduler):
    """Scales the rates by a factor that goes straight from `start_factor` to `end_factor`."""

    _settings = ("last_epoch", "start_factor", "end_factor", "total_iters")

    def __init__(
        self,
        optimizer: Optimizer,
        start_factor: float = 1 / 3,
        end_factor: float = 1.0,
        total_iters: int = 5,
        last_epoch: int = -1,
    ) -> None:
        self.start_factor = _fraction("start_factor", _positive("start_factor", start_factor))
        self.end_factor = _fraction("end_factor", end_factor)
        self.total_iters = total_iters
        super().__init__(optimizer, last_epoch)

    def get_lr(self) -> list[Any]:
        if self.last_epoch == 0:
            return self._rates_times(self.start_factor)
        if self._is_initial or self.last_epoch > self.total_iters:
            return self._rates()
        return self._rates_times(self._factor(self.last_epoch) / self._factor(self.last_epoch - 1))

    def _get_closed_form_lr(self) -> list[Any]:
        return self._bases_times(self._factor(self.last_epoch))

    def _factor(self, epoch: int) -> float:
        progress = min(epoch, self.total_iters) / self.total_iters
        return float(_along_line(self.start_factor, self.end_factor, progress))


class PolynomialLR(LRScheduler):
    """Scales the rates by `(1 - last_epoch / total_iters) ** power`, down to 0."""

    _settings = ("last_epoch", "total_iters", "power")

    def __init__(
        self, optimizer: Optimizer, total_iters: int = 5, power: float = 1.0, last_epoch: int = -1
    ) -> None:
        self.total_iters = total_iters
        self.power = power
        super().__init__(optimizer, last_epoch)

    def get_lr(self) -> list[Any]:
        if self._is_initial or self.last_epoch > self.total_iters:
            return self._rates()
        ratio = self._remaining(self.last_epoch) / self._remaining(self.last_epoch - 1)
        return self._rates_times(ratio**self.power)

    def _get_closed_form_lr(self) -> list[Any]:
        return self._bases_times(self._remaining(self.last_epoch) ** self.power)

    def _remaining(self, epoch: int) -> float:
        return 1 - min(epoch, self.total_iters) / self.total_iters


class CosineAnnealingLR(LRScheduler):
    """Lowers the rates to `eta_min` along half a cosine of `T_max` steps, and then raises them.

    Each rate follows from the one before, so a change that something else makes to it is kept.
    """

    _settings = ("last_epoch", "T_max", "eta_min")

    def __init__(
        self, optimizer: Optimizer, T_max: int, eta_min: float = 0.0, last_epoch: int = -1
    ) -> None:
        self.T_max = _positive("T_max", T_max)
        self.eta_min = eta_min
        super().__init__(optimizer, last_epoch)

    def get_lr(self) -> list[Any]:
        rates = self._rates()
        if self._is_initial:
            return rates
        if (self.last_epoch - 1) % (2 * self.T_max) == self.T_max:
            # At the bottom there is no height to scale.
            rise = 1 - math.cos(math.pi / self.T_max)
            pairs = zip(rates, self.base_lrs, strict=False)
            return [rate + (base - self.eta_min) * rise / 2 for rate, base in pairs]
        ratio = self._height(self.last_epoch) / self._height(self.last_epoch - 1)
        return [ratio * (rate - self.eta_min) + self.eta_min for rate in rates]

    def _get_closed_form_lr(self) -> list[Any]:
        progress = self.last_epoch / self.T_max
        return [_along_cosine(base, self.eta_min, progress) for base in self.base_lrs]

    def _height(self, epoch: int) -> float:
        return 1 + math.cos(math.pi * epoch / self.T_max)


class CosineAnnealingWarmRestarts(LRScheduler):
    """Lowers the rates along half a cosine of `T_0` steps, and then starts over from the top.

    Each period is `T_mult` times the one before. `T_cur` of this one's `T_i` steps are done.
    """

    _settings = ("last_epoch", "T_0", "T_i", "T_mult", "T_cur", "eta_min")

    def __init__(
        self,
        optimizer: Optimizer,
        T_0: int,
        T_mult: int = 1,
        eta_min: float = 0.0,
        last_epoch: int = -1,
    ) -> None:
        self.T_0 = self.T_i = _positive_int("T_0", T_0)
        self.T_mult = _positive_int("T_mult", T_mult)
        if not isinstance(eta_min, (int, float)):
            raise ValueError(f"eta_min must be a number, not {type(eta_min).__name__}")
        self.eta_min = eta_min
        self.T_cur: float = last_epoch
        super().__init__(optimizer, last_epoch)

    def get_lr(self) -> list[Any]:
        return [_along_cosine(base, self.eta_min, self.T_cur / self.T_i) for base in self.base_lrs]

    def step(self, epoch: float | None = None) -> None:
        """Goes to the next epoch, or to `epoch`, which may have a fraction."""
        if epoch is None and self.last_epoch >= 0:
            epoch, period, done = self.last_epoch + 1, self.T_i, self.T_cur + 1
            if done >= period:
                period, done = period * self.T_mult, done % period
        else:
            epoch = epoch or 0
            if not 0 <= epoch < math.inf:
                raise ValueError(f"epoch must be at least 0, but is {epoch}")
            period, done = self.T_0, epoch % self.T_0 if self.T_mult == 1 else epoch
            while done >= period:
                period, done = period * self.T_mult, done - period
        self.last_epoch, self.T_i, self.T_cur = math.floor(epoch), period, done
        self._set_rates_by(self.get_lr)


class _ByFunctions(LRScheduler):
    _group_lists = ("base_lrs", "lr_lambdas")

    def __init__(
        self,
        optimizer: Optimizer,
        lr_lambda: Callable[[int], float] | Sequence[Callable[[int], float]],
        last_epoch: int = -1,
    ) -> None:
        self.lr_lambdas = _for_each_group("lr_lambdas", lr_lambda, optimizer)
        for function in self.lr_lambdas:
            if not callable(function):
                raise TypeError(f"lr_lambda must be a function, not {type(function).__name__}")
        super().__init__(optimizer, last_epoch)

    def _scaled(self, rates: list[Any]) -> list[Any]:
        pairs = zip(rates, self.lr_lambdas, strict=False)
        return [rate * factor(self.last_epoch) for rate, factor in pairs]

    def state_dict(self) -> dict[str, Any]:
        return {**super().state_dict(), "lr_lambdas": list(map(_attributes_of, self.lr_lambdas))}

    def load_state_dict(self, state_dict: Mapping[str, Any]) -> None:
        self._check_state(state_dict)
        pairs = zip(self.lr_lambdas, state_dict["lr_lambdas"], strict=True)
        updates = [(vars(factor), dict(saved)) for factor, saved in pairs if saved]
        super().load_state_dict({**state_dict, "lr_lambdas": self.lr_lambdas})
        for attributes, saved in updates:
            attributes.update(saved)


class LambdaLR(_ByFunctions):
    """Sets each rate to its first value times `lr_lambda(last_epoch)`.

    `lr_lambda` is one function, or a list with one for each group. A state dict holds no function,
    but does hold the attributes of a callable object.
    """

    def get_lr(self) -> list[Any]:
        return self._scaled(self.base_lrs)


class MultiplicativeLR(_ByFunctions):
    """Like `LambdaLR`, but the factor applies to the rate of the step before."""

    def get_lr(self) -> list[Any]:
        return self._rates() if self._is_initial else self._scaled(self._rates())


class _WithMomentum(LRScheduler):
    """A schedule that, with `cycle_momentum`, moves the momentum against the rate."""

    def _start_momentum(
        self, optimizer: Optimizer, cycles: bool, low: _PerGroup, high: _PerGroup, is_new: bool
    ) -> tuple[list[Any], list[Any]]:
        """Gives each group's lowest and highest, which a new run puts in the groups too."""
        self.cycle_momentum = cycles
        if not cycles:
            return [], []
        self.use_beta1 = "betas" in optimizer.defaults
        if not (self.use_beta1 or "momentum" in optimizer.defaults):
            raise ValueError("cycle_momentum needs an optimizer that has momentum or betas")
        lows = _for_each_group("base_momentum", low, optimizer)
        highs = _for_each_group("max_momentum", high, optimizer)
        if is_new:
            for group, least, most in zip(optimizer.param_groups, lows, highs, strict=True):
                self._set_momentum(group, most)
                group.update(max_momentum=most, base_momentum=least)
        return lows, highs

    def _set_momentum(self, group: dict[str, Any], value: float) -> None:
        if self.use_beta1:
            group["betas"] = (value, *group["betas"][1:])
        else:
            group["momentum"] = value


class CyclicLR(_WithMomentum):
    """Takes the rates straight up from `base_lr` towards `max_lr` and down again, over and over.

    `mode` keeps the height ("triangular"), halves it in each cycle ("triangular2"), or scales it by
    `gamma` in each step ("exp_range"). Or `scale_fn` gives it, from 0 to 1, for the number of the
    "cycle" or of the "iterations", as `scale_mode` says.
    """

    _settings = ("last_epoch", "total_size", "step_ratio", "mode", "gamma", "cycle_momentum")
    _group_lists = ("base_lrs", "max_lrs")

    def __init__(
        self,
        optimizer: Optimizer,
        base_lr: _PerGroup,
        max_lr: _PerGroup,
        step_size_up: int = 2000,
        step_size_down: int | None = None,
        mode: str = "triangular",
        gamma: float = 1.0,
        scale_fn: Callable[[float], float] | None = None,
        scale_mode: str = "cycle",
        cycle_momentum: bool = True,
        base_momentum: _PerGroup = 0.8,
        max_momentum: _PerGroup = 0.9,
        last_epoch: int = -1,
    ) -> None:
        bases = _for_each_group("base_lr", base_lr, optimizer)
        self.max_lrs = _for_each_group("max_lr", max_lr, optimizer)
        down = step_size_up if step_size_down is None else step_size_down
        self.total_size = float(_positive("step_size_up", step_size_up) + down)
        self.step_ratio = step_size_up / _positive("the length of a cycle", self.total_size)
        self.mode, self.gamma, self.scale_mode = mode, gamma, scale_mode
        self._scale_fn_custom = scale_fn
        self._init_scale_fn()
        is_new = last_epoch == -1
        momenta = self._start_momentum(
            optimizer, cycle_momentum, base_momentum, max_momentum, is_new
        )
        if cycle_momentum:
            self.base_momentums, self.max_momentums = momenta
        if is_new:
            for group, base in zip(optimizer.param_groups, bases, strict=True):
                _update_param_group_val(group, "lr", base)
        super().__init__(optimizer, last_epoch)
        self.base_lrs = bases

    def _init_scale_fn(self) -> None:
        if self._scale_fn_custom is None:
            modes: dict[str, tuple[Callable[[float], float], str]] = {
                "triangular": (self._triangular_scale_fn, "cycle"),
                "triangular2": (self._triangular2_scale_fn, "cycle"),
                "exp_range": (partial(self._exp_range_scale_fn, self.gamma), "iterations"),
            }
            self._scale_fn_ref, self.scale_mode = modes[one_of(*modes)("mode", self.mode)]

    # A pickle names these three, and finds a method of the class in either library.
    @classmethod
    def _triangular_scale_fn(cls, cycle: float) -> float:
        return 1.0

    @classmethod
    def _triangular2_scale_fn(cls, cycle: float) -> float:
        return math.pow(0.5, cycle - 1)

    @classmethod
    def _exp_range_scale_fn(cls, gamma: float, step: float) -> float:
        return math.pow(gamma, step)

    def scale_fn(self, x: float) -> float:
        return (self._scale_fn_custom or self._scale_fn_ref)(x)

    def get_lr(self) -> list[Any]:
        cycles, done = divmod(self.last_epoch, self.total_size)
        part, peak = done / self.total_size, self.step_ratio
        height = part / peak if part <= peak else (1 - part) / (1 - peak)
        height *= self.scale_fn(int(cycles) + 1 if self.scale_mode == "cycle" else self.last_epoch)
        if self.cycle_momentum:
            groups = self.optimizer.param_groups
            for group, *ends in zip(groups, self.max_momentums, self.base_momentums, strict=False):
                self._set_momentum(group, _along_line(ends[0], ends[1], height))
        ends_of_rates = zip(self.base_lrs, self.max_lrs, strict=True)
        return [_along_line(low, high, height) for low, high in ends_of_rates]

    def state_dict(self) -> dict[str, Any]:
        state = super().state_dict()
        state.pop("_scale_fn_ref", None)
        custom = self._scale_fn_custom
        return {**state, "_scale_fn_custom": custom and _attributes_of(custom)}

    def load_state_dict(self, state_dict: Mapping[str, Any]) -> None:
        self._check_state(state_dict)
        if (saved := state_dict.get("_scale_fn_custom")) and self._scale_fn_custom:
            vars(self._scale_fn_custom).update(saved)
        super().load_state_dict({**state_dict, "_scale_fn_custom": self._scale_fn_custom})
        self._init_scale_fn()


class OneCycleLR(_WithMomentum):
    """Raises the rates from `max_lr / div_factor` to `max_lr`, and then lowers them far below.

    It takes `total_steps`, or `epochs * steps_per_epoch`, of which the rise is `pct_start`. The
    end is `final_div_factor` below the start. With `three_phase` the fall first mirrors the rise.
    """

    _settings = ("last_epoch", "total_steps", "_schedule_phases", "cycle_momentum")

    def __init__(
        self,
        optimizer: Optimizer,
        max_lr: _PerGroup,
        total_steps: int | None = None,
        epochs: int | None = None,
        steps_per_epoch: int | None = None,
        pct_start: float = 0.3,
        anneal_strategy: str = "cos",
        cycle_momentum: bool = True,
        base_momentum: _PerGroup = 0.85,
        max_momentum: _PerGroup = 0.95,
        div_factor: float = 25.0,
        final_div_factor: float = 1e4,
        three_phase: bool = False,
        last_epoch: int = -1,
    ) -> None:
        peaks = _for_each_group("max_lr", max_lr, optimizer)
        if total_steps is None:
            if epochs is None or steps_per_epoch is None:
                raise ValueError("give total_steps, or else both epochs and steps_per_epoch")
            total_steps = _positive_int("epochs", epochs)
            total_steps *= _positive_int("steps_per_epoch", steps_per_epoch)
        self.total_steps = _positive_int("total_steps", total_steps)
        rise = _fraction("pct_start", pct_start) * total_steps
        self._schedule_phases = _phases(rise, total_steps, three_phase)
        self._anneal_func_type = one_of("cos", "linear")("anneal_strategy", anneal_strategy)
        starts = [peak / _positive("div_factor", div_factor) for peak in peaks]
        _positive("final_div_factor", final_div_factor)
        is_new = last_epoch == -1
        self._start_momentum(optimizer, cycle_momentum, base_momentum, max_momentum, is_new)
        if is_new:
            for group, start, peak in zip(optimizer.param_groups, starts, peaks, strict=True):
                group.update(initial_lr=start, max_lr=peak, min_lr=start / final_div_factor)
        super().__init__(optimizer, last_epoch)

    def get_lr(self) -> list[Any]:
        if self.last_epoch > self.total_steps:
            raise ValueError(f"step {self.last_epoch} is past the {self.total_steps} total_steps")
        begin = 0
        for phase in self._schedule_phases:
            if self.last_epoch <= phase["end_step"] or phase is self._schedule_phases[-1]:
                break
            begin = phase["end_step"]
        length = phase["end_step"] - begin
        progress = (self.last_epoch - begin) / length if length else 1
        along = _along_cosine if self._anneal_func_type == "cos" else _along_line

        def value(group: dict[str, Any], kind: str) -> Any:
            return along(group[phase[f"start_{kind}"]], group[phase[f"end_{kind}"]], progress)

        rates = [value(group, "lr") for group in self.optimizer.param_groups]
        if self.cycle_momentum:
            for group in self.optimizer.param_groups:
                self._set_momentum(group, value(group, "momentum"))
        return rates


def _phases(rise: float, total_steps: int, three_phase: bool) -> list[dict[str, Any]]:
    """Those of one cycle. Each names the options of a group that it goes from and to."""
    # The step, the rate and the momentum at each turn.
    turns = [
        (0, "initial_lr", "max_momentum"),
        (rise - 1, "max_lr", "base_momentum"),
        *([(2 * rise - 2, "initial_lr", "max_momentum")] if three_phase else []),
        (total_steps - 1, "min_lr", "max_momentum"),
    ]
    return [
        {
            "end_step": end[0],
            "start_lr": start[1],
            "end_lr": end[1],
            "start_momentum": start[2],
            "end_momentum": end[2],
        }
        for start, end in pairwise(turns)
    ]


class ReduceLROnPlateau(LRScheduler):
    """Multiplies the rates by `factor` once a metric has stalled for more than `patience` steps.

    To improve, it must beat the best by `threshold`, which is "rel"ative or "abs"olute. Failures in
    the `cooldown` steps after a cut do not count. A rate stays above `min_lr`, and is not cut by
    less than `eps`.
    """

    _settings = ("last_epoch", "best", "num_bad_epochs", "cooldown_counter", "min_lrs")
    _group_lists = ()

    def __init__(
        self,
        optimizer: Optimizer,
        mode: str = "min",
        factor: float = 0.1,
        patience: int = 10,
        threshold: float = 1e-4,
        threshold_mode: str = "rel",
        cooldown: int = 0,
        min_lr: _PerGroup = 0,
        eps: float = 1e-8,
    ) -> None:
        if not factor < 1:
            raise ValueError(f"factor must be below 1, but is {factor}")
        self.min_lrs = _for_each_group("min_lrs", min_lr, optimizer)
        self.default_min_lr = None if isinstance(min_lr, Sequence) else min_lr
        self.mode = one_of("min", "max")("mode", mode)
        self.mode_worse = math.inf if mode == "min" else -math.inf
        self.threshold_mode = one_of("rel", "abs")("threshold_mode", threshold_mode)
        self.optimizer, self.factor, self.patience = optimizer, factor, patience
        self.threshold, self.cooldown, self.eps = threshold, cooldown, eps
        self.last_epoch = 0
        self._last_lr = self._rates()
        self._reset()

    def _reset(self) -> None:
        self.best = self.mode_worse
        self.cooldown_counter = self.num_bad_epochs = 0

    @property
    def in_cooldown(self) -> bool:
        return self.cooldown_counter > 0

    def step(self, metrics: SupportsFloat, epoch: int | None = None) -> None:  # type: ignore[override]
        value = float(metrics)
        if len(self.min_lrs) != len(self.optimizer.param_groups):
            if self.default_min_lr is None:
                raise RuntimeError("the optimizer has a new parameter group; add it to min_lrs")
            self.min_lrs = _for_each_group("min_lrs", self.default_min_lr, self.optimizer)
        self.last_epoch = self.last_epoch + 1 if epoch is None else epoch
        if self._is_better(value, self.best):
            self.best, self.num_bad_epochs = value, 0
        else:
            self.num_bad_epochs += 1
        if self.in_cooldown:
            self.cooldown_counter -= 1
            self.num_bad_epochs = 0
        if self.num_bad_epochs > self.patience:
            self._reduce_lr(self.last_epoch)
            self.cooldown_counter, self.num_bad_epochs = self.cooldown, 0
        self._last_lr = self._rates()

    def _is_better(self, value: float, best: float) -> bool:
        margin = -self.threshold if self.mode == "min" else self.threshold
        goal = best * (1 + margin) if self.threshold_mode == "rel" else best + margin
        return value < goal if self.mode == "min" else value > goal

    def _reduce_lr(self, epoch: int) -> None:
        for group, least in zip(self.optimizer.param_groups, self.min_lrs, strict=True):
            rate = float(group["lr"])
            if rate - (reduced := max(rate * self.factor, least)) > self.eps:
                _update_param_group_val(group, "lr", reduced)


class _Composite(LRScheduler):
    """A schedule that is made of others, for one optimizer."""

    _settings: ClassVar[tuple[str, ...]] = ("_schedulers",)
    _group_lists = ()

    def _adopt(self, schedulers: Sequence[LRScheduler], optimizer: Optimizer | None) -> None:
        name = type(self).__name__
        if len(schedulers) == 0:
            raise ValueError(f"{name} needs at least one scheduler")
        for index, scheduler in enumerate(schedulers):
            if not hasattr(scheduler, "optimizer"):
                raise TypeError(f"{name}: item {index} is no scheduler, as it has no optimizer")
            if isinstance(scheduler, ReduceLROnPlateau):
                raise ValueError(f"{name} cannot take ReduceLROnPlateau, which needs a metric")
            optimizer = self.optimizer = optimizer or scheduler.optimizer
            if scheduler.optimizer is not optimizer:
                raise ValueError(f"{name}: scheduler {index} belongs to another optimizer")
        self._schedulers = schedulers

    def _take_turn(self) -> None:
        self._restore_first_rates()
        self._start_over()
        self._last_lr = self._rates()

    def _restore_first_rates(self) -> None:
        for group in self.optimizer.param_groups:
            _update_param_group_val(group, "lr", group["initial_lr"])

    def state_dict(self) -> dict[str, Any]:
        parts = [scheduler.state_dict() for scheduler in self._schedulers]
        return {**super().state_dict(), "_schedulers": parts}

    def load_state_dict(self, state_dict: Mapping[str, Any]) -> None:
        self._check_state(state_dict)
        for scheduler, saved in zip(self._schedulers, state_dict["_schedulers"], strict=True):
            scheduler.load_state_dict(saved)
        vars(self).update(state_dict, _schedulers=self._schedulers)

    def _check_state(self, state_dict: Mapping[str, Any]) -> None:
        super()._check_state(state_dict)
        if len(parts := state_dict["_schedulers"]) != len(self._schedulers):
            raise ValueError(
                f"the state dict is for {len(parts)} schedulers, not {len(self._schedulers)}"
            )
        for scheduler, saved in zip(self._schedulers, parts, strict=True):
            if real_module(type(scheduler)) == __name__:  # another's state may have any form
                scheduler._check_state(saved)


class SequentialLR(_Composite):
    """Runs one schedule after another. Each but the first starts at its step in `milestones`."""

    _settings = ("_schedulers", "last_epoch", "_milestones")

    def __init__(
        self,
        optimizer: Optimizer,
        schedulers: Sequence[LRScheduler],
        milestones: Sequence[int],
        last_epoch: int = -1,
    ) -> None:
        self._adopt(schedulers, optimizer)
        if len(milestones) != len(schedulers) - 1:
            raise ValueError(
                f"{len(schedulers)} schedulers need {len(schedulers) - 1} milestones, "
                f"not {len(milestones)}"
            )
        self._milestones = milestones
        self.last_epoch = last_epoch + 1
        # Each has taken a step when it was made. Only the first one's should count.
        self._restore_first_rates()
        self.recursive_undo()
        schedulers[0]._initial_step()
        self._last_lr = schedulers[0].get_last_lr()

    def recursive_undo(self, sched: LRScheduler | None = None) -> None:
        """Takes back the count of one step, in each of the innermost schedules."""
        scheduler = sched or self
        if isinstance(scheduler, _Composite):
            for part in scheduler._schedulers:
                self.recursive_undo(part)
        else:
            scheduler.last_epoch -= 1

    def step(self) -> None:  # type: ignore[override]
        index = bisect_right(self._milestones, epoch := self.last_epoch + 1)
        scheduler = self._schedulers[index]
        if index > 0 and self._milestones[index - 1] == epoch:
            scheduler._take_turn()
        else:
            scheduler.step()
        self.last_epoch, self._last_lr = epoch, scheduler.get_last_lr()

    def _start_over(self) -> None:
        self.last_epoch = 0
        self._schedulers[0]._start_over()


class ChainedScheduler(_Composite):
    """Steps all its schedules in turn, so that their factors multiply."""

    def __init__(
        self, schedulers: Sequence[LRScheduler], optimizer: Optimizer | None = None
    ) -> None:
        self._adopt(schedulers, optimizer)
        self._last_lr = self._rates()

    def step(self) -> None:  # type: ignore[override]
        for scheduler in self._schedulers:
            scheduler.step()
        self._last_lr = self._rates()

    def _start_over(self) -> None:
        for scheduler in self._schedulers:
            scheduler._start_over()


def _groups_of(optimizer: Optimizer) -> list[dict[str, Any]]:
    if not isinstance(optimizer, Optimizer):
        raise TypeError(f"expected an Optimizer, not {type(optimizer).__name__}")
    return optimizer.param_groups


def _for_each_group(name: str, given: Any, optimizer: Optimizer) -> list[Any]:
    count = len(_groups_of(optimizer))
    values = given if isinstance(given, Sequence) else [given] * count
    if len(values) != count:
        raise ValueError(f"expected {count} {name}, one for each group, but got {len(values)}")
    return list(map(_snapshot, values))


def _snapshot(value: Any) -> Any:
    """A tensor rate changes in place, so whatever keeps its value needs a copy."""
    return value.detach().clone() if isinstance(value, Tensor) else value


def _param_groups_val_list(optimizer: Optimizer, key: str) -> list[Any]:
    return [_snapshot(group[key]) for group in optimizer.param_groups]


def _update_param_group_val(param_group: dict[str, Any], key: str, val: Any) -> None:
    """A tensor is filled, since the program may hold on to it."""
    if isinstance(param_group[key], Tensor):
        param_group[key].detach().fill_(float(val))
    else:
        param_group[key] = val


def _attributes_of(function: Callable[..., Any]) -> dict[str, Any] | None:
    return None if isinstance(function, FunctionType) else dict(getattr(function, "__dict__", {}))


def _along_line(start: Any, end: Any, progress: float) -> Any:
    return start + (end - start) * progress


def _along_cosine(start: Any, end: Any, progress: float) -> Any:
    return end + (start - end) * (1 + math.cos(math.pi * progress)) / 2


def _positive(name: str, value: Any) -> Any:
    if not value > 0:
        raise ValueError(f"{name} must be positive, but is {value}")
    return value


def _positive_int(name: str, value: int) -> int:
    if not (isinstance(value, int) and value > 0):
        raise ValueError(f"{name} must be a positive int, but is {value!r}")
    return value
