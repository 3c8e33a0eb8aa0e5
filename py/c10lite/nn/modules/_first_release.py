"""The attributes of a module that release 0.1.0 pickled, put in the form that they have today."""

from collections import OrderedDict
from typing import Any

from ._hook_tables import HOOK_TABLES


def upgrade(state: dict[str, Any]) -> bool:
    """Changes the state in place, and says whether it was such a module's."""
    if "_nn_parameters" not in state:
        return False
    from ._members import KINDS, Table

    # Its tables had only the names, each with whether the member is in the state dict.
    transient = {name for name, is_kept in state["_nn_buffers"].items() if not is_kept}
    state["_non_persistent_buffers_set"], state["_is_full_backward_hook"] = transient, None
    for kind in KINDS:
        state[kind] = Table({name: state[name] for name in state.pop(f"_nn{kind}")})
    for table in HOOK_TABLES:
        state.setdefault(table, OrderedDict())
    for table in ("_forward_hooks", "_forward_pre_hooks"):
        for key, (hook, with_kwargs, always_call) in list(state[table].items()):
            state[table][key] = hook  # in the same dict, which a stored handle refers to
            if with_kwargs:
                state[f"{table}_with_kwargs"][key] = True
            if always_call:
                state[f"{table}_always_called"][key] = True
    return True
