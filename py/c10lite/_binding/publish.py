"""Pickles and tracebacks name a function or a class by its module, which must be public."""

from collections.abc import Callable
from types import FunctionType
from typing import Any, TypeVar

_Function = TypeVar("_Function", bound=Callable[..., Any])


class _Package:
    """The name by which classes, dtypes and pickles call this package. The stand-in changes it."""

    name = "c10lite"


package = _Package()
_NOT_IN_PYTORCH = {"dispatch", "export", "quantization", "run", "safetensors", "sim"}


def shown_module(module: str) -> str:
    """The name to show for a module of ours that PyTorch has too. Any other stays as it is."""
    first, *path = module.split(".")
    is_shared = first == "c10lite" and "._" not in module and _NOT_IN_PYTORCH.isdisjoint(path[:1])
    return ".".join([package.name, *path]) if is_shared else module


def real_module(definition: Any) -> str:
    """The `__module__` of a class or a function, as it is without the stand-in."""
    first, *path = str(getattr(definition, "__module__", None)).split(".")
    return ".".join(["c10lite" if first == package.name else first, *path])


def rename_members(names: dict[str, Any]) -> None:
    """Given a module's globals, has its classes and functions go by the package's name."""
    for value in list(names.values()):
        if isinstance(value, (FunctionType, type)) and str(value.__module__).startswith("c10lite"):
            value.__module__ = shown_module(value.__module__)


def named(name: str, doc: str, function: _Function) -> _Function:
    """Makes a closure pass for the module-level function that it is about to be assigned to."""
    function.__name__ = function.__qualname__ = name
    function.__doc__ = doc
    return function


def copy_function(function: FunctionType, qualified_name: str) -> FunctionType:
    name = qualified_name.rpartition(".")[2]
    code, closure = function.__code__, function.__closure__
    copy = FunctionType(code, function.__globals__, name, function.__defaults__, closure)
    copy.__qualname__, copy.__kwdefaults__ = qualified_name, function.__kwdefaults__
    return copy


def as_method(name: str, member: Any) -> Any:
    """A member of Tensor. A module's function is copied, so that an override can tell the two."""
    if type(member) is not FunctionType or "." in member.__qualname__:
        return member
    method = copy_function(member, f"Tensor.{name}")
    method.__module__ = "c10lite"
    method.__wrapped__ = member  # type: ignore[attr-defined]  # its annotations are slow to copy
    return method


def publish(names: dict[str, Any]) -> None:
    """Given a public module's globals, makes what it has taken from private modules its own."""
    home = shown_module(names["__name__"])
    for name, value in names.items():
        is_own_name = isinstance(value, (FunctionType, type)) and value.__qualname__ == name
        if is_own_name and name[0] != "_" and "._" in value.__module__:
            value.__module__ = home


RESULT_TYPES: dict[str, type] = {}


def _show_result(result: Any) -> str:
    fields = ",\n".join(f"{name}={value!r}" for name, value in result._asdict().items())
    return f"{type(result).__module__}.{type(result).__name__}(\n{fields})"


def publish_result(result_type: type, op_name: str) -> None:
    """Puts an op's named tuple in `return_types`. That of a second overload stays where it is."""
    if RESULT_TYPES.setdefault(op_name, result_type) is result_type:
        result_type.__module__ = shown_module("c10lite.return_types")
        result_type.__name__ = result_type.__qualname__ = op_name
        result_type.__repr__ = _show_result  # type: ignore[assignment]
