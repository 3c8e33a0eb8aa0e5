"""Reads the tables of derivatives. docs/adding-ops.md explains them."""

import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from op_table import Body, Row, Table, located, parse_body, topic_of
from schema import TableError


@dataclass
class Derivative:
    """What a table says about one row of the op table."""

    row: Row
    kind: str  # "formula", "composite" or "constant"
    source: str  # the place, for messages
    name: str = ""
    stem: str = ""  # of its names in C; an in-place form may have an entry of its own
    constant: list[str] = field(default_factory=list)
    formulas: dict[tuple[str, ...], Body] = field(default_factory=dict)


@dataclass
class Derivatives:
    table: Table
    entries: dict[str, Derivative] = field(default_factory=dict)  # by the op's name in formulas


def node_name(row: Row) -> str:
    return row.op.name.title().replace("_", "") + "Backward0"


def read_formulas(entry: Derivative, keys: dict[str, Any]) -> None:
    op = entry.row.op
    tensors = [param.name for param in op.params if param.type == "Tensor"]
    entry.name = keys.pop("name", entry.name)
    entry.constant = keys.pop("constant", [])
    entry.formulas = {
        tuple(names.replace(",", " ").split()): parse_body(text) for names, text in keys.items()
    }
    named = [name for names in entry.formulas for name in names] + entry.constant
    known = tensors + [result.name for result in op.results]
    if unknown := [name for name in named if name not in known or named.count(name) > 1]:
        raise TableError(f"{unknown} must be tensors of the op, each named once")


def add_entry(tables: Derivatives, name: str, kind: str, path: Path) -> Derivative:
    if not (found := tables.table.find(name)):
        raise TableError(f"{name} is not an op")
    row, op = found
    if name in tables.entries:
        raise TableError(f"{name} is listed twice")
    if row.topic != topic_of(path, "derivatives"):
        raise TableError(f"{name} belongs in derivatives/{row.topic}.toml, as its row is filed")
    if kind == "composite" and (row.kind == "kernel" or row.body):
        raise TableError(f"{name} is no composite in C: a kernel needs a formula, a body nothing")
    stem = row.stem + "_inplace" * (op.form == "inplace")
    tables.entries[name] = Derivative(row, kind, f"{path}: {name}", node_name(row), stem)
    return tables.entries[name]


def read_table(tables: Derivatives, path: Path) -> None:
    contents = tomllib.loads(path.read_text(encoding="utf-8"))
    for kind in ("composite", "constant"):
        for name in contents.pop(kind, []):
            add_entry(tables, name, kind, path)
    tables.table.take_functions(contents)
    for name, keys in contents.items():
        read_formulas(add_entry(tables, name, "formula", path), keys)


def load_derivatives(table: Table, paths: list[Path]) -> Derivatives:
    tables = Derivatives(table)
    for path in paths:
        with located(path):
            read_table(tables, path)
    for name, row in table.rows.items():
        unlisted = ("composite", node_name(row)) if row.body else ("missing", "NotImplemented")
        tables.entries.setdefault(name, Derivative(row, unlisted[0], "", unlisted[1]))
    return tables
