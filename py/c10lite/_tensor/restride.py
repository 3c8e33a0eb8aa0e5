"""The in-place forms of view ops. A C tensor keeps its layout, so the object takes a new one."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from .. import _ops
from .._binding.handles import TensorBase, rebind
from .._threads.grad_mode import enable_grad, is_grad_enabled

if TYPE_CHECKING:
    from .tensor import Tensor


def _become(self: Tensor, view_op: Callable[..., Tensor], *args: Any) -> Tensor:
    if not (self.requires_grad and self.is_leaf):
        with enable_grad():  # it keeps its history in any mode
            return rebind(self, view_op(self, *args))
    if is_grad_enabled():
        raise RuntimeError(
            f"{view_op.__name__}_: a leaf that requires grad is being used in an in-place "
            "operation; do that under no_grad"
        )
    self.data = view_op(self, *args)
    return self


class Restriding(TensorBase):
    __slots__ = ()

    def as_strided_(
        self: Any, size: Sequence[int], stride: Sequence[int], storage_offset: int | None = None
    ) -> Tensor:
        return _become(self, _ops.as_strided, size, stride, storage_offset)

    def squeeze_(self: Any, dim: Sequence[int] | int | None = None) -> Tensor:
        return _become(self, _ops.squeeze, dim)

    def unsqueeze_(self: Any, dim: int) -> Tensor:
        return _become(self, _ops.unsqueeze, dim)

    def transpose_(self: Any, dim0: int, dim1: int) -> Tensor:
        return _become(self, _ops.transpose, dim0, dim1)

    def t_(self: Any) -> Tensor:
        return _become(self, _ops.t)
