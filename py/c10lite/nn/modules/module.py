"""Module: the base class of layers and models."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Self

from ..._binding.publish import publish
from ..._tensor.tensor import Tensor
from ..parameter import Parameter
from ._converting import Converting
from ._first_release import upgrade
from ._global_hooks import *  # noqa: F403
from ._hook_tables import CALL_TABLES, HOOK_TABLES
from ._hooks import Calling
from ._hooks import _forward_unimplemented as _forward_unimplemented
from ._loading import EXTRA_STATE, IncompatibleKeys
from ._members import KINDS, MODULES, Table, members, without_shortcuts
from ._state import Storing
from ._state import _WrappedHook as _WrappedHook

__all__ = ["Module", *(name for name in globals() if name.startswith("register_module_"))]
_EXTRA_STATE_KEY_SUFFIX, _IncompatibleKeys = EXTRA_STATE, IncompatibleKeys


def _addindent(text: str, spaces: int) -> str:
    """Indents every line but the first."""
    return text.replace("\n", "\n" + " " * spaces)


def _joined(prefix: str, name: str) -> str:
    return f"{prefix}.{name}" if prefix else name


def _distinct(named: Iterable[tuple[str, Any]]) -> Iterator[tuple[str, Any]]:
    seen = {}  # it holds the values, so that no id is reused
    for name, value in named:
        if id(value) not in seen:
            seen[id(value)] = value
            yield name, value


def _find(module: Module, wanted: type, noun: str, name: str) -> Any:
    if not isinstance(found := getattr(module, name, None), wanted):
        raise AttributeError(f"{module._get_name()} has no {noun} {name!r}")
    return found


class Module(Calling, Storing, Converting):
    """A subclass calls `super().__init__()`, assigns its parameters and modules, and has `forward`.

    Calling the module runs `forward` with its hooks.
    """

    training: bool
    dump_patches: bool = False
    call_super_init: bool = False  # for a subclass with another base after this one

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        if (args or kwargs) and not self.call_super_init:
            raise TypeError(f"{type(self).__name__}.__init__() takes no arguments")
        attributes = vars(self)
        if "_parameters" in attributes:  # a second call starts afresh
            self._parameters = self._buffers = self._modules = {}
        attributes.update(
            {name: Table() for name in KINDS} | {name: OrderedDict() for name in HOOK_TABLES},
            training=True,
            _non_persistent_buffers_set=set(),
            _is_full_backward_hook=None,
            _nn_detours=["_call_impl"] if "_call_impl" in attributes else [],
        )
        if self.call_super_init:
            super().__init__(*args, **kwargs)

    def get_submodule(self, target: str) -> Module:
        """The module at a dotted path, such as "blocks.0.mlp"."""
        module = self
        for name in target.split(".") if target else ():
            module = _find(module, Module, "child module", name)
        return module

    def set_submodule(self, target: str, module: Module, strict: bool = False) -> None:
        """Puts a module at a dotted path. With strict, one must be there already."""
        if not target or not isinstance(module, Module):
            raise ValueError("set_submodule: expected a path that is not empty, and a Module")
        path, _, name = target.rpartition(".")
        owner = self.get_submodule(path)
        if strict or hasattr(owner, name):
            _find(owner, Module, "child module", name)
        setattr(owner, name, module)

    def get_parameter(self, target: str) -> Parameter:
        path, _, name = target.rpartition(".")
        parameter: Parameter = _find(self.get_submodule(path), Parameter, "parameter", name)
        return parameter

    def get_buffer(self, target: str) -> Tensor:
        path, _, name = target.rpartition(".")
        if name not in (owner := self.get_submodule(path))._buffers:
            raise AttributeError(f"{owner._get_name()} has no buffer {name!r}")
        buffer: Tensor = getattr(owner, name)
        return buffer

    def _named_members(
        self,
        get_members_fn: Callable[[Module], Iterable[tuple[str, Any]]],
        prefix: str = "",
        recurse: bool = True,
        remove_duplicate: bool = True,
    ) -> Iterator[tuple[str, Any]]:
        owners: Iterable[tuple[str, Module]] = [(prefix, self)]
        if recurse:
            owners = self.named_modules(prefix=prefix, remove_duplicate=remove_duplicate)
        named = (
            (_joined(path, name), value)
            for path, owner in owners
            for name, value in list(get_members_fn(owner))
            if value is not None
        )
        return _distinct(named) if remove_duplicate else named

    def named_children(self) -> Iterator[tuple[str, Module]]:
        return _distinct(members(self, MODULES))

    def children(self) -> Iterator[Module]:
        return (child for _, child in self.named_children())

    def named_modules(
        self, memo: set[Module] | None = None, prefix: str = "", remove_duplicate: bool = True
    ) -> Iterator[tuple[str, Module]]:
        """This module and all below it, parents first, except those in memo."""
        memo = set() if memo is None else memo
        if self in memo:
            return
        if remove_duplicate:
            memo.add(self)
        yield prefix, self
        for name, child in members(self, MODULES):
            yield from child.named_modules(memo, _joined(prefix, name), remove_duplicate)

    def modules(self, remove_duplicate: bool = True) -> Iterator[Module]:
        return (module for _, module in self.named_modules(remove_duplicate=remove_duplicate))

    def named_parameters(
        self, prefix: str = "", recurse: bool = True, remove_duplicate: bool = True
    ) -> Iterator[tuple[str, Parameter]]:
        """A tied parameter comes once, under its first name, unless remove_duplicate is false."""
        return self._named_members(
            lambda x: x._parameters.items(), prefix, recurse, remove_duplicate
        )

    def parameters(self, recurse: bool = True) -> Iterator[Parameter]:
        return (parameter for _, parameter in self.named_parameters(recurse=recurse))

    def named_buffers(
        self, prefix: str = "", recurse: bool = True, remove_duplicate: bool = True
    ) -> Iterator[tuple[str, Tensor]]:
        return self._named_members(lambda x: x._buffers.items(), prefix, recurse, remove_duplicate)

    def buffers(self, recurse: bool = True) -> Iterator[Tensor]:
        return (buffer for _, buffer in self.named_buffers(recurse=recurse))

    def train(self, mode: bool = True) -> Self:
        """Sets `training` here and below, which dropout and batch norm heed."""
        if not isinstance(mode, bool):
            raise ValueError(f"train: the mode must be a bool, not {type(mode).__name__}")
        self.training = mode
        for child in self.children():
            child.train(mode)
        return self

    def eval(self) -> Self:
        return self.train(False)

    def apply(self, fn: Callable[[Module], object]) -> Self:
        """Calls fn on each module, children first."""
        for child in self.children():
            child.apply(fn)
        fn(self)
        return self

    def requires_grad_(self, requires_grad: bool = True) -> Self:
        parameters = list(self.named_parameters())
        for name, parameter in parameters if requires_grad else ():
            if not (parameter.is_floating_point() or parameter.is_complex()):
                raise RuntimeError(f"{name} is of {parameter.dtype}, and cannot require grad")
        for _, parameter in parameters:
            parameter.requires_grad = requires_grad
        return self

    def zero_grad(self, set_to_none: bool = True) -> None:
        for parameter in self.parameters():
            if set_to_none:
                parameter.grad = None
            elif (grad := parameter.grad) is not None:
                parameter.grad = grad.detach_().zero_()

    def _get_name(self) -> str:
        return type(self).__name__

    def extra_repr(self) -> str:
        """The module's settings, as they are printed between its parentheses."""
        return ""

    def _child_reprs(self) -> list[str]:
        return [f"({name}): {child!r}" for name, child in self._modules.items()]

    def __repr__(self) -> str:
        settings, children = self.extra_repr(), self._child_reprs()
        body = "\n".join([settings, *children] if settings else children)
        if children or "\n" in body:
            body = _addindent(f"\n{body}", 2) + "\n"
        return f"{self._get_name()}({body})"

    def __getstate__(self) -> dict[str, Any]:
        """It has the form of PyTorch's, so that either can read the other's."""
        upgrade(vars(self))
        state = without_shortcuts(vars(self))
        state.pop("_compiled_call_impl", None)
        return state | {x: dict(state[x]) for x in KINDS if type(state.get(x)) is Table}

    def __setstate__(self, state: dict[str, Any]) -> None:
        upgrade(state := dict(state))
        attributes = vars(self)
        attributes.update(without_shortcuts(state))
        # Older versions of PyTorch had fewer of these.
        for name in HOOK_TABLES:
            attributes.setdefault(name, OrderedDict())
        attributes.setdefault("_non_persistent_buffers_set", set())
        attributes.setdefault("_is_full_backward_hook", None)
        in_use = [name for name in (*CALL_TABLES, "_call_impl") if attributes.get(name)]
        attributes["_nn_detours"] = [*{*attributes.get("_nn_detours", ()), *in_use}]
        for kind in KINDS:
            attributes[kind] = table = Table(attributes.get(kind, ()))
            table.attach(self)

    def __copy__(self) -> Self:
        """Shares the members, but not the tables that list them and the hooks."""
        result = object.__new__(type(self))
        state = without_shortcuts(vars(self))
        state.pop("_compiled_call_impl", None)
        for name in state.keys() & {*HOOK_TABLES, "_non_persistent_buffers_set"}:
            state[name] = state[name].copy()
        Module.__setstate__(result, state)
        return result

    def _replicate_for_data_parallel(self) -> Self:
        """A shallow copy with no parameters, for the caller to fill."""
        replica = Module.__copy__(self)
        replica._parameters.clear()
        replica._is_replica = True
        return replica


publish({name: globals()[name] for name in ("__name__", *__all__)})
