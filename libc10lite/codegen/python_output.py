"""The Python functions and methods that the op table stands for, with their annotations."""

import textwrap
from collections.abc import Iterator
from dataclasses import replace

from c_output import full_function_name
from op_table import Op, Param, Row
from python_keywords import NUMPY_NAMES, Keyword, options, renamed_params

BANNER = '"""Generated from the op table. Do not edit."""'
IMPORTS = """
from __future__ import annotations

from builtins import bool as _bool
from builtins import int as _int
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from ._binding import arguments as _as
from ._types import options as _options
from ._types.dtype import dtype_code
from ._types.generator import DEFAULT_GENERATOR
from ._binding.handles import TensorBase, wrap_list, wrap_or_self, wrap_results
from ._binding.native import NONE, NULL, lib, new_tensor, own, take_error

if TYPE_CHECKING:
    import builtins as _b

    from ._binding.arguments import DeviceLike, Number
    from ._types.dtype import dtype as DType
    from ._types.generator import Generator
    from ._tensor.tensor import Tensor
"""
ANNOTATIONS = {
    "Tensor": "Tensor",
    "Scalar": "Number | Tensor",
    "ScalarType": "DType",
    "Device": "DeviceLike",
    "Generator": "Generator",
}
COMPARISONS = {"eq", "ne", "lt", "le", "gt", "ge"}


def python_name(param: Param) -> str:
    return "input" if param.name == "self" else param.name


def annotation(row: Row, param: Param) -> str:
    text = ANNOTATIONS.get(param.type, f"_b.{param.type}")
    if param.is_list:
        item = f"{text} | None" if param.optional_items else text
        text = f"Sequence[{item}]" + (" | _b.int" if param.type == "int" else "")
    return text + " | Number" * (param.name in row.numbers) + " | None" * param.optional


def conversion(row: Row, param: Param) -> str:
    """The expression that gives the C function's argument, or both of them for a list."""
    name = python_name(param)
    if param.is_list and param.type == "Tensor":
        # tensor_users.c looks for the tensors among the locals, and the caller's list may change.
        return f"*_as.tensors({name} := [*{name}] if isinstance({name}, list) else {name})"
    if param.is_list:
        return f"*_as.{'optional_ints' if param.optional else 'ints'}({name})"
    integer = f"({name} if {name}.__class__ is _int else _as.integer({name}))"
    present, absent = {
        "Tensor": (
            f"_as.operand({name})" if param.name in row.numbers else f"{name}._handle",
            "NONE",
        ),
        "Scalar": (f"_as.scalar({name})", "NULL"),
        "int": (f"[{integer}]" if param.optional else integer, "NULL"),
        "str": (f"_as.text({name})", "NULL"),
        "bool": (f"({name} if {name}.__class__ is _bool else _as.boolean({name}))", "NULL"),
        "ScalarType": (f"dtype_code({name})", "lib.C10L_DTYPE_AUTO"),
        "Device": (f"_as.device_code({name})", "lib.C10L_DEVICE_AUTO"),
        "Generator": (f"{name}._generator_handle", "DEFAULT_GENERATOR"),
    }.get(param.type, (f"[{name}]" if param.optional else name, "NULL"))
    return f"{absent} if {name} is None else {present}" if param.optional else present


def python_default(param: Param, renamed: list[Param]) -> str | None:
    if param.default is None:
        return "_as.MISSING" if param in renamed else None
    return "()" if param.default == "[]" else param.default


def signature(row: Row, op: Op, extra_keywords: list[Keyword], last: str = "") -> str:
    """`last` is one more positional parameter."""

    def declare(param: Param) -> str:
        default = python_default(param, renamed_params(op))
        text = annotation(row, param)
        text = "Tensor" if param.written and not param.optional else text
        return f"{python_name(param)}: {text}" + f" = {default}" * (default is not None)

    keywords = [declare(param) for param in op.params if param.keyword_only]
    keywords += map(str, extra_keywords)
    positional = [declare(param) for param in op.params if not param.keyword_only]
    return ", ".join(positional + [last] * bool(last) + (["*", *keywords] if keywords else []))


def result_class(row: Row) -> str:
    """As in PyTorch, the native ops give plain tuples. Each class slows the import."""
    return "tuple" if row.op.name.startswith("native_") else f"{row.stem}_result"


def result_annotation(row: Row) -> str:
    if len(row.op.results) > 1:
        return result_class(row) + "[Tensor, ...]" * (result_class(row) == "tuple")
    return "tuple[Tensor, ...]" if row.op.results[0].is_list else "Tensor"


def packed(row: Row, items: str) -> str:
    name = result_class(row)
    return f"tuple({items})" if name == "tuple" else f"{name}(*{items})"


