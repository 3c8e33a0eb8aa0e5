"""Element types."""

from __future__ import annotations

from .._binding.native import check, decode, lib, non_negative
from .._binding.publish import package


class dtype:
    """An element type. There is one object for each."""

    __module__ = "c10lite"
    __slots__ = ("_dtype_code", "_name", "is_complex", "is_floating_point", "is_signed", "itemsize")
    _dtype_code: int
    _name: str
    is_complex: bool
    is_floating_point: bool
    is_signed: bool
    itemsize: int

    def __init__(self) -> None:
        raise TypeError("cannot create dtype instances")

    def __repr__(self) -> str:
        return f"{package.name}.{self._name}"

    def __reduce__(self) -> str:
        return self._name


def _describe(code: int) -> dtype:
    result = object.__new__(dtype)
    result._dtype_code = code
    result._name = decode(lib.c10l_dtype_name(code))
    result.is_complex = lib.c10l_dtype_is_complex(code)
    result.is_floating_point = lib.c10l_dtype_is_floating_point(code)
    result.is_signed = lib.c10l_dtype_is_signed(code)
    result.itemsize = lib.c10l_dtype_size(code)
    return result


BY_CODE = tuple(_describe(code) for code in range(lib.C10L_KNOWN_DTYPE_COUNT))
BY_NAME = {each._name: each for each in BY_CODE}


_PYTHON_TYPES: dict[type, str] = {
    bool: "bool",
    int: "int64",
    float: "float64",
    complex: "complex128",
}


def as_dtype(value: object) -> dtype:
    """Python's own number types stand for dtypes too."""
    if isinstance(value, dtype):
        return value
    if isinstance(value, type) and value in _PYTHON_TYPES:
        return BY_NAME[_PYTHON_TYPES[value]]
    raise TypeError(f"expected a dtype, not {type(value).__name__}")


def dtype_code(value: object) -> int:
    return as_dtype(value)._dtype_code


def get_default_dtype() -> dtype:
    """The dtype of new floating-point tensors."""
    code: int = lib.c10l_get_default_dtype()
    return BY_CODE[code]


def set_default_dtype(d: dtype) -> None:
    """Sets the dtype of new floating-point tensors, for the whole process."""
    check(lib.c10l_set_default_dtype(dtype_code(d)))


def promote_types(type1: dtype, type2: dtype) -> dtype:
    """The smallest dtype that stands for both."""
    return BY_CODE[non_negative(lib.c10l_promote_types(dtype_code(type1), dtype_code(type2)))]


def can_cast(from_: dtype, to: dtype) -> bool:
    """Whether a result of one dtype may be written to a tensor of another."""
    return bool(lib.c10l_can_cast(dtype_code(from_), dtype_code(to)))
