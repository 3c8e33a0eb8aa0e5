"""The methods of Tensor that call a Python function for each element."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Self

from .. import _ops
from .._binding.handles import TensorBase
from . import lists

if TYPE_CHECKING:
    from .tensor import Tensor


def _overwrite(name: str, function: Callable[..., Any], target: Any, *others: Any) -> None:
    """It writes only after the last call, so one that raises changes nothing."""
    for each in (target, *others):
        if not isinstance(each, TensorBase):
            raise TypeError(f"{name}: expected a Tensor, not {type(each).__name__}")
    for each in (target, *others):
        if each.requires_grad:
            raise RuntimeError(f"{name}: a tensor requires grad; call detach() first")
        if not each.is_cpu or each.dtype is not target.dtype:
            raise TypeError(f"{name}: expected CPU tensors of one dtype, not {each.type()}")
    columns = [each.expand(target.shape).flatten().tolist() for each in (target, *others)]
    results = lists.tensor(list(map(function, *columns)), dtype=target.dtype, device="cpu")
    _ops.copy_(target, results.view(target.shape))


class PerElement(TensorBase):
    __slots__ = ()

    def apply_(self, callable: Callable[[Any], Any]) -> Self:
        """Replaces each element by callable(element). It is slow, and for the CPU only."""
        _overwrite("apply_", callable, self)
        return self

    def map_(self, other: Tensor, callable: Callable[[Any, Any], Any]) -> Self:
        """Like apply_, with the element of a broadcast tensor as a second argument."""
        _overwrite("map_", callable, self, other)
        return self

    def map2_(self, x: Tensor, y: Tensor, callable: Callable[[Any, Any, Any], Any]) -> Self:
        """Like map_, with two tensors."""
        _overwrite("map2_", callable, self, x, y)
        return self
