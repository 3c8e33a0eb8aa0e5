"""The op reference, in Markdown."""

from collections import defaultdict
from collections.abc import Iterator

from c_functions import functions
from op_table import NAMESPACES, Row, Table
from python_signatures import python_names

INTRODUCTION = """\
# Op reference

Generated from the op table. Each op is given with its schema, its names in Python, and its C
functions, whose conventions are at the top of `c10lite/ops.h`. Every op is also
`c10lite.ops.aten.NAME`. One with no other Python name is reached through a syntax or a function of
more arguments, or is a step of another op.
"""
PREFIXES = {
    **{"function": "c10lite.", "method": "Tensor.", "functional": "nn.functional."},
    **{name: f"{name}." for name in NAMESPACES},
}


def names_by_row(table: Table) -> dict[str, list[str]]:
    found = defaultdict(list)
    names = python_names(table)
    for place, prefix in PREFIXES.items():
        for name, signatures in names[place].items():
            for identifier in dict.fromkeys(each.row.identifier for each in signatures):
                found[identifier].append(f"`{prefix}{name}`")
    return found


def entry(row: Row, names: list[str]) -> list[str]:
    lines = [f"### {row.op.full_name}", "", f"`{row.schema}`", "", row.doc, ""]
    if names:
        lines += [f"Python: {', '.join(names)}" + ", and `out=`" * ("out" in row.forms), ""]
    return [*lines, "```c", *(f"{function.prototype};" for function in functions(row)), "```", ""]


def map_of_ops(topics: dict[str, list[Row]]) -> Iterator[str]:
    yield "| Filed under | Ops |\n|---|---|"
    for topic, rows in topics.items():
        names = dict.fromkeys(f"`{row.op.name}`" for row in rows)
        yield f"| [{topic}](#{topic.replace('/', '')}) | {' '.join(names)} |"
    yield ""


def reference(table: Table) -> list[str]:
    topics, names = defaultdict(list), names_by_row(table)
    for row in table.rows.values():
        if not row.internal:
            topics[row.topic].append(row)
    lines = [INTRODUCTION, *map_of_ops(topics)]
    for topic, rows in topics.items():
        lines += [
            f"## {topic}",
            "",
            *(x for row in rows for x in entry(row, names[row.identifier])),
        ]
    return lines
