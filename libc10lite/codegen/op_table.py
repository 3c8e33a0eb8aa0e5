"""Reads the op table. docs/adding-ops.md explains its keys."""

import ast
import textwrap
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from schema import Op, Param, TableError, parse_schema

MAX_OUTPUTS = 4  # C10L_MAX_OUTPUTS: what a kernel's plan has room for
NAMESPACES = ("linalg", "fft", "special")
CHOICES = {
    "kind": {"kernel", "composite"},
    "forms": {"inplace", "out"},
    "python": {"function", "method", "functional", *NAMESPACES},
}
RESULT_TYPES = ("Tensor", "Scalar", "int", "float", "bool", "ScalarType")

Body = list[ast.stmt]


@contextmanager
def located(place: object) -> Iterator[None]:
    """Puts the place before the message of a mistake."""
    try:
        yield
    except (TableError, tomllib.TOMLDecodeError) as error:
        raise TableError(f"{place}: {error}") from None


def parse_body(text: str) -> Body:
    try:
        return ast.parse(textwrap.dedent(text)).body
    except SyntaxError as error:
        raise TableError(f"{error.msg} in {error.text!r}") from None


@dataclass
class Row:
    """One entry of the table."""

    schema: str
    doc: str
    path: Path
    kind: str = "kernel"
    body: str = ""
    forms: list[str] = field(default_factory=list)
    python: list[str] | None = None
    internal: bool = False
    c_full: str = ""
    numbers: list[str] = field(default_factory=list)
    operator: str = ""
    may_return_self: bool = False
    vectorized: bool = True
    memory_format: bool = False
    sparse: bool = False
    aliases: list[str] = field(default_factory=list)
    usage: str = ""

    def __post_init__(self) -> None:
        self.op = parse_schema(self.schema)
        self.stem = self.base_name  # of the names that take a suffix, such as its struct's
        self.kind = "composite" if self.body else self.kind
        prefix = self.op.name.partition("_")[0]
        self.namespace = prefix if prefix in NAMESPACES else ""
        if self.python is None:
            self.python = self.usual_places()
        check_row(self)

    def usual_places(self) -> list[str]:
        if self.internal or self.namespace:
            return [] if self.internal else [self.namespace]
        takes_self = [param.name for param in self.op.params[:1]] == ["self"]
        return ["function", "method"] if takes_self else ["function"]

    @property
    def places(self) -> list[str]:
        return self.python or []

    @property
    def identifier(self) -> str:
        """The name in C and in formulas: max_dim for max.dim, fill_tensor_ for fill_.Tensor."""
        return self.base_name + "_" * self.op.name.endswith("_")

    @property
    def base_name(self) -> str:
        return "_".join(filter(None, [self.op.name.rstrip("_"), self.op.overload.lower()]))

    @property
    def topic(self) -> str:
        """Its family and word, such as nn/norm/softmax: where it is filed in every folder."""
        return topic_of(self.path, "ops")

    def ops(self) -> Iterator[Op]:
        yield self.op
        if "inplace" in self.forms:
            yield inplace_form(self.op)
        if "out" in self.forms:
            yield out_form(self.op)

    def fields(self) -> tuple[Param, ...]:
        """The members of the argument struct that all the forms share."""
        return out_form(self.op).params if "out" in self.forms else self.op.params


def topic_of(path: Path, root: str) -> str:
    return f"/{path.with_suffix('').as_posix()}".rpartition(f"/{root}/")[2].lstrip("/")


def check_row(row: Row) -> None:
    op = row.op
    for key, allowed in CHOICES.items():
        value = getattr(row, key)
        if unknown := set([value] if isinstance(value, str) else value) - allowed:
            raise TableError(f"{key} takes {sorted(allowed)}, not {sorted(unknown)}")
    if unknown := set(row.numbers) - {param.name for param in op.params}:
        raise TableError(f"numbers names {sorted(unknown)}, which the schema lacks")
    if row.internal and (row.places or row.operator or row.c_full):
        raise TableError("an internal row has no name in Python or in the C interface")
    for result in op.results:
        if result.type not in RESULT_TYPES or (
            result.type != "Tensor" and (result.is_list or result.optional)
        ):
            raise TableError(
                f"a result is one of {RESULT_TYPES} or a list of tensors, not {result}"
            )

    gives_tensors = all(map(is_one_tensor, op.results)) and bool(op.results)
    if row.forms and (op.written or not gives_tensors):
        raise TableError("only an op that gives new tensors and writes to none has other forms")
    if "inplace" in row.forms and not (
        len(op.results) == 1 and op.params and is_one_tensor(op.params[0])
    ):
        raise TableError("an in-place form needs one result, and a tensor as its first parameter")
    if row.kind == "kernel":
        outputs = op.written or op.results
        if not outputs or not all(map(is_one_tensor, outputs)) or (op.written and op.new_results):
            raise TableError("a kernel either gives new tensors or writes to tensors, with no list")
        if len(outputs) > MAX_OUTPUTS:
            raise TableError(f"a kernel has at most {MAX_OUTPUTS} outputs, not {len(outputs)}")


