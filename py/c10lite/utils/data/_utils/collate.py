"""Collation: from a list of samples to one batch with the structure of a sample."""

from __future__ import annotations

import copy
import re
import sys
from collections.abc import Callable, Mapping, MutableMapping, MutableSequence, Sequence
from operator import attrgetter
from typing import Any

from .... import Tensor, as_tensor, float64, stack, tensor
from ...._exchange.numpy import is_numpy_value

_FunctionMap = dict[Any, Callable[..., Any]]
_SMALL_ARRAY_BYTES = 16384

np_str_obj_array_pattern = re.compile("[OSUa]")  # NumPy's letters for objects and strings
default_collate_err_msg_format = (
    "default_collate: expected tensors, NumPy arrays, numbers, strings, or dicts and lists of "
    "those, but found {}"
)


def _like(model: Any, items: Any) -> Any:
    """A container of the model's class with these items, which come in a dict or a list.

    A plain tuple becomes a list, as does any class that cannot be made from its items.
    """
    kind = type(model)
    if kind is dict or kind is list:
        return items
    if isinstance(model, tuple):
        return kind(*items) if hasattr(model, "_fields") else items
    try:
        if not isinstance(model, (MutableMapping, MutableSequence)):
            return kind(items)
        filled: Any = copy.copy(model)  # which keeps its other attributes
        for key, item in items.items() if isinstance(items, dict) else enumerate(items):
            filled[key] = item
        return filled
    except TypeError:
        return items


def _map_items(function: Callable[[Any], Any], data: Any) -> Any:
    """Applies the function to the items of a container. Anything else is returned as it is."""
    if isinstance(data, Mapping):
        return _like(data, {key: function(data[key]) for key in data})
    if isinstance(data, Sequence) and not isinstance(data, (str, bytes)):
        return _like(data, [function(item) for item in data])
    return data


def default_convert(data: Any) -> Any:
    """Turns the NumPy arrays and numbers in one sample into tensors."""
    if is_numpy_value(data):
        return data if np_str_obj_array_pattern.search(data.dtype.str) else as_tensor(data)
    return data if isinstance(data, Tensor) else _map_items(default_convert, data)


def _function_for(sample: object, functions: _FunctionMap) -> Callable[..., Any] | None:
    if exact := functions.get(type(sample)):
        return exact
    if type(sample) in (tuple, dict, list) and functions == _BUILT_IN:
        return None
    return next((one for kind, one in functions.items() if isinstance(sample, kind)), None)


def collate(batch: Any, *, collate_fn_map: _FunctionMap | None = None) -> Any:
    """Goes down through containers, and leaves the rest to the function for its type."""
    first = batch[0]
    if collate_fn_map and (function := _function_for(first, collate_fn_map)):
        return function(batch, collate_fn_map=collate_fn_map)
    if isinstance(first, Mapping):
        fields = {
            key: collate([sample[key] for sample in batch], collate_fn_map=collate_fn_map)
            for key in first
        }
        return _like(first, fields)
    if not isinstance(first, Sequence):
        raise TypeError(default_collate_err_msg_format.format(type(first)))
    if len(lengths := set(map(len, batch))) > 1:
        raise RuntimeError(f"default_collate: the samples differ in length: {sorted(lengths)}")
    columns = zip(*batch, strict=True)
    return _like(first, [collate(column, collate_fn_map=collate_fn_map) for column in columns])


def collate_tensor_fn(batch: Any, *, collate_fn_map: _FunctionMap | None = None) -> Any:
    return stack(batch)


def _are_alike(arrays: Any) -> bool:
    are_plain = set(map(type, arrays)) == {sys.modules["numpy"].ndarray}
    return are_plain and len(set(map(attrgetter("dtype", "shape"), arrays))) == 1


def collate_numpy_array_fn(batch: Any, *, collate_fn_map: _FunctionMap | None = None) -> Any:
    if np_str_obj_array_pattern.search(batch[0].dtype.str):
        raise TypeError(default_collate_err_msg_format.format(batch[0].dtype))
    # For small arrays, to make a tensor of each would cost more than to copy it.
    if batch[0].nbytes <= _SMALL_ARRAY_BYTES and collate_fn_map == _BUILT_IN and _are_alike(batch):
        return as_tensor(sys.modules["numpy"].array(batch))
    return collate([as_tensor(array) for array in batch], collate_fn_map=collate_fn_map)


def collate_numpy_scalar_fn(batch: Any, *, collate_fn_map: _FunctionMap | None = None) -> Any:
    is_uniform = len(set(map(type, batch))) == 1
    return as_tensor(sys.modules["numpy"].array(batch) if is_uniform else batch)


def collate_float_fn(batch: Any, *, collate_fn_map: _FunctionMap | None = None) -> Any:
    return tensor(batch, dtype=float64)


def collate_int_fn(batch: Any, *, collate_fn_map: _FunctionMap | None = None) -> Any:
    return tensor(batch)


def collate_str_fn(batch: Any, *, collate_fn_map: _FunctionMap | None = None) -> Any:
    return batch


class _NumpyType(type):
    """Makes a class stand for some of NumPy's in isinstance, with no need to import NumPy."""

    names: tuple[str, ...]

    def __instancecheck__(cls, value: object) -> bool:
        numpy = sys.modules.get("numpy")
        return numpy is not None and any(isinstance(value, getattr(numpy, x)) for x in cls.names)


class _NumpyArray(metaclass=_NumpyType):
    names = ("ndarray",)


class _NumpyScalar(metaclass=_NumpyType):
    names = ("number", "bool_")


_BUILT_IN: _FunctionMap = {
    Tensor: collate_tensor_fn,
    _NumpyArray: collate_numpy_array_fn,
    _NumpyScalar: collate_numpy_scalar_fn,
    float: collate_float_fn,
    int: collate_int_fn,
    str: collate_str_fn,
    bytes: collate_str_fn,
}
default_collate_fn_map = dict(_BUILT_IN)  # programs add their own types


def default_collate(batch: Any) -> Any:
    """Stacks tensors, arrays and numbers along a new first dimension, field by field."""
    return collate(batch, collate_fn_map=default_collate_fn_map)
