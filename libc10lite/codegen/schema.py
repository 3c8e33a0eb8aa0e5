"""Schemas in PyTorch's notation. src/dispatch/schema.c reads the same grammar at run time."""

import keyword
import re
from dataclasses import dataclass
from typing import TypeVar

MAX_PARAMS, MAX_RESULTS, MAX_DEFAULT_ITEMS = 32, 8, 64  # as in the library

TYPES = (
    *("Tensor", "Scalar", "int", "float", "bool", "str"),
    *("ScalarType", "Device", "Generator", "MemoryFormat", "Layout"),
)
LIST_TYPES = TYPES[:5]
SYNONYMS = {"SymInt": "int", "SymBool": "bool", "DeviceIndex": "int"}

# PyTorch prints a default of these types as a number, which is its position here.
NUMBERED_DTYPES = "uint8 int8 int16 int32 int64 float16 float32 float64 complex32 complex64"
NAMED_VALUES = {
    "ScalarType": [*NUMBERED_DTYPES.split(), "complex128", "bool"],
    "MemoryFormat": ["contiguous_format", "preserve_format", "channels_last", "channels_last_3d"],
    "Layout": ["strided"],
}
FLOAT8_DTYPES = [f"float8_{each}" for each in ("e4m3fn", "e5m2", "e4m3fnuz", "e5m2fnuz", "e8m0fnu")]
DTYPES = (*NAMED_VALUES["ScalarType"], "bfloat16", "uint16", "uint32", "uint64", *FLOAT8_DTYPES)
DTYPE_SYNONYMS = {
    **{"short": "int16", "int": "int32", "long": "int64"},
    **{"half": "float16", "float": "float32", "double": "float64"},
}

NAME = r"[A-Za-z_]\w*"
STRING = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\""""
SCHEMA = re.compile(
    rf"\s*(?P<name>{NAME})\s*(\.\s*(?P<overload>{NAME}))?\s*"
    rf"\((?P<params>(?:{STRING}|\([^()]*\)|[^()'\"])*)\)\s*->\s*(?P<results>\S.*?)\s*",
    re.ASCII | re.DOTALL,
)
PARAM = re.compile(
    rf"(?P<type>{NAME})\b\s*"
    r"(?:\(\s*(?P<alias>[A-Za-z_])\s*(?P<written>!)?\s*(?P<wildcard>->\s*\*)?\s*\)|(?P<bare>!))?\s*"
    r"(?:(?P<optional_items>\?)?\s*(?P<list>\[)\s*(?P<length>\d+)?\s*\])?\s*(?P<optional>\?)?\s*"
    rf"(?P<name>{NAME})?\s*(?:=\s*(?P<default>\S.*))?",
    re.ASCII | re.DOTALL,
)
UP_TO_A_COMMA = re.compile(rf"((?:{STRING}|\[[^\]]*\]|[^,])*),", re.DOTALL)

T = TypeVar("T")
Default = None | bool | int | float | str | tuple[bool | int | float, ...]


class TableError(Exception):
    """A mistake in a table."""


@dataclass(frozen=True)
class Param:
    """One parameter or result."""

    type: str
    name: str = ""
    alias: str = ""
    written: bool = False
    is_list: bool = False
    length: int = 0  # the 2 in int[2], or 0
    optional: bool = False
    optional_items: bool = False
    keyword_only: bool = False
    default: str | None = None  # as it is written
    type_text: str = ""  # as it is written, where that is another word for the type
    is_aliased_by_list: bool = False  # Tensor(a -> *)

    @property
    def symbolic(self) -> bool:
        """Whether it is a SymInt, which is an int to all but a boxed call."""
        return self.type_text == "SymInt"

    @property
    def formula_name(self) -> str:
        """`from` is `from_`, since Python has that word."""
        return self.name + "_" * keyword.iskeyword(self.name)

    @property
    def default_value(self) -> Default:
        """A dtype, a memory format and a layout are given by their names."""
        assert self.default is not None
        return None if self.default == "None" else read_default(self, self.default)

    def __str__(self) -> str:
        marks = "!" * self.written + " -> *" * self.is_aliased_by_list
        alias = f"({self.alias}{marks})" if self.alias else marks
        brackets = f"[{self.length or ''}]" * self.is_list
        suffix = "?" * self.optional_items + brackets + "?" * self.optional
        default = "" if self.default is None else f"={self.default}"
        return f"{self.type_text or self.type}{alias}{suffix} {self.name}".rstrip() + default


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
    def written(self) -> list[Param]:
        return [param for param in self.params if param.written]

    @property
    def new_results(self) -> list[Param]:
        """Those that are not just an argument which the op has written to."""
        return [result for result in self.results if not result.written]

    @property
    def suffix(self) -> str:
        """What the form adds to a function's name."""
        return {"plain": "", "inplace": "_", "out": "_out"}[self.form]

    def argument_for(self, result: Param) -> Param:
        """The parameter that a written result stands for."""
        return next(param for param in self.written if param.alias == result.alias)

    def __str__(self) -> str:
        params = [str(param) for param in self.params if not param.keyword_only]
        if keywords := [str(param) for param in self.params if param.keyword_only]:
            params += ["*", *keywords]
        results = ", ".join(map(str, self.results))
        results = results if len(self.results) == 1 else f"({results})"
        return f"{self.full_name}({', '.join(params)}) -> {results}"


def split_at_commas(text: str) -> list[str]:
    return [item.strip() for item in UP_TO_A_COMMA.findall(f"{text},")] if text.strip() else []


