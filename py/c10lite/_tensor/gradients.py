"""The part of Tensor that has to do with gradients."""

from __future__ import annotations

import builtins
from collections import deque
from collections.abc import Callable
from functools import partial
from itertools import chain, count
from operator import attrgetter, methodcaller
from typing import TYPE_CHECKING, Any, Self

from .._binding.handles import (
    TensorBase,
    register,
    sparse_error,
    wrap,
    wrap_borrowed,
    wrap_optional,
)
from .._binding.native import NONE, NULL, Handle, check, checked, context_for, ffi, lib, own
from .._threads.blocks import Block
from . import graph

if TYPE_CHECKING:
    from .tensor import Tensor


_hook_ids = count()


class RemovableHandle(Block):
    """Removes a hook with remove(), or at the end of a `with` block.

    Given a dict of hooks, it has an `id` to enter the hook under, and removes that key from the
    dict and from each `extra_dict`. Given a function, it calls that.
    """

    __module__ = "c10lite.utils.hooks"
    _after_exit = property(attrgetter("_remove"))
    _remove: Callable[[], object]

    def __init__(self, hooks_dict: Any, *, extra_dict: Any = None) -> None:
        self.id = next(_hook_ids)
        if callable(hooks_dict):
            self._remove = hooks_dict
            return
        while self.id in hooks_dict:  # a hook that was unpickled
            self.id = next(_hook_ids)
        extras = [extra_dict] if isinstance(extra_dict, dict) else extra_dict or ()
        self.__setstate__((hooks_dict, self.id, tuple(extras)))

    def remove(self) -> None:
        self._remove()

    def __getstate__(self) -> Any:
        return vars(self).get("_state", vars(self))

    def __setstate__(self, state: Any) -> None:
        if isinstance(state, dict):
            vars(self).update(state)
            return
        hooks, self.id, *extras = self._state = state
        # It runs no bytecode, so Ctrl-C cannot come between the dicts.
        removals = map(methodcaller("pop", self.id, None), chain([hooks], *extras))
        self._remove = partial(deque, removals, 0)

    def hooks_dict_ref(self) -> Any:
        return self._state[0] if "_state" in vars(self) else None


def check_callable(hook: object) -> None:
    if not callable(hook):
        raise TypeError(f"a hook must be callable, not {type(hook).__name__}")


def add_hook(
    register: Callable[..., Handle], owner: Handle, callback: Handle, run: Callable[..., None]
) -> RemovableHandle:
    """Calls a C function that registers a hook, whose `callback` is to call `run`."""
    is_returned = False  # a call that Ctrl-C cuts short gives no handle to remove the hook by
    context = context_for(lambda *args: run(*args) if is_returned else None)
    handle = checked(own(register, owner, callback, *context))
    removable = RemovableHandle(partial(lib.c10l_hook_remove, handle))
    is_returned = True
    return removable


def new_reference(subject: str, value: object) -> Handle:
    """For a callback to store: a reference to a tensor, or NULL for None."""
    if value is not None and not isinstance(value, TensorBase):
        raise TypeError(f"{subject} must be a Tensor or None, not {type(value).__name__}")
    return NULL if value is None else lib.c10l_retain(value._handle)


class Gradients(TensorBase):
    __slots__ = ()

    @property
    def requires_grad(self) -> builtins.bool:
        return lib.c10l_requires_grad(self._handle)  # type: ignore[no-any-return]

    @requires_grad.setter
    def requires_grad(self, value: builtins.bool) -> None:
        if not isinstance(value, builtins.bool):
            raise TypeError(f"requires_grad must be a bool, not {type(value).__name__}")
        check(lib.c10l_set_requires_grad(self._handle, value))

    def requires_grad_(self, requires_grad: builtins.bool = True) -> Self:
        self.requires_grad = requires_grad
        return self

    def detach_(self) -> Self:
        """Cuts the tensor from its history."""
        check(lib.c10l_detach_(self._handle))
        return self

    @property
    def is_leaf(self) -> builtins.bool:
        """Whether no recorded op made this tensor."""
        return lib.c10l_is_leaf(self._handle)  # type: ignore[no-any-return]

    @property
    def grad(self) -> Any:
        """The gradient that backward has summed up so far: a Tensor, or None."""
        return wrap_optional(own(lib.c10l_grad, self._handle))

    @grad.setter
    def grad(self, value: Tensor | None) -> None:
        if value is not None and not isinstance(value, TensorBase):
            raise TypeError(f"grad must be a Tensor or None, not {type(value).__name__}")
        if value is not None and value.is_sparse:
            raise sparse_error("assigning grad")
        check(lib.c10l_set_grad(self._handle, NONE if value is None else register(value)))

    @grad.deleter
    def grad(self) -> None:
        self.grad = None

    _grad = grad

    @property
    def grad_fn(self) -> graph.Node | None:
        if self.is_leaf:
            return None
        return graph.wrap_node(own(lib.c10l_grad_node, self._handle, NULL))

    def retain_grad(self) -> None:
        """Has backward keep `.grad` of a tensor that is no leaf."""
        check(lib.c10l_retain_grad(self._handle))

    @property
    def retains_grad(self) -> builtins.bool:
        return lib.c10l_retains_grad(self._handle)  # type: ignore[no-any-return]

    @property
    def data(self) -> Tensor:
        """The same memory, with no history. Writes to it go unnoticed by backward."""
        return wrap(own(lib.c10l_untracked, self._handle))

    @data.setter
    def data(self, value: Tensor) -> None:
        if not isinstance(value, TensorBase):
            raise TypeError(f"data must be a Tensor, not {type(value).__name__}")
        check(lib.c10l_replace_data(self._handle, value._handle))

    def backward(
        self: Any,
        gradient: Tensor | None = None,
        retain_graph: builtins.bool | None = None,
        create_graph: builtins.bool = False,
        inputs: graph.Tensors | None = None,
    ) -> None:
        """Adds the gradient of this tensor to `.grad` of each leaf, or of each of `inputs`."""
        graph.backward(self, gradient, retain_graph, create_graph, inputs=inputs)

    def register_hook(self, hook: Callable[[Tensor], Tensor | None]) -> RemovableHandle:
        """`hook` gets this tensor's gradient in each backward, and may return another."""
        if not callable(hook):
            raise TypeError(f"register_hook: expected a callable, not {type(hook).__name__}")

        def run(grad: int, replacement: int) -> None:
            result = hook(wrap_borrowed(ffi.cast("c10l_tensor *", grad)))
            ffi.cast("c10l_tensor **", replacement)[0] = new_reference("a hook's result", result)

        return add_hook(lib.c10l_register_hook, self._handle, lib.c10l_python_hook, run)

    def register_post_accumulate_grad_hook(self, hook: Callable[[Tensor], None]) -> RemovableHandle:
        """`hook` gets this leaf each time that backward has added to its `.grad`."""
        return graph.late_hooks().add_after_accumulation(self, hook)  # type: ignore[no-any-return]
