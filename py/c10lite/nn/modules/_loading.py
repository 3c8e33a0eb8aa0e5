"""load_state_dict, which finds every problem before it writes anything.

Each module's `_load_from_state_dict` only plans its writes. The user's overrides and post-hooks
expect to see the effect of all before them, so the plan so far is carried out when one is met.
"""

from __future__ import annotations

import warnings
from collections import OrderedDict, defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from ..._binding.publish import real_module
from ..._tensor.tensor import Tensor
from ..._threads.grad_mode import is_inference_mode_enabled, no_grad
from ..parameter import Parameter, is_lazy
from ._members import BUFFERS, MODULES, PARAMETERS, members

if TYPE_CHECKING:
    from .module import Module

EXTRA_STATE = "_extra_state"
ASSIGN = "assign_to_params_buffers"  # in a module's metadata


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
    transient = module._non_persistent_buffers_set
    yield from (item for item in members(module, BUFFERS) if item[0] not in transient)


def defines(module: Module, method: str) -> bool:
    """Whether a subclass has its own get_extra_state or set_extra_state."""
    return not getattr(getattr(type(module), method), "is_placeholder", False)


def _is_users(function: Any) -> bool:
    """The package's own overrides only edit the keys."""
    return not real_module(function).startswith("c10lite.")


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
    if is_lazy(target) or is_lazy(source) or not isinstance(source, Tensor):
        return source
    is_old_scalar = target.ndim == 0 and source.shape == (1,)
    return source.detach()[0] if is_old_scalar else source


def _problem(key: str, target: Tensor, source: object, assign: bool) -> str | None:
    if is_lazy(target) or is_lazy(source):
        return f"cannot load {key}: it is uninitialized in the module or in the state dict"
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


class Plan(list[str]):
    """The `error_msgs` of one load. It is how the writes that wait get past any override."""

    def __init__(self, root: Module) -> None:
        self.root = root
        self.missing: list[str] = []
        self.unexpected: list[str] = []
        self.copies: list[tuple[str, Tensor, Tensor]] = []
        self.assignments: list[tuple[Tensor, Tensor]] = []
        self.extras: list[tuple[Module, object]] = []
        self.may_wait, self.has_written = True, False

    @cached_property
    def holders(self) -> defaultdict[int, list[tuple[Module, str]]]:
        """Where the tree has each tensor, by its id."""
        found = defaultdict(list)
        for module in self.root.modules():
            for name, tensor in members(module, PARAMETERS) + members(module, BUFFERS):
                found[id(tensor)].append((module, name))
        return found

    def carry_out(self) -> None:
        extras, copies, assignments = self.extras, self.copies, self.assignments
        self.extras, self.copies, self.assignments = [], [], []
        self.has_written |= bool(extras or copies or assignments)
        # These run the user's code, which may yet refuse; then no tensor has been written.
        for module, state in extras:
            module.set_extra_state(state)
        if lost := [key for key, target, source in copies if target.is_meta and not source.is_meta]:
            message = f"copying into meta tensors keeps no data; pass assign=True to load {lost}"
            warnings.warn(message, stacklevel=4)
        with no_grad():
            for _, target, source in copies:
                target.copy_(source)
        for target, source in {id(pair[0]): pair for pair in assignments}.values():
            self._replace(target, source)

    def _replace(self, target: Tensor, source: Tensor) -> None:
        """Wherever the tree holds the target, so that what was tied stays tied."""
        if isinstance(target, Parameter):
            if isinstance(source, Parameter):
                source.requires_grad = target.requires_grad
            else:
                source = Parameter(source, target.requires_grad)
        for module, name in self.holders.pop(id(target)):
            if module._parameters.get(name) is target and isinstance(source, Parameter):
                setattr(module, name, source)
            elif module._parameters.get(name) is target:
                module._parameters[name] = source
            elif module._buffers.get(name) is target:
                module._buffers[name] = source
            self.holders[id(source)].append((module, name))