def read_number(kind: str, text: str) -> bool | int | float:
    """A Scalar is whichever kind it looks like."""
    if kind in ("bool", "Scalar") and text in ("True", "False"):
        return text == "True"
    if kind == "int" and text == "Mean":  # the code of that reduction of a loss
        return 1
    if kind in ("int", "Scalar") and re.fullmatch(r"[+-]?\d+", text):
        if -(2**63) <= int(text) < 2**63:
            return int(text)
    elif kind in ("float", "Scalar") and "_" not in text:
        return float(text)
    raise ValueError


def read_list(param: Param, text: str) -> tuple[bool | int | float, ...]:
    if bracketed := re.fullmatch(r"\[(.*)\]", text, re.DOTALL):
        items = split_at_commas(bracketed[1])
    elif param.length:
        items = [text] * param.length
    else:
        raise ValueError
    if len(items) > (0 if param.type in ("Tensor", "Scalar") else MAX_DEFAULT_ITEMS):
        raise ValueError
    return tuple(read_number(param.type, item) for item in items)


def read_default(param: Param, text: str) -> Default:
    """Raises ValueError if the text is no value of the parameter's type."""
    if param.is_list:
        return read_list(param, text)
    if param.type in ("str", "Device") and re.fullmatch(STRING, text, re.DOTALL):
        escapes = {"n": "\n", "t": "\t"}
        return re.sub(r"\\(.)", lambda match: escapes.get(match[1], match[1]), text[1:-1])
    if names := NAMED_VALUES.get(param.type):
        known = {name: name for name in names} | {str(i): name for i, name in enumerate(names)}
        if param.type == "ScalarType":
            known |= {name: name for name in DTYPES} | DTYPE_SYNONYMS
        if text in known:
            return known[text]
    return read_number(param.type, text)


def check_param(param: Param) -> None:
    if param.type != "Tensor" and (param.alias or param.written or param.optional_items):
        raise TableError(f"only a Tensor can be aliased, written or None in a list, not '{param}'")
    if param.is_list and (param.type not in LIST_TYPES or param.length > MAX_DEFAULT_ITEMS):
        raise TableError(f"a list is of {LIST_TYPES} with a length up to 64, not '{param}'")
    if param.default == "None" and not param.optional:
        raise TableError(f"only an optional parameter can default to None, not '{param}'")
    if param.default not in (None, "None"):
        try:
            read_default(param, str(param.default))
        except ValueError:
            raise TableError(f"cannot read the default of '{param}'") from None


def parse_param(text: str, keyword_only: bool = False) -> Param:
    match = PARAM.fullmatch(text)
    if not match or match["type"] not in (*TYPES, *SYNONYMS) or int(match["length"] or 1) == 0:
        raise TableError(f"cannot read {text!r} as a type from {TYPES} and a name")
    param = Param(
        type=SYNONYMS.get(match["type"], match["type"]),
        name=match["name"] or "",
        alias=match["alias"] or "",
        written=bool(match["written"] or match["bare"]),
        is_list=bool(match["list"]),
        length=int(match["length"] or 0),
        optional=bool(match["optional"]),
        optional_items=bool(match["optional_items"]),
        keyword_only=keyword_only,
        default=match["default"],
        type_text=match["type"] * (match["type"] in SYNONYMS),
        is_aliased_by_list=bool(match["wildcard"]),
    )
    check_param(param)
    return param


def check_op(op: Op) -> None:
    if len(op.params) > MAX_PARAMS or len(op.results) > MAX_RESULTS:
        raise TableError(f"an op has at most {MAX_PARAMS} parameters and {MAX_RESULTS} results")
    if op.overload == "default":
        raise TableError("'default' stands for no overload name, so leave it out")
    names = [param.name for param in op.params]
    if "" in names or len(set(names)) < len(names):
        raise TableError("each parameter needs a name of its own")
    has_default = [param.default is not None for param in op.params if not param.keyword_only]
    if has_default != sorted(has_default):
        raise TableError("a parameter with no default follows one that has one")
    aliases = {param.alias for param in op.written if param.alias and not param.is_list}
    for result in op.results:
        if result.default is not None:
            raise TableError(f"the result '{result}' cannot have a default")
        if result.written and (result.is_list or result.alias not in aliases):
            raise TableError("a result marked (a!) must be a Tensor parameter that is marked so")


def parse_schema(text: str) -> Op:
    """The text has no namespace."""
    match = SCHEMA.fullmatch(text)
    if not match:
        raise TableError("expected name(parameters) -> results")
    items = split_at_commas(match["params"])
    star = items.index("*") if "*" in items[:-1] else len(items)
    params = [parse_param(item, i > star) for i, item in enumerate(items) if i != star]
    enclosed = re.fullmatch(r"\((.*)\)", match["results"], re.DOTALL)
    results = map(parse_param, split_at_commas(enclosed[1]) if enclosed else [match["results"]])
    op = Op(match["name"], match["overload"] or "", tuple(params), tuple(results))
    check_op(op)
    return op


def bind(
    function: str, params: list[str], positional: int, args: list[T], keywords: dict[str, T]
) -> dict[str, T]:
    """A call's arguments by name. The first `positional` parameters may be given by position."""
    if len(args) > positional:
        raise TableError(f"{function} takes {positional} arguments by position, not {len(args)}")
    given = dict(zip(params, args, strict=False))
    for name in keywords:
        if name in given or name not in params:
            problem = "is given twice" if name in given else "is unknown"
            raise TableError(f"the argument {name!r} of {function} {problem}")
    return given | keywords
