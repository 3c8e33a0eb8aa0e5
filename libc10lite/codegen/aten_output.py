"""Writes ATen's spellings as the arrays of src/ops/aten/lines.h."""

import textwrap
from collections.abc import Iterable
from typing import Generic, TypeVar

import c_types
from aten_lines import Line, resolve
from c_functions import BANNER, op_constant
from op_table import Table
from schema import Op, Param, TableError

T = TypeVar("T")


class Pool(Generic[T]):
    """An array that holds each run of items once."""

    def __init__(self) -> None:
        self.items: list[T] = []
        self.starts: dict[tuple[T, ...], int] = {}

    def add(self, items: Iterable[T]) -> int:
        run = tuple(items)
        if run not in self.starts:
            self.starts[run] = len(self.items)
            self.items += run
        if len(self.items) > 2**16:
            raise TableError("the spellings have outgrown their offsets of 16 bits")
        return self.starts[run]


def array(declaration: str, items: Iterable[object]) -> list[str]:
    body = textwrap.wrap(", ".join(map(str, items)), 96, break_long_words=False)
    return [f"const {declaration}[] = {{", *(f"    {row}" for row in body), "};"]


def words(schema: Op) -> list[str]:
    """The text after the name, cut before each parameter and before the results."""
    params, _, results = str(schema).removeprefix(schema.full_name).rpartition(") -> ")
    first, *rest = params.split(", ")
    return [first, *(f",{param}" for param in rest), f")->{results}"]


def shared_params(table: Table, line: Line) -> int:
    """The mask of the op's parameters that `shares` names."""
    names = table.aten.shares.get(line.op.full_name, [])
    positions = [i for i, param in enumerate(line.op.params[:7]) if param.name in names]
    if len(positions) != len(names):
        raise TableError(f"{names} are not among the first 7 parameters of {line.op.full_name}")
    return sum(1 << position for position in positions)


def source(table: Table) -> list[str]:
    spellings = resolve(table)
    text, word_lists, sources, constants = Pool[int](), Pool[int](), Pool[int](), Pool[str]()
    text.add([0])  # so that 0 can end a list of words

    def add_text(string: str) -> int:
        return text.add(f"{string}\0".encode())

    def source_of(line: Line, argument: str | Param) -> int:
        if isinstance(argument, str):
            return [param.name for param in line.schema.params].index(argument)
        return -1 - constants.add([c_types.boxed_default(argument)])

    entries = []
    for name, line in sorted(spellings.lines.items()):
        schema = word_lists.add([*map(add_text, words(line.schema)), 0])
        first = sources.add(source_of(line, argument) for argument in line.arguments)
        entries.append(f"{{{add_text(name)},{schema},{op_constant(line.row, line.op)},{first}}}")
    if len(constants.items) > 128:
        raise TableError("the spellings have more constants than a byte can tell apart")

    traits = {
        op_constant(line.row, line.op): f"{{{is_aten},{shared_params(table, line)}}}"
        for is_aten, lines in enumerate([spellings.lines, spellings.own])
        for line in lines.values()
    }
    longest = max(len(f"aten::{line.schema}") for line in spellings.lines.values())
    all_ops = [op_constant(row, op) for row in table.rows.values() for op in row.ops()]
    return [
        *(BANNER, '#include "op_table.h"', '#include "ops/aten/lines.h"', "", "#include <math.h>"),
        f'_Static_assert({longest} < C10I_MAX_ATEN_SCHEMA_BYTES, "a schema is too long");',
        f"const int c10i_aten_line_count = {len(entries)};",
        *array("c10i_aten_line c10i_aten_lines", entries),
        *array("c10i_aten_traits c10i_aten_op_traits", (traits.get(x, "{0,0}") for x in all_ops)),
        *array("char c10i_aten_text", text.items),
        *array("uint16_t c10i_aten_words", word_lists.items),
        *array("int8_t c10i_aten_sources", sources.items),
        *array("c10l_value c10i_aten_constants", constants.items),
    ]
