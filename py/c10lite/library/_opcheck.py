"""Checks that an op does what its schema and its other kernels say."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from .. import _ops
from .._binding.arguments import by_name
from .._binding.native import lib
from .._dispatch.operators import OpOverload
from .._tensor.graph import grad
from .._tensor.tensor import Tensor
from .._threads.grad_mode import enable_grad, no_grad
from ._custom_op import aliases_any, tensors_among
from ._registration import OpName, find_op

_Arguments = dict[str, Any]


def _copies(arguments: _Arguments, device: str | None = None) -> _Arguments:
    def copy(value: Any) -> Any:
        if isinstance(value, Tensor):
            duplicate = value.detach().to(device or value.device, copy=True)
            return duplicate.requires_grad_(value.requires_grad)
        return [copy(item) for item in value] if isinstance(value, list | tuple) else value

    return {name: copy(value) for name, value in arguments.items()}


def _results(op: OpOverload, arguments: _Arguments) -> list[Tensor]:
    returned = op(**arguments)
    return tensors_among(returned if isinstance(returned, tuple) else [returned])


@no_grad()
def _check_schema(op: OpOverload, arguments: _Arguments) -> None:
    results = _results(op, copies := _copies(arguments))
    for name, value in arguments.items():
        param = op._params[name]
        for old, new in zip(tensors_among([value]), tensors_among([copies[name]]), strict=True):
            is_same = bool(((old == new) | (old.isnan() & new.isnan())).all())
            if not is_same and not param.flags & lib.C10L_PARAM_WRITTEN:
                raise RuntimeError(f"it writes to {name!r}, which its schema does not say")
            if aliases_any(new, results) and param.alias == b"\0":
                raise RuntimeError(f"a result aliases {name!r}, which its schema does not say")


@enable_grad()
def _check_autograd(op: OpOverload, arguments: _Arguments) -> None:
    copies = _copies(arguments)
    if inputs := [x for x in tensors_among(copies.values()) if x.requires_grad]:
        outputs = [x for x in _results(op, copies) if x.requires_grad]
        grad(outputs, inputs, list(map(_ops.ones_like, outputs)), allow_unused=True)


@no_grad()
def _check_fake(op: OpOverload, arguments: _Arguments) -> None:
    real, fake = (
        [(list(x.shape), x.stride(), x.dtype) for x in _results(op, _copies(arguments, device))]
        for device in (None, "meta")
    )
    if real != fake:
        raise RuntimeError(f"the shapes, strides and dtypes are {real}, but on meta {fake}")


_CHECKS = {
    "test_schema": _check_schema,
    "test_autograd_registration": _check_autograd,
    "test_faketensor": _check_fake,
}


def opcheck(
    op: OpName,
    args: tuple[Any, ...],
    kwargs: dict[str, Any] | None = None,
    *,
    test_utils: str | Sequence[str] = tuple(_CHECKS),
    raise_exception: bool = True,
) -> dict[str, Any]:
    """Calls an op on copies of the arguments. It gives "SUCCESS" or the exception for each check.

    They find undeclared writes and aliases, a missing derivative, and a wrong kernel for meta.
    """
    overload, names = find_op(op), [test_utils] if isinstance(test_utils, str) else test_utils
    if unknown := [name for name in names if name not in _CHECKS]:
        raise ValueError(f"opcheck: the checks are {list(_CHECKS)}, and not {unknown}")
    parameters = [*overload._params], overload._positional_count
    arguments = by_name(overload.name(), *parameters, args, kwargs or {})
    outcomes: dict[str, Any] = {}
    for name in names:
        try:
            _CHECKS[name](overload, arguments)
            outcomes[name] = "SUCCESS"
        except Exception as error:
            if raise_exception:
                raise RuntimeError(f"opcheck: {overload.name()} fails {name}: {error}") from error
            outcomes[name] = error
    return outcomes
