"""The C that the op table stands for."""

import textwrap
from collections.abc import Iterator
from dataclasses import dataclass

import c_types
from op_table import Op, Param, Row

BANNER = "/* Generated from the op table. Do not edit. */"
OPS_INTRODUCTION = """\
/* The ops. Arguments are borrowed and results are the caller's.
 *
 * A name that ends in `_` writes to its first argument. One that ends in `_out` writes to `out`,
 * resizing it if need be. One that ends in `_scalar` takes a number for `other` or `exponent`.
 * A list is a pointer and a count. An optional argument that is absent is C10L_NONE for a tensor,
 * C10L_DEFAULT_GENERATOR, C10L_DTYPE_AUTO, C10L_DEVICE_AUTO, or else NULL. */"""


@dataclass(frozen=True)
class Function:
    """A public function: an op, and those of its parameters that it takes."""

    row: Row
    op: Op
    name: str
    params: tuple[Param, ...]
    number: str = ""  # a Tensor parameter that it takes as a Scalar

    @property
    def returns(self) -> str:
        if self.op.writes or len(self.op.results) > 1:
            return "c10l_status "
        return "c10l_tensor_list *" if self.op.results[0].is_list else "c10l_tensor *"

    @property
    def result_pointers(self) -> list[str]:
        several = len(self.op.results) > 1 and not self.op.writes
        return [result.name for result in self.op.results] if several else []

    @property
    def prototype(self) -> str:
        params = [
            c_types.parameter(Param("Scalar", p.name) if p.name == self.number else p)
            for p in sorted(self.params, key=lambda param: not param.written)
        ]
        params += [f"c10l_tensor **{name}" for name in self.result_pointers]
        return f"{self.returns}{self.name}({', '.join(params)})"


def full_function_name(row: Row, op: Op) -> str:
    return f"c10l_{row.c_full or row.identifier}{op.suffix}"


def op_constant(row: Row, op: Op) -> str:
    return f"C10I_OP_{row.identifier}{op.suffix}"


def functions(row: Row) -> Iterator[Function]:
    for op in row.ops():
        short = tuple(p for p in op.params if p.default is None or not row.c_full)
        yield Function(row, op, f"c10l_{row.identifier}{op.suffix}", short)
        if row.c_full:
            yield Function(row, op, full_function_name(row, op), op.params)
        for number in ("other", "exponent"):
            if number in row.numbers and op.form != "out":
                yield Function(row, op, f"c10l_{row.identifier}_scalar{op.suffix}", short, number)


def definition(function: Function) -> Iterator[str]:
    row, op = function.row, function.op
    yield f"{function.prototype} {{"
    if function.number:
        yield f"    c10l_tensor *number = c10l_tensor_from_number({function.number});"
    yield f"    c10l_{row.stem}_args args = {{"
    for param in op.params:
        if param.name == function.number:
            value = "number"
        elif param in function.params:
            value = c_types.member_from_parameter(param)
        else:
            value = c_types.member_from_default(param)
        yield f"        .{param.name} = {value},"
    yield "    };"
    arguments = f"&c10i_ops[{op_constant(row, op)}], &args"
    if op.writes:
        call = f"c10i_call_writing({arguments})"
    elif pointers := ", ".join(function.result_pointers):
        call = f"c10i_call_for_tensors({arguments}, (c10l_tensor **[]){{{pointers}}})"
    else:
        call = f"c10i_call_for_{'list' if op.results[0].is_list else 'tensor'}({arguments})"
    yield f"    {function.returns}result = {call};"
    if function.number:
        yield "    c10l_release(number);"
    yield "    return result;\n}\n"


def public_header(name: str, include: str, body: list[str]) -> list[str]:
    guard = f"C10LITE_{name.upper()}_H"
    opening = [f"#ifndef {guard}", f"#define {guard}", "", f"#include <c10lite/{include}>", ""]
    return [BANNER, *opening, *body, "#endif"]


def ops_header(rows: list[Row]) -> list[str]:
    body = [OPS_INTRODUCTION, ""]
    for row in rows:
        comment = [line for text in (row.schema, row.doc) for line in textwrap.wrap(text, 94)]
        body.append("/* " + "\n * ".join(comment) + " */")
        body += [f"C10L_API {function.prototype};" for function in functions(row)] + [""]
    return public_header("ops", "value.h", body)


def args_header(rows: list[Row]) -> list[str]:
    body = ["/* The arguments of each op, as its shape function and kernels get them. */", ""]
    for row in rows:
        body.append(f"typedef struct c10l_{row.stem}_args {{")
        body += [f"    {c_types.member(param)};" for param in row.fields()]
        body += [f"}} c10l_{row.stem}_args;", ""]
    return public_header("op_args", "plan.h", body)


