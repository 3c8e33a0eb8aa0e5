"""A module's backward hooks. They hang on nodes that pass its inputs and outputs through."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterable, Mapping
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
    def forward(ctx: Any, edit: _Edit, in_place: bool, *tensors: Tensor) -> Any:
        ctx.edit = edit
        ctx.mark_dirty(*tensors[:in_place])
        ctx.set_materialize_grads(False)
        return tensors

    @staticmethod
    def backward(ctx: Any, *grads: Tensor | None) -> Any:
        return None, None, *ctx.edit(grads)


def _tap(values: tuple[Any, ...], edit: _Edit, in_place: bool = False) -> tuple[Any, ...] | None:
    """`edit` gets a gradient or None for each value. None comes back if none has a gradient."""
    places = [i for i, x in enumerate(values) if isinstance(x, Tensor) and x.requires_grad]
    if not (places and is_grad_enabled()):
        return None
    count = len(values)

    def edit_some(grads: _Grads) -> _Grads:
        edited = edit(tuple(map(dict(zip(places, grads, strict=True)).get, range(count))))
        return tuple(edited[i] for i in places)

    passed = BackwardHookFunction.apply(edit_some, in_place, *[values[i] for i in places])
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
    if isinstance(output, list) and output:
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
        self.hooks = [*everywhere._global_backward_hooks.values(), *module._backward_hooks.values()]
        # The older kind lets the module and its caller work in place.
        self.is_legacy = bool(everywhere._global_legacy_backward_hooks) or (
            bool(module._backward_hooks) and not module._is_full_backward_hook
        )
        self.grad_output: _Grads | None = None
        self.input_count, self.inputs_have_grads = 0, False

    def tap_inputs(self, args: tuple[Any, ...]) -> tuple[Any, ...]:
        in_place = self.is_legacy and getattr(self.module, "inplace", False) is True
        tapped = _tap(args, self.after_backward, in_place) if self.hooks else None
        self.input_count, self.inputs_have_grads = len(args), tapped is not None
        return tapped or args

    def tap_output(self, output: Any) -> Any:
        if self.is_legacy and not isinstance(output, tuple):
            if (tensor := _first_tensor(output)) is not None and not tensor.is_leaf:
                tensor.register_hook(lambda grad: self.before_backward((grad,))[0])
        elif isinstance(output, Tensor):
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
