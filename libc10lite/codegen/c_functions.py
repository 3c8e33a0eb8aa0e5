"""The C functions of each row, and the public headers that declare them."""

import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import c_types
from op_table import Row, Table
from schema import Op, Param, TableError

BANNER = "/* Generated from the op table. Do not edit. */"
OPS_INTRODUCTION = """\
/* The ops. Arguments are borrowed and results are the caller's.
 *
 * A name that ends in `_` writes to its first argument. One that ends in `_out` writes to `out`,
 * resizing it if need be. One that ends in `_scalar` takes a number for `other` or `exponent`.
 * A list is a pointer and a count. An optional argument that is absent is C10L_NONE for a tensor,
 * C10L_DEFAULT_GENERATOR, one of the constants that end in _AUTO, or else NULL.
 *
 * Several results, or one that is no tensor, are stored through the last arguments. After a
 * failure such a tensor is NULL, and such a number is as it was. */"""
INTERNAL_INTRODUCTION = """\
/* The ops that are only steps of others, for back ends. These are no part of the ABI: any release
 * may change one. c10l_register_internal_kernel takes the schema, and so finds that out. */"""


@dataclass(frozen=True)
class Function:
    """A C function: an op, and those of its parameters that it takes."""

    row: Row
    op: Op
    name: str
    params: tuple[Param, ...]
    number: str = ""  # a Tensor parameter that it takes as a Scalar

    @property
    def prototype(self) -> str:
        params = [
            c_types.parameter(Param("Scalar", p.name) if p.name == self.number else p)
            for p in sorted(self.params, key=lambda param: not param.written)
        ]
        places = zip(self.op.results, result_places(self.op), strict=False)
        params += [f"{result_type(result)}*{name}" for result, name in places if name != "NULL"]
        return f"{return_type(self.op)}{self.name}({', '.join(params) or 'void'})"


def returns_its_result(op: Op) -> bool:
    """Whether the result is what C returns. Otherwise that is a status."""
    return len(op.results) == len(op.new_results) == 1 and op.results[0].type == "Tensor"


def result_type(result: Param) -> str:
    return "c10l_tensor_list *" if result.is_list else c_types.member_type(result)


def return_type(op: Op) -> str:
    return result_type(op.results[0]) if returns_its_result(op) else "c10l_status "


def result_places(op: Op) -> list[str]:
    """For each result, the argument that points to where it goes. Empty if none needs one."""
    if returns_its_result(op) or not op.new_results:
        return []
    taken = {"", *(param.name for param in op.params)}
    numbered = [f"result{i if len(op.results) > 1 else ''}" for i in range(len(op.results))]
    return [
        "NULL" if result.written else number if result.name in taken else result.name
        for result, number in zip(op.results, numbered, strict=True)
    ]


def prefix(row: Row) -> str:
    return "c10i_" if row.internal else "c10l_"


def full_identifier(row: Row) -> str:
    """The function with every argument is NAME_with, if NAME can leave some to their defaults."""
    has_defaults = any(param.default is not None for param in row.op.params)
    by_rule = row.identifier.replace(row.base_name, row.base_name + "_with" * has_defaults, 1)
    return row.c_full or by_rule


def full_function_name(row: Row, op: Op) -> str:
    return f"{prefix(row)}{full_identifier(row)}{op.suffix}"


def has_short_function(row: Row) -> bool:
    return full_identifier(row) != row.identifier


def op_constant(row: Row, op: Op) -> str:
    return f"C10I_OP_{row.identifier}{op.suffix}"


def functions(row: Row) -> Iterator[Function]:
    plain = prefix(row) + row.identifier
    for op in row.ops():
        short = tuple(p for p in op.params if p.default is None or not has_short_function(row))
        yield Function(row, op, plain + op.suffix, short)
        if has_short_function(row):
            yield Function(row, op, full_function_name(row, op), op.params)
        for number in ("other", "exponent"):
            if number in row.numbers and op.form != "out":
                yield Function(row, op, f"{plain}_scalar{op.suffix}", short, number)


def call(op: Op, arguments: str) -> str:
    if returns_its_result(op):
        return f"c10i_call_for_{'list' if op.results[0].is_list else 'tensor'}({arguments})"
    if places := ", ".join(result_places(op)):
        return f"c10i_call_for_results({arguments}, (void *[]){{{places}}})"
    return f"c10i_call_writing({arguments})"


def definition(function: Function) -> Iterator[str]:
    row, op = function.row, function.op
    yield f"{function.prototype} {{"
    if function.number:
        yield f"    c10l_tensor *number = c10l_tensor_from_number({function.number});"
    yield f"    c10l_{row.stem}_args args = {{{'' if op.params else 0}"
    for param in op.params:
        if param.name == function.number:
            value = "number"
        elif param in function.params:
            value = c_types.member_from_parameter(param)
        else:
            value = c_types.member_from_default(param)
        yield f"        .{param.name} = {value},"
    yield "    };"
    outcome = call(op, f"&c10i_ops[{op_constant(row, op)}], &args")
    if function.number:
        yield f"    {return_type(op)}outcome = {outcome};\n    c10l_release(number);"
    yield f"    return {'outcome' if function.number else outcome};\n}}\n"


def public_header(name: str, include: str, body: Iterable[str]) -> list[str]:
    guard = f"C10LITE_{name.upper()}_H"
    opening = [f"#ifndef {guard}", f"#define {guard}", "", f"#include <c10lite/{include}>", ""]
    return [BANNER, *opening, *body, "#endif"]


def comment(row: Row) -> str:
    lines = [line for text in (row.schema, row.doc) for line in textwrap.wrap(text, 94)]
    return "/* " + "\n * ".join(lines).replace("*/", "* /") + " */"


def ops_header(table: Table) -> list[str]:
    body = [OPS_INTRODUCTION, ""]
    owners: dict[str, Row] = {}
    for row in table.rows.values():
        for function in functions(row):
            if (owner := owners.setdefault(function.name, row)) is not row:
                raise TableError(f"{row.schema} and {owner.schema} both make {function.name}")
        if not row.internal:
            body += [comment(row), *(f"C10L_API {each.prototype};" for each in functions(row)), ""]
    return public_header("ops", "value.h", body)


def args_struct(row: Row) -> list[str]:
    members = [f"    {c_types.member_type(param)}{param.name};" for param in row.fields()]
    name = f"c10l_{row.stem}_args"
    return [f"typedef struct {name} {{", *(members or ["    char unused;"]), f"}} {name};", ""]


def args_header(table: Table) -> list[str]:
    body = ["/* The arguments of each op, as its shape function and kernels get them. */", ""]
    body += [line for row in table.rows.values() if not row.internal for line in args_struct(row)]
    return public_header("op_args", "plan.h", body)


def schema_text(op: Op) -> str:
    return c_types.constant(f"aten::{op}")


def internal_header(table: Table) -> list[str]:
    body = [INTERNAL_INTRODUCTION, ""]
    for row in table.rows.values():
        if row.internal:
            macro = f"#define C10L_SCHEMA_{row.stem} {schema_text(row.op)}"
            body += [comment(row), macro, *args_struct(row)]
    return public_header("internal_ops", "plan.h", body)
