"""Modules as functions of their state."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from .. import _ops
from .._tensor.tensor import Tensor
from .._threads.grad_mode import no_grad
from ..nn.modules.batchnorm import _BatchNorm
from ..nn.modules.module import Module
from ..nn.utils import stateless


def _stacked(states: list[dict[str, Any]]) -> dict[str, Tensor]:
    result = {}
    for name in states[0]:
        tensors = [state[name] for state in states]
        if len({tensor.requires_grad for tensor in tensors}) > 1:
            raise RuntimeError(f"stack_module_state: {name} requires grad in only some models")
        with no_grad():
            result[name] = _ops.stack(tensors).requires_grad_(tensors[0].requires_grad)
    return result


def stack_module_state(models: Sequence[Module]) -> tuple[dict[str, Tensor], dict[str, Tensor]]:
    """The parameters and buffers of like models, as new leaves with a first dimension for vmap."""
    if len({(type(model), model.training) for model in models}) != 1:
        raise RuntimeError("stack_module_state: expected models of one class and one training mode")
    parameters = _stacked([dict(model.named_parameters()) for model in models])
    return parameters, _stacked([dict(model.named_buffers()) for model in models])


def replace_all_batch_norm_modules_(root: Module) -> Module:
    """Takes the running statistics from each batch norm, so that a call writes to none."""
    for module in root.modules():
        if isinstance(module, _BatchNorm) and module.track_running_stats:
            for name in ("running_mean", "running_var", "num_batches_tracked"):
                setattr(module, name, None)
            module.track_running_stats = False
    return root


def functional_call(
    module: Module,
    parameter_and_buffer_dicts: dict[str, Tensor] | Sequence[dict[str, Tensor]],
    args: Any = None,
    kwargs: dict[str, Any] | None = None,
    *,
    tie_weights: bool = True,
    strict: bool = False,
) -> Any:
    """module(*args, **kwargs), with the tensors of one or several dicts in place of those named.

    Gradients flow to the given tensors. With strict, they must replace all of the module's own.
    """
    given: Any = parameter_and_buffer_dicts
    if isinstance(given, Sequence) and all(isinstance(each, Mapping) for each in given):
        merged: dict[str, Tensor] = {}
        for each in given:
            if repeated := sorted(merged.keys() & each.keys()):
                raise ValueError(f"functional_call: {repeated} appeared in multiple dictionaries")
            merged.update(each)
        given = merged
    elif not isinstance(given, Mapping):
        raise ValueError(
            f"functional_call: expected a dict or a list of dicts, not {type(given).__name__}"
        )
    return stateless.functional_call(
        module, given, args, kwargs, tie_weights=tie_weights, strict=strict
    )