def hand_written(row: Row) -> tuple[str, str]:
    """The prototype of the row's function in ops/, and the adapter that gives it one signature."""
    args = f"c10l_{row.stem}_args *args"
    if row.kind == "kernel":
        name = f"c10i_{row.stem}_shape"
        adapter = f"(c10i_planner *planner, void *args) {{\n    return {name}(planner, args);"
        return f"c10l_status {name}(c10i_planner *planner, {args});", adapter
    name, results = f"c10i_{row.stem}_composite", row.op.results
    if row.op.writes:
        prototype = f"c10l_status {name}({args});"
        body = f"(void)results;\n    return {name}(args);"
    elif len(results) > 1:
        prototype = f"c10l_status {name}({args}, c10l_tensor **results);"
        body = f"c10l_tensor *made[{len(results)}] = {{0}};\n"
        body += f"    const c10l_status status = {name}(args, made);\n"
        body += f"    for (int i = 0; i < {len(results)}; i++)\n"
        body += "        results[i] = c10i_tensor_value(made[i]);\n    return status;"
    else:
        kind, returns = ("list", "_list") if results[0].is_list else ("tensor", "")
        prototype = f"c10l_tensor{returns} *{name}({args});"
        body = f"results[0] = c10i_{kind}_value({name}(args));\n"
        body += "    return results[0].tag ? C10L_OK : c10i_pending_failure();"
    return prototype, f"(void *args, c10l_value *results) {{\n    {body}"


def kernel_rows(rows: list[Row]) -> list[Row]:
    return [row for row in rows if row.kind == "kernel"]


def table_header(rows: list[Row]) -> list[str]:
    lines = [BANNER, "#pragma once", "", '#include "ops/core/builtin.h"', ""]
    lines += ["#include <c10lite/op_args.h>", "#include <c10lite/ops.h>", "", "enum {"]
    lines += [f"    {op_constant(row, op)}," for row in rows for op in row.ops()]
    lines += ["    C10I_OP_COUNT", "};", "", "enum {"]
    lines += [f"    C10I_KERNEL_{row.stem}," for row in kernel_rows(rows)]
    lines += ["    C10I_KERNEL_COUNT", "};", ""]
    return lines + [hand_written(row)[0] for row in rows]


def description(row: Row, op: Op) -> str:
    """The op's c10i_builtin_op."""
    params = "".join(f"\n            {c_types.descriptor(p)}," for p in op.params)
    results = ", ".join(c_types.descriptor(result) for result in op.results)
    offsets = ", ".join(f"offsetof(c10l_{row.stem}_args, {p.name})" for p in op.params)
    if row.kind == "kernel":
        runs = f".shape = adapt_{row.stem}, .kernel_index = C10I_KERNEL_{row.stem}"
    else:
        runs = f".composite = adapt_{row.stem}"
    return f"""\
    [{op_constant(row, op)}] = {{
        .schema = {{"aten::{op.full_name}", "aten::{op}", (const c10l_param[]){{{params}
        }}, (const c10l_param[]){{{results}}}, {len(op.params)}, {len(op.results)}}},
        .short_name = "{op.name}",
        .offsets = (const uint16_t[]){{{offsets}}},
        .args_size = sizeof(c10l_{row.stem}_args),
        .form = C10I_FORM_{op.form.upper()},
        {runs},
    }},"""


def table_source(rows: list[Row]) -> list[str]:
    lines = [BANNER, '#include "op_table.h"', "", '#include "dispatch/dispatch.h"']
    lines += ['#include "dispatch/value.h"', "", "c10l_op c10i_ops[C10I_OP_COUNT];", ""]
    for row in rows:
        lines.append(f"static c10l_status adapt_{row.stem}{hand_written(row)[1]}\n}}\n")
        lines += [line for function in functions(row) for line in definition(function)]
    lines.append("const c10i_builtin_op c10i_builtin_ops[C10I_OP_COUNT] = {")
    return [*lines, *(description(row, op) for row in rows for op in row.ops()), "};"]


def cpu_header(rows: list[Row]) -> list[str]:
    lines = [BANNER, "#pragma once", "", '#include "cpu/driver/isa.h"', '#include "op_table.h"', ""]
    for row in kernel_rows(rows):
        name = f"c10i_cpu_{row.stem}"
        if row.vectorized:
            lines.append(f"#define {name} C10I_FOR_THIS_ISA({name})")
        lines.append(
            f"c10l_status {name}(const c10l_plan *plan, const c10l_{row.stem}_args *args);"
        )
    return lines


def cpu_source(rows: list[Row]) -> list[str]:
    lines = [BANNER, '#include "cpu_kernels.h"', ""]
    for row in kernel_rows(rows):
        lines.append(
            f"static c10l_status run_{row.stem}(const c10l_plan *plan, const void *args) {{"
        )
        lines.append(f"    return c10i_cpu_{row.stem}(plan, args);\n}}\n")
    lines.append("const c10l_device_kernel C10I_FOR_THIS_ISA(c10i_cpu_kernels)[] = {")
    return [*lines, *(f"    run_{row.stem}," for row in kernel_rows(rows)), "};"]
