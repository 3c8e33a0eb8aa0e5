"""The attributes of a module that PyTorch pickled, put in the form that ours have."""

from collections import OrderedDict
from typing import Any

from ._members import BUFFERS, MODULES, PARAMETERS

_TABLES = {"_parameters": PARAMETERS, "_buffers": BUFFERS, "_modules": MODULES}
_OTHER_HOOKS = (
    "_backward_hooks",
    "_backward_pre_hooks",
    "_load_state_dict_post_hooks",
    "_load_state_dict_pre_hooks",
    "_state_dict_hooks",
    "_state_dict_pre_hooks",
)


def is_pytorchs(state: dict[str, Any]) -> bool:
    return "_parameters" in state and PARAMETERS not in state


def translate(class_name: str, theirs: dict[str, Any]) -> dict[str, Any]:
    state = dict(theirs)
    for name in _OTHER_HOOKS:
        if state.pop(name, None):
            raise NotImplementedError(
                f"load: a {class_name} that PyTorch pickled has {name}, which c10lite would not "
                "run; save its state_dict()"
            )
    state.pop("_is_full_backward_hook", None)
    transient = state.pop("_non_persistent_buffers_set", ())
    for their_table, table in _TABLES.items():
        members = state.pop(their_table)
        state[table] = {name: name not in transient for name in members}
        state.update(members)
    for table in ("_forward_hooks", "_forward_pre_hooks"):
        with_kwargs = state.pop(f"{table}_with_kwargs", ())
        always_called = state.pop(f"{table}_always_called", ())
        hooks = state.get(table, {}).items()
        state[table] = OrderedDict(
            (key, (hook, key in with_kwargs, key in always_called)) for key, hook in hooks
        )
    return state
