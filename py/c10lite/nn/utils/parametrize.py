"""A module's tensor as a function of others, computed whenever it is read."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

from ..._tensor.tensor import Tensor
from ..._threads.grad_mode import no_grad
from ..modules.container import ModuleDict, ModuleList
from ..modules.module import Module
from ..parameter import Parameter, is_lazy

__all__ = [
    "ParametrizationList",
    "cached",
    "is_parametrized",
    "register_parametrization",
    "remove_parametrizations",
    "transfer_parametrizations_and_params",
    "type_before_parametrizations",
]

_Module = TypeVar("_Module", bound=Module)
_cache: ContextVar[dict[Module, Tensor] | None] = ContextVar("cache", default=None)


@contextmanager
def cached() -> Iterator[None]:
    """In this block each parametrized tensor is computed once, as a recurrent net would want."""
    outer = _cache.get()
    try:
        _cache.set({} if outer is None else outer)
        yield
    finally:
        _cache.set(outer)


def _register(module: Module, name: str, tensor: Tensor) -> None:
    if isinstance(tensor, Parameter):
        module.register_parameter(name, tensor)
    else:
        module.register_buffer(name, tensor)


def _check_like(subject: str, value: object, expected: Tensor, with_shape: bool = True) -> None:
    if not isinstance(value, Tensor):
        raise ValueError(f"{subject} must be a Tensor, not {type(value).__name__}")
    if value.dtype != expected.dtype:
        raise ValueError(f"{subject} must have the dtype {expected.dtype}, not {value.dtype}")
    if with_shape and value.shape != expected.shape:
        raise ValueError(
            f"{subject} must have the shape {list(expected.shape)}, not {list(value.shape)}"
        )


@no_grad()
def _inverse_if_any(parametrization: Module, value: Any) -> Any:
    try:
        return getattr(parametrization, "right_inverse", lambda same: same)(value)
    except NotImplementedError:
        return value


class ParametrizationList(ModuleList):
    """The functions of one tensor, in turn, and what they start from.

    That is `original`, or `original0`, `original1` and so on if `right_inverse` gives several.
    """

    def __init__(self, modules: Sequence[Module], original: Tensor, unsafe: bool = False) -> None:
        if not modules:
            raise ValueError("a ParametrizationList needs at least one module")
        super().__init__(modules)
        self.unsafe = unsafe
        before = original.detach()
        start: Any = original
        for module in reversed(modules):
            start = _inverse_if_any(module, start)
        self.is_tensor = isinstance(start, Tensor)
        parts = [start] if self.is_tensor else start
        if not (isinstance(parts, Sequence) and all(isinstance(x, Tensor) for x in parts)):
            raise ValueError("right_inverse must return a Tensor or a sequence of them")
        self.ntensors = len(parts)
        if self.is_tensor:
            _check_like("the result of right_inverse", start, before, with_shape=False)
            _register(self, "original", original)
            original.data = start.detach()  # it stays the object that an optimizer may hold
        else:
            for number, part in enumerate(parts):
                part = Parameter(part, False) if isinstance(original, Parameter) else part.detach()
                _register(self, f"original{number}", part.requires_grad_(original.requires_grad))
        try:
            if not unsafe:
                _check_like("unless unsafe=True, the result of a parametrization", self(), before)
        except BaseException:
            original.data = before
            raise

    def _originals(self) -> list[Tensor]:
        if self.is_tensor:
            return [self.original]
        return [getattr(self, f"original{number}") for number in range(self.ntensors)]

    @no_grad()
    def right_inverse(self, value: Any) -> None:
        """Sets the originals so that the functions give this value."""
        for module in reversed(self):
            if not hasattr(module, "right_inverse"):
                raise RuntimeError(f"{module._get_name()} has no right_inverse, to assign through")
            value = module.right_inverse(value)
        parts = [value] if self.is_tensor else value
        if not isinstance(parts, Sequence) or len(parts) != self.ntensors:
            raise ValueError(f"right_inverse must return a sequence of {self.ntensors} tensors")
        pairs = list(zip(self._originals(), parts, strict=True))
        for original, part in pairs:
            _check_like("the result of right_inverse", part, original, with_shape=False)
        for original, part in pairs:
            original.data = part.detach()

    def forward(self) -> Any:
        values = self._originals()
        for module in self:
            values = [module(*values)]
        return values[0]


def _computed(name: str) -> property:
    def get(module: Module) -> Any:
        functions = module.parametrizations[name]
        if (cache := _cache.get()) is None:
            return functions()
        if functions not in cache:
            cache[functions] = functions()
        return cache[functions]

    return property(get, lambda module, value: module.parametrizations[name].right_inverse(value))


def _class_with(base: Any, names: Iterable[str]) -> Any:
    """A subclass with a property for each name. Copies share it, so it never changes."""
    if not (names := tuple(names)):
        return base

    def reduce(module: Module, protocol: int) -> tuple[Any, ...]:
        return _new_parametrized, (base, names), module.__getstate__()

    namespace = {name: _computed(name) for name in names}
    namespace |= {"__module__": __name__, "__reduce_ex__": reduce}  # type: ignore[dict-item]
    return type(base)(f"Parametrized{base.__name__}", (base,), namespace)


def _new_parametrized(base: type, names: Iterable[str]) -> Any:
    return object.__new__(_class_with(base, names))


def is_parametrized(module: Module, tensor_name: str | None = None) -> bool:
    """Whether that tensor is, or any of the module's own."""
    functions = getattr(module, "parametrizations", None)
    if not isinstance(functions, ModuleDict):
        return False
    return len(functions) > 0 if tensor_name is None else tensor_name in functions


