"""The list of all that __torch_function__ can override, with PyTorch's names."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from types import FunctionType
from typing import Any, NamedTuple

from .._binding.late_import import import_late
from .._tensor.tensor import GENERAL_METHODS, OWN_NAMES, Tensor
from .overriding import Function

# For each public module, the modules whose functions in it are tensor operations.
_OPERATIONS = r"_(more_)?(ops|functional)|(nn\.)?(_functions\.\w+|functional)|_linalg|_fft|_special"
_SOURCES = {
    "": rf"{_OPERATIONS}|_tensor\.(lists|sparse|tensor)",
    ".nn.functional": _OPERATIONS,
    ".linalg": _OPERATIONS,
    ".fft": _OPERATIONS,
    ".special": _OPERATIONS,
    ".autograd": r"_tensor\.graph",
}
# In these, only some functions can be overridden.
_CHOSEN = {
    "nn.init": "constant_ kaiming_uniform_ normal_ uniform_",
    "distributed": "all_gather all_gather_into_tensor all_reduce broadcast reduce_scatter_tensor",
}
# These make or inspect the object, or are done by way of other members.
_EXEMPT = """
    __array_priority__ __class__ __getstate__ __init__ __iter__ __new__ as_subclass is_tensor
""".split()  # noqa: SIM905
_PRIVATE_MEMBERS = ("_base", "_grad", "_is_view", "_version")


class Overridable(NamedTuple):
    name: str  # such as "torch.Tensor.add"
    public: Function  # what an override is given
    function: Function  # what a call runs: another object for an accessor or a method in C


def _functions() -> Iterator[Overridable]:
    for place, sources in _SOURCES.items():
        module = import_late(f"c10lite{place}")
        dir(module)  # which makes it import its late names
        # A function's __module__ is its public one, so the globals tell where it is from.
        for name, value in list(vars(module).items()):
            is_public = isinstance(value, FunctionType) and name[0] != "_" and name not in _EXEMPT
            if is_public and re.fullmatch(rf"c10lite\.({sources})", value.__globals__["__name__"]):
                yield Overridable(f"torch{place}.{name}", value, value)
    for place, names in _CHOSEN.items():
        for name in names.split():
            function = getattr(import_late(f"c10lite.{place}"), name)
            yield Overridable(f"torch.{place}.{name}", function, function)


def _private_ops() -> Iterator[Overridable]:
    """Layers and optimizers call some, which must not get past an override."""
    for module in map(import_late, ("c10lite._ops", "c10lite._more_ops")):
        for name, value in list(vars(module).items()):
            if isinstance(value, FunctionType) and value.__globals__ is vars(module):
                yield Overridable(f"{module.__name__}.{name}", value, value)


def _accessors(name: str, member: Any) -> Iterator[Overridable]:
    for verb, function in (("get", member.fget), ("set", member.fset), ("delete", member.fdel)):
        if function is not None:
            yield Overridable(f"{name}.__{verb}__", getattr(member, f"__{verb}__"), function)


def _members() -> Iterator[Overridable]:
    for name in OWN_NAMES:
        is_public = name[0] != "_" or name.endswith("__") or name in _PRIVATE_MEMBERS
        member = getattr(Tensor, name) if is_public and name not in _EXEMPT else None
        if isinstance(member, property):
            yield from _accessors(f"torch.Tensor.{name}", member)
        elif isinstance(function := GENERAL_METHODS.get(name, member), FunctionType):
            yield Overridable(f"torch.Tensor.{name}", getattr(Tensor, name), function)


def _is_alias(entry: Overridable) -> bool:
    return not entry.name.endswith(f".{entry.public.__name__}")


@cache
def overridables() -> dict[Function, Overridable]:
    """By their public objects. Of several names for one, its own counts, and else the first."""
    found: dict[Function, Overridable] = {}
    for entry in [*sorted([*_functions(), *_members()], key=_is_alias), *_private_ops()]:
        found.setdefault(entry.public, entry)
    return found
