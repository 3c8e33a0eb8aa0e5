"""Calling a module with other tensors in place of its own."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from typing import Any

from ..._tensor.tensor import Tensor
from ..modules._members import revision
from ..modules.module import Module

__all__ = ["functional_call"]

_ABSENT = object()


def _own_tensors(module: Module) -> dict[str, Tensor]:
    named = module.named_parameters(remove_duplicate=False)
    return dict(named) | dict(module.named_buffers(remove_duplicate=False))


def _with_ties(module: Module, given: Mapping[str, Any]) -> dict[str, Any]:
    """A tensor that is given under one name of a tied weight stands for the others too."""
    ties = defaultdict(list)
    for name, tensor in _own_tensors(module).items():
        ties[id(tensor)].append(name)
    result = dict(given)
    for names in ties.values():
        values = {id(given[name]): given[name] for name in names if name in given}
        if len(values) > 1:
            raise ValueError(
                f"functional_call: {names} are tied, but got multiple values; give one of them, "
                "or pass tie_weights=False"
            )
        for value in values.values():
            result |= dict.fromkeys(names, value)
    return result


def _place_of(module: Module, target: str) -> tuple[dict[str, Any], str]:
    path, _, name = target.rpartition(".")
    owner = module.get_submodule(path)
    for table in (owner._parameters, owner._buffers):
        if name in table:
            return table, name
    if not isinstance(getattr(owner, name, None), Tensor | None):
        raise TypeError(f"functional_call: the attribute {target!r} is not a Tensor")
    if isinstance(getattr(type(owner), name, None), property):
        raise TypeError(f"functional_call: {target!r} is computed; replace what it is made from")
    return vars(owner), name


def _put(table: dict[str, Any], name: str, value: object) -> None:
    if value is _ABSENT:
        table.pop(name, None)
    else:
        table[name] = value
    revision.advance()


@contextmanager
def _reparametrize_module(
    module: Module,
    parameters_and_buffers: dict[str, Any],
    tie_weights: bool = False,
    strict: bool = False,
) -> Iterator[None]:
    """Swaps the tensors in for a block. What the block assigns in their place goes to the dict."""
    given = _with_ties(module, parameters_and_buffers) if tie_weights else parameters_and_buffers
    for name, value in given.items():
        if not isinstance(value, Tensor | None):
            raise TypeError(f"functional_call: {name!r} is a {type(value).__name__}, not a Tensor")
    if strict and (own := _own_tensors(module)).keys() != given.keys():
        missing, unexpected = sorted(own.keys() - given.keys()), sorted(given.keys() - own.keys())
        raise RuntimeError(
            f"functional_call: Missing key(s): {missing}. Unexpected key(s): {unexpected}."
        )
    places = {target: _place_of(module, target) for target in given}
    with ExitStack() as undo:
        for target, (table, name) in places.items():
            undo.callback(_put, table, name, table.get(name, _ABSENT))
            _put(table, name, given[target])
        before = {target: places[target][0][places[target][1]] for target in parameters_and_buffers}
        yield
        for target, value in before.items():
            table, name = places[target]
            if (after := table.get(name, value)) is not value:
                parameters_and_buffers[target] = after


def functional_call(
    module: Module,
    parameters_and_buffers: dict[str, Tensor],
    args: Any = None,
    kwargs: dict[str, Any] | None = None,
    *,
    tie_weights: bool = True,
    strict: bool = False,
) -> Any:
    """module(*args, **kwargs), with the tensors of the dict in place of those that it names.

    Gradients flow to the given tensors. With strict, they must replace all of the module's own.
    """
    if not isinstance(parameters_and_buffers, Mapping):
        found = type(parameters_and_buffers).__name__
        raise ValueError(f"functional_call: expected a dict of tensors, not {found}")
    args = () if args is None else args if isinstance(args, tuple) else (args,)
    with _reparametrize_module(module, parameters_and_buffers, tie_weights, strict):
        return module(*args, **(kwargs or {}))
