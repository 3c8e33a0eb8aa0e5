"""Between Python values and boxed ones."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from operator import index
from typing import Any

from .._devices.device import device_from_code
from .._types import options
from .._types.dtype import BY_CODE
from .._types.generator import wrap_generator
from . import arguments as _as
from .handles import TensorBase, register, wrap_borrowed, wrap_list, wrap_optional
from .late_import import import_late
from .native import NONE, Handle, check, decode, ffi, lib, own


def _tensor_handle(value: Any) -> Handle:
    if value is None:
        return NONE
    return register(value) if isinstance(value, TensorBase) else _as.operand(value)  # type: ignore[arg-type]


# For each type of list: its tag, the member of c10l_value, and the C type.
_LISTS: dict[int, tuple[int, str, str]] = {
    lib.C10L_TYPE_TENSOR: (lib.C10L_TAG_TENSOR_LIST, "tensors", "c10l_tensor *[]"),
    lib.C10L_TYPE_SCALAR: (lib.C10L_TAG_SCALAR_LIST, "scalar", "c10l_scalar[]"),
    lib.C10L_TYPE_INT: (lib.C10L_TAG_INT_LIST, "integers", "int64_t[]"),
    lib.C10L_TYPE_FLOAT: (lib.C10L_TAG_FLOAT_LIST, "reals", "double[]"),
    lib.C10L_TYPE_BOOL: (lib.C10L_TAG_BOOL_LIST, "integers", "int64_t[]"),
}

# For each other type: its tag, the member, and the conversion.
_SINGLES: dict[int, tuple[int, str, Any]] = {
    lib.C10L_TYPE_TENSOR: (lib.C10L_TAG_TENSOR, "tensor", _tensor_handle),
    lib.C10L_TYPE_SCALAR: (lib.C10L_TAG_SCALAR, "scalar", _as.scalar),
    lib.C10L_TYPE_INT: (lib.C10L_TAG_INT, "integer", index),
    lib.C10L_TYPE_FLOAT: (lib.C10L_TAG_FLOAT, "real", float),
    lib.C10L_TYPE_BOOL: (lib.C10L_TAG_BOOL, "integer", int),
    lib.C10L_TYPE_STRING: (lib.C10L_TAG_STRING, "string", lambda x: ffi.new("char[]", _as.text(x))),
    lib.C10L_TYPE_DTYPE: (lib.C10L_TAG_DTYPE, "integer", lambda dtype: dtype._dtype_code),
    lib.C10L_TYPE_DEVICE: (lib.C10L_TAG_DEVICE, "integer", _as.device_code),
    lib.C10L_TYPE_GENERATOR: (lib.C10L_TAG_GENERATOR, "generator", lambda x: x._generator_handle),
    lib.C10L_TYPE_MEMORY_FORMAT: (lib.C10L_TAG_MEMORY_FORMAT, "integer", options.format_code),
    lib.C10L_TYPE_LAYOUT: (lib.C10L_TAG_LAYOUT, "integer", options.layout_code),
}


def _box_symbols(boxed: Handle, param: Handle, items: Sequence[Any]) -> object:
    handles = list(map(_as.sym_int, items))
    if not param.flags & lib.C10L_PARAM_LIST:
        boxed.tag, boxed.sym_int = lib.C10L_TAG_SYM_INT, handles[0]
        return handles
    array = ffi.new("c10l_sym_int *[]", handles)
    boxed.tag, boxed.count, boxed.sym_ints = lib.C10L_TAG_SYM_INT_LIST, len(handles), array
    return handles, array


def box(boxed: Handle, param: Handle, value: Any) -> object:
    """Fills a zeroed c10l_value from a checked value, and returns what must outlive its use."""
    if value is None:
        return None
    if param.flags & lib.C10L_PARAM_SYMBOLIC and type(value) is not int:
        given = value if isinstance(value, _as.SEQUENCES) else [value] * max(param.length, 1)
        if any(isinstance(item, _as.SymIntBase) for item in given):
            return _box_symbols(boxed, param, given)
    if not param.flags & lib.C10L_PARAM_LIST:
        boxed.tag, member, convert = _SINGLES[param.type]
        contents = convert(value)
        setattr(boxed, member, contents)
        return contents
    boxed.tag, member, array_type = _LISTS[param.type]
    if param.type == lib.C10L_TYPE_TENSOR:
        items = list(map(_tensor_handle, value))
    else:
        items, _ = _as.numbers(value, param.type, param.length)
    array = ffi.new(array_type, items)
    boxed.count = len(items)
    setattr(boxed, member, array)
    return items, array


def _unbox_tensor(handle: Handle, numbers_as_such: bool) -> Any:
    if handle == NONE:
        return None
    if not (numbers_as_such and lib.c10l_is_number(handle)):
        return wrap_borrowed(handle)
    number = ffi.new("c10l_scalar *")
    check(lib.c10l_item(handle, number))
    return _as.read_scalar(number)


def _unbox_symbol(boxed: Handle, position: int) -> Any:
    handle = own(lib.c10l_sym_int_from_value, ffi.addressof(boxed), position)
    return import_late("c10lite._dispatch.sym_int").wrap_sym_int(handle)


def unbox(boxed: Handle, numbers_as_such: bool = False) -> Any:
    """A Python value that borrows nothing from the boxed one."""
    match boxed.tag:
        case lib.C10L_TAG_TENSOR:
            return _unbox_tensor(boxed.tensor, numbers_as_such)
        case lib.C10L_TAG_BOOL:
            return bool(boxed.integer)
        case lib.C10L_TAG_INT:
            return boxed.integer
        case lib.C10L_TAG_FLOAT:
            return boxed.real
        case lib.C10L_TAG_SCALAR:
            return _as.read_scalar(boxed.scalar)
        case lib.C10L_TAG_STRING:
            return decode(boxed.string)
        case lib.C10L_TAG_DTYPE:
            return BY_CODE[boxed.integer]
        case lib.C10L_TAG_DEVICE:
            return device_from_code(boxed.integer)
        case lib.C10L_TAG_GENERATOR:
            return wrap_generator(boxed.generator)
        case lib.C10L_TAG_MEMORY_FORMAT:
            return options.memory_format(boxed.integer)
        case lib.C10L_TAG_LAYOUT:
            return options.layout(boxed.integer)
        case lib.C10L_TAG_SCALAR_LIST:
            return [_as.read_scalar(boxed.scalar + i) for i in range(boxed.count)]
        case lib.C10L_TAG_TENSOR_LIST:
            return [_unbox_tensor(boxed.tensors[i], False) for i in range(boxed.count)]
        case lib.C10L_TAG_INT_LIST:
            return [boxed.integers[i] for i in range(boxed.count)]
        case lib.C10L_TAG_FLOAT_LIST:
            return [boxed.reals[i] for i in range(boxed.count)]
        case lib.C10L_TAG_BOOL_LIST:
            return [bool(boxed.integers[i]) for i in range(boxed.count)]
        case lib.C10L_TAG_SYM_INT:
            return _unbox_symbol(boxed, 0)
        case lib.C10L_TAG_SYM_INT_LIST:
            return [_unbox_symbol(boxed, i) for i in range(boxed.count)]
    return None


# For each C type of a result: what makes a Python value of the place that it was stored in.
_RESULTS: dict[str, Callable[[Handle], Any]] = {
    "c10l_tensor *": lambda place: wrap_optional(own(place.__getitem__, 0)),
    "c10l_tensor_list *": lambda place: wrap_list(own(place.__getitem__, 0)),
    "c10l_scalar": _as.read_scalar,
    "c10l_dtype": lambda place: BY_CODE[place[0]],
    **dict.fromkeys(("int64_t", "double", "bool"), lambda place: place[0]),
}


def call_for_results(
    c_types: tuple[str, ...], function: Callable[..., int], *args: Any
) -> list[Any]:
    """Calls a function that stores results of these types through its last arguments."""
    places = [ffi.new(f"{c_type} *") for c_type in c_types]
    check(function(*args, *places))
    return [_RESULTS[c_type](place) for c_type, place in zip(c_types, places, strict=True)]
