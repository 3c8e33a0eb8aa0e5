"""Python values as arguments of C functions.

The generated functions convert hopefully and quickly. Only when that raises does `recover` look
for an override, or go through the op's schema to name the argument at fault.
"""

from __future__ import annotations

import operator
import sys
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from .._devices.device import device
from .._exchange.numpy import is_numpy_array
from .._types.dtype import as_dtype
from .._types.generator import Generator
from .._types.options import format_code, layout_code
from .handles import SparseError, TensorBase
from .late_import import import_late
from .native import NONE, Handle, check, checked, decode, ffi, lib, own

if TYPE_CHECKING:
    from .._tensor.tensor import Tensor

_Result = TypeVar("_Result")

Number = bool | int | float | complex
Dims = Sequence[int] | int | None
SEQUENCES = (tuple, list, range)
DeviceLike = device | str | int
CONVERSION_ERRORS = (AttributeError, TypeError, OverflowError, SparseError)

MISSING: Any = object()  # the default of a required parameter that has two names

_MOST_ITEMS = 2**31  # of a list argument: a range can have more than any memory holds
_CACHE_LIMIT = 256
_scalars: dict[tuple[type, Any], Handle] = {}
_operands: dict[tuple[type, Any], Handle] = {}


class SymIntBase:
    """What conversions know of c10lite.SymInt, which is imported at its first use."""

    __slots__ = ("_sym_int_handle",)
    _sym_int_handle: Handle


def plain_number(value: object) -> Number | None:
    """A Python or NumPy number, or a SymInt, as a Python number, and None for anything else."""
    if isinstance(value, (int, float, complex)):
        return value
    if type(value).__module__ == "numpy" and getattr(value, "ndim", None) == 0:
        item = value.item()  # type: ignore[attr-defined]
        return item if isinstance(item, (int, float, complex)) else None
    return lib.c10l_sym_int_value(value._sym_int_handle) if isinstance(value, SymIntBase) else None


def _new_scalar(number: Number) -> Handle:
    fields: list[Any]
    if isinstance(number, bool):
        fields = [lib.C10L_SCALAR_BOOL, number]
    elif isinstance(number, float):
        fields = [lib.C10L_SCALAR_FLOAT, 0, number]
    elif isinstance(number, complex):
        fields = [lib.C10L_SCALAR_COMPLEX, 0, number.real, number.imag]
    elif -(2**63) <= number < 2**63:
        fields = [lib.C10L_SCALAR_INT, number]
    elif 0 <= number < 2**64:
        fields = [lib.C10L_SCALAR_UINT, number - 2**64]
    else:
        raise OverflowError("the int does not fit in 64 bits")
    return ffi.new("c10l_scalar *", fields)


def read_scalar(value: Handle) -> Number:
    kind = value.kind
    if kind == lib.C10L_SCALAR_FLOAT:
        return float(value.real)
    if kind == lib.C10L_SCALAR_COMPLEX:
        return complex(value.real, value.imag)
    if kind == lib.C10L_SCALAR_BOOL:
        return bool(value.integer)
    return int(value.integer % 2**64 if kind == lib.C10L_SCALAR_UINT else value.integer)


def _remember(cache: dict[tuple[type, Any], Handle], value: object, handle: Handle) -> Handle:
    # 0.0 and -0.0 are one key, so neither is kept.
    if type(value) in (bool, int) or (type(value) is float and value != 0):
        if len(cache) >= _CACHE_LIMIT:
            cache.clear()
        cache[type(value), value] = handle
    return handle


def scalar(value: Any) -> Handle:
    """A `const c10l_scalar *` from a number or a 0-d tensor."""
    if cached := _scalars.get((type(value), value)):
        return cached
    if isinstance(value, TensorBase) and lib.c10l_dim(value._handle) == 0:
        if lib.c10l_is_differentiated(value._handle):
            raise RuntimeError(
                "this argument is taken as a plain number, so its gradient would be lost; pass "
                "tensor.item() or tensor.detach()"
            )
        result = ffi.new("c10l_scalar *")
        check(lib.c10l_item(value._handle, result))
        return result
    number = plain_number(value)
    if number is None:
        raise TypeError("expected a number")
    return _remember(_scalars, value, _new_scalar(number))


def number_or_none(value: object) -> Handle | None:
    """A number as the handle of an operand, and None for anything else."""
    number = plain_number(value)
    if number is None:
        return None
    if isinstance(number, float):
        number = float(number)  # the cache takes no subclass, such as NumPy's float64
    if cached := _operands.get((type(number), number)):
        return cached
    handle = checked(own(lib.c10l_tensor_from_number, _new_scalar(number)))
    return _remember(_operands, number, handle)


def operand_or_none(value: object) -> Handle | None:
    """The same for an operator, to which a 0-d NumPy array is an array like any other."""
    kind = type(value)
    if (kind is float or kind is int) and (cached := _operands.get((kind, value))):
        return cached
    return None if is_numpy_array(value) else number_or_none(value)


