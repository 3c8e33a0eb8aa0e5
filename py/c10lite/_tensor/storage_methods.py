"""The methods of Tensor that deal with its storage, which are imported at their first use."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from .. import _ops
from .._binding.handles import TensorBase
from .._binding.native import check, lib
from .._exchange import shared_memory
from .._exchange.memory import storage_view, whole_storage
from ..storage import TypedStorage, UntypedStorage, _StorageBase

if TYPE_CHECKING:
    from .tensor import Tensor


def _values_for(tensor: Tensor, source: Any) -> Tensor:
    """What set_ was given, as a tensor with the dtype and the device of the one to set."""
    if source is None:
        return _ops.empty(0, dtype=tensor.dtype, device=tensor.device)
    if isinstance(source, _StorageBase):
        is_untyped = isinstance(source, UntypedStorage)
        source = whole_storage(source._values, tensor.dtype) if is_untyped else source._values
    if not isinstance(source, TensorBase):
        raise TypeError(f"set_: expected a tensor or a storage, not {type(source).__name__}")
    values: Any = source
    if (values.dtype, values.device) != (tensor.dtype, tensor.device):
        raise RuntimeError(
            f"set_: a tensor of {tensor.dtype} on {tensor.device} cannot take memory "
            f"of {values.dtype} on {values.device}"
        )
    return values  # type: ignore[no-any-return]


class StorageMethods:
    __slots__ = ()

    def untyped_storage(self: Any) -> UntypedStorage:
        """All of the memory that this tensor and its views share, as bytes."""
        return UntypedStorage._over(whole_storage(self))

    def storage(self: Any) -> TypedStorage:
        """Like untyped_storage, as elements of this tensor's dtype."""
        return TypedStorage._over(whole_storage(self, self.dtype))

    def set_(
        self: Any,
        source: Tensor | _StorageBase | None = None,
        storage_offset: int = 0,
        size: Sequence[int] | None = None,
        stride: Sequence[int] | None = None,
    ) -> Tensor:
        """Makes self use the memory of `source`, in its layout or in the given one."""
        values = _values_for(self, source)
        if lib.c10l_is_grad_enabled() and (self.requires_grad or values.requires_grad):
            raise RuntimeError("set_: it has no derivative; call it under no_grad")
        if size is not None:
            offset = values.storage_offset() + storage_offset
            values = storage_view(
                values, self.dtype, offset, [*size], [*stride] if stride else None
            )
        elif storage_offset or stride is not None:
            raise TypeError("set_: storage_offset and stride need a size")
        check(lib.c10l_replace_data(self._handle, values._handle))
        return self  # type: ignore[no-any-return]

    def is_set_to(self: Any, tensor: Tensor) -> bool:
        """Whether both have the same storage, offset, shape and strides."""
        ours, theirs = [(x.storage_offset(), x.shape, x.stride()) for x in (self, tensor)]
        return ours == theirs and bool(lib.c10l_shares_storage(self._handle, tensor._handle))

    def share_memory_(self: Any) -> Tensor:
        """Moves the storage, with every tensor on it, to memory that other processes can use."""
        shared_memory.share(self)
        return self  # type: ignore[no-any-return]

    def is_shared(self: Any) -> bool:
        return shared_memory.memory_of(self) is not None
