"""The library's own tables of the ops: their descriptions, and the CPU's kernels."""

import c_types
from c_functions import (
    BANNER,
    definition,
    functions,
    op_constant,
    result_type,
    returns_its_result,
    schema_text,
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


class Descriptors:
    """The arrays of parameters. Ops share those that are alike, which halves the relocations."""

    def __init__(self) -> None:
        self.names: dict[str, str] = {}

    def __call__(self, params: tuple[Param, ...]) -> str:
        items = "".join(f"\n    {c_types.descriptor(param)}," for param in params)
        return self.names.setdefault(items or "{0}", f"params_{len(self.names)}")

    def definitions(self) -> list[str]:
        return [f"static const c10l_param {name}[] = {{{x}}};" for x, name in self.names.items()]


def description(row: Row, op: Op, descriptors: Descriptors) -> str:
    """The op's c10i_builtin_op."""
    offsets = [f"offsetof(c10l_{row.stem}_args, {param.name})" for param in op.params]
    if row.kind == "kernel":
        runs = f".shape = adapt_{row.stem}, .kernel_index = C10I_KERNEL_{row.stem}"
    else:
        runs = f".composite = {f'c10i_{row.stem}_body' if row.body else f'adapt_{row.stem}'}"
    return f"""\
    [{op_constant(row, op)}] = {{
        .schema = {{"aten::{op.full_name}", {schema_text(op)}, {descriptors(op.params)},
                   {descriptors(op.results)}, {len(op.params)}, {len(op.results)}}},
        .short_name = "{op.name}",
        .offsets = (const uint16_t[]){{{", ".join(offsets) or 0}}},
        .args_size = sizeof(c10l_{row.stem}_args),
        .form = C10I_FORM_{op.form.upper()},
        .is_internal = {c_types.constant(row.internal)},
        .writes_by_steps = {c_types.constant(bool(row.body and row.op.written))},
        {runs},
    }},"""


def table_source(table: Table) -> list[str]:
    rows = table.rows.values()
    descriptors = Descriptors()
    descriptions = [description(row, op, descriptors) for row in rows for op in row.ops()]
    kernels = "[C10I_KERNEL_COUNT][C10L_MAX_DEVICE_TYPES]"
    lines = [BANNER, '#include "op_table.h"', "", '#include "dispatch/dispatch.h"']
    lines += ['#include "dispatch/value.h"', "", "#include <math.h>", ""]
    lines.append(f"const int c10i_op_count = {len(descriptions)};")
    lines.append(f"c10l_op c10i_ops[{len(descriptions)}];")
    lines.append(f"_Atomic(c10l_device_kernel) c10i_device_kernels{kernels};\n")
    for row in rows:
        if not row.body:
            lines.append(f"static c10l_status adapt_{row.stem}{hand_written(row)[1]}\n}}\n")
        lines += [line for function in functions(row) for line in definition(function)]
    lines += descriptors.definitions()
    return [*lines, "const c10i_builtin_op c10i_builtin_ops[] = {", *descriptions, "};"]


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
