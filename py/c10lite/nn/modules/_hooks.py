"""Forward hooks and pre-hooks."""

from __future__ import annotations

import warnings
from collections import OrderedDict
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from ..._tensor.gradients import RemovableHandle

if TYPE_CHECKING:
    from .module import Module

# Each entry is (hook, with_kwargs, always_call): a plain tuple, since it goes into pickles.
Entry = tuple[Callable[..., Any], bool, bool]
Hooks = OrderedDict[object, Entry]
_Arguments = tuple[tuple[Any, ...], dict[str, Any]]


def add(hooks: Hooks, entry: Entry, prepend: bool) -> RemovableHandle:
    if not callable(entry[0]):
        raise TypeError(f"a hook must be callable, not {type(entry[0]).__name__}")
    key = object()
    # Unlike a closure, this follows the hooks into a deep copy of a module that holds the handle.
    handle = RemovableHandle(partial(OrderedDict.pop, hooks, key, None))
    try:
        hooks[key] = entry
        hooks.move_to_end(key, last=not prepend)
    except BaseException:  # Ctrl-C, after which the caller has no handle
        hooks.pop(key, None)
        raise
    return handle


def _run_pre_hook(
    entry: Entry, module: Module, args: tuple[Any, ...], kwargs: dict[str, Any]
) -> _Arguments:
    hook, with_kwargs, _ = entry
    result = hook(module, args, kwargs) if with_kwargs else hook(module, args)
    if result is None:
        return args, kwargs
    if not with_kwargs:
        return result if isinstance(result, tuple) else (result,), kwargs
    if not (isinstance(result, tuple) and len(result) == 2):
        raise RuntimeError(
            f"a forward pre-hook with kwargs must return None or (args, kwargs), not {result!r}"
        )
    return result


def _run_hook(entry: Entry, module: Module, arguments: _Arguments, output: Any) -> Any:
    hook, with_kwargs, _ = entry
    result = hook(module, *(arguments if with_kwargs else arguments[:1]), output)
    return output if result is None else result


def call(module: Module, arguments: _Arguments) -> Any:
    """forward between its hooks, which may add and remove hooks as they run."""
    output, pending = None, None
    try:
        for entry in list(module._forward_pre_hooks.values()):
            arguments = _run_pre_hook(entry, module, *arguments)
        output = module.forward(*arguments[0], **arguments[1])
        pending = iter(list(module._forward_hooks.values()))
        for entry in pending:
            output = _run_hook(entry, module, arguments, output)
    except Exception:
        for entry in pending or list(module._forward_hooks.values()):
            *_, always_call = entry
            try:
                if always_call:
                    output = _run_hook(entry, module, arguments, output)
            except Exception as second:
                message = f"a forward hook raised {second!r} while another error was on its way"
                warnings.warn(message, stacklevel=3)
        raise
    return output