def operand(value: object) -> Handle:
    """The handle of a tensor or a number."""
    handle = value._handle if isinstance(value, TensorBase) else number_or_none(value)
    if handle is None:
        raise TypeError(f"expected a Tensor or a number, not {type(value).__name__}")
    return handle


def tensors(values: Sequence[Tensor | None]) -> tuple[list[Handle], int]:
    if not isinstance(values, (list, tuple)):
        raise TypeError("expected a list or a tuple")
    handles = [NONE if value is None else value._handle for value in values]
    return handles, len(handles)


def integer(value: Any) -> int:
    """cffi alone would take anything with __int__, and a bool is most likely in the wrong place."""
    if isinstance(value, bool):
        raise TypeError("expected an int, not bool")
    return operator.index(value)


def sym_int(value: Any) -> Handle:
    """A `c10l_sym_int *` from a SymInt or an int."""
    if isinstance(value, SymIntBase):
        return value._sym_int_handle
    return checked(own(lib.c10l_sym_int_number, operator.index(value)))


def boolean(value: object) -> bool:
    """cffi alone would take the 1 in x.sum(0, 1), which is meant as a dimension."""
    if not isinstance(value, bool):
        raise TypeError("expected a bool")
    return value


def ints(values: Sequence[int] | int) -> tuple[Sequence[int], int]:
    if type(values) is int:
        return (values,), 1
    if not isinstance(values, SEQUENCES):
        return (integer(values),), 1
    items = tuple(values)
    for value in items:
        if type(value) is not int:
            return [integer(value) for value in items], len(items)
    return items, len(items)


def takes_one_for_a_list(kind: int, length: int) -> bool:
    return kind == lib.C10L_TYPE_INT or (length > 0 and kind != lib.C10L_TYPE_TENSOR)


def numbers(values: Any, kind: int, length: int) -> tuple[list[Any], int]:
    """A list of a c10l_type of numbers. One number stands for `length` of them, as in int[2]."""
    if not isinstance(values, SEQUENCES):
        if not takes_one_for_a_list(kind, length):
            raise TypeError("expected a list or a tuple")
        values = [values] * max(length, 1)
    if values[_MOST_ITEMS:]:
        raise OverflowError("the list is too long")
    items: list[Any]
    if kind == lib.C10L_TYPE_SCALAR:
        # Copies, since a struct that is read through a pointer does not keep its memory alive.
        items = [[x.kind, x.integer, x.real, x.imag] for x in map(scalar, values)]
    elif kind == lib.C10L_TYPE_FLOAT:
        items = list(values)
    else:
        items = list(map(integer if kind == lib.C10L_TYPE_INT else boolean, values))
    return items, len(items)


def by_name(
    function: str,
    names: Sequence[str],
    positional: int,
    args: Sequence[Any],
    kwargs: dict[str, Any],
) -> dict[str, Any]:
    """A call's arguments by their parameters, of which the first few may be given by position."""
    if len(args) > positional:
        raise TypeError(
            f"{function}: takes at most {positional} positional arguments, "
            f"but {len(args)} were given"
        )
    given = dict(zip(names, args, strict=False))
    for name in kwargs:
        if name in given or name not in names:
            problem = "was given twice" if name in given else "is unknown"
            raise TypeError(f"{function}: argument {name!r} {problem}")
    return given | kwargs


def spread(name: str, items: tuple[Any, ...], by_keyword: Sequence[int] | None) -> Any:
    """The list in f(2, 3), f((2, 3)) or f(size=(2, 3))."""
    if (by_keyword is None) != bool(items):
        raise TypeError(f"{name}: expected one list of ints, or the ints as separate arguments")
    return items[0] if len(items) == 1 else items or by_keyword


def either(name: str, value: Any, default: Any, by_other_name: Any) -> Any:
    """The argument that came under NumPy's name for a parameter."""
    if value is not default and value != default:
        raise TypeError(f"got argument {name!r} twice, once under NumPy's name for it")
    return by_other_name


def _is_factor(value: object) -> bool:
    return plain_number(value) is not None or getattr(value, "ndim", None) == 0


def call_reordered(
    function: Callable[..., _Result], first: list[Any], more: tuple[Any, ...], **keywords: Any
) -> _Result:
    """A call in PyTorch's older order, as x.add_(alpha, y) or addmm(beta, x, alpha, a, b)."""
    factors = [name for name in keywords if name != "out"][: len(more)]
    input, *rest = *first, *more
    if factors[0] == "beta" and not (isinstance(input, TensorBase) and _is_factor(rest[0])):
        input, rest[0] = rest[0], input  # the function has beta before the tensor that it scales
    given = dict(zip(factors, rest, strict=False))
    if len(factors) < len(more) or not all(map(_is_factor, given.values())):
        count = len(first) + len(more)
        raise TypeError(
            f"{function.__name__}: takes {len(first)} positional arguments, but {count} were given"
        )
    if twice := [name for name in factors if keywords[name] != 1]:
        raise TypeError(f"{function.__name__}: argument {twice[0]!r} was given twice")
    return function(input, *rest[len(more) :], **keywords | given)


