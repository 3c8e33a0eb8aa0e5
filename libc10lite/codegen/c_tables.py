"""The library's own tables of the ops: their descriptions, and the CPU's kernels."""

from collections.abc import Iterable

import c_types
from c_functions import (
    BANNER,
    definition,
    functions,
    op_constant,
    result_type,
    returns_its_result,
)
from op_table import Row, Table
from schema import Op, Param


def hand_written(row: Row) -> tuple[str, str]:
    """The prototype of the row's function in ops/, and the adapter that gives it one signature."""
    args = f"c10l_{row.stem}_args *args"
    if row.kind == "kernel":
        name = f"c10i_{row.stem}_shape"
        adapter = f"(c10i_planner *planner, void *args) {{\n    return {name}(planner, args);"
        return f"c10l_status {name}(c10i_planner *planner, {args});", adapter
    name = f"c10i_{row.stem}_composite"
    if returns_its_result(row.op):
        result = row.op.results[0]
        prototype = f"{result_type(result)}{name}({args});"
        body = f"results[0] = c10i_{'list' if result.is_list else 'tensor'}_value({name}(args));\n"
        body += "    return results[0].tag ? C10L_OK : c10i_pending_failure();"
    elif row.op.new_results:
        prototype = f"c10l_status {name}({args}, c10l_value *results);"
        body = f"return {name}(args, results);"
    else:
        prototype = f"c10l_status {name}({args});"
        body = f"(void)results;\n    return {name}(args);"
    return prototype, f"(void *args, c10l_value *results) {{\n    {body}"


def body_prototype(row: Row) -> str:
    return f"c10l_status c10i_{row.stem}_body(void *args, c10l_value *results)"


def kernel_rows(table: Table) -> list[Row]:
    return [row for row in table.rows.values() if row.kind == "kernel"]


def table_header(table: Table) -> list[str]:
    rows = table.rows.values()
    lines = [BANNER, "#pragma once", "", '#include "ops/core/builtin.h"', ""]
    lines += [f"#include <c10lite/{name}.h>" for name in ("internal_ops", "op_args", "ops")]
    lines += ["", "enum {", *(f"    {op_constant(row, op)}," for row in rows for op in row.ops())]
    lines += ["};", "", "enum {", *(f"    C10I_KERNEL_{row.stem}," for row in kernel_rows(table))]
    lines += ["    C10I_KERNEL_COUNT", "};", ""]
    lines += [f"{body_prototype(row)};" if row.body else hand_written(row)[0] for row in rows]
    return lines + [f"{each.prototype};" for row in rows if row.internal for each in functions(row)]


class Pool:
    """The items of a C array, in which each run is stored once."""

    def __init__(self) -> None:
        self.items: list[str] = []
        self.starts: dict[tuple[str, ...], int] = {}

    def start_of(self, items: Iterable[str]) -> int:
        run = tuple(items)
        if run not in self.starts:
            self.starts[run] = len(self.items)
            self.items += run
        return self.starts[run]


def array(declaration: str, items: Iterable[str]) -> list[str]:
    return [f"const {declaration}[] = {{", *(f"    {item}," for item in items), "};"]


