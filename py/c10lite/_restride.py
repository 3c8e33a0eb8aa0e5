"""The in-place forms of view ops. A C tensor keeps its layout, so the object takes a new one."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from . import _ops
from ._handles import TensorBase, rebind

if TYPE_CHECKING:
    from ._tensor import Tensor


class Restriding(TensorBase):
    __slots__ = ()

    def as_strided_(
        self: Any, size: Sequence[int], stride: Sequence[int], storage_offset: int | None = None
    ) -> Tensor:
        return rebind(self, _ops.as_strided(self, size, stride, storage_offset))

    def squeeze_(self: Any, dim: Sequence[int] | int | None = None) -> Tensor:
        return rebind(self, _ops.squeeze(self, dim))

    def unsqueeze_(self: Any, dim: int) -> Tensor:
        return rebind(self, _ops.unsqueeze(self, dim))

    def transpose_(self: Any, dim0: int, dim1: int) -> Tensor:
        return rebind(self, _ops.transpose(self, dim0, dim1))

    def t_(self: Any) -> Tensor:
        return rebind(self, _ops.t(self))
