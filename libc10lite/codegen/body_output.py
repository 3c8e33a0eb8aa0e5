"""The C that the bodies of composites stand for."""

import ast
from collections import ChainMap

from c_functions import BANNER
from c_tables import body_prototype
from formula_expressions import Unit
from formula_statements import Compiler
from formula_values import Names, Value, boxed, checked, parameter, value_for
from op_table import Row, Table, is_one_tensor, located, parse_body
from schema import TableError


class BodyCompiler(Compiler):
    def __init__(self, row: Row, table: Table, unit: Unit) -> None:
        super().__init__(table, unit)
        self.row = row

    def compile(self) -> list[str]:
        row = self.row
        names = {x.formula_name: parameter(x, row.numbers) for x in row.op.params}
        opening = self.writer.gap()
        self.function(parse_body(row.body), ChainMap(names, self.globals), self.deliver)
        if self.needs_scope:
            with self.writer.filling(opening):
                self.writer.emit("C10L_SCOPED(c10l_scope_begin());")
        params = f"const c10l_{row.stem}_args *args, c10l_value *results"
        names_of_c = (f"run_{row.stem}", params, "args, results")
        return self.c_function(body_prototype(row), *names_of_c, self.result_dtype())

    def result_dtype(self) -> str:
        params = self.row.op.params
        tensors = [f"args->{param.name}" for param in params if is_one_tensor(param)]
        is_chosen = any(param.name == "dtype" for param in params)
        chosen = "args->dtype" if is_chosen else "C10L_DTYPE_AUTO"
        array = f"(c10l_tensor *[]){{{', '.join(tensors) or 'NULL'}}}"
        return f"(c10i_dtype_of_operands({chosen}, {array}, {len(tensors)}))"

    def round_if_wide(self, value: Value, position: int) -> None:
        origin, call = value.origin, f"c10i_round_result(&precision, &results[{position}])"
        self.writer.emit(lambda: checked(call) if origin and origin.gives_wide else "")

    def is_written(self, value: Value) -> bool:
        """Whether it is an argument that the schema marks as written, or an item of one."""
        name = value.code.removeprefix("args->").partition(".")[0]
        return any(param.name == name for param in self.row.op.written)

    def deliver(self, last: ast.expr | None, names: Names) -> None:
        declared = self.row.op.results
        values = [] if last is None else self.values(last, names)
        if not self.row.op.new_results:
            if not all(self.is_written(value) for value in values):
                raise TableError("the result must be an argument that is written to")
            return  # the dispatcher returns what was written to
        if len(values) != len(declared):
            raise TableError(f"expected {len(declared)} results, not {len(values)}")
        for i, (result, value) in enumerate(zip(declared, values, strict=True)):
            if result.written and not self.is_written(value):
                raise TableError(f"result {i} must be the argument that is written to")
            kind = value_for(result, "").type
            if kind == "Tensor" and value.type not in ("Tensor", "None"):
                raise TableError(f"result {i} must be a Tensor, not {value.type}")
            value = self.writer.converted(value, kind, result.optional)
            if value.slot and not result.written:
                self.writer.emit(f"results[{i}] = c10i_take(&{value.slot});")
            elif not result.written:
                self.writer.check(f"c10i_hold_copy(&results[{i}], {boxed(value)})")
            if kind == "Tensor" and not result.written:
                self.round_if_wide(value, i)


def bodies(table: Table, unit: Unit) -> list[str]:
    lines = []
    for row in table.rows.values():
        if row.body:
            with located(f"{row.path}: {row.schema}"):
                lines += BodyCompiler(row, table, unit).compile()
    return lines


def header(table: Table) -> list[str]:
    """Declares the C functions that the bodies call."""
    unit = Unit()
    bodies(table, unit)
    return [
        BANNER,
        "#pragma once",
        "",
        '#include "ops/core/formula.h"',
        "",
        *unit.prototypes.values(),
    ]


def source(table: Table) -> list[str]:
    unit = Unit()
    functions = bodies(table, unit)
    return [BANNER, '#include "bodies.h"', "", *unit.callers.definitions(), *functions]
