"""Reads the tables of derivatives. docs/architecture.md explains them."""

import ast
import textwrap
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from op_table import Row, TableError

Body = list[ast.stmt]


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
class Definition:
    """A function that formulas share. It is expanded where it is called."""

    params: list[str]
    body: Body


@dataclass
class Derivatives:
    rows: dict[str, Row]  # by identifier
    entries: dict[str, Derivative] = field(default_factory=dict)
    definitions: dict[str, Definition] = field(default_factory=dict)


def parse_body(text: str) -> Body:
    try:
        return ast.parse(textwrap.dedent(text)).body
    except SyntaxError as error:
        raise TableError(f"{error.msg} in {error.text!r}") from None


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
    row = tables.rows.get(name) or tables.rows.get(name.removesuffix("_"))
    if not row or (name != row.identifier and "inplace" not in row.forms):
        raise TableError(f"{name} is not an op")
    if name in tables.entries:
        raise TableError(f"{name} is listed twice")
    tables.entries[name] = Derivative(row, kind, f"{path}: {name}", node_name(row))
    tables.entries[name].stem = row.stem + ("" if name == row.identifier else "_inplace")
    return tables.entries[name]


def read_table(tables: Derivatives, path: Path) -> None:
    table = tomllib.loads(path.read_text(encoding="utf-8"))
    for kind in ("composite", "constant"):
        for name in table.pop(kind, []):
            if add_entry(tables, name, kind, path).row.kind == "kernel" and kind == "composite":
                raise TableError(f"{name} has a kernel, so it needs a formula")
    for signature, text in table.pop("define", {}).items():
        name, *params = signature.replace("(", " ").replace(",", " ").rstrip(")").split()
        if name in tables.definitions or name in tables.rows:
            raise TableError(f"{name} is defined already")
        tables.definitions[name] = Definition(params, parse_body(text))
    for name, keys in table.items():
        read_formulas(add_entry(tables, name, "formula", path), keys)


def load_derivatives(rows: list[Row], paths: list[Path]) -> Derivatives:
    tables = Derivatives({row.identifier: row for row in rows})
    for path in paths:
        try:
            read_table(tables, path)
        except (TableError, tomllib.TOMLDecodeError) as error:
            raise TableError(f"{path}: {error}") from None
    return tables