def text(value: str) -> bytes:
    encoded = value.encode()
    if b"\0" in encoded:
        raise ValueError(f"embedded null character in {value!r}")
    return encoded


def device_code(value: DeviceLike) -> int:
    return (value if isinstance(value, device) else device(value))._device_code


def _check_int(value: Any) -> None:
    if not -(2**63) <= integer(value) < 2**63:
        raise OverflowError


def _check_instance(value: object, kinds: type | tuple[type, ...]) -> None:
    if not isinstance(value, kinds):
        raise TypeError
    if isinstance(value, TensorBase) and not hasattr(value, "_handle"):
        raise TypeError


# For each type of a schema: what to call it, and a function that raises for anything else.
_TYPES: dict[int, tuple[str, Any]] = {
    lib.C10L_TYPE_TENSOR: ("a Tensor", lambda value: _check_instance(value, TensorBase)),
    lib.C10L_TYPE_SCALAR: ("a number", scalar),
    lib.C10L_TYPE_INT: ("an int", _check_int),
    lib.C10L_TYPE_FLOAT: ("a float", lambda value: ffi.new("double[]", [value])),
    lib.C10L_TYPE_BOOL: ("a bool", boolean),
    lib.C10L_TYPE_STRING: ("a str", lambda value: _check_instance(value, str)),
    lib.C10L_TYPE_DTYPE: ("a dtype", as_dtype),
    lib.C10L_TYPE_DEVICE: ("a device", device_code),
    lib.C10L_TYPE_GENERATOR: ("a Generator", lambda value: _check_instance(value, Generator)),
    lib.C10L_TYPE_MEMORY_FORMAT: ("a memory_format", format_code),
    lib.C10L_TYPE_LAYOUT: ("a layout", layout_code),
}


def value_error(subject: str, param: Handle, value: Any, takes_number: bool) -> Exception | None:
    """What is wrong with a value for a c10l_param, if anything."""
    if value is MISSING:
        return TypeError(f"{subject} is missing")
    if value is None and param.flags & lib.C10L_PARAM_OPTIONAL:
        return None
    wanted, accept = ("a Tensor or a number", operand) if takes_number else _TYPES[param.type]
    items = {subject: value}
    if param.flags & lib.C10L_PARAM_LIST:
        if isinstance(value, SEQUENCES):
            if value[_MOST_ITEMS:]:
                return OverflowError(f"{subject} has more than {_MOST_ITEMS} items")
            may_be_none = param.flags & lib.C10L_PARAM_OPTIONAL_ITEMS
            present = [(i, x) for i, x in enumerate(value) if x is not None or not may_be_none]
            items = {f"{subject}, item {i},": item for i, item in present}
        elif not takes_one_for_a_list(param.type, param.length):
            return TypeError(f"{subject} must be a list or a tuple, not {type(value).__name__}")
    for place, item in items.items():
        try:
            accept(item)
        except OverflowError:
            return OverflowError(f"{place} does not fit in 64 bits")
        except SparseError:
            return SparseError(f"{place} is sparse, which is not implemented")
        except (AttributeError, TypeError):
            return TypeError(f"{place} must be {wanted}, not {type(item).__name__}")
    return None


def _explain(error: Any, op: str, numbers: list[str], values: list[Any], out: Any) -> Any:
    """A better error than the one that converting these arguments raised."""
    schema = lib.c10l_op_schema(lib.c10l_op_find(op.encode()))
    name = op.partition(".")[0]
    for i, value in enumerate(values):
        param = schema.params[i]
        param_name = decode(param.name)
        subject = f"{name}: argument {'input' if param_name == 'self' else param_name!r}"
        if better := value_error(subject, param, value, param_name in numbers):
            return better
    if out is not None and not isinstance(out, TensorBase) and isinstance(error, AttributeError):
        return TypeError(f"{name}: argument 'out' must be a Tensor, not {type(out).__name__}")
    if isinstance(error, SparseError):
        return SparseError(f"{name}: argument 'out' is sparse, which is not implemented")
    return error


def recover(
    function: Callable[..., _Result],
    op: str,
    numbers: list[str],
    values: list[Any],
    out: Any = None,
) -> _Result:
    """For a generated function, in the handler of what converting its arguments has raised."""
    tensor_likes = import_late("c10lite._dispatch.tensor_likes")
    if overriders := tensor_likes.notice(*values, out):
        result: _Result = tensor_likes.hand_over(
            function, op.split(".")[0], values, out, overriders
        )
        return result
    raise _explain(sys.exception(), op, numbers, values, out) from None


def call_sparse(op: str, values: list[Any], out: Any = None) -> Tensor:
    """For an op that takes sparse tensors, once converting one has raised."""
    if out is not None:
        raise SparseError(f"{op}: 'out' is not implemented for sparse tensors") from None
    result: Tensor = import_late("c10lite._tensor.sparse").OPS[op](*values)
    return result
