"""A program's weights as Python objects."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import NamedTuple

from .._binding.handles import register, wrap
from .._binding.native import FormatError, Handle, address, ffi, lib, own
from .._tensor.tensor import Tensor
from ..nn.parameter import Parameter


class Weight(NamedTuple):
    """A c10l_weight_info."""

    name: str
    kind: int
    is_state: bool


def list_weights(program: Handle) -> list[Weight]:
    count = lib.c10l_program_weight_count(program)
    infos = (lib.c10l_program_weight_info(program, index) for index in range(count))
    try:
        return [Weight(ffi.string(x.name).decode(), x.kind, x.is_state) for x in infos]
    except UnicodeDecodeError:
        raise FormatError("load: the name of a weight is not in UTF-8") from None


def fetch(
    getter: Callable[[Handle, bytes], Handle], owner: Handle, weights: Iterable[Weight]
) -> dict[str, Tensor]:
    """The very tensors of a program or a session, by name. Tied ones are one object."""
    tensors: dict[str, Tensor] = {}
    known: dict[tuple[int, bool], Tensor] = {}
    for name, kind, _ in weights:
        tensor = wrap(own(getter, owner, name.encode()))
        is_parameter = kind == lib.C10L_WEIGHT_PARAMETER
        if (key := (address(tensor._handle), is_parameter)) not in known:
            known[key] = _as_parameter(tensor) if is_parameter else tensor
        tensors[name] = known[key]
    return tensors


def _as_parameter(tensor: Tensor) -> Parameter:
    """Unlike Parameter(tensor), it makes no new leaf, which the program would not know."""
    parameter = object.__new__(Parameter)
    parameter._handle = tensor._handle
    register(parameter)
    return parameter
