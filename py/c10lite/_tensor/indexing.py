"""Reading and writing with []. This turns a key into items; subscript.h gives them meaning."""

from __future__ import annotations

import operator
import warnings
from typing import TYPE_CHECKING, Any

from .._binding.arguments import Number, number_or_none
from .._binding.handles import SparseError, TensorBase, sparse_error
from .._binding.late_import import import_late
from .._binding.native import NULL, basic_subscript, check, lib, new_tensor
from .._exchange.numpy import is_numpy_value
from .._types.dtype import BY_NAME
from . import lists

if TYPE_CHECKING:
    from .tensor import Tensor

Item = tuple[Any, ...]  # the fields of a c10l_subscript_item, from the first on

_MIN, _MAX = -(2**63), 2**63 - 1
_INTEGER, _SLICE = lib.C10L_SUBSCRIPT_INTEGER, lib.C10L_SUBSCRIPT_SLICE
_NEW_AXIS, _ELLIPSIS = (lib.C10L_SUBSCRIPT_NEW_AXIS,), (lib.C10L_SUBSCRIPT_ELLIPSIS,)
_SEQUENCES = (list, tuple, range)
_MASK_DTYPES = (BY_NAME["bool"], BY_NAME["uint8"])
_LONGEST_LIST_AS_TUPLE = 31


def _clamped(bound: Any) -> int:
    try:
        return max(_MIN, min(operator.index(bound), _MAX))
    except TypeError:
        raise TypeError(
            f"slice indices must be integers or None, not {type(bound).__name__}"
        ) from None


def _slice_item(key: slice) -> tuple[int, int, int, int]:
    start, end, step = key.start, key.stop, key.step
    if type(start) is not int or not _MIN <= start <= _MAX:
        start = 0 if start is None else _clamped(start)
    if type(end) is not int or not _MIN <= end <= _MAX:
        end = _MAX if end is None else _clamped(end)
    return _SLICE, start, end, 1 if step is None else _clamped(step)


def _integer_item(index: int) -> Item:
    if not _MIN <= index <= _MAX:
        raise IndexError("the index does not fit in 64 bits")
    return _INTEGER, index


def _index_tensor(data: Any) -> Tensor:
    """Integers become int64. Masks stay as they are, and so do floats, for C to refuse."""
    try:
        made = lists.host_tensor(data)
    except (OverflowError, TypeError) as error:
        raise IndexError(f"cannot use this {type(data).__name__} as an index ({error})") from None
    is_integer = not (made.is_floating_point() or made.is_complex() or made.dtype in _MASK_DTYPES)
    is_empty_list = isinstance(data, _SEQUENCES) and made.numel() == 0
    return made.long() if is_integer or is_empty_list else made


def _is_array_or_bool(part: Any) -> bool:
    if is_numpy_value(part):
        return bool(part.ndim > 0 or part.dtype.kind == "b")
    return isinstance(part, (bool, *_SEQUENCES))


def _other_item(part: Any) -> Item:
    if _is_array_or_bool(part):
        part = _index_tensor(part)
    if isinstance(part, TensorBase):
        try:
            # The item holds the handle, and so keeps the tensor alive for the call.
            return lib.C10L_SUBSCRIPT_TENSOR, 0, 0, 0, part._handle
        except SparseError:
            raise sparse_error("index") from None
    try:
        return _integer_item(operator.index(part))
    except TypeError:
        raise IndexError(
            "an index must be an integer, a slice, None, an ellipsis, or a list, array or tensor "
            f"of integers or bools, not {type(part).__name__}"
        ) from None


def _stands_for_tuple(key: list[Any]) -> bool:
    """PyTorch's deprecated rule, by which x[[[0, 1], [2, 3]]] is x[[0, 1], [2, 3]]."""
    return len(key) <= _LONGEST_LIST_AS_TUPLE and any(
        part is None
        or part is ...
        or isinstance(part, (slice, TensorBase, *_SEQUENCES))
        or (is_numpy_value(part) and part.ndim > 0)
        for part in key
    )


def _items(key: Any) -> list[Item]:
    if isinstance(key, list) and _stands_for_tuple(key):
        warnings.warn("this list is read as a tuple; write x[tuple(indices)]", stacklevel=3)
    elif not isinstance(key, tuple):
        key = (key,)
    items: list[Item] = []
    for part in key:
        kind = type(part)
        if kind is slice:
            items.append(_slice_item(part))
        elif kind is int:
            items.append(_integer_item(part))
        elif part is None:
            items.append(_NEW_AXIS)
        else:
            items.append(_ELLIPSIS if part is ... else _other_item(part))
    return items


def _try_override(name: str, *args: Any) -> Any:
    return import_late("c10lite._dispatch.tensor_likes").try_method(name, *args)


def get_item(self: TensorBase, key: Any) -> Tensor:
    """self[key]: a view, or a copy if the key has lists, arrays or tensors of indices or masks."""
    if (view := basic_subscript(self, key)) is not None:
        return view
    try:
        items = _items(key)
    except IndexError:
        if (result := _try_override("__getitem__", self, key)) is NotImplemented:
            raise
        return result  # type: ignore[no-any-return]
    return new_tensor(lib.c10l_subscript, self._handle, items or NULL, len(items))


def set_item(self: TensorBase, key: Any, value: Tensor | Number) -> None:
    """self[key] = value, which is broadcast."""
    try:
        handle = value._handle if isinstance(value, TensorBase) else number_or_none(value)
    except SparseError:
        raise sparse_error("__setitem__") from None
    if handle is None:
        if _try_override("__setitem__", self, key, value) is not NotImplemented:
            return
        raise TypeError(f"can assign a Tensor or a number to a Tensor, not {type(value).__name__}")
    if key is False:  # PyTorch looks no further at the value, and for True it converts any
        return
    try:
        items = _items(None if key is True else key)
    except IndexError:
        if _try_override("__setitem__", self, key, value) is NotImplemented:
            raise
        return
    check(lib.c10l_subscript_assign(self._handle, items or NULL, len(items), handle))