def is_one_tensor(param: Param) -> bool:
    return param.type == "Tensor" and not param.is_list


def inplace_form(op: Op) -> Op:
    target = replace(op.params[0], alias="a", written=True)
    result = replace(target, name="")
    return Op(f"{op.name}_", op.overload, (target, *op.params[1:]), (result,), "inplace")


def out_form(op: Op) -> Op:
    results = [
        replace(result, alias=letter, written=True)
        for letter, result in zip("abcdefgh", op.results, strict=False)
    ]
    outs = [
        replace(
            result, name=result.name or f"out{i if len(results) > 1 else ''}", keyword_only=True
        )
        for i, result in enumerate(results)
    ]
    overload = f"{op.overload}_out" if op.overload else "out"
    return Op(op.name, overload, (*op.params, *outs), tuple(results), "out")


@dataclass
class Definition:
    """A function that formulas share. It is expanded where it is called."""

    params: list[str]
    body: Body


@dataclass
class Spelling:
    """A Python signature that is no row's own, and a call of a row that it stands for."""

    signature: str
    call: str
    path: Path


@dataclass
class AtenTable:
    """The key `aten` of all files, which aten_lines.py resolves."""

    calls: dict[str, str] = field(default_factory=dict)  # by ATen's schema
    variants: list[tuple[str, str]] = field(default_factory=list)  # an overload, and one like it
    foreign: list[str] = field(default_factory=list)  # ops whose schemas are not ATen's
    shares: dict[str, list[str]] = field(default_factory=dict)

    def take(self, contents: dict[str, Any]) -> None:
        self.calls |= contents.pop("calls", {})
        for name, variants in contents.pop("variants", {}).items():
            self.variants += [(name, variant) for variant in variants]
        self.foreign += contents.pop("foreign", "").split()
        self.shares |= contents.pop("shares", {})
        if contents:
            raise TableError(f"the keys {sorted(contents)} of aten are unknown")


@dataclass
class Table:
    """All the rows, and what else their files hold."""

    rows: dict[str, Row] = field(default_factory=dict)  # by identifier
    spellings: list[Spelling] = field(default_factory=list)
    definitions: dict[str, Definition] = field(default_factory=dict)
    c_functions: set[str] = field(default_factory=set)
    aten: AtenTable = field(default_factory=AtenTable)

    def find(self, name: str) -> tuple[Row, Op] | None:
        """The op that a formula or a spelling calls by this name: a row, or its in-place form."""
        if row := self.rows.get(name):
            return row, row.op
        row = self.rows.get(name.removesuffix("_"))
        return (row, inplace_form(row.op)) if row and "inplace" in row.forms else None

    def take_functions(self, contents: dict[str, Any]) -> None:
        """Takes the keys `define` and `in_c` out of what a file holds."""
        self.c_functions.update(contents.pop("in_c", []))
        for signature, text in contents.pop("define", {}).items():
            name, *params = signature.replace("(", " ").replace(",", " ").rstrip(")").split()
            if name in self.definitions or name in self.rows:
                raise TableError(f"{name} is defined already")
            self.definitions[name] = Definition(params, parse_body(text))


def add_row(table: Table, entry: dict[str, Any], path: Path) -> None:
    try:
        row = Row(**entry, path=path)
    except TypeError as error:
        raise TableError(error) from None
    if any(table.find(row.identifier + op.suffix) for op in row.ops()):
        raise TableError("an earlier row has the same name")
    if row.identifier in table.definitions:
        raise TableError("an earlier definition has the same name")
    table.rows[row.identifier] = row


def load_table(paths: list[Path]) -> Table:
    table = Table()
    for path in paths:
        with located(path):
            contents = tomllib.loads(path.read_text(encoding="utf-8"))
            for entry in contents.pop("op", []):
                with located(entry.get("schema")):
                    add_row(table, entry, path)
            for signature, calls in contents.pop("python", {}).items():
                for call in [calls] if isinstance(calls, str) else calls:
                    table.spellings.append(Spelling(signature, call, path))
            table.take_functions(contents)
            table.aten.take(contents.pop("aten", {}))
            if contents:
                raise TableError(f"the keys {sorted(contents)} are unknown")
    for name, row in table.rows.items():
        if name != row.base_name and row.base_name in table.rows:
            row.stem += "_inplace"
    return table
