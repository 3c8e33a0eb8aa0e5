"""Reads the op table: rows in TOML, each with a schema in PyTorch's notation."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

TYPES = ("Tensor", "Scalar", "int", "float", "bool", "str", "ScalarType", "Device", "Generator")
SCHEMA = re.compile(r"(?P<name>\w+)(\.(?P<overload>\w+))?\((?P<params>.*)\) -> (?P<results>.+)")
PARAM = re.compile(
    r"(?P<type>\w+)(\((?P<alias>[a-z])(?P<written>!)?\))?"
    r"(?P<optional_items>\?(?=\[))?(?P<list>\[\])?(?P<optional>\?)?"
    r"( (?P<name>\w+))?(=(?P<default>.+))?"
)
COMMA_OUTSIDE_BRACKETS = re.compile(r",\s*(?![^\[]*\])")
CHOICES = {
    "kind": {"kernel", "composite"},
    "forms": {"inplace", "out"},
    "python": {"function", "method", "functional"},
}


class TableError(Exception):
    """A mistake in a row."""


@dataclass(frozen=True)
class Param:
    """One parameter or result."""

    type: str
    name: str = ""
    alias: str = ""
    written: bool = False
    is_list: bool = False
    optional: bool = False
    optional_items: bool = False
    keyword_only: bool = False
    default: str | None = None

    def __str__(self) -> str:
        alias = f"({self.alias}{'!' * self.written})" if self.alias else ""
        suffix = "?" * self.optional_items + "[]" * self.is_list + "?" * self.optional
        default = "" if self.default is None else f"={self.default}"
        return f"{self.type}{alias}{suffix} {self.name}".rstrip() + default


@dataclass(frozen=True)
class Op:
    """An operator: a row as written, or its in-place or out form."""

    name: str
    overload: str
    params: tuple[Param, ...]
    results: tuple[Param, ...]
    form: str = "plain"

    @property
    def full_name(self) -> str:
        return f"{self.name}.{self.overload}" if self.overload else self.name

    @property
    def writes(self) -> bool:
        return any(param.written for param in self.params)

    @property
    def suffix(self) -> str:
        """What the form adds to a function's name."""
        return {"plain": "", "inplace": "_", "out": "_out"}[self.form]

    def __str__(self) -> str:
        params = [str(param) for param in self.params if not param.keyword_only]
        if keywords := [str(param) for param in self.params if param.keyword_only]:
            params += ["*", *keywords]
        results = ", ".join(map(str, self.results))
        results = results if len(self.results) == 1 else f"({results})"
        return f"{self.full_name}({', '.join(params)}) -> {results}"


@dataclass
class Row:
    """One entry of the table. docs/architecture.md explains the keys."""

    schema: str
    doc: str
    family: str  # the name of its file
    kind: str = "kernel"
    forms: list[str] = field(default_factory=list)
    python: list[str] = field(default_factory=lambda: ["function", "method"])
    c_full: str = ""
    numbers: list[str] = field(default_factory=list)
    operator: str = ""
    may_return_self: bool = False
    vectorized: bool = True
    memory_format: bool = False
    aliases: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        for key, allowed in CHOICES.items():
            value = getattr(self, key)
            if unknown := set([value] if isinstance(value, str) else value) - allowed:
                raise TableError(f"{key} takes {sorted(allowed)}, not {sorted(unknown)}")
        self.op = parse_schema(self.schema)
        if unknown := set(self.numbers) - {param.name for param in self.op.params}:
            raise TableError(f"numbers names {sorted(unknown)}, which the schema lacks")

    @property
    def identifier(self) -> str:
        """The row's name in C and in the generated Python module."""
        return self.op.full_name.replace(".", "_")

    @property
    def stem(self) -> str:
        """The identifier, fit to take a suffix."""
        return self.identifier.strip("_")

    def ops(self) -> Iterator[Op]:
        yield self.op
        if "inplace" in self.forms:
            yield inplace_form(self.op)
        if "out" in self.forms:
            yield out_form(self.op)

    def fields(self) -> tuple[Param, ...]:
        """The members of the argument struct that all the forms share."""
        return out_form(self.op).params if "out" in self.forms else self.op.params


def parse_param(text: str, keyword_only: bool = False) -> Param:
    match = PARAM.fullmatch(text)
    if not match or match["type"] not in TYPES:
        raise TableError(f"cannot read {text!r} as a type from {TYPES} and a name")
    if match["list"] and match["type"] not in ("Tensor", "int"):
        raise TableError(f"a built-in op takes lists of Tensor and int only, not {text!r}")
    return Param(
        type=match["type"],
        name=match["name"] or "",
        alias=match["alias"] or "",
        written=bool(match["written"]),
        is_list=bool(match["list"]),
        optional=bool(match["optional"]),
        optional_items=bool(match["optional_items"]),
        keyword_only=keyword_only,
        default=match["default"],
    )


def parse_schema(text: str) -> Op:
    match = SCHEMA.fullmatch(text)
    if not match:
        raise TableError("expected name(parameters) -> results")
    items = COMMA_OUTSIDE_BRACKETS.split(match["params"])
    star = items.index("*") if "*" in items else len(items)
    params = [parse_param(item, i > star) for i, item in enumerate(items) if i != star]
    listed = match["results"][1:-1] if match["results"].startswith("(") else match["results"]
    results = [parse_param(item) for item in COMMA_OUTSIDE_BRACKETS.split(listed)]
    if any(result.type != "Tensor" for result in results):
        raise TableError("a built-in op returns tensors only")
    return Op(match["name"], match["overload"] or "", tuple(params), tuple(results))


def inplace_form(op: Op) -> Op:
    target = replace(op.params[0], alias="a", written=True)
    result = replace(target, name="")
    return Op(f"{op.name}_", op.overload, (target, *op.params[1:]), (result,), "inplace")


def out_form(op: Op) -> Op:
    results = [
        replace(result, alias=letter, written=True)
        for letter, result in zip("abcd", op.results, strict=False)
    ]
    outs = [replace(result, name=result.name or "out", keyword_only=True) for result in results]
    overload = f"{op.overload}_out" if op.overload else "out"
    return Op(op.name, overload, (*op.params, *outs), tuple(results), "out")


def load_rows(paths: list[Path]) -> list[Row]:
    rows: dict[str, Row] = {}
    for path in paths:
        for entry in tomllib.loads(path.read_text(encoding="utf-8")).get("op", []):
            try:
                row = Row(**entry, family=path.stem)
                if rows.setdefault(row.identifier, row) is not row:
                    raise TableError("an earlier row has the same name")
            except (TableError, TypeError) as error:
                raise TableError(f"{path}: {entry.get('schema')}: {error}") from None
    return list(rows.values())
