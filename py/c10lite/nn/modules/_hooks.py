"""Calling a module: `forward` between its hooks."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Collection
from typing import TYPE_CHECKING, Any

from ..._binding.late_import import import_late
from ..._tensor.gradients import RemovableHandle
from . import _global_hooks as everywhere
from ._first_release import upgrade
from ._global_hooks import _global_call_hooks
from ._hook_tables import Hook, Hooks, add_hook, note_detour
from ._members import Members

if TYPE_CHECKING:
    from typing import ParamSpec, Protocol, TypeVar

    _Params = ParamSpec("_Params")
    _Result = TypeVar("_Result", covariant=True)

    class _Forwards(Protocol[_Params, _Result]):
        @property
        def forward(self) -> Callable[_Params, _Result]: ...


_Arguments = tuple[tuple[Any, ...], dict[str, Any]]
_Entry = tuple[Hook, bool, bool]  # the hook, with_kwargs and always_call
_ABSENT: Any = object()


def _watched(name: str, default: object = None) -> Any:
    """An attribute that affects calls. Whoever gets hold of a dict of hooks may add to it."""

    def get(module: Calling) -> Any:
        value = vars(module).get(name, default)
        if value is AttributeError:
            raise AttributeError(name)
        if value is not None:
            note_detour(module, name)
        return value

    def assign(module: Calling, value: object) -> None:
        note_detour(module, name)
        vars(module)[name] = value

    return property(get, assign)


def _run_pre_hook(hook: Hook, with_kwargs: bool, module: Calling, given: _Arguments) -> _Arguments:
    args, kwargs = given
    result = hook(module, args, kwargs) if with_kwargs else hook(module, args)
    if result is None:
        return given
    if not with_kwargs:
        return result if isinstance(result, tuple) else (result,), kwargs
    if not (isinstance(result, tuple) and len(result) == 2):
        raise RuntimeError(
            f"a forward pre-hook with kwargs must return None or (args, kwargs), not {result!r}"
        )
    return result


def _run_hook(entry: _Entry, module: Calling, arguments: _Arguments, output: Any) -> Any:
    hook, with_kwargs, _ = entry
    result = hook(module, *(arguments if with_kwargs else arguments[:1]), output)
    return output if result is None else result


def _forward_hooks(module: Calling) -> list[_Entry]:
    def listed(hooks: Hooks, with_kwargs: Hooks, always_called: Hooks) -> list[_Entry]:
        return [(hook, key in with_kwargs, key in always_called) for key, hook in [*hooks.items()]]

    own = listed(
        vars(module)["_forward_hooks"],
        module._forward_hooks_with_kwargs,
        module._forward_hooks_always_called,
    )
    if not everywhere._global_forward_hooks:
        return own
    shared = listed(
        everywhere._global_forward_hooks,
        everywhere._global_forward_hooks_with_kwargs,
        everywhere._global_forward_hooks_always_called,
    )
    return shared + own


def _call_with_hooks(module: Calling, arguments: _Arguments) -> Any:
    """The hooks may add and remove hooks as they run."""
    own, output, pending, backward = vars(module), None, None, None
    pre_hooks = [*everywhere._global_forward_pre_hooks.items(), *own["_forward_pre_hooks"].items()]
    try:
        for key, hook in pre_hooks:
            with_kwargs = key in module._forward_pre_hooks_with_kwargs
            arguments = _run_pre_hook(hook, with_kwargs, module, arguments)
        if (
            own["_backward_hooks"]
            or own["_backward_pre_hooks"]
            or everywhere._global_backward_hooks
            or everywhere._global_backward_pre_hooks
        ):
            backward = import_late(f"{__package__}._backward_hooks").HookedCall(module)
            arguments = backward.tap_inputs(arguments[0]), arguments[1]
        output = module.forward(*arguments[0], **arguments[1])
        pending = iter(_forward_hooks(module))
        for entry in pending:
            output = _run_hook(entry, module, arguments, output)
    except Exception:
        for entry in pending or _forward_hooks(module):
            *_, always_call = entry
            try:
                if always_call:
                    output = _run_hook(entry, module, arguments, output)
            except Exception as second:
                message = f"a forward hook raised {second!r} while another error was on its way"
                warnings.warn(message, stacklevel=4)
        raise
    return backward.tap_output(output) if backward else output


def _forward_unimplemented(self: Any, /, *args: Any, **kwargs: Any) -> Any:
    raise NotImplementedError(f"{type(self).__name__} has no forward method")


class Calling(Members):
    """The part of Module that runs `forward` and the hooks round it."""

    forward: Callable[..., Any] = _forward_unimplemented
    _forward_pre_hooks: Hooks = _watched("_forward_pre_hooks", AttributeError)
    _forward_hooks: Hooks = _watched("_forward_hooks", AttributeError)
    _backward_pre_hooks: Hooks = _watched("_backward_pre_hooks", AttributeError)
    _backward_hooks: Hooks = _watched("_backward_hooks", AttributeError)
    _compiled_call_impl: Callable[..., Any] | None = _watched("_compiled_call_impl")
    _forward_pre_hooks_with_kwargs: Hooks
    _forward_hooks_with_kwargs: Hooks
    _forward_hooks_always_called: Hooks
    _is_full_backward_hook: bool | None
    # Which of the watched attributes were touched. While none was, a call goes straight to forward.
    # Each module has a list, which a copy of its __dict__ shares along with the hooks.
    _nn_detours: Collection[str] = ("unknown",)

    def _call_impl(self, /, *args: Any, **kwargs: Any) -> Any:
        if "_parameters" not in (own := self.__dict__) and not upgrade(own):
            raise AttributeError(f"{type(self).__name__} is called before Module.__init__()")
        if (
            own["_forward_hooks"]
            or own["_forward_pre_hooks"]
            or own["_backward_hooks"]
            or own["_backward_pre_hooks"]
            or _global_call_hooks
        ):
            return _call_with_hooks(self, (args, kwargs))
        return self.forward(*args, **kwargs)

    def _wrapped_call_impl(self, first: Any = _ABSENT, /, *args: Any, **kwargs: Any) -> Any:
        """One argument is the usual case, and Python passes it much faster without stars."""
        if self._nn_detours or _global_call_hooks or type(self)._call_impl is not _own_call_impl:
            call = self.__dict__.get("_compiled_call_impl") or self._call_impl
        elif args or kwargs or first is _ABSENT:
            call = self.forward
        else:
            return self.forward(first)
        return call(**kwargs) if first is _ABSENT else call(first, *args, **kwargs)

    if TYPE_CHECKING:  # a call has the signature of forward

        def __call__(
            self: _Forwards[_Params, _Result], /, *args: _Params.args, **kwargs: _Params.kwargs
        ) -> _Result: ...

    else:
        __call__ = _wrapped_call_impl

    def compile(self, *args: Any, **kwargs: Any) -> None:
        """Changes nothing: a module always runs eagerly."""

    def register_forward_pre_hook(
        self, hook: Hook, *, prepend: bool = False, with_kwargs: bool = False
    ) -> RemovableHandle:
        """hook(module, args) runs before forward, and may return other args.

        With kwargs it is hook(module, args, kwargs), and may return another (args, kwargs).
        """
        marks = [self._forward_pre_hooks_with_kwargs] if with_kwargs else []
        return add_hook(self._forward_pre_hooks, hook, prepend, marks)

    def register_forward_hook(
        self,
        hook: Hook,
        *,
        prepend: bool = False,
        with_kwargs: bool = False,
        always_call: bool = False,
    ) -> RemovableHandle:
        """hook(module, args, output) runs after forward, and may return another output.

        With kwargs it is hook(module, args, kwargs, output). always_call has it run after an error.
        """
        marks = [self._forward_hooks_with_kwargs] if with_kwargs else []
        marks += [self._forward_hooks_always_called] if always_call else []
        return add_hook(self._forward_hooks, hook, prepend, marks)

    def register_full_backward_pre_hook(self, hook: Hook, prepend: bool = False) -> RemovableHandle:
        """hook(module, grad_output) runs before the module's backward, and may return others."""
        return add_hook(self._backward_pre_hooks, hook, prepend)

    def register_full_backward_hook(self, hook: Hook, prepend: bool = False) -> RemovableHandle:
        """hook(module, grad_input, grad_output) may return another grad_input.

        That is a tuple with a gradient or None for each positional argument.
        """
        return _add_backward_hook(self, hook, prepend, is_full=True)

    def register_backward_hook(self, hook: Hook) -> RemovableHandle:
        """Like a full backward hook, but with the gradients of only the last op in forward."""
        return _add_backward_hook(self, hook, False, is_full=False)


_own_call_impl = Calling._call_impl


def _add_backward_hook(
    module: Calling, hook: Hook, prepend: bool, is_full: bool
) -> RemovableHandle:
    if module._backward_hooks and module._is_full_backward_hook is not is_full:
        raise RuntimeError("a module cannot have both full backward hooks and the older kind")
    module._is_full_backward_hook = is_full
    return add_hook(module._backward_hooks, hook, prepend)
