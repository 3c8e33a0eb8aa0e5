"""Between tensors and nested lists of Python numbers."""

from __future__ import annotations

import os
import sys
from array import array
from collections import UserList, deque
from functools import partial, reduce
from typing import TYPE_CHECKING, Any

from .. import _ops
from .._binding.arguments import DeviceLike, Number, read_scalar, scalar
from .._binding.handles import TensorBase, wrap
from .._binding.native import (
    OutOfMemoryError,
    check,
    ffi,
    lib,
    new_tensor,
    own,
    tensor_of,
    with_room,
)
from .._devices.device import or_default
from .._exchange.numpy import copy_of_array, from_numpy, is_numpy_value
from .._types.dtype import BY_NAME, as_dtype, dtype, get_default_dtype, promote_types
from .._types.options import make_with

if TYPE_CHECKING:
    from .tensor import Tensor

_SEQUENCES = (list, tuple, range, deque, UserList, array, bytearray)
_MANY_ITEMS = 1 << 24  # fewer pointers take at most 128 MiB, and are not worth a system call
_SCALAR = ffi.typeof("c10l_scalar *")
_BOOL, _INT64, _UINT64 = BY_NAME["bool"], BY_NAME["int64"], BY_NAME["uint64"]
_FLOAT64, _COMPLEX128 = BY_NAME["float64"], BY_NAME["complex128"]


def item(tensor: Tensor) -> Number:
    value = ffi.new(_SCALAR)
    check(lib.c10l_item(tensor._handle, value))
    return read_scalar(value)


def _carrier(kind: dtype) -> tuple[dtype, str]:
    """The widest dtype of the same kind, and its C type."""
    if kind.is_complex:
        return _COMPLEX128, "double _Complex"
    if kind.is_floating_point:
        return _FLOAT64, "double"
    return (_UINT64, "uint64_t") if kind is _UINT64 else (_INT64, "int64_t")


def _check_room(function: str, count: int) -> None:
    """Lists grow bit by bit, so the system would kill the process sooner than refuse them."""
    if count > _MANY_ITEMS and count * 8 > os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"):
        raise OutOfMemoryError(f"{function}: lists of {count} items do not fit in memory")


def tolist(tensor: Tensor) -> Any:
    # An alias of its own keeps its shape and dtype, whatever other threads do to the original.
    tensor = new_tensor(lib.c10l_untracked, tensor._handle)
    kind, shape = tensor.dtype, tensor.shape
    carrier, c_type = _carrier(kind)
    if lib.c10l_tensor_device(tensor._handle) != lib.C10L_CPU and tensor.is_meta:
        raise NotImplementedError("tolist: a meta tensor has no data to read")
    count = shape.numel()
    _check_room("tolist", count or shape[: shape.index(0)].numel())
    buffer = with_room(partial(ffi.new, f"{c_type}[]", count))
    check(lib.c10l_tensor_to_data(tensor._handle, buffer, carrier._dtype_code))
    values: Any = with_room(partial(ffi.unpack, buffer, len(buffer)))
    if kind is _BOOL:
        values = list(map(bool, values))
    for dim in reversed(range(len(shape))):
        size = shape[dim]
        values = [values[i * size : (i + 1) * size] for i in range(shape[:dim].numel())]
    return values[0]


def _natural_dtype(kind: type) -> dtype:
    if issubclass(kind, int):
        return _BOOL if kind is bool else _INT64
    if issubclass(kind, float):
        return get_default_dtype()
    if issubclass(kind, complex):
        return promote_types(get_default_dtype(), BY_NAME["complex32"])
    raise TypeError(f"tensor: expected numbers, but found {kind.__name__}")


def _is_array(value: object) -> bool:
    return isinstance(value, TensorBase) or is_numpy_value(value)


def _is_numpy_scalar(value: Any) -> bool:
    return is_numpy_value(value) and isinstance(value, sys.modules["numpy"].generic)


def _flatten(data: Any) -> tuple[list[Any], list[int]]:
    """The items below the nested sequences, in row-major order, and the shape of the nesting."""
    level: list[Any] = [data]
    shape: list[int] = []
    while any(issubclass(kind, _SEQUENCES) for kind in set(map(type, level))):
        if any(map(_is_array, level)):
            break
        if len(shape) == lib.C10L_MAX_DIMS:
            raise _too_deep()
        level = _descend(level, shape)
    return level, shape


def _too_deep() -> ValueError:
    return ValueError(f"tensor: the data is nested more than {lib.C10L_MAX_DIMS} levels deep")


def _descend(level: list[Any], shape: list[int]) -> list[Any]:
    """The items of all the sequences, whose common length it adds to the shape."""
    first = next(value for value in level if isinstance(value, _SEQUENCES))
    below: list[Any] = []
    for value in level:
        if not isinstance(value, _SEQUENCES) or len(value) != len(first):
            found = len(value) if isinstance(value, _SEQUENCES) else type(value).__name__
            raise ValueError(
                f"tensor: expected a sequence of length {len(first)} at dimension {len(shape)}, "
                f"but found {found}"
            )
        below += value
    shape.append(len(first))
    return below


