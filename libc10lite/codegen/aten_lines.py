"""Resolves the lines of src/ops/aten, and checks each against the row that it calls."""

import ast
from dataclasses import dataclass, replace

from op_table import Row, Table, inplace_form, located, out_form
from schema import Op, Param, TableError, bind, check_param, parse_schema, split_at_commas

# What a line may leave out, since it changes no value. A program's layouts are checked at its load.
HINTS = {"layout", "pin_memory", "non_blocking", "cudnn_enable", "cudnn_enabled"}
HINTS |= {"implicit", "path"}  # of expand and of einsum
HINTS |= {"benchmark", "deterministic", "allow_tf32"}  # of _convolution

# A factory's out form lacks these, and takes them from `out`.
FACTORY_OPTIONS = ("dtype", "layout", "device", "pin_memory")

# The pairs of types that a program converts between, where neither is a list.
CONVERSIONS = {
    *((number, "Tensor") for number in ("Scalar", "float", "int")),
    *((number, "Scalar") for number in ("float", "int")),
    *((number, "float") for number in ("int", "bool")),
}


@dataclass(frozen=True)
class Line:
    """An overload of ATen as a call of an op of ours."""

    schema: Op
    row: Row
    op: Op  # the row's own, or one of its forms

    # For each parameter of `op`: the name of the one in `schema` that gives it, or else itself with
    # a constant as its default.
    arguments: tuple[str | Param, ...]


def constant(param: Param, node: ast.expr) -> Param:
    result = replace(param, default=ast.unparse(node))
    check_param(result)
    return result


def check_argument(theirs: Param, ours: Param) -> None:
    if theirs.is_list or ours.is_list:
        fits = theirs.type == ours.type and ours.is_list and (theirs.is_list or ours.type == "int")
    else:
        fits = theirs.type == ours.type or (theirs.type, ours.type) in CONVERSIONS
    takes_none = ours.optional or ours.default is not None
    if not fits or theirs.optional > takes_none or theirs.optional_items > ours.optional_items:
        raise TableError(f"'{theirs}' does not convert to '{ours}'")


def check_line(line: Line) -> None:
    params = {param.name: param for param in line.schema.params}
    written = set()
    for ours, argument in zip(line.op.params, line.arguments, strict=True):
        if isinstance(argument, str):
            check_argument(params[argument], ours)
            written |= {argument} if ours.written else set()
    # What the op does not write, a program writes from the op's results.
    targets = {line.schema.argument_for(x).name for x in line.schema.results if x.written}
    if unwritten := {param.name for param in line.schema.written} - written - targets:
        raise TableError(f"the call does not write to {sorted(unwritten)}")
    if targets - written and (targets & written or len(targets) < len(line.schema.results)):
        raise TableError("a program writes either all of the results or none")
    outs = {name for name in targets if params[name].keyword_only}
    if dropped := set(params) - HINTS - outs - set(line.arguments):
        raise TableError(f"the call drops {sorted(dropped)}")
    if kinds(line.schema.results) != kinds(line.op.results):
        raise TableError(f"the results are not those of {line.op}")


def kinds(results: tuple[Param, ...]) -> list[tuple[str, bool]]:
    return [(result.type, result.is_list) for result in results]


def in_form_of(schema: Op, row: Row, arguments: list[str | Param]) -> Line:
    """A call of a row stands for its form that writes as `schema` does, if it has that."""
    op = row.op
    outs = [param.name for param in schema.written if param.keyword_only]
    if len(outs) == len(op.results) and "out" in row.forms:
        op, arguments = out_form(op), [*arguments, *outs]
    elif schema.written and not outs and "inplace" in row.forms:
        op = inplace_form(op)
    line = Line(schema, row, op, tuple(arguments))
    check_line(line)
    return line


def read_call(table: Table, schema: Op, text: str) -> Line:
    call = ast.parse(text, mode="eval").body
    if not isinstance(call, ast.Call) or not (row := table.rows.get(ast.unparse(call.func))):
        raise TableError(f"{text!r} is no call of a row")
    given = bind(
        row.identifier,
        [param.formula_name for param in row.op.params],
        sum(not param.keyword_only for param in row.op.params),
        call.args,
        {str(keyword.arg): keyword.value for keyword in call.keywords},
    )
    names = {param.formula_name: param.name for param in schema.params}
    arguments: list[str | Param] = []
    for param in row.op.params:
        if node := given.get(param.formula_name):
            arguments.append(names.get(ast.unparse(node)) or constant(param, node))
        elif param.default is None:
            raise TableError(f"the call lacks {param.name!r}")
        else:
            arguments.append(param)
    return in_form_of(schema, row, arguments)


def variant_schema(base: Op, text: str) -> Op:
    """`text` is an overload's name. An out form's is followed by the names of its outputs, unless
    it ends in "out" and they are the usual ones."""
    full_name, _, outs = text.rstrip(")").partition("(")
    name, _, overload = full_name.partition(".")
    if outs or overload.endswith("out"):
        if any(param.name == "pin_memory" for param in base.params):
            params = tuple(param for param in base.params if param.name not in FACTORY_OPTIONS)
            base = replace(base, params=params)
        op = out_form(base)
        if outs:
            pairs = zip(op.written, split_at_commas(outs), strict=True)
            op = replace(op, params=(*base.params, *(replace(x, name=y) for x, y in pairs)))
    elif name.startswith("__i") or (name.endswith("_") and not name.startswith("__")):
        op = base if base.written else inplace_form(base)
    else:
        op = base
    return replace(op, name=name, overload=overload)


def variant(base: Line, text: str) -> Line:
    schema = variant_schema(base.schema, text)
    names = {param.name for param in schema.params}
    arguments = [
        replace(param, default="None") if isinstance(given, str) and given not in names else given
        for param, given in zip(base.row.op.params, base.arguments, strict=False)
    ]
    return in_form_of(schema, base.row, arguments)


def as_it_is(row: Row, op: Op) -> Line:
    return Line(op, row, op, tuple(param.name for param in op.params))


@dataclass
class Spellings:
    """All that a program can reach, by ATen's names."""

    lines: dict[str, Line]
    own: dict[str, Line]  # our ops whose schemas are ATen's

    def add(self, line: Line) -> None:
        if line.schema.full_name in self.lines:
            raise TableError(f"an earlier line is also {line.schema.full_name}")
        self.lines[line.schema.full_name] = line


def resolve(table: Table) -> Spellings:
    spellings = Spellings({}, {})
    for text, call in table.aten.calls.items():
        with located(text):
            spellings.add(read_call(table, parse_schema(text), call))

    ops = {op.full_name: as_it_is(row, op) for row in table.rows.values() for op in row.ops()}
    if unknown := {*table.aten.foreign, *table.aten.shares} - set(ops):
        raise TableError(f"there are no ops {sorted(unknown)}")
    hidden = {*table.aten.foreign, *spellings.lines}
    own = {name: x for name, x in ops.items() if not hidden & {name, x.row.op.full_name}}

    for name, text in table.aten.variants:
        with located(text):
            if not (base := spellings.lines.get(name) or own.get(name)):
                raise TableError(f"{name} is neither a line nor a row with ATen's schema")
            spellings.add(variant(base, text))
    spellings.own = {name: line for name, line in own.items() if name not in spellings.lines}
    return spellings