def _plan_tensors(
    plan: Plan, module: Module, state: Mapping[str, Any], prefix: str, assign: bool
) -> Iterator[str]:
    """Yields the problems."""
    for name, target in own_state(module):
        if (key := prefix + name) not in state:
            continue
        source = _fitted(state[key], target)
        if is_lazy(source) and is_lazy(target):
            continue
        if isinstance(source, Tensor) and (why := module._why_unfit(name, source)):
            yield f"cannot load {key}: {why}"
        elif problem := _problem(key, target, source, assign):
            yield problem
        elif assign:
            plan.holders[id(target)].append((module, name))  # a hook may have just made it
            plan.assignments.append((target, source))
        else:
            plan.copies.append((key, target, source))


def load_own(
    module: Module,
    state: Mapping[str, Any],
    prefix: str,
    metadata: Mapping[str, Any],
    keys: IncompatibleKeys | None,
    errors: list[str],
) -> None:
    """Module._load_from_state_dict, after its hooks. It lists the misfits in `keys`, if given."""
    plan = errors if isinstance(errors, Plan) else Plan(module)
    errors += list(_plan_tensors(plan, module, state, prefix, metadata.get(ASSIGN, False)))
    names = dict.fromkeys(name for name, _ in own_state(module))
    if defines(module, "set_extra_state"):
        names[EXTRA_STATE] = None
        if prefix + EXTRA_STATE in state:
            plan.extras.append((module, state[prefix + EXTRA_STATE]))
    if keys is not None:
        needed = (prefix + name for name in names)
        keys.missing_keys.extend(key for key in needed if key not in state)
        children = module._modules
        for key in state:
            if str(key).startswith(prefix):
                first, dot, _ = str(key).removeprefix(prefix).partition(".")
                if first not in (children if dot else names):
                    keys.unexpected_keys.append(key)
    if plan is not errors or not plan.may_wait:
        plan.carry_out()


def _visit(
    plan: Plan, module: Module, state: dict[str, Any], prefix: str, metadata: Any, assign: bool
) -> None:
    own_metadata = {**metadata.get(prefix[:-1], {}), **({ASSIGN: True} if assign else {})}
    overrides = [vars(x).get("_load_from_state_dict") for x in (module, *type(module).__mro__)]
    plan.may_wait = not any(map(_is_users, filter(None, overrides)))
    if not plan.may_wait:
        plan.carry_out()
    module._load_from_state_dict(
        state, prefix, own_metadata, True, plan.missing, plan.unexpected, plan
    )
    if children := members(module, MODULES):
        parts: defaultdict[str, dict[str, Any]] = defaultdict(dict)
        for key, value in state.items():
            if str(key).startswith(prefix):
                first, dot, _ = str(key).removeprefix(prefix).partition(".")
                parts[first + dot][key] = value
        for name, child in children:
            part = parts[name.partition(".")[0] + "."]
            _visit(plan, child, part, f"{prefix}{name}.", metadata, assign)
    for hook in list(module._load_state_dict_post_hooks.values()):
        plan.carry_out()
        if hook(module, IncompatibleKeys(plan.missing, plan.unexpected)) is not None:
            raise RuntimeError("a load_state_dict post-hook returns None, and edits the key lists")


def load(root: Module, state: Mapping[str, Any], strict: bool, assign: bool) -> IncompatibleKeys:
    if not isinstance(state, Mapping):
        raise TypeError(f"load_state_dict: expected a mapping, not {type(state).__name__}")
    editable: Any = OrderedDict(state)
    if (metadata := getattr(state, "_metadata", None)) is not None:
        editable._metadata = metadata
    plan = Plan(root)
    _visit(plan, root, editable, "", metadata or {}, assign)
    misfits = _listed("Missing", plan.missing) + _listed("Unexpected", plan.unexpected)
    if problems := (misfits if strict else []) + plan:
        outcome = "" if plan.has_written else ", which is unchanged"
        heading = f"Error(s) in loading state_dict for {type(root).__name__}{outcome}:"
        raise RuntimeError("\n\t".join([heading, *problems]))
    plan.carry_out()
    return IncompatibleKeys(plan.missing, plan.unexpected)
