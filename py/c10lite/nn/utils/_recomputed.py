"""What the older weight norm, spectral norm and pruning share.

Each takes a parameter away, and has a forward pre-hook set a plain attribute of that name.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from ..parameter import Parameter, is_lazy

if TYPE_CHECKING:
    from ..modules.module import Module


def parameter_to_replace(module: Module, name: str, hook_type: Any) -> Parameter:
    hooks: Iterable[Any] = module._forward_pre_hooks.values()
    if any(type(hook) is hook_type and hook.name == name for hook in hooks):
        raise RuntimeError(f"{name!r} already has a {hook_type.__name__}")
    parameter = module.get_parameter(name)
    if is_lazy(parameter):
        raise ValueError(f"{name!r} is uninitialized: call the module once first")
    return parameter


def pop_hook(hooks: dict[int, Any], hook_type: type, attribute: str, value: object) -> Any:
    """Removes and returns the first hook of that type with that attribute, or gives None."""
    for key, entry in hooks.items():
        hook = getattr(entry, "hook", entry)
        if isinstance(hook, hook_type) and getattr(hook, attribute) == value:
            del hooks[key]
            return hook
    return None


def restore(module: Module, name: str, parameter: Parameter, *suffixes: str) -> None:
    """Puts a parameter back, and deletes what it was computed from."""
    for suffix in ("", *suffixes):
        delattr(module, name + suffix)
    setattr(module, name, parameter)
