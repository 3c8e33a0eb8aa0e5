"""The methods of Module that save and load its state, with their hooks."""

from __future__ import annotations

import weakref
from collections import OrderedDict
from collections.abc import Mapping
from functools import partial
from typing import Any, TypeVar

from ..._tensor.gradients import RemovableHandle, check_callable
from ..._tensor.tensor import Tensor
from ..parameter import is_lazy
from . import _loading
from ._hook_tables import Hook, Hooks, add_hook
from ._members import MODULES, Members, members

_Method = TypeVar("_Method")


def _placeholder(method: _Method) -> _Method:
    vars(method)["is_placeholder"] = True
    return method


class _WrappedHook:
    """Calls a hook with the module in front, if there is one. It does not keep the module alive."""

    __module__ = "c10lite.nn.modules.module"

    def __init__(self, hook: Hook, module: Members | None = None) -> None:
        check_callable(hook)
        self.__setstate__({"hook": hook, "with_module": module is not None, "module": module})

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.hook(*([self.module()] if self.with_module else []), *args, **kwargs)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | ({"module": self.module()} if self.with_module else {})

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.hook, self.with_module = state["hook"], state["with_module"]
        if self.with_module:
            self.module = weakref.ref(state["module"])


class Storing(Members):
    """A subclass takes part by overriding `_save_to_state_dict` and `_load_from_state_dict`."""

    # It is saved in the state dict's `_metadata`, so that an override can tell older layouts.
    _version: int = 1
    _state_dict_pre_hooks: Hooks
    _state_dict_hooks: Hooks
    _load_state_dict_pre_hooks: Hooks
    _load_state_dict_post_hooks: Hooks

    @_placeholder
    def get_extra_state(self) -> Any:
        """What an override returns becomes an entry of the state dict."""
        raise RuntimeError(f"{type(self).__name__} has no extra state")

    @_placeholder
    def set_extra_state(self, state: Any) -> None:
        """An override gets what get_extra_state returned."""
        raise RuntimeError(f"{type(self).__name__} has no extra state")

    def _save_to_state_dict(
        self: Any, destination: dict[str, Any], prefix: str, keep_vars: bool
    ) -> None:
        """Adds the module's own entries, without those of its children."""
        for name, tensor in _loading.own_state(self):
            is_kept = keep_vars or is_lazy(tensor)
            destination[prefix + name] = tensor if is_kept else tensor.detach()
        if _loading.defines(self, "get_extra_state"):
            destination[prefix + _loading.EXTRA_STATE] = self.get_extra_state()

    def state_dict(
        self, *args: Any, destination: Any = None, prefix: str = "", keep_vars: bool = False
    ) -> dict[str, Any]:
        """The parameters and persistent buffers, under every name that they have.

        The tensors share the module's memory, and are detached unless keep_vars is true.
        """
        if args:  # as older overrides pass them
            destination, prefix, keep_vars = args + (destination, prefix, keep_vars)[len(args) :]
        if destination is None:
            destination = OrderedDict()
            destination._metadata = OrderedDict()
        metadata = {"version": self._version}
        if hasattr(destination, "_metadata"):
            destination._metadata[prefix[:-1]] = metadata
        for hook in list(self._state_dict_pre_hooks.values()):
            hook(self, prefix, keep_vars)
        self._save_to_state_dict(destination, prefix, keep_vars)
        for name, child in members(self, MODULES):
            child.state_dict(
                destination=destination, prefix=f"{prefix}{name}.", keep_vars=keep_vars
            )
        for hook in list(self._state_dict_hooks.values()):
            if (result := hook(self, destination, prefix, metadata)) is not None:
                if getattr(hook, "_from_public_api", False):
                    raise RuntimeError("a state_dict post-hook returns None, and edits the dict")
                destination = result
        return destination  # type: ignore[no-any-return]

    def _load_from_state_dict(
        self: Any,
        state_dict: dict[str, Any],
        prefix: str,
        local_metadata: dict[str, Any],
        strict: bool,
        missing_keys: list[str],
        unexpected_keys: list[str],
        error_msgs: list[str],
    ) -> None:
        """Loads the module's own entries, and adds what is wrong to the three lists."""
        keys = _loading.IncompatibleKeys(missing_keys, unexpected_keys)
        for hook in list(self._load_state_dict_pre_hooks.values()):
            hook(state_dict, prefix, local_metadata, strict, *keys, error_msgs)
        wanted = keys if strict else None
        _loading.load_own(self, state_dict, prefix, local_metadata, wanted, error_msgs)

    def load_state_dict(
        self: Any, state_dict: Mapping[str, Any], strict: bool = True, assign: bool = False
    ) -> _loading.IncompatibleKeys:
        """Copies the tensors in, or with assign, takes them as they are. Ties are kept.

        If anything is wrong, a RuntimeError lists it all and the module is unchanged, unless an
        override or a post-hook has run. Missing and unexpected keys are wrong only if strict is
        true; otherwise the result lists them.
        """
        return _loading.load(self, state_dict, strict, assign)

    def _why_unfit(self, name: str, source: Tensor) -> str | None:
        """A subclass's own reason for load_state_dict to refuse a tensor."""
        return None

    def register_state_dict_pre_hook(self, hook: Hook) -> RemovableHandle:
        """hook(module, prefix, keep_vars) runs before the module's entries are made."""
        return add_hook(self._state_dict_pre_hooks, hook)

    def register_state_dict_post_hook(self, hook: Hook) -> RemovableHandle:
        """hook(module, state_dict, prefix, local_metadata) may edit the entries in place."""
        check_callable(hook)
        marked = partial(hook)  # a bound method takes no attributes
        vars(marked)["_from_public_api"] = True
        return add_hook(self._state_dict_hooks, marked)

    def _register_state_dict_hook(self, hook: Hook) -> RemovableHandle:
        """Like a post-hook, but it may also return another dict."""
        return add_hook(self._state_dict_hooks, hook)

    def register_load_state_dict_pre_hook(self, hook: Hook) -> RemovableHandle:
        """The hook gets the module and the arguments of `_load_from_state_dict`, to edit."""
        return self._register_load_state_dict_pre_hook(hook, with_module=True)

    def _register_load_state_dict_pre_hook(
        self, hook: Hook, with_module: bool = False
    ) -> RemovableHandle:
        wrapped = _WrappedHook(hook, self if with_module else None)
        return add_hook(self._load_state_dict_pre_hooks, wrapped)

    def register_load_state_dict_post_hook(self, hook: Hook) -> RemovableHandle:
        """hook(module, incompatible_keys) runs once all below it has loaded, and may edit them."""
        return add_hook(self._load_state_dict_post_hooks, hook)