def short_call(row: Row, op: Op) -> list[str]:
    """Where no option is given, the C function that has none is quicker to call."""
    options = [param for param in op.params if param.default is not None]
    if not row.c_full or any(param.default not in ("None", "False", "True") for param in options):
        return []
    condition = " and ".join(f"{python_name(param)} is {param.default}" for param in options)
    arguments = ", ".join(conversion(row, param) for param in op.params if param not in options)
    return [f"if {condition}:", f"    return new_tensor(lib.c10l_{row.identifier}, {arguments})"]


def call(row: Row, op: Op) -> list[str]:
    """The statements that call one form of an op and return its result."""
    ordered = sorted(op.params, key=lambda param: not param.written)
    arguments = ", ".join(
        f"{python_name(param)}._handle"
        if param.written and not param.optional
        else conversion(row, param)
        for param in ordered
    )
    function = f"lib.{full_function_name(row, op)}"
    if op.writes:
        by_alias = {param.alias: python_name(param) for param in op.params if param.written}
        names = ", ".join(by_alias[result.alias] for result in op.results)
        result = names if len(op.results) == 1 else packed(row, f"({names})")
        return [f"if {function}({arguments}):", "    raise take_error()", f"return {result}"]
    if len(op.results) > 1:
        wrapped = f"wrap_results({len(op.results)}, {function}, {arguments})"
        return [f"return {packed(row, wrapped)}"]
    handle = f"own({function}, {arguments})"
    if row.may_return_self:
        return [f"return wrap_or_self({handle}, input)"]
    if op.results[0].is_list:
        return [f"return wrap_list({handle})"]
    return [*short_call(row, op), f"return new_tensor({function}, {arguments})"]


def indented(lines: list[str], levels: int = 1) -> list[str]:
    return [textwrap.indent(line, "    " * levels) for line in lines]


def takes_sizes_one_by_one(row: Row) -> bool:
    """Whether the op is like view(2, 3): its one positional parameter, but for self, is int[]."""
    positional = [p for p in row.op.params if not p.keyword_only and p.name != "self"]
    return [(p.type, p.is_list, p.default) for p in positional] == [("int", True, None)]


def is_sized_factory(row: Row) -> bool:
    return takes_sizes_one_by_one(row) and row.op.params[0].is_list


def function_name(row: Row) -> str:
    """A factory such as zeros leaves its own name to the wrapper that takes zeros(2, 3)."""
    return "_" * is_sized_factory(row) + row.identifier


def out_form_of(row: Row, op: Op) -> Op | None:
    return next((x for x in row.ops() if x.form == "out" and op.form == "plain"), None)


def written_names(op: Op) -> list[str]:
    return [param.name for param in op.params if param.written]


def out_keywords(row: Row, op: Op) -> list[Keyword]:
    if out_form_of(row, op) is None:
        return []
    return [Keyword("out", f"{'Tensor' if len(op.results) == 1 else 'Sequence[Tensor]'} | None")]


def numpy_keywords(row: Row, op: Op) -> list[Keyword]:
    return [
        Keyword(NUMPY_NAMES[param.name], annotation(row, replace(param, optional=True)))
        for param in renamed_params(op)
    ]


def prelude(row: Row, op: Op) -> Iterator[str]:
    """The statements for the keywords that C does not take."""
    renamed = renamed_params(op)
    for param, keyword in zip(renamed, numpy_keywords(row, op), strict=True):
        default = python_default(param, renamed)
        yield f"if {keyword.is_given}:"
        name = param.name
        yield f"    {name} = _as.either({name!r}, {name}, {default}, {keyword.name})"
    if extras := options(row, op):
        names = [python_name(param) for param in op.params] + ["out"] * bool(out_form_of(row, op))
        again = f"partial({function_name(row)}, {', '.join(f'{x}={x}' for x in names)})"
        yield f"if {' or '.join(keyword.is_given for keyword in extras)}:"
        yield f"    return _options.make_with({again}, {forwarded(extras)})"


def forwarded(keywords: list[Keyword]) -> str:
    return ", ".join(f"{keyword.name}={keyword.name}" for keyword in keywords)


def function(row: Row, op: Op, takes_inplace: bool = False) -> list[str]:
    body, opening = call(row, op), list(prelude(row, op))
    if out_op := out_form_of(row, op):
        names = written_names(out_op)
        unpack = [f"{', '.join(names)} = out"] * (names != ["out"])
        body = ["if out is None:", *indented(body), *unpack, *call(row, out_op)]
    given = ", ".join(python_name(param) for param in op.params)
    if takes_inplace:
        opening += ["if inplace:", f"    return {row.identifier}_({given})"]

    keywords = out_keywords(row, op) + numpy_keywords(row, op) + options(row, op)
    header = signature(row, op, keywords, "inplace: _b.bool = False" * takes_inplace)
    numbers = [p.name for p in op.params if p.name in row.numbers and not p.written]
    out = ", out" if out_op else ""
    return [
        f"def {function_name(row)}{op.suffix}({header}) -> {result_annotation(row)}:",
        f"    {row.doc!r}",
        *indented(opening),
        "    try:",
        *indented(body, 2),
        "    except _as.CONVERSION_ERRORS as error:",
        f"        raise _as.explain(error, {op.full_name!r}, {numbers}, [{given}]{out}) from None",
        "",
    ]


