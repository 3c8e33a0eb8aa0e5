"""Averaging a model's weights over its training: equally (SWA) or with decay (EMA)."""

from __future__ import annotations

import copy
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from .._binding.arguments import DeviceLike
from .._tensor.lists import tensor
from .._tensor.tensor import Tensor
from .._threads.grad_mode import no_grad
from ..nn.modules.batchnorm import _BatchNorm
from ..nn.modules.module import Module
from ._options import between, one_of
from .lr_scheduler import LRScheduler, _along_line, _for_each_group
from .optimizer import Optimizer

__all__ = [
    "SWALR",
    "AveragedModel",
    "get_ema_avg_fn",
    "get_ema_multi_avg_fn",
    "get_swa_avg_fn",
    "get_swa_multi_avg_fn",
    "update_bn",
]

# Each takes the average, the new value, and how many went into the average. The first kind returns
# the new average, and the second updates lists in place.
_Average = Callable[[Tensor, Tensor, Any], Tensor]
_MultiAverage = Callable[[list[Tensor], list[Tensor], Any], None]


def get_swa_avg_fn() -> _Average:
    return lambda average, new, count: average + (new - average) / (count + 1)


def get_ema_avg_fn(decay: float = 0.999) -> _Average:
    between(0, 1)("decay", decay)
    return lambda average, new, count: decay * average + (1 - decay) * new


def get_swa_multi_avg_fn() -> _MultiAverage:
    return _in_place(get_swa_avg_fn())


def get_ema_multi_avg_fn(decay: float = 0.999) -> _MultiAverage:
    return _in_place(get_ema_avg_fn(decay))


def _in_place(function: _Average) -> _MultiAverage:
    @no_grad()
    def update(averages: list[Tensor], values: list[Tensor], count: Any) -> None:
        for average, new in zip(averages, values, strict=True):
            average.copy_(function(average, new, count))

    return update


class AveragedModel(Module):
    """A copy of `model`, as `module`, whose parameters average those given to `update_parameters`.

    All count equally, unless `avg_fn` or `multi_avg_fn` is given. The buffers are averaged too with
    `use_buffers`, and else copied.
    """

    n_averaged: Tensor

    def __init__(
        self,
        model: Module,
        device: DeviceLike | None = None,
        avg_fn: _Average | None = None,
        multi_avg_fn: _MultiAverage | None = None,
        use_buffers: bool = False,
    ) -> None:
        super().__init__()
        if avg_fn is not None and multi_avg_fn is not None:
            raise AssertionError("give avg_fn or multi_avg_fn, not both")
        self.module = copy.deepcopy(model)
        if device is not None:
            self.module = self.module.to(device)
        self.register_buffer("n_averaged", tensor(0, device=device))
        self.avg_fn, self.multi_avg_fn, self.use_buffers = avg_fn, multi_avg_fn, use_buffers

    def forward(self, *args: Any, **kwargs: Any) -> Any:
        return self.module(*args, **kwargs)

    def update_parameters(self, model: Module) -> None:
        averaged = _pairs(self.module.parameters(), model.parameters())
        copied = _pairs(self.module.buffers(), model.buffers())
        if self.n_averaged == 0:
            averaged, copied = [], averaged + copied
        elif self.use_buffers:
            averaged, copied = averaged + copied, []
        update = self.multi_avg_fn or _in_place(self.avg_fn or get_swa_avg_fn())
        groups = Optimizer._group_tensors_by_device_and_dtype([*zip(*averaged, strict=True)])
        for (place, _), ((averages, values), _) in groups.items():
            update(averages, values, self.n_averaged.to(place))
        for own, value in copied:
            own.copy_(value)
        self.n_averaged.add_(1)


def _pairs(own: Iterable[Tensor], given: Iterable[Tensor]) -> list[tuple[Tensor, Tensor]]:
    own, given = list(own), list(given)
    if [x.shape for x in own] != [x.shape for x in given]:
        raise ValueError("update_parameters: the model's tensors are not shaped as the average's")
    return [(a.detach(), b.detach().to(a.device)) for a, b in zip(own, given, strict=True)]


@no_grad()
def update_bn(loader: Iterable[Any], model: Module, device: DeviceLike | None = None) -> None:
    """Makes the statistics of each batch norm those of the batches in `loader`.

    A batch is the model's input, or a sequence that begins with it.
    """
    momenta = {norm: norm.momentum for norm in model.modules() if isinstance(norm, _BatchNorm)}
    if not momenta:
        return
    was_training = model.training
    try:
        for norm in momenta:
            norm.reset_running_stats()
            norm.momentum = None
        model.train()
        for batch in loader:
            inputs = batch[0] if isinstance(batch, (list, tuple)) else batch
            model(inputs if device is None else inputs.to(device))
    finally:
        for norm, momentum in momenta.items():
            norm.momentum = momentum
        model.train(was_training)


class SWALR(LRScheduler):
    """Takes the rates to `swa_lr` in `anneal_epochs` steps, along a "cos" or a "linear" curve."""

    _settings = ("last_epoch", "anneal_epochs")

    def __init__(
        self,
        optimizer: Optimizer,
        swa_lr: float | Sequence[float],
        anneal_epochs: int = 10,
        anneal_strategy: str = "cos",
        last_epoch: int = -1,
    ) -> None:
        goals = _for_each_group("swa_lr", swa_lr, optimizer)
        if not (isinstance(anneal_epochs, int) and anneal_epochs >= 0):
            raise ValueError(f"anneal_epochs must be an int of at least 0, not {anneal_epochs!r}")
        self._set_anneal_func(anneal_strategy)
        self.anneal_epochs = anneal_epochs
        for group, goal in zip(optimizer.param_groups, goals, strict=True):
            group["swa_lr"] = goal
        super().__init__(optimizer, last_epoch)

    def _set_anneal_func(self, strategy: str) -> None:
        self._anneal_strategy = one_of("cos", "linear")("anneal_strategy", strategy)
        self.anneal_func = self._cosine_anneal if strategy == "cos" else self._linear_anneal

    # A pickle names these two, and finds a method of the class in either library.
    @classmethod
    def _linear_anneal(cls, progress: float) -> float:
        return progress

    @classmethod
    def _cosine_anneal(cls, progress: float) -> float:
        return (1 - math.cos(math.pi * progress)) / 2

    def get_lr(self) -> list[Any]:
        """Each rate goes a part of the way that it has left."""
        step, length = self._step_count - 1, self.anneal_epochs
        part = 1.0
        if step < length:
            before, now = (self.anneal_func(max(0, x) / length) for x in (step - 1, step))
            part = (now - before) / (1 - before)
        groups = self.optimizer.param_groups
        return [_along_line(group["swa_lr"], group["lr"], 1 - part) for group in groups]

    def state_dict(self) -> dict[str, Any]:
        return {name: x for name, x in super().state_dict().items() if name != "anneal_func"}

    def load_state_dict(self, state_dict: Mapping[str, Any]) -> None:
        self._check_state(state_dict)
        self._set_anneal_func(state_dict.get("_anneal_strategy", self._anneal_strategy))
        super().load_state_dict(state_dict)
