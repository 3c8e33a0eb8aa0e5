"""The C that the tables of derivatives stand for."""

import ast
from collections import ChainMap
from dataclasses import replace
from functools import partial

import formula_operators as operators
from c_functions import BANNER, op_constant
from derivative_table import Derivative, Derivatives
from formula_expressions import Unit
from formula_precision import ROUNDING_TOPICS
from formula_statements import Compiler
from formula_values import Names, Value, parameter
from op_table import Table, located
from schema import MAX_PARAMS, Param, TableError


class DerivativeCompiler(Compiler):
    """Compiles all the gradients of an op into one function, and finds what each of them reads."""

    def __init__(self, entry: Derivative, table: Table, unit: Unit) -> None:
        super().__init__(table, unit)
        self.entry, self.params = entry, entry.row.op.params
        self.globals = self.globals | {"fused": Value("c10i_may_fuse()", "bool")}

    def names(self) -> Names:
        names = {
            "grad": Value("call->step->grads[0]", "Tensor"),
            "grads": Value("call->step", "Step"),
        }
        for i, result in enumerate(self.entry.row.op.results):
            if result.type == "Tensor" and not result.is_list:
                code, origin = f"call->results[{i}]", parameter(result, []).origin
                value = Value(code, "Tensor", saved_bit=MAX_PARAMS + i, origin=origin)
                names[result.name or "result"] = value
                if result.name:
                    given = Value(f"call->step->grads[{i}]", "Tensor", optional=True)
                    names[f"grad_{result.name}"] = given
        for i, param in enumerate(self.params):
            value = parameter(param, self.entry.row.numbers)
            saved_bit = i if param.type == "Tensor" else None
            names[param.formula_name] = replace(value, saved_bit=saved_bit)
        return ChainMap(names, self.globals)

    def compile(self) -> list[str]:
        writer, stem, reads = self.writer, self.entry.stem, []
        writer.emit(f"const c10l_{self.entry.row.stem}_args *args = call->args;")
        writer.emit("(void)args;")
        for params, body in self.entry.formulas.items():
            indices = [self.index_of(name) for name in params]
            writer.reads_data = writer.reads_layout = 0
            is_wanted = " || ".join(f"c10i_is_wanted(call, {i})" for i in indices)
            place = f"{self.entry.source}: {', '.join(params)}"
            with located(place), writer.braces(f"if ({is_wanted})"):
                self.function(body, self.names(), partial(self.deliver, indices))
            reads += [
                f"[{i}] = {{{writer.reads_data:#x}, {writer.reads_layout:#x}}}" for i in indices
            ]
        param = "const c10i_formula_call *call"
        prototype = f"static c10l_status {stem}_formula({param})"
        table = f"{stem}_reads[{len(self.params)}] = {{{', '.join(reads) or '{0}'}}}"
        function = self.c_function(
            prototype, f"run_{stem}", param, "call", "c10i_gradient_dtype(call)"
        )
        return [*function, f"static const c10i_reads {table};", ""]

    def index_of(self, name: str) -> int:
        names = [param.name for param in self.params]
        if name not in names:
            raise TableError(f"{name!r} is no parameter")
        return names.index(name)

    def call(self, name: str, node: ast.Call, names: Names) -> list[Value]:
        if name == "wanted" and len(node.args) == 1 and not node.keywords:
            index = self.index_of(ast.unparse(node.args[0]))
            return [Value(f"c10i_is_wanted(call, {index})", "bool")]
        return super().call(name, node, names)

    def deliver(self, indices: list[int], last: ast.expr | None, names: Names) -> None:
        """Each gradient of a tuple is computed only if it is wanted."""
        match last:
            case ast.IfExp(test, chosen, otherwise):
                branches = ast.If(test, [ast.Return(chosen)], [ast.Return(otherwise)])
                self.function([branches], names, partial(self.deliver, indices))
            case ast.Call(ast.Name(name), args, []) if name in self.table.definitions:
                with self.expansion(name, [self.value(x, names) for x in args], {}) as expanded:
                    self.function(*expanded, partial(self.deliver, indices))
            case ast.Call(ast.Name(name), args, []) if name in self.table.c_functions and (
                self.params[indices[0]].is_list or indices[1:]
            ):
                # It stores the gradients of a list's items, or of adjacent parameters.
                places = ("c10l_tensor **", place_of(indices[0]))
                values = [self.value(arg, names) for arg in args]
                self.writer.check(self.c_call(name, values, "c10l_status ", places))
            case ast.Tuple(items) if len(items) == len(indices):
                for index, item in zip(indices, items, strict=True):
                    with self.writer.braces(f"if (c10i_is_wanted(call, {index}))"):
                        self.give(index, self.value(item, names))
            case _:
                values = [] if last is None else self.values(last, names)
                if len(values) != len(indices):
                    raise TableError(f"expected {len(indices)} gradients, not {len(values)}")
                for index, value in zip(indices, values, strict=True):
                    self.give(index, value)

    def may_broadcast(self) -> bool:
        tensors = [param for param in self.params if param.type == "Tensor"]
        return len(tensors) > 1 and self.entry.row.topic.startswith(ROUNDING_TOPICS)

    def give(self, index: int, gradient: Value) -> None:
        writer = self.writer
        if gradient.origin and self.may_broadcast():
            # The engine's sum over what was broadcast is one more step.
            for step in gradient.origin.roundings():
                step.wide_if = f"c10i_is_broadcast(call, {index})"
        if not self.params[index].is_list:
            code = writer.converted(gradient, "Tensor", optional=True).code
            writer.check(f"c10i_give_gradient({place_of(index)}, {code})")
            return
        items = writer.converted(gradient, "Tensor[]")
        count = f"call->first_input[{index + 1}] - call->first_input[{index}]"
        writer.emit(f"C10I_ASSERT(({items.code}.count == {count}));")
        with operators.counting(writer, count) as turn:
            item = operators.item_of(writer, items, turn)
            writer.check(f"c10i_give_gradient({place_of(index)} + {turn}, {item.code})")