class Descriptions:
    """Makes each op's c10i_builtin_op, and fills the arrays that it has positions in."""

    def __init__(self) -> None:
        self.text_starts: dict[str, int] = {}
        self.text_size = 0
        self.params, self.param_lists, self.offsets = Pool(), Pool(), Pool()
        self.composites = Pool()

    def text(self, text: str) -> int:
        if text not in self.text_starts:
            self.text_starts[text] = self.text_size
            self.text_size += len(text.encode()) + 1
        return self.text_starts[text]

    def param_list(self, params: tuple[Param, ...]) -> int:
        positions = [self.params.start_of([c_types.descriptor(param)]) for param in params]
        return self.param_lists.start_of(map(str, positions))

    def describe(self, row: Row, op: Op) -> str:
        struct = f"c10l_{row.stem}_args"
        fields: dict[str, int | str] = {
            "name": self.text(f"aten::{op.full_name}"),
            "short_name": self.text(f"aten::{op.name}") + len("aten::"),
            "text": self.text(f"aten::{op}"),
            "params": self.param_list(op.params),
            "results": self.param_list(op.results),
            "offsets": self.offsets.start_of(f"offsetof({struct}, {p.name})" for p in op.params),
            "param_count": len(op.params),
            "result_count": len(op.results),
            "args_size": f"sizeof({struct})",
            "form": f"C10I_FORM_{op.form.upper()}",
            "is_internal": c_types.constant(row.internal),
            "writes_by_steps": c_types.constant(bool(row.body and row.op.written)),
        }
        if row.kind == "kernel":
            fields |= {"has_kernel": "true", "kernel_index": f"C10I_KERNEL_{row.stem}"}
        else:
            function = f"c10i_{row.stem}_body" if row.body else f"adapt_{row.stem}"
            fields["composite_index"] = self.composites.start_of([function])
        members = ", ".join(f".{name} = {value}" for name, value in fields.items())
        return f"[{op_constant(row, op)}] = {{{members}}}"

    def arrays(self) -> list[str]:
        texts = [f'    {c_types.constant(text)} "\\0"' for text in self.text_starts]
        return [
            *("const char c10i_op_texts[] =", *texts, ";"),
            *array("c10l_param c10i_distinct_params", self.params.items),
            *array("uint16_t c10i_param_lists", self.param_lists.items),
            f"const int c10i_param_count = {len(self.param_lists.items)};",
            f"c10l_param c10i_params[{len(self.param_lists.items)}];",
            *array("uint16_t c10i_op_offsets", self.offsets.items),
            *array("c10i_composite_function c10i_composites", self.composites.items),
        ]


def table_source(table: Table) -> list[str]:
    rows = table.rows.values()
    descriptions = Descriptions()
    ops = [descriptions.describe(row, op) for row in rows for op in row.ops()]
    kernels = "[C10I_KERNEL_COUNT][C10L_MAX_DEVICE_TYPES]"
    lines = [BANNER, '#include "op_table.h"', "", '#include "dispatch/dispatch.h"']
    lines += ['#include "dispatch/value.h"', "", "#include <math.h>", ""]
    lines.append(f"const int c10i_op_count = {len(ops)};")
    lines.append(f"c10l_op c10i_ops[{len(ops)}];")
    lines.append(f"c10l_schema c10i_schemas[{len(ops)}];")
    lines.append(f"_Atomic(c10l_device_kernel) c10i_device_kernels{kernels};\n")
    for row in rows:
        if not row.body:
            lines.append(f"static c10l_status adapt_{row.stem}{hand_written(row)[1]}\n}}\n")
        lines += [line for function in functions(row) for line in definition(function)]
    shapes = [f"adapt_{row.stem}" for row in kernel_rows(table)]
    lines += array("c10i_shape_function c10i_shape_functions", shapes)
    return lines + descriptions.arrays() + array("c10i_builtin_op c10i_builtin_ops", ops)


def cpu_header(table: Table) -> list[str]:
    lines = [BANNER, "#pragma once", "", '#include "cpu/driver/isa.h"', '#include "op_table.h"', ""]
    for row in kernel_rows(table):
        name = f"c10i_cpu_{row.stem}"
        if row.vectorized:
            lines.append(f"#define {name} C10I_FOR_THIS_ISA({name})")
        lines.append(
            f"c10l_status {name}(const c10l_plan *plan, const c10l_{row.stem}_args *args);"
        )
    return lines


def cpu_source(table: Table) -> list[str]:
    lines = [BANNER, '#include "cpu_kernels.h"', ""]
    for row in kernel_rows(table):
        lines.append(
            f"static c10l_status run_{row.stem}(const c10l_plan *plan, const void *args) {{"
        )
        lines.append(f"    return c10i_cpu_{row.stem}(plan, args);\n}}\n")
    lines.append("const c10l_device_kernel C10I_FOR_THIS_ISA(c10i_cpu_kernels)[] = {")
    return [*lines, *(f"    run_{row.stem}," for row in kernel_rows(table)), "};"]