def spread_function(row: Row, name: str, is_method: bool) -> list[str]:
    """A wrapper that takes the list's items as separate arguments, or the list itself."""
    op = row.op
    sizes = next(param for param in op.params if param.is_list)
    keywords = [
        Keyword(p.name, annotation(row, p), str(p.default)) for p in op.params if p.keyword_only
    ]
    keywords += out_keywords(row, op) + options(row, op)
    own_keyword = Keyword(sizes.name, "Sequence[_b.int] | None")
    header = ["self: Any"] * is_method + ["*items: Any", *map(str, [own_keyword, *keywords])]
    arguments = "self, " * is_method + f"_as.spread({name!r}, items, {sizes.name})"
    return [
        f"def {name}({', '.join(header)}) -> Tensor:",
        f"    {row.doc!r}",
        f"    return {function_name(row)}({arguments}, {forwarded(keywords)})",
        "",
    ]


def operator_method(row: Row, name: str, call_text: str, in_place: bool = False) -> list[str]:
    # With an array on the left, NumPy would let `array += tensor` bind the name to a tensor.
    converter = "number_or_none" if name == f"r{row.operator}" else "operand_or_none"
    otherwise = f"_as.{converter}(other)" if row.numbers else "None"
    returns = "Self" if in_place else "Tensor"
    ignore = "  # type: ignore[override]" * (name in ("eq", "ne"))
    run = [f"if {call_text}:", "    raise take_error()", "return self"]
    return [
        f"def __{name}__(self, other: Tensor | Number) -> {returns}:{ignore}",
        f"    theirs = other._handle if isinstance(other, TensorBase) else {otherwise}",
        "    if theirs is None:",
        "        return NotImplemented",
        *indented(run if in_place else [f"return new_tensor({call_text})"]),
        "",
    ]


def operator_methods(row: Row) -> Iterator[str]:
    name, short = row.operator, f"_c_{row.identifier}"
    if len(row.op.params) == 1:
        yield f"__{name}__ = {row.identifier}"
        return
    yield from operator_method(row, name, f"{short}, self._handle, theirs")
    if name not in COMPARISONS and "self" in row.numbers:
        yield from operator_method(row, f"r{name}", f"{short}, theirs, self._handle")
    if name not in COMPARISONS and "inplace" in row.forms:
        yield from operator_method(
            row, f"i{name}", f"lib.c10l_{row.identifier}_(self._handle, theirs)", in_place=True
        )


def suffixes(row: Row) -> list[str]:
    return [op.suffix for op in row.ops() if op.form != "out"]


def methods(row: Row) -> Iterator[str]:
    if row.operator:
        yield from operator_methods(row)
    if "method" not in row.python:
        return
    if takes_sizes_one_by_one(row):
        yield from spread_function(row, row.op.name, is_method=True)
        return
    for name in (row.op.name, *row.aliases):
        yield from (f"{name}{suffix} = {row.identifier}{suffix}" for suffix in suffixes(row))


def definitions(row: Row) -> Iterator[str]:
    if len(row.op.results) > 1 and result_class(row) != "tuple":
        yield f"class {result_class(row)}(NamedTuple):"
        yield from (f"    {result.name}: Tensor" for result in row.op.results)
    for op in row.ops():
        if op.form != "out":
            yield from function(row, op)
    if is_sized_factory(row):
        yield from spread_function(row, row.identifier, is_method=False)
    for alias in row.aliases:
        yield from (f"{alias}{suffix} = {row.identifier}{suffix}" for suffix in suffixes(row))


def exported(rows: list[Row], place: str) -> list[str]:
    return sorted(
        name + suffix
        for row in rows
        if place in row.python
        for name in (row.identifier, *row.aliases)
        for suffix in suffixes(row)
    )


def ops_module(rows: list[Row]) -> list[str]:
    lines = [BANNER, IMPORTS, f"__all__ = {exported(rows, 'function')}", ""]
    lines += [line for row in rows for line in definitions(row)]
    # Looking a function up in `lib` takes a twentieth of the time of a small op.
    lines += [f"_c_{row.identifier} = lib.c10l_{row.identifier}" for row in rows if row.operator]
    lines += ["class TensorOps(TensorBase):", "    __slots__ = ()", ""]
    return lines + indented([line for row in rows for line in methods(row)])


def functional_module(rows: list[Row]) -> list[str]:
    """Here an op with an in-place form takes `inplace`, and so needs a function of its own."""
    names = exported(rows, "functional")
    own = [row for row in rows if "functional" in row.python and "inplace" in row.forms]
    shared = sorted(set(names) - {row.identifier for row in own})
    lines = [BANNER, IMPORTS, f"from ._ops import {', '.join(shared)}", f"__all__ = {names}", ""]
    return lines + [line for row in own for line in function(row, row.op, takes_inplace=True)]