def place_of(index: int) -> str:
    return f"&call->step->input_grads[call->first_input[{index}]]"


def bits(params: tuple[Param, ...], names: list[str]) -> str:
    return hex(sum(1 << i for i, param in enumerate(params) if param.name in names))


def description(entry: Derivative) -> str:
    """Without what is never read, so that most composites share one."""
    row = entry.row
    fields = {"kind": f"C10I_DERIVATIVE_{entry.kind.upper()}"}
    if "inplace" in row.forms:
        fields["plain_op"] = op_constant(row, row.op)
    if entry.kind != "composite":
        fields["name"] = f'"{entry.name}"'
    if entry.kind == "formula":
        fields |= {
            "formula": f"{entry.stem}_formula",
            "reads": f"{entry.stem}_reads",
            "with_formula": bits(row.op.params, [x for names in entry.formulas for x in names]),
            "constant_params": bits(row.op.params, entry.constant),
            "constant_results": bits(row.op.results, entry.constant),
        }
    return f"{{{', '.join(f'.{key} = {value}' for key, value in fields.items())}}}"


def formulas(tables: Derivatives, unit: Unit) -> list[str]:
    entries = [entry for entry in tables.entries.values() if entry.kind == "formula"]
    compilers = [DerivativeCompiler(entry, tables.table, unit) for entry in entries]
    return [line for compiler in compilers for line in compiler.compile()]


def header(tables: Derivatives) -> list[str]:
    """Declares the C functions that the formulas call."""
    unit = Unit()
    formulas(tables, unit)
    return [
        BANNER,
        "#pragma once",
        "",
        '#include "autograd/formula.h"',
        "",
        *unit.prototypes.values(),
    ]


def source(tables: Derivatives) -> list[str]:
    unit = Unit()
    functions = formulas(tables, unit)
    descriptions = {name: description(entry) for name, entry in tables.entries.items()}
    distinct = {text: i for i, text in enumerate(dict.fromkeys(descriptions.values()))}
    lines = [BANNER, '#include "derivatives.h"', "", *unit.callers.definitions(), *functions]
    lines.append("const c10i_derivative c10i_derivatives[] = {")
    lines += [f"    {text}," for text in distinct]
    lines += ["};", "", "const uint16_t c10i_derivative_positions[] = {"]
    positions = {name: distinct[text] for name, text in descriptions.items()}
    for name, row in tables.table.rows.items():
        for op in row.ops():
            own = name + op.suffix if op.form == "inplace" else name
            lines.append(f"    [{op_constant(row, op)}] = {positions.get(own, positions[name])},")
    return [*lines, "};"]
