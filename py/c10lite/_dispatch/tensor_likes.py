"""Overriding objects that are no tensors. Nothing tells of one before an op refuses it.

That call is then handed to its override. From then on it is watched, like a subclass's instance.
"""

from __future__ import annotations

from types import CodeType
from typing import Any

from .._binding.arguments import MISSING
from .._tensor.tensor import Tensor
from .checking import dispatch, watch
from .overridable import Overridable, overridables
from .overriding import Args, Function, Keywords, find_overriders, overrides


def notice(*refused: Any) -> list[Any]:
    """The overriders among the arguments that a call has refused."""
    overriders = find_overriders(refused)
    for each in overriders:
        watch(each)
    return overriders


def _parameters(function: Any) -> list[str]:
    code: CodeType = getattr(function, "__wrapped__", function).__code__
    return list(code.co_varnames[: code.co_argcount + code.co_kwonlyargcount])


def _as_call(function: Any, values: list[Any]) -> tuple[Args, Keywords]:
    """Tensors and required values go by position, defaults are left out, and the rest is named."""
    names, by_keyword = _parameters(function), function.__kwdefaults__ or {}
    positional = [name for name in names if name not in by_keyword]
    defaults = dict(zip(positional[::-1], (function.__defaults__ or ())[::-1], strict=False))
    args: list[Any] = []
    kwargs = {}
    names = [name for name in names if name != "inplace"]  # which is no parameter of the op
    for position, (name, value) in enumerate(zip(names, values, strict=False)):
        default = (defaults | by_keyword).get(name, MISSING)
        if type(value) is type(default) and value == default:
            continue
        is_main = default is MISSING or isinstance(value, Tensor) or overrides(type(value))
        if is_main and position == len(args) and name in positional:
            args.append(value)
        else:
            kwargs[name] = value
    return tuple(args), kwargs


def _public_counterpart(function: Function, op: str, kwargs: Keywords) -> Overridable:
    """A row's function may be private, and stand behind the public one that has the op's name."""
    entries = overridables()
    if entries[function].name.startswith("torch."):
        return entries[function]
    names = (f"torch.{op}", f"torch.nn.functional.{op}", f"torch.{op.replace('_', '.', 1)}")
    for entry in entries.values():
        if entry.name in names and kwargs.keys() <= set(_parameters(entry.function)):
            return entry
    return entries[function]


def hand_over(
    function: Function, op: str, values: list[Any], out: Any, overriders: list[Any]
) -> Any:
    """For a generated function, with the values of its op's parameters."""
    args, kwargs = _as_call(function, values)
    if out is not None:
        kwargs["out"] = out
    return dispatch(_public_counterpart(function, op, kwargs), overriders, args, kwargs)


def try_method(name: str, *args: Any) -> Any:
    """For a special method that has refused its arguments. It may be NotImplemented."""
    if overriders := notice(*args):
        return dispatch(overridables()[getattr(Tensor, name)], overriders, args, {})
    return NotImplemented
