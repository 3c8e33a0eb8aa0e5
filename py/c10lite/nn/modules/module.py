"""Module: the base class of layers and models."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, ClassVar, Self

from ..._tensor.gradients import RemovableHandle
from ..._tensor.tensor import Tensor
from ..parameter import Parameter
from . import _hooks, _loading, _pytorch_state
from ._converting import Converting
from ._members import BUFFERS, KINDS, MODULES, PARAMETERS, members, register

if TYPE_CHECKING:
    from typing import ParamSpec, Protocol, TypeVar

    _Arguments = ParamSpec("_Arguments")
    _Result = TypeVar("_Result", covariant=True)

    class _Forwards(Protocol[_Arguments, _Result]):
        @property
        def forward(self) -> Callable[_Arguments, _Result]: ...


def _joined(prefix: str, name: str) -> str:
    return f"{prefix}.{name}" if prefix else name


def _distinct(named: Iterable[tuple[str, Any]]) -> Iterator[tuple[str, Any]]:
    seen = {}  # it holds the values, so that no id is reused
    for name, value in named:
        if id(value) not in seen:
            seen[id(value)] = value
            yield name, value


def _find(module: Module, kind: str, noun: str, target: str) -> Any:
    path, _, name = target.rpartition(".")
    owner = module.get_submodule(path)
    if name not in getattr(owner, kind) or (kind != BUFFERS and vars(owner)[name] is None):
        raise AttributeError(f"{type(owner).__name__} has no {noun} {name!r}")
    return vars(owner)[name]


def _named(
    module: Module, kind: str, prefix: str, recurse: bool, remove_duplicate: bool
) -> Iterator[tuple[str, Any]]:
    owners = module.named_modules(None, prefix, remove_duplicate) if recurse else [(prefix, module)]
    named = (
        (_joined(path, name), value)
        for path, owner in owners
        for name, value in members(owner, kind)
    )
    return _distinct(named) if remove_duplicate else named


def describe(module: Module, *names: str) -> str:
    """Attributes as extra_repr shows them."""
    return ", ".join(f"{name}={getattr(module, name)}" for name in names)


def _missing_forward(self: Module, /, *args: Any, **kwargs: Any) -> Any:
    raise NotImplementedError(f"{type(self).__name__} has no forward method")


class Module(Converting):
    """A subclass calls `super().__init__()`, assigns its parameters and modules, and has `forward`.

    Calling the module runs `forward` with its hooks.
    """

    training: bool
    forward: Callable[..., Any] = _missing_forward
    _forward_hooks: _hooks.Hooks
    _forward_pre_hooks: _hooks.Hooks
    # Entries that a state dict may lack, even when it is loaded strictly.
    _optional_state: ClassVar[tuple[str, ...]] = ()

    def __init__(self) -> None:
        super().__init__()
        vars(self).update(
            training=True, _forward_hooks=OrderedDict(), _forward_pre_hooks=OrderedDict()
        )

    if TYPE_CHECKING:  # a call has the signature of forward

        def __call__(
            self: _Forwards[_Arguments, _Result],
            /,
            *args: _Arguments.args,
            **kwargs: _Arguments.kwargs,
        ) -> _Result: ...

    else:

        def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
            if self._forward_hooks or self._forward_pre_hooks:
                return _hooks.call(self, (args, kwargs))
            return self.forward(*args, **kwargs)

    def register_parameter(self, name: str, param: Parameter | None) -> None:
        register(self, PARAMETERS, name, param)

    def register_buffer(self, name: str, tensor: Tensor | None, persistent: bool = True) -> None:
        """Adds a tensor that is not trained. It is in the state dict if it is persistent."""
        register(self, BUFFERS, name, tensor)
        self._nn_buffers[name] = bool(persistent)

    def add_module(self, name: str, module: Module | None) -> None:
        register(self, MODULES, name, module)

    register_module = add_module

    def get_submodule(self, target: str) -> Module:
        """The module at a dotted path, such as "blocks.0.mlp"."""
        module: Module = _find(self, MODULES, "child module", target) if target else self
        return module

    def get_parameter(self, target: str) -> Parameter:
        parameter: Parameter = _find(self, PARAMETERS, "parameter", target)
        return parameter

    def get_buffer(self, target: str) -> Tensor:
        buffer: Tensor = _find(self, BUFFERS, "buffer", target)
        return buffer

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
        return _named(self, PARAMETERS, prefix, recurse, remove_duplicate)

    def parameters(self, recurse: bool = True) -> Iterator[Parameter]:
        return (parameter for _, parameter in self.named_parameters(recurse=recurse))

    def named_buffers(
        self, prefix: str = "", recurse: bool = True, remove_duplicate: bool = True
    ) -> Iterator[tuple[str, Tensor]]:
        return _named(self, BUFFERS, prefix, recurse, remove_duplicate)

    def buffers(self, recurse: bool = True) -> Iterator[Tensor]:
        return (buffer for _, buffer in self.named_buffers(recurse=recurse))

    def state_dict(
        self,
        *,
        destination: dict[str, Any] | None = None,
        prefix: str = "",
        keep_vars: bool = False,
    ) -> dict[str, Any]:
        """The parameters and persistent buffers, under every name that they have.

        The tensors share the module's memory, and are detached unless keep_vars is true. A module
        with the methods get_extra_state() and set_extra_state(state) has an entry for that too.
        """
        destination = OrderedDict() if destination is None else destination
        for name, tensor in _loading.own_state(self):
            destination[prefix + name] = tensor if keep_vars else tensor.detach()
        if hasattr(self, "get_extra_state"):
            destination[prefix + _loading.EXTRA_STATE] = self.get_extra_state()
        for name, child in members(self, MODULES):
            child.state_dict(
                destination=destination, prefix=f"{prefix}{name}.", keep_vars=keep_vars
            )
        return destination

    def load_state_dict(
        self, state_dict: Mapping[str, Any], strict: bool = True, assign: bool = False
    ) -> _loading.IncompatibleKeys:
        """Copies the tensors in, or with assign, takes them as they are. Ties are kept.

        If anything is wrong, a RuntimeError lists it all and the module is unchanged. Missing and
        unexpected keys are wrong only if strict is true; otherwise the result lists them.
        """
        return _loading.load(self, state_dict, strict, assign)

    def _why_unfit(self, name: str, source: Tensor) -> str | None:
        """A subclass's own reason for load_state_dict to refuse a tensor."""
        return None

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

    def register_forward_pre_hook(
        self, hook: Callable[..., Any], *, prepend: bool = False, with_kwargs: bool = False
    ) -> RemovableHandle:
        """hook(module, args) runs before forward, and may return other args.

        With kwargs it is hook(module, args, kwargs), and may return another (args, kwargs).
        """
        return _hooks.add(self._forward_pre_hooks, (hook, with_kwargs, False), prepend)

    def register_forward_hook(
        self,
        hook: Callable[..., Any],
        *,
        prepend: bool = False,
        with_kwargs: bool = False,
        always_call: bool = False,
    ) -> RemovableHandle:
        """hook(module, args, output) runs after forward, and may return another output.

        With kwargs it is hook(module, args, kwargs, output). always_call has it run after an error.
        """
        return _hooks.add(self._forward_hooks, (hook, with_kwargs, always_call), prepend)

    def extra_repr(self) -> str:
        """The module's settings, as they are printed between its parentheses."""
        return ""

    def _child_reprs(self) -> list[str]:
        return [f"({name}): {child!r}" for name, child in self._modules.items()]

    def __repr__(self) -> str:
        settings, children = self.extra_repr(), self._child_reprs()
        body = "\n".join([settings, *children] if settings else children)
        if children or "\n" in body:
            body = f"\n{body}".replace("\n", "\n  ") + "\n"
        return f"{type(self).__name__}({body})"

    def __setstate__(self, state: dict[str, Any]) -> None:
        if _pytorch_state.is_pytorchs(state):
            state = _pytorch_state.translate(type(self).__name__, state)
        vars(self).update(state)

    def __copy__(self) -> Self:
        """Shares the members, but not the tables that list them and the hooks."""
        result = object.__new__(type(self))
        vars(result).update(vars(self))
        for name in (*KINDS, "_forward_hooks", "_forward_pre_hooks"):
            vars(result)[name] = vars(self)[name].copy()
        return result