def type_before_parametrizations(module: Module) -> type:
    return type(module).__bases__[0] if is_parametrized(module) else type(module)


def register_parametrization(
    module: _Module, tensor_name: str, parametrization: Module, *, unsafe: bool = False
) -> _Module:
    """Makes a parameter or buffer the result of `parametrization`, after any that it has.

    If that has a method `right_inverse`, the tensor can be assigned to. Unless unsafe is true, it
    must keep the shape and the dtype.
    """
    if not isinstance(parametrization, Module):
        raise TypeError(f"a parametrization must be a Module, not {type(parametrization).__name__}")
    parametrization.train(module.training)
    if is_parametrized(module, tensor_name):
        if not unsafe:
            value = getattr(module, tensor_name)
            subject = "unless unsafe=True, the result of"
            _check_like(f"{subject} a parametrization", parametrization(value), value)
            _check_like(f"{subject} right_inverse", _inverse_if_any(parametrization, value), value)
        module.parametrizations[tensor_name].append(parametrization).unsafe |= unsafe
        return module
    original = (module._parameters | module._buffers).get(tensor_name)
    if original is None or is_lazy(original):
        raise ValueError(
            f"{module._get_name()} has no initialized parameter or buffer {tensor_name!r}"
        )
    functions = ParametrizationList([parametrization], original, unsafe)
    base = type_before_parametrizations(module)
    if not is_parametrized(module):
        module.parametrizations = ModuleDict()
    module.parametrizations[tensor_name] = functions
    delattr(module, tensor_name)
    module.__class__ = _class_with(base, module.parametrizations)
    return module


def remove_parametrizations(
    module: _Module, tensor_name: str, leave_parametrized: bool = True
) -> _Module:
    """Makes the tensor an ordinary one again: with its present value, or else its original's."""
    if not is_parametrized(module, tensor_name):
        raise ValueError(f"{module._get_name()} has no parametrization on {tensor_name!r}")
    functions = module.parametrizations[tensor_name]
    if functions.is_tensor:
        tensor = functions.original
        if leave_parametrized:
            tensor.data = getattr(module, tensor_name).detach()
    elif leave_parametrized:
        tensor, first = getattr(module, tensor_name).detach(), functions.original0
        tensor = Parameter(tensor, first.requires_grad) if isinstance(first, Parameter) else tensor
    else:
        raise ValueError(f"{tensor_name!r} has several originals, so it must be left parametrized")
    base = type_before_parametrizations(module)
    del module.parametrizations[tensor_name]
    module.__class__ = _class_with(base, module.parametrizations)
    if not module.parametrizations:
        del module.parametrizations
    _register(module, tensor_name, tensor)
    return module


def transfer_parametrizations_and_params(
    from_module: Module, to_module: _Module, tensor_name: str | None = None
) -> _Module:
    """Gives another module the same functions and originals, of one tensor or of all."""
    if not is_parametrized(from_module):
        return to_module
    for name in from_module.parametrizations if tensor_name is None else [tensor_name]:
        source = from_module.parametrizations[name]
        if not hasattr(to_module, name):
            setattr(to_module, name, Parameter(getattr(from_module, name).clone()))
        for function in source:
            register_parametrization(to_module, name, function, unsafe=source.unsafe)
        for original, tensor in (source._parameters | source._buffers).items():
            setattr(to_module.parametrizations[name], original, tensor)
    return to_module
