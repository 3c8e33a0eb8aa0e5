"""Symbolic sizes: ints that remember how they follow from named sizes."""

from __future__ import annotations

import operator
from collections.abc import Callable
from functools import reduce
from itertools import repeat
from typing import Any

from .._binding.arguments import SymIntBase, integer, plain_number, text
from .._binding.arguments import sym_int as as_handle
from .._binding.native import Handle, check, checked, decode, ffi, lib, own, take_string

_ON_NUMBERS: dict[int, Callable[[Any, Any], Any]] = {
    lib.C10L_SYM_ADD: operator.add,
    lib.C10L_SYM_SUB: operator.sub,
    lib.C10L_SYM_MUL: operator.mul,
    lib.C10L_SYM_FLOOR_DIV: operator.floordiv,
    lib.C10L_SYM_MOD: operator.mod,
    lib.C10L_SYM_MIN: min,
    lib.C10L_SYM_MAX: max,
}


def _apply(operation: int, a: Any, b: Any) -> Any:
    """An expression, unless there is no symbol, or the other operand is no int."""
    numbers = [plain_number(a), plain_number(b)]
    if None in numbers:
        raise TypeError(f"expected numbers, not {type(a).__name__} and {type(b).__name__}")
    number = _ON_NUMBERS[operation](*numbers)  # which also raises Python's own errors
    has_symbol = isinstance(a, SymInt) or isinstance(b, SymInt)
    if not has_symbol or not all(isinstance(x, int) for x in numbers):
        return number
    return wrap_sym_int(own(lib.c10l_sym_int_apply, operation, as_handle(a), as_handle(b)))


def _arithmetic(operation: int) -> tuple[Callable[[SymInt, Any], Any], ...]:
    """A method, and its reflected form. What is no number is left to do the operation itself."""

    def method(a: Any, b: Any) -> Any:
        is_ours = plain_number(a) is not None and plain_number(b) is not None
        return _apply(operation, a, b) if is_ours else NotImplemented

    return method, lambda b, a: method(a, b)


def _on_number(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda size, *others: function(int(size), *others)


class SymInt(SymIntBase):
    """An expression over named sizes, with the number that it comes to: SymInt("h", 7) * 4 + 1.

    With ints, +, -, *, //, % and ** give expressions. Anything else goes by the number.
    """

    __module__ = "c10lite"
    __slots__ = ()

    def __new__(cls, name: str, value: int) -> SymInt:
        if not isinstance(name, str):
            raise TypeError(f"SymInt: the name must be a str, not {type(name).__name__}")
        size = object.__new__(cls)
        size._sym_int_handle = checked(own(lib.c10l_sym_int_named, text(name), integer(value)))
        return size

    def evaluate(self, /, **sizes: int) -> int:
        """Its number if the named sizes had these values. The others keep theirs."""
        names = [ffi.new("char[]", text(name)) for name in sizes]
        values, result = list(map(integer, sizes.values())), ffi.new("int64_t *")
        check(lib.c10l_sym_int_evaluate(self._sym_int_handle, names, values, len(names), result))
        return int(result[0])

    def __index__(self) -> int:
        return int(lib.c10l_sym_int_value(self._sym_int_handle))

    def __repr__(self) -> str:
        return take_string(own(lib.c10l_sym_int_to_string, self._sym_int_handle))

    def __reduce__(self) -> tuple[Any, ...]:
        handle = self._sym_int_handle
        operation = lib.c10l_sym_int_operator(handle)
        if operation == lib.C10L_SYM_NAMED:
            return SymInt, (decode(lib.c10l_sym_int_name(handle)), int(self))
        operands = [wrap_sym_int(own(lib.c10l_sym_int_operand, handle, i)) for i in (0, 1)]
        rebuild = {lib.C10L_SYM_MIN: sym_min, lib.C10L_SYM_MAX: sym_max}
        return rebuild.get(operation, _ON_NUMBERS[operation]), tuple(operands)

    __add__, __radd__ = _arithmetic(lib.C10L_SYM_ADD)
    __sub__, __rsub__ = _arithmetic(lib.C10L_SYM_SUB)
    __mul__, __rmul__ = _arithmetic(lib.C10L_SYM_MUL)
    __floordiv__, __rfloordiv__ = _arithmetic(lib.C10L_SYM_FLOOR_DIV)
    __mod__, __rmod__ = _arithmetic(lib.C10L_SYM_MOD)

    def __neg__(self) -> Any:
        return -1 * self

    def __pos__(self) -> SymInt:
        return self

    def __abs__(self) -> Any:
        return sym_max(self, -self)

    def __pow__(self, exponent: Any) -> Any:
        power = plain_number(exponent)
        if isinstance(power, int) and power > 0:
            product = reduce(operator.mul, repeat(self, power))
            return int(product) if isinstance(exponent, SymInt) else product
        return NotImplemented if power is None else int(self) ** power

    def __rpow__(self, base: Any) -> Any:
        number = plain_number(base)
        if isinstance(number, int) and abs(number) > 1 and int(self) >= 64:
            raise ValueError(f"SymInt: {number}**{int(self)} does not fit in 64 bits")
        return NotImplemented if number is None else number ** int(self)

    def __rtruediv__(self, dividend: Any) -> Any:
        return dividend / int(self)

    __truediv__ = _on_number(operator.truediv)
    __lt__, __le__ = _on_number(operator.lt), _on_number(operator.le)
    __gt__, __ge__ = _on_number(operator.gt), _on_number(operator.ge)
    __eq__, __ne__ = _on_number(operator.eq), _on_number(operator.ne)
    __hash__, __bool__ = _on_number(hash), _on_number(bool)


def sym_min(a: Any, b: Any) -> Any:
    """The smaller of two numbers, as an expression if either is a SymInt."""
    return _apply(lib.C10L_SYM_MIN, a, b)


def sym_max(a: Any, b: Any) -> Any:
    """The larger of two numbers, as an expression if either is a SymInt."""
    return _apply(lib.C10L_SYM_MAX, a, b)


def sym_int(a: Any) -> Any:
    """Like `int`, but a SymInt stays an expression."""
    return a if isinstance(a, SymInt) else int(a)


def sym_float(a: Any) -> float:
    """`float`, since only ints have expressions."""
    return float(a)


def sym_sum(*args: Any) -> Any:
    """Of the numbers, which may also come in one list."""
    return sum(args[0] if len(args) == 1 and isinstance(args[0], (list, tuple)) else args)


def sym_not(a: Any) -> bool:
    return not a


def sym_ite(b: bool, t: Any, f: Any) -> Any:
    """`t` if `b`, and else `f`."""
    return t if b else f


def wrap_sym_int(handle: Handle) -> SymInt | int:
    """Takes a c10l_sym_int from own(). One that is just a number becomes an int."""
    size = object.__new__(SymInt)
    size._sym_int_handle = checked(handle)
    return int(size) if lib.c10l_sym_int_operator(handle) == lib.C10L_SYM_NUMBER else size


def without_symbols(value: Any) -> Any:
    """An op's argument or results, with its number in place of each SymInt."""
    if isinstance(value, (list, tuple)):
        return type(value)(map(without_symbols, value))
    return int(value) if isinstance(value, SymInt) else value


for _function in (sym_float, sym_int, sym_ite, sym_max, sym_min, sym_not, sym_sum):
    _function.__module__ = "c10lite"
