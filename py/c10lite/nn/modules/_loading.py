"""load_state_dict, which finds every problem before it writes anything."""

from __future__ import annotations

import warnings
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from ..._tensor.tensor import Tensor
from ..._threads.grad_mode import is_inference_mode_enabled, no_grad
from ..parameter import Parameter
from ._members import BUFFERS, PARAMETERS, members, replace

if TYPE_CHECKING:
    from .module import Module

EXTRA_STATE = "_extra_state"


class IncompatibleKeys(NamedTuple):
    missing_keys: list[str]
    unexpected_keys: list[str]

    def __repr__(self) -> str:
        if not self.missing_keys and not self.unexpected_keys:
            return "<All keys matched successfully>"
        return (
            f"_IncompatibleKeys(missing_keys={self.missing_keys}, "
            f"unexpected_keys={self.unexpected_keys})"
        )


def own_state(module: Module) -> Iterator[tuple[str, Tensor]]:
    """The module's parameters and persistent buffers, without those of its children."""
    yield from members(module, PARAMETERS)
    yield from (item for item in members(module, BUFFERS) if module._nn_buffers[item[0]])


def _obstacle(target: Tensor, source: object, assign: bool) -> str | None:
    """Why the source cannot take the target's place, or be copied into it."""
    if not isinstance(source, Tensor):
        return f"expected a Tensor, not {type(source).__name__}"
    outside_inference = not is_inference_mode_enabled()
    if assign:
        if not (isinstance(target, Parameter) and target.requires_grad):
            return None
        if not (source.is_floating_point() or source.is_complex()):
            return f"a tensor of {source.dtype} cannot require grad"
        if source.is_inference() and outside_inference:
            return "an inference tensor cannot require grad outside inference mode"
        return None
    if source.is_meta and not target.is_meta:
        return "a meta tensor has no data to copy"
    if target.is_inference() and outside_inference:
        return "the module has an inference tensor, which only inference mode can write to"
    if any(n > 1 and not step for n, step in zip(target.shape, target.stride(), strict=True)):
        return "the module has an expanded tensor, whose elements share memory"
    return None


def _fitted(source: Any, target: Tensor) -> Any:
    """PyTorch had no 0-d tensors before 0.4, and stored shape [1] for them."""
    is_old_scalar = isinstance(source, Tensor) and target.ndim == 0 and source.shape == (1,)
    return source.detach()[0] if is_old_scalar else source


def _problem(key: str, target: Tensor, source: object, assign: bool) -> str | None:
    if isinstance(source, Tensor) and source.shape != target.shape:
        return (
            f"size mismatch for {key}: the state dict has shape {list(source.shape)}, "
            f"and the module {list(target.shape)}"
        )
    obstacle = _obstacle(target, source, assign)
    return obstacle and f"cannot load {key}: {obstacle}"


def _listed(title: str, keys: list[str]) -> list[str]:
    quoted = ", ".join(f'"{key}"' for key in keys)
    return [f"{title} key(s) in state_dict: {quoted}"] if keys else []


def _copy(loads: list[tuple[str, Tensor, Tensor]]) -> None:
    if lost := [key for key, target, source in loads if target.is_meta and not source.is_meta]:
        message = f"copying into meta tensors keeps no data; pass assign=True to load {lost}"
        warnings.warn(message, stacklevel=4)
    with no_grad():
        for _, target, source in loads:
            target.copy_(source)


def _assign(root: Module, loads: list[tuple[str, Tensor, Tensor]]) -> None:
    """Replaces each target wherever the tree holds it, so that what was tied stays tied."""
    successors = {}
    for _, target, source in loads:
        is_wrapped = isinstance(target, Parameter) and not isinstance(source, Parameter)
        successors[id(target)] = Parameter(source, target.requires_grad) if is_wrapped else source
    for _, target, _ in loads:
        if isinstance(target, Parameter):
            successors[id(target)].requires_grad = target.requires_grad
    for module in root.modules():
        for name, tensor in members(module, PARAMETERS) + members(module, BUFFERS):
            replace(module, name, successors.get(id(tensor), tensor))


def load(root: Module, state: Mapping[str, Any], strict: bool, assign: bool) -> IncompatibleKeys:
    if not isinstance(state, Mapping):
        raise TypeError(f"load_state_dict: expected a mapping, not {type(state).__name__}")
    loads, extras, missing, unfit = [], {}, [], {}
    for path, module in root.named_modules(remove_duplicate=False):
        prefix = f"{path}." if path else ""
        for name, target in own_state(module):
            if (key := prefix + name) in state:
                loads.append((key, target, _fitted(state[key], target)))
                if isinstance(state[key], Tensor) and (why := module._why_unfit(name, state[key])):
                    unfit[key] = f"cannot load {key}: {why}"
            elif name not in module._optional_state:
                missing.append(key)
        if hasattr(module, "set_extra_state"):
            if (key := prefix + EXTRA_STATE) in state:
                extras[key] = module
            else:
                missing.append(key)
    used = {key for key, _, _ in loads} | extras.keys()
    unexpected = [key for key in state if key not in used]

    problems = _listed("Missing", missing) + _listed("Unexpected", unexpected) if strict else []
    problems += [
        problem for each in loads if (problem := unfit.get(each[0]) or _problem(*each, assign))
    ]
    if problems:
        heading = f"Error(s) in loading state_dict for {type(root).__name__}, which is unchanged:"
        raise RuntimeError("\n\t".join([heading, *problems]))

    # These run the user's code, which may yet refuse; then no tensor has been written.
    for key, module in extras.items():
        module.set_extra_state(state[key])
    if assign:
        _assign(root, loads)
    else:
        _copy(loads)
    return IncompatibleKeys(missing, unexpected)
