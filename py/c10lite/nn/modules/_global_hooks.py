"""Hooks for all modules at once. They run before a module's own."""

from collections import OrderedDict

from ..._tensor.gradients import RemovableHandle
from ._hook_tables import Hook, Hooks, add_hook
from ._members import BUFFERS, MODULES, PARAMETERS, REGISTRATION_HOOKS

_global_forward_pre_hooks: Hooks = OrderedDict()
_global_forward_hooks: Hooks = OrderedDict()
_global_forward_hooks_with_kwargs: Hooks = OrderedDict()
_global_forward_hooks_always_called: Hooks = OrderedDict()
_global_backward_pre_hooks: Hooks = OrderedDict()
_global_backward_hooks: Hooks = OrderedDict()
_global_legacy_backward_hooks: Hooks = OrderedDict()  # marks some of those above
_global_parameter_registration_hooks = REGISTRATION_HOOKS[PARAMETERS]
_global_buffer_registration_hooks = REGISTRATION_HOOKS[BUFFERS]
_global_module_registration_hooks = REGISTRATION_HOOKS[MODULES]
# Marks every hook that a call must run, so that a call has only this to look at.
_global_call_hooks: Hooks = OrderedDict()


def _has_any_global_hook() -> bool:
    return bool(_global_call_hooks)


def register_module_forward_pre_hook(hook: Hook) -> RemovableHandle:
    """Module.register_forward_pre_hook, for every module."""
    return add_hook(_global_forward_pre_hooks, hook, False, [_global_call_hooks])


def register_module_forward_hook(
    hook: Hook, *, with_kwargs: bool = False, always_call: bool = False
) -> RemovableHandle:
    """Module.register_forward_hook, for every module."""
    marks = [_global_forward_hooks_with_kwargs] if with_kwargs else []
    marks += [_global_forward_hooks_always_called] if always_call else []
    return add_hook(_global_forward_hooks, hook, False, [_global_call_hooks, *marks])


def register_module_full_backward_pre_hook(hook: Hook) -> RemovableHandle:
    """Module.register_full_backward_pre_hook, for every module."""
    return add_hook(_global_backward_pre_hooks, hook, False, [_global_call_hooks])


def register_module_full_backward_hook(hook: Hook) -> RemovableHandle:
    """Module.register_full_backward_hook, for every module."""
    return add_hook(_global_backward_hooks, hook, False, [_global_call_hooks])


def register_module_backward_hook(hook: Hook) -> RemovableHandle:
    """Module.register_backward_hook, for every module."""
    marks = _global_call_hooks, _global_legacy_backward_hooks
    return add_hook(_global_backward_hooks, hook, False, marks)


def register_module_parameter_registration_hook(hook: Hook) -> RemovableHandle:
    """hook(module, name, parameter) runs as any module gains a parameter, and may give another."""
    return add_hook(_global_parameter_registration_hooks, hook)


def register_module_buffer_registration_hook(hook: Hook) -> RemovableHandle:
    """hook(module, name, buffer) runs as any module gains a buffer, and may give another."""
    return add_hook(_global_buffer_registration_hooks, hook)


def register_module_module_registration_hook(hook: Hook) -> RemovableHandle:
    """hook(module, name, child) runs as any module gains a child, and may give another."""
    return add_hook(_global_module_registration_hooks, hook)


__all__ = [name for name in globals() if name.startswith(("register_", "_global_", "_has_"))]
