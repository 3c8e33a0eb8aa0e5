"""A module's backward hooks. They hang on nodes that pass its inputs and outputs through."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

from ..._tensor.tensor import Tensor
from ..._threads.grad_mode import is_grad_enabled
from ...autograd.function import Function
from . import _global_hooks as everywhere
from ._hook_tables import Hook

_Grads = tuple[Tensor | None, ...]
_Edit = Callable[[_Grads], _Grads]


class BackwardHookFunction(Function):
    """The identity, whose backward lets a function see the gradients and replace them."""

    @staticmethod
    def forward(ctx: Any, edit: _Edit, *tensors: Tensor) -> Any:
        ctx.edit = edit
        ctx.set_materialize_grads(False)
        return tensors

    @staticmethod
    def backward(ctx: Any, *grads: Tensor | None) -> Any:
        return None, *ctx.edit(grads)


def _tap(values: tuple[Any, ...], edit: _Edit) -> tuple[Any, ...] | None:
    """`edit` gets a gradient or None for each value. None comes back if none has a gradient."""
    places = [i for i, x in enumerate(values) if isinstance(x, Tensor) and x.requires_grad]
    if not (places and is_grad_enabled()):
        return None
    count = len(values)

    def edit_some(grads: _Grads) -> _Grads:
        edited = edit(tuple(map(dict(zip(places, grads, strict=True)).get, range(count))))
        return tuple(edited[i] for i in places)

    passed = BackwardHookFunction.apply(edit_some, *[values[i] for i in places])
    replacements = dict(zip(places, passed, strict=True))
    return tuple(replacements.get(i, value) for i, value in enumerate(values))


def _through(hooks: Iterable[Hook], module: Any, grads: _Grads, *more: _Grads) -> _Grads:
    for hook in hooks:
        if (result := hook(module, grads, *more)) is not None:
            if len(result) != len(grads):
                raise RuntimeError(
                    f"a backward hook must return {len(grads)} gradients, not {len(result)}"
                )
            grads = tuple(result)
    return grads


def _first_tensor(output: Any) -> Tensor | None:
    if isinstance(output, Mapping):
        return next((x for x in output.values() if isinstance(x, Tensor)), None)
    if isinstance(output, (tuple, list)) and output:
        return _first_tensor(output[0])
    return output if isinstance(output, Tensor) else None


class HookedCall:
    """One call of a module, with the backward hooks that it had then."""

    def __init__(self, module: Any) -> None:
        self.module = module
        self.pre_hooks = [
            *everywhere._global_backward_pre_hooks.values(),
            *module._backward_pre_hooks.values(),
        ]
        self.hooks: list[Hook] = []
        self.legacy_hooks: list[Hook] = []
        for key, hook in list(everywhere._global_backward_hooks.items()):
            is_legacy = key in everywhere._global_legacy_backward_hooks
            (self.legacy_hooks if is_legacy else self.hooks).append(hook)
        own = self.hooks if module._is_full_backward_hook else self.legacy_hooks
        own += module._backward_hooks.values()
        self.grad_output: _Grads | None = None
        self.input_count, self.inputs_have_grads = 0, False

    def tap_inputs(self, args: tuple[Any, ...]) -> tuple[Any, ...]:
        tapped = _tap(args, self.after_backward) if self.hooks else None
        self.input_count, self.inputs_have_grads = len(args), tapped is not None
        return tapped or args

    def tap_output(self, output: Any) -> Any:
        tensor = _first_tensor(output) if self.legacy_hooks else None
        if tensor is not None and (node := tensor.grad_fn) is not None:
            node.register_hook(partial(_through, self.legacy_hooks, self.module))
        if not (self.hooks or self.pre_hooks):
            return output
        if isinstance(output, Tensor):
            (output,) = _tap((output,), self.before_backward) or (output,)
        elif not isinstance(output, tuple):
            message = f"backward hooks need a Tensor or a tuple, not {type(output).__name__}"
            warnings.warn(message, stacklevel=5)
        elif tapped := _tap(output, self.before_backward):
            output = getattr(output, "_make", type(output))(tapped)
        return output

    def before_backward(self, grads: _Grads) -> _Grads:
        grads = _through(self.pre_hooks, self.module, grads)
        if self.inputs_have_grads:
            self.grad_output = grads
        else:
            absent = (None,) * self.input_count
            if any(x is not None for x in _through(self.hooks, self.module, absent, grads)):
                raise RuntimeError("a backward hook gave a gradient, but no input requires one")
        return grads

    def after_backward(self, grads: _Grads) -> _Grads:
        grad_output, self.grad_output = self.grad_output, None
        if grad_output is None:  # a second derivative comes here without passing the output
            return grads
        return _through(self.hooks, self.module, grads, grad_output)
