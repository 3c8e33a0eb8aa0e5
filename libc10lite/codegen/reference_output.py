"""The op reference, in Markdown."""

from collections.abc import Iterator
from itertools import groupby

from c_output import functions
from op_table import Row
from python_output import suffixes

INTRODUCTION = """\
# Op reference

Generated from the op table. Each op is given with its schema, its names in Python, and its C
functions, whose conventions are at the top of `c10lite/ops.h`. Every op is also
`c10lite.ops.aten.NAME`. One with no other Python name is reached through the function or the syntax
that picks among its overloads, or is a step of another op.
"""
PREFIXES = {"function": "c10lite.", "method": "Tensor.", "functional": "nn.functional."}


def python_names(row: Row) -> Iterator[str]:
    for place in row.python:
        for name in (row.op.name, *row.aliases):
            yield from (f"`{PREFIXES[place]}{name}{suffix}`" for suffix in suffixes(row))
    if row.operator:
        yield f"`Tensor.__{row.operator}__`"


def entry(row: Row) -> list[str]:
    lines = [f"### {row.op.full_name}", "", f"`{row.schema}`", "", row.doc, ""]
    if names := ", ".join(python_names(row)):
        lines += [f"Python: {names}" + ", and `out=`" * ("out" in row.forms), ""]
    return [*lines, "```c", *(f"{function.prototype};" for function in functions(row)), "```", ""]


def reference(rows: list[Row]) -> list[str]:
    lines = [INTRODUCTION]
    for family, members in groupby(rows, lambda row: row.family):
        lines += [f"## {family}", "", *(line for row in members for line in entry(row))]
    return lines
