"""The generated Python modules: _ops.py with the functions and methods, and one per namespace."""

from collections.abc import Iterator

from op_table import Row, Table, inplace_form
from python_functions import (
    function,
    indented,
    operator_methods,
    result_class_definition,
    spread_function,
    takes_sizes_one_by_one,
)
from python_overloads import chooser
from python_signatures import Signature, is_plain, python_names
from schema import Op

OPENING = '''\
"""Generated from the op table. Do not edit."""
# mypy: disable-error-code="overload-overlap, overload-cannot-match, no-overload-impl"

from __future__ import annotations

from builtins import bool as _bool
from builtins import int as _int
from builtins import str as _str
from collections.abc import Sequence
from functools import partial
from math import inf, nan
from typing import TYPE_CHECKING, Any, NamedTuple, Self, overload

from ._binding import arguments as _as
from ._binding.boxing import call_for_results
from ._binding.handles import TensorBase, wrap_list, wrap_optional, wrap_or_self, wrap_results
from ._binding.native import NONE, NULL, lib, new_tensor, own, take_error
from ._exchange.numpy import operate as _operate
from ._types import options as _options
from ._types.dtype import BY_NAME, dtype_code
from ._types.dtype import dtype as DType
from ._types.generator import DEFAULT_GENERATOR

if TYPE_CHECKING:
    import builtins as _b

    from ._binding.arguments import DeviceLike, Number
    from ._tensor.tensor import Tensor
    from ._types.generator import Generator
'''


def home(row: Row) -> str:
    """The place whose module has the row's functions. A namespace is imported only when used."""
    return row.namespace if set(row.places) <= {row.namespace} and row.namespace else "function"


class Module:
    """The definitions of one place."""

    def __init__(self, table: Table, place: str) -> None:
        self.place, self.names = place, python_names(table)
        self.rows = [x for x in table.rows.values() if home(x) == place and not x.internal]

    def function_name(self, row: Row, op: Op) -> str:
        """The row's function leaves its own name to one that chooses, or that takes zeros(2, 3)."""
        place = home(row)
        name = row.identifier.removeprefix(f"{place}_") + op.suffix
        signatures = self.names[place].get(name)
        is_taken = signatures and not (is_plain(signatures) and signatures[0].op == op)
        name = "_" * bool(is_taken or is_sized_factory(row)) + name
        module = "_ops" if place == "function" else f"_{place}"
        return name if place == self.place else f"{module}.{name}"

    def row_functions(self) -> Iterator[str]:
        for row in self.rows:
            yield from result_class_definition(row)
            for op in row.ops():
                if op.form != "out":
                    yield from function(row, op, self.function_name(row, op))

    def definitions(self, place: str) -> Iterator[str]:
        """A name with the same signatures as one that is defined already is the same object."""
        shared = {} if place == "function" else self.names["function"]
        prefix = "" if self.place == "function" else "_ops."
        defined = {
            tuple(signatures): prefix + name for name, signatures in reversed(shared.items())
        }
        for name, signatures in self.names[place].items():
            if own := self.own_definition(place, name, signatures):
                yield from own
            elif is_plain(signatures):
                plain = self.function_name(signatures[0].row, signatures[0].op)
                yield from [f"{name} = {plain}"] * (plain != name or place == "method")
            elif tuple(signatures) in defined:
                yield f"{name} = {defined[tuple(signatures)]}"
            else:
                defined[tuple(signatures)] = name
                yield from chooser(name, signatures, self.function_name, place == "method")

    def own_definition(self, place: str, name: str, signatures: list[Signature]) -> list[str]:
        """Where a place gives the function of a row more to take."""
        row, op = signatures[0].row, signatures[0].op
        if not is_plain(signatures):
            return []
        if place == "functional" and op.form == "plain" and "inplace" in row.forms:
            return function(row, op, name, self.function_name(row, inplace_form(op)))
        if is_sized_factory(row) or (place == "method" and takes_sizes_one_by_one(row)):
            return spread_function(row, op, name, self.function_name(row, op), place == "method")
        return []

    def lines(self) -> list[str]:
        body = [*self.row_functions(), *self.definitions(self.place)]
        return [f"__all__ = {sorted(self.names[self.place])}", "", *body]


def is_sized_factory(row: Row) -> bool:
    return takes_sizes_one_by_one(row) and row.op.params[0].is_list


def ops_module(table: Table) -> list[str]:
    module = Module(table, "function")
    operators = [row for row in module.rows if row.operator]
    lines = [OPENING, *module.lines()]
    # Looking a function up in `lib` takes a twentieth of the time of a small op.
    lines += [f"_c_{row.identifier} = lib.c10l_{row.identifier}" for row in operators]
    methods = list(module.definitions("method"))
    for row in operators:
        methods += operator_methods(row, module.function_name(row, row.op))
    return [*lines, "class TensorOps(TensorBase):", "    __slots__ = ()", "", *indented(methods)]


def namespace_module(place: str, table: Table) -> list[str]:
    module = Module(table, place)
    rows = [each.row for signatures in module.names[place].values() for each in signatures]
    others = {"ops" if home(row) == "function" else home(row) for row in rows} - {place}
    return [OPENING, *(f"from . import _{name}" for name in sorted(others)), *module.lines()]
