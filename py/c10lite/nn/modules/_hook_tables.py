"""The dicts that hold hooks by the ids of their handles, under PyTorch's names."""

from collections import OrderedDict
from collections.abc import Callable, Sequence
from typing import Any

from ..._tensor.gradients import RemovableHandle, check_callable

Hook = Callable[..., Any]
Hooks = OrderedDict[int, Any]

CALL_TABLES = ("_forward_pre_hooks", "_forward_hooks", "_backward_pre_hooks", "_backward_hooks")
HOOK_TABLES = (
    *CALL_TABLES,
    "_forward_pre_hooks_with_kwargs",
    "_forward_hooks_with_kwargs",
    "_forward_hooks_always_called",
    "_state_dict_pre_hooks",
    "_state_dict_hooks",
    "_load_state_dict_pre_hooks",
    "_load_state_dict_post_hooks",
)


def note_detour(module: object, name: str) -> None:
    """Ends the module's direct way to `forward`; see Calling._nn_detours."""
    if name not in (detours := vars(module).get("_nn_detours", [name])):
        detours.append(name)


def add_hook(
    hooks: Any, hook: Hook, prepend: bool = False, marks: Sequence[Hooks] = ()
) -> RemovableHandle:
    """`marks` are the dicts that list the hooks with some option.

    Call it without stars: Python looks for Ctrl-C after such a call, and the handle would be lost.
    """
    check_callable(hook)
    handle = RemovableHandle(hooks, extra_dict=marks)
    try:
        for marked in marks:
            marked[handle.id] = True
        hooks[handle.id] = hook
        if prepend:
            hooks.move_to_end(handle.id, last=False)
    except BaseException:  # Ctrl-C, after which the caller has no handle
        handle.remove()
        raise
    return handle
