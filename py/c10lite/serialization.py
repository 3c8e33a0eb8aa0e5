"""Pickling and copying tensors, and the public names of checkpoints.

A pickle is a stored format: it names `c10lite.serialization.rebuild_tensor`, and every later
release must accept the arguments that any earlier one wrote.
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any, SupportsIndex

from . import _ops
from ._binding.handles import new_instance, plain_alias, wrap
from ._binding.native import NONE, FormatError, Handle, anchor_of, ffi, lib, own
from ._checkpoints.checkpoint import DEFAULT_PROTOCOL, get_unsafe_globals_in_checkpoint, load, save
from ._checkpoints.safe_globals import (
    add_safe_globals,
    clear_safe_globals,
    get_safe_globals,
    safe_globals,
)
from ._dispatch.keys import exclude_keys
from ._types.dtype import BY_NAME

if TYPE_CHECKING:
    from ._tensor.tensor import Tensor

__all__ = [
    "DEFAULT_PROTOCOL",
    "add_safe_globals",
    "clear_safe_globals",
    "get_safe_globals",
    "get_unsafe_globals_in_checkpoint",
    "load",
    "rebuild_subclass",
    "rebuild_tensor",
    "safe_globals",
    "save",
]

_VERSION = 1
_WITHOUT_MODES = exclude_keys("Mode")


def _stored_shape(shape: tuple[int, ...], strides: tuple[int, ...]) -> list[int]:
    """An expanded dimension is stored once."""
    return [size if stride else min(size, 1) for size, stride in zip(shape, strides, strict=True)]


def _packed(tensor: Tensor) -> tuple[Tensor, tuple[int, ...]]:
    """The elements with no gaps between them, and the strides that give the tensor from those."""
    strides = tensor.stride()
    stored = _ops.as_strided(tensor, _stored_shape(tensor.shape, strides), strides)
    outermost_first = sorted(range(tensor.ndim), key=strides.__getitem__, reverse=True)
    if _ops.permute(stored, outermost_first).is_contiguous():
        return stored, strides
    stored = stored.clone()
    return stored, tuple(old and new for old, new in zip(strides, stored.stride(), strict=True))


def _memory_of(dense: Tensor) -> Any:
    """A read-only buffer over a CPU tensor, whose memory it keeps alive."""
    anchor = anchor_of(dense._handle)
    pointer: Handle = lib.c10l_data(anchor)
    keeper = ffi.gc(pointer, {pointer: anchor}.pop)
    return memoryview(ffi.buffer(keeper, dense.numel() * dense.element_size())).toreadonly()


def _reduce(self: Tensor, protocol: SupportsIndex, /) -> tuple[Any, ...]:
    import pickle  # slow to import

    data: Any = None
    attributes = {"requires_grad": True} if self.requires_grad else {}
    with _WITHOUT_MODES:
        alias = plain_alias(self)  # which keeps its layout, whatever other threads do to self
        stored, strides = _packed(alias)
        if not alias.is_meta:
            memory = _memory_of(stored.cpu()) if stored.numel() else b""
            data = pickle.PickleBuffer(memory) if int(protocol) >= 5 else bytes(memory)
    layout = (alias.dtype._name, tuple(alias.shape), strides, str(alias.device))
    fields = (_VERSION, *layout, data, attributes)
    if type(self) is not type(alias):
        return rebuild_subclass, (type(self), *fields), self.__getstate__()
    return (rebuild_tensor, fields, vars(self)) if vars(self) else (rebuild_tensor, fields)


def _is_sizes(values: object) -> bool:
    return type(values) is tuple and all(type(n) is int and 0 <= n < 2**63 for n in values)


def _rebuild_version_1(
    dtype: str,
    shape: tuple[int, ...],
    strides: tuple[int, ...],
    device: str,
    data: Any,
    attributes: dict[str, Any],
) -> Tensor:
    if attributes not in ({}, {"requires_grad": True}):
        raise ValueError(f"its attributes {attributes!r} need a later release")
    if dtype not in BY_NAME:
        raise ValueError(f"there is no dtype {dtype!r}")
    if not isinstance(device, str):
        raise ValueError(f"{device!r} is not the name of a device")
    if not (_is_sizes(shape) and _is_sizes(strides) and len(shape) == len(strides)):
        raise ValueError(f"the shape {shape!r} and strides {strides!r} are no layout")
    kind, count = BY_NAME[dtype], math.prod(_stored_shape(shape, strides))
    if device == "meta":
        return _ops.as_strided(_ops.empty(count, dtype=kind, device=device), shape, strides)
    memory = ffi.from_buffer(data)
    if len(memory) != count * kind.itemsize:
        raise ValueError(f"expected {count * kind.itemsize} bytes of data, found {len(memory)}")
    stored = wrap(own(lib.c10l_tensor_from_data, memory, [count], 1, kind._dtype_code))
    return _ops.as_strided(stored, shape, strides)


def rebuild_tensor(version: int, *fields: Any) -> Tensor:
    """Makes a tensor from its pickled form, or raises FormatError.

    The fields of version 1 are the dtype's name, the shape, the strides in elements, the device's
    name, the little-endian data (None for a meta tensor), and a dict that is empty or has
    "requires_grad". The data has no gaps, and holds a dimension with stride 0 once.
    """
    if version != _VERSION:
        raise FormatError(f"a pickled tensor has version {version!r}, which needs a later release")
    with _WITHOUT_MODES:
        try:
            tensor = _rebuild_version_1(*fields)
            if fields[5] and not (tensor.is_floating_point() or tensor.is_complex()):
                raise ValueError(f"a tensor of {tensor.dtype} cannot require grad")
        except MemoryError:
            raise
        except (TypeError, ValueError, OverflowError, RuntimeError, BufferError) as error:
            raise FormatError(f"a pickled tensor cannot be read: {error}") from None
        return tensor.to(fields[3]).detach().requires_grad_(bool(fields[5]))


def rebuild_subclass(cls: type[Tensor], version: int, *fields: Any) -> Tensor:
    """Like rebuild_tensor, for an instance of a subclass. It does not call the constructor."""
    tensor = rebuild_tensor(version, *fields)
    return tensor._make_subclass(cls, tensor, tensor.requires_grad)


def _set_state(tensor: Tensor, state: Any) -> None:
    """Takes a result of __getstate__, as pickle would."""
    if hasattr(type(tensor), "__setstate__"):
        tensor.__setstate__(state)  # type: ignore[attr-defined]
        return
    attributes, slots = state if isinstance(state, tuple) else (state, {})
    vars(tensor).update(attributes or {})
    for name, value in slots.items():
        setattr(tensor, name, value)


def _copy(self: Tensor) -> Tensor:
    """Another tensor over the same memory."""
    result = new_instance(type(self), plain_alias(self).requires_grad_(self.requires_grad))
    if (state := self.__getstate__()) is not None:
        _set_state(result, state)
    return result


def _deep_copy(self: Tensor, memo: dict[Any, Any]) -> Tensor:
    """A copy of the whole storage, which the tensors of one deepcopy() go on sharing."""
    import copy  # slow to import

    if not self.is_leaf:
        raise RuntimeError("deepcopy: only a leaf of the graph can be copied; use detach().clone()")
    key = (__name__, lib.c10l_storage_id(self._handle))
    sibling = memo[key][0]._handle if key in memo else NONE
    result = new_instance(type(self), wrap(own(lib.c10l_deep_copy, self._handle, sibling)))
    memo.setdefault(key, (result, self))  # the original, so that its storage's id is not reused
    if self.grad is not None:
        result.grad = copy.deepcopy(self.grad, memo)
    if (state := self.__getstate__()) is not None:
        memo[id(self)] = result  # an attribute may lead back here
        _set_state(result, copy.deepcopy(state, memo))
    return result.requires_grad_(self.requires_grad)