def _refuse_endless_nesting(data: Any) -> None:
    """A list that holds itself, or one list many times, would fill the memory level by level."""
    count = 1
    for _ in range(lib.C10L_MAX_DIMS + 1):
        if not isinstance(data, _SEQUENCES) or len(data) == 0:
            return _check_room("tensor", count)
        count *= len(data)
        data = data[0]
    raise _too_deep()


def _pack(numbers: list[Any], natural: dtype, wanted: dtype) -> tuple[array[Any], dtype]:
    """The numbers in a buffer that loses nothing, and its dtype."""
    if natural.is_complex:
        if not wanted.is_complex:
            raise TypeError(f"tensor: complex numbers do not fit {wanted}")
        return array("d", [part for z in numbers for part in (z.real, z.imag)]), _COMPLEX128
    if wanted.is_floating_point or wanted.is_complex:
        return array("d", numbers), _FLOAT64
    if wanted is _BOOL:
        return array("B", map(bool, numbers)), _BOOL
    for extreme in (min(numbers, default=0), max(numbers, default=0)):
        scalar(extreme)  # raises if it has more than 64 bits
        _ops.full((), extreme, dtype=wanted, device="cpu")  # raises if it does not fit
    integers = list(map(int, numbers)) if natural.is_floating_point else numbers
    if wanted is _UINT64:
        return array("Q", [value % 2**64 for value in integers]), _UINT64
    return array("q", integers), _INT64


def _as_number_if_single(item: Any) -> Any:
    """As in PyTorch, a tensor with one element in a list stands for that number."""
    is_tensor = isinstance(item, TensorBase)
    return item.reshape(()) if is_tensor and item.numel() == 1 else item


def _from_arrays(items: list[Any], shape: list[int], wanted: dtype | None) -> Tensor:
    """For items of which some are tensors or NumPy values, which bring their own dtypes."""
    items = [_as_number_if_single(item) for item in items]
    if wanted is None:
        wanted = reduce(promote_types, {tensor(item).dtype for item in items})
    parts = [tensor(item, dtype=wanted, device="cpu") for item in items]
    if len(shapes := {tuple(part.shape) for part in parts}) > 1:
        raise ValueError(f"tensor: the items at dimension {len(shape)} have the shapes {shapes}")
    return _ops.stack(parts).view(*shape, *parts[0].shape)


def _from_nested(data: Any, wanted: dtype | None) -> Tensor:
    _refuse_endless_nesting(data)
    numbers, shape = _flatten(data)
    samples = {type(number): number for number in numbers}
    scalars = {kind: one for kind, one in samples.items() if _is_numpy_scalar(one)}
    if any(_is_array(one) for kind, one in samples.items() if kind not in scalars):
        return _from_arrays(numbers, shape, wanted)
    if scalars:
        wanted = wanted or reduce(promote_types, {tensor(one).dtype for one in samples.values()})
        numbers = [number.item() if type(number) in scalars else number for number in numbers]
        samples = {type(number): number for number in numbers}
    natural = reduce(promote_types, [*map(_natural_dtype, samples)] or [get_default_dtype()])
    wanted = wanted or natural
    try:
        buffer, packed = _pack(numbers, natural, wanted)
    except (RuntimeError, OverflowError) as error:
        raise type(error)(f"tensor: {str(error).removeprefix('full: ')}") from None
    memory = ffi.from_buffer(buffer)
    result = wrap(own(lib.c10l_tensor_from_data, memory, shape, len(shape), packed._dtype_code))
    return result.to(wanted)


def tensor(
    data: Any,
    *,
    dtype: dtype | None = None,
    device: DeviceLike | None = None,
    requires_grad: bool = False,
    pin_memory: bool = False,
) -> Tensor:
    """A new tensor with a copy of a number, nested lists, a NumPy array or another tensor."""
    if requires_grad or pin_memory:
        again = partial(tensor, data, dtype=dtype, device=device)
        return make_with(again, requires_grad=requires_grad, pin_memory=pin_memory)
    if dtype is not None:
        dtype = as_dtype(dtype)
    if isinstance(data, TensorBase):
        return _ops.to(_ops.detach(data), dtype, or_default(device), True)  # type: ignore[arg-type]
    made = tensor_of(data, None if dtype is None else dtype._dtype_code)
    if made is None:
        return _ops.to(_from_any(data, dtype), dtype, or_default(device))
    return made if device is None else _ops.to(made, dtype, device)


def _from_any(data: Any, wanted: dtype | None) -> Tensor:
    return copy_of_array(data) if is_numpy_value(data) else _from_nested(data, wanted)


def host_tensor(data: Any) -> Tensor:
    """For data that is no tensor. It is on the CPU, whatever the default device."""
    made = tensor_of(data, None)
    return _from_any(data, None) if made is None else made


def as_tensor(data: Any, dtype: dtype | None = None, device: DeviceLike | None = None) -> Tensor:
    """Like `tensor`, but it shares the memory of a tensor or an array that needs no conversion."""
    if is_numpy_value(data) and isinstance(data, sys.modules["numpy"].ndarray):
        data = from_numpy(data)
    if isinstance(data, TensorBase):
        return _ops.to(data, dtype, or_default(device))  # type: ignore[arg-type]
    return tensor(data, dtype=dtype, device=device)
