"""The schema of an op, from a function's annotations."""

from __future__ import annotations

import types
import typing
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from .._devices.device import device
from .._tensor.tensor import Tensor
from .._types.dtype import dtype

_TYPE_NAMES = {
    Tensor: "Tensor",
    int: "SymInt",
    float: "float",
    bool: "bool",
    str: "str",
    dtype: "ScalarType",
    device: "Device",
}


def _type_name(annotation: Any) -> str:
    origin, parts = typing.get_origin(annotation), typing.get_args(annotation)
    if origin in (typing.Union, types.UnionType):
        kinds = set(parts) - {type(None)}
        mark = "?" * (len(kinds) < len(parts))
        if kinds == {int, float, bool}:
            return "Scalar" + mark
        if len(kinds) == 1:
            return _type_name(*kinds) + mark
    elif origin in (list, Sequence) and len(parts) == 1:
        return _type_name(*parts) + "[]"
    elif isinstance(annotation, type) and annotation in _TYPE_NAMES:
        return _TYPE_NAMES[annotation]
    raise ValueError(f"infer_schema: a schema has no type for {annotation!r}")


def _results(annotation: Any) -> str:
    if annotation is type(None):
        return "()"
    if typing.get_origin(annotation) is not tuple:
        return _type_name(annotation)
    if len(parts := typing.get_args(annotation)) < 2:
        raise ValueError("infer_schema: a tuple of results must have two or more")
    return f"({', '.join(map(_type_name, parts))})"


def _default(name: str, value: object) -> str:
    if value is None or isinstance(value, int | float):
        return str(value)
    if isinstance(value, str | device):
        return f'"{value}"'
    if isinstance(value, dtype):
        return str(value).rpartition(".")[2]
    raise ValueError(f"infer_schema: a {type(value).__name__} cannot be the default of {name!r}")


def infer_schema(
    prototype_function: Callable[..., Any],
    /,
    *,
    mutates_args: str | Iterable[str],
    op_name: str | None = None,
) -> str:
    """`mutates_args` names the tensors that the function writes to, or is "unknown" for all."""
    import inspect  # slow to import

    if isinstance(mutates_args, str) and mutates_args != "unknown":
        raise ValueError("infer_schema: mutates_args must be a sequence of names, or 'unknown'")
    try:
        hints = typing.get_type_hints(prototype_function)
    except NameError as error:
        raise ValueError(f"infer_schema: an annotation cannot be resolved: {error}") from None
    parameters = inspect.signature(prototype_function).parameters
    if missing := [name for name in (*parameters, "return") if name not in hints]:
        raise ValueError(f"infer_schema: there is no annotation for {missing}")
    kinds = {name: _type_name(hints[name]) for name in parameters}
    tensors = {name for name, kind in kinds.items() if kind.startswith("Tensor")}
    written = tensors if mutates_args == "unknown" else set(mutates_args)
    if not written <= tensors:
        raise ValueError(
            f"infer_schema: mutates_args names no tensor in {sorted(written - tensors)}"
        )

    entries: list[str] = []
    for index, (name, parameter) in enumerate(parameters.items()):
        if parameter.kind not in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY):
            raise ValueError(f"infer_schema: {name!r} is {parameter.kind.description}")
        if parameter.kind is parameter.KEYWORD_ONLY and "*" not in entries:
            entries.append("*")
        kind = kinds[name].replace("Tensor", f"Tensor(a{index}!)" if name in written else "Tensor")
        has_default = parameter.default is not parameter.empty
        entries.append(
            f"{kind} {name}" + (f"={_default(name, parameter.default)}" if has_default else "")
        )
    return f"{op_name or ''}({', '.join(entries)}) -> {_results(hints['return'])}"
