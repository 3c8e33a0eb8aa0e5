"""The C that the tables of derivatives stand for."""

from collections.abc import Iterator
from functools import partial

from c_output import BANNER, op_constant
from derivative_table import Derivative, Derivatives
from formula_compiler import Compiler
from op_table import Param, TableError


def bits(params: tuple[Param, ...], names: list[str]) -> str:
    return hex(sum(1 << i for i, param in enumerate(params) if param.name in names))


def formula(entry: Derivative, tables: Derivatives, helpers: dict[str, str]) -> Iterator[str]:
    """The function for all the gradients of an op, and the list of what each reads."""
    stem, reads = entry.stem, []
    yield f"static c10l_status {stem}_formula(const c10i_formula_call *call) {{"
    yield f"    const c10l_{entry.row.stem}_args *args = call->args;\n    (void)args;"
    for params, body in entry.formulas.items():
        compiler = Compiler(entry.row, tables, helpers)
        indices = [compiler.index_of(name) for name in params]
        try:
            with compiler.braces(
                f"if ({' || '.join(f'c10i_is_wanted(call, {i})' for i in indices)})"
            ):
                compiler.block(body, compiler.op_names(), partial(compiler.gradients, params))
        except TableError as error:
            raise TableError(f"{entry.source}: {', '.join(params)}: {error}") from None
        yield from compiler.lines
        reads += [
            f"[{i}] = {{{compiler.reads_data:#x}, {compiler.reads_layout:#x}}}" for i in indices
        ]
    yield "    return C10L_OK;\n}\n"
    count = len(entry.row.op.params)
    yield f"static const c10i_reads {stem}_reads[{count}] = {{{', '.join(reads) or '{0}'}}};\n"


def description(entry: Derivative) -> str:
    row = entry.row
    fields = {
        "kind": f"C10I_DERIVATIVE_{entry.kind.upper()}",
        "plain_op": op_constant(row, row.op),
        "name": f'"{entry.name}"',
    }
    if entry.kind == "formula":
        fields |= {
            "formula": f"{entry.stem}_formula",
            "reads": f"{entry.stem}_reads",
            "with_formula": bits(row.op.params, [x for names in entry.formulas for x in names]),
            "constant_params": bits(row.op.params, entry.constant),
            "constant_results": bits(row.op.results, entry.constant),
        }
    return f"{{{', '.join(f'.{key} = {value}' for key, value in fields.items())}}}"


def formulas(tables: Derivatives, helpers: dict[str, str]) -> list[str]:
    entries = [entry for entry in tables.entries.values() if entry.kind == "formula"]
    return [line for entry in entries for line in formula(entry, tables, helpers)]


def header(tables: Derivatives) -> list[str]:
    helpers: dict[str, str] = {}
    formulas(tables, helpers)
    return [BANNER, "#pragma once", "", '#include "autograd/formula.h"', "", *helpers.values()]


def source(tables: Derivatives) -> list[str]:
    lines = [BANNER, '#include "derivatives.h"', "", "#include <math.h>", "", *formulas(tables, {})]
    lines.append("const c10i_derivative c10i_derivatives[C10I_OP_COUNT] = {")
    for name, row in tables.rows.items():
        entry = tables.entries.get(name, Derivative(row, "missing", "", "NotImplemented"))
        for op in row.ops():
            own = tables.entries.get(f"{name}_", entry) if op.form == "inplace" else entry
            lines.append(f"    [{op_constant(row, op)}] = {description(own)},")
    return [*lines, "};"]
