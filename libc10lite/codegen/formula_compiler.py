"""Turns a formula, which is a little Python, into C statements, and finds out what it reads."""

import ast
import math
from collections import ChainMap
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

import c_types
from derivative_table import Body, Derivatives
from formula_values import (
    C_TYPES,
    IS_ABSENT,
    Value,
    as_number,
    as_scalar,
    converted,
    type_of,
)
from op_table import Row, TableError

Names = ChainMap[str, Value]
Deliver = Callable[[ast.expr, Names], None]

MAX_PARAMS = 32  # C10L_MAX_PARAMS
OPERATORS: dict[type, tuple[str, str]] = {
    ast.Add: ("add", "+"),
    ast.Sub: ("sub", "-"),
    ast.Mult: ("mul", "*"),
    ast.Div: ("div", "/"),
    ast.FloorDiv: ("floor_divide", "/"),
    ast.Pow: ("pow", ""),
    ast.MatMult: ("matmul", ""),
    ast.BitAnd: ("logical_and", ""),
    ast.BitOr: ("logical_or", ""),
    ast.Eq: ("eq", "=="),
    ast.NotEq: ("ne", "!="),
    ast.Lt: ("lt", "<"),
    ast.LtE: ("le", "<="),
    ast.Gt: ("gt", ">"),
    ast.GtE: ("ge", ">="),
}
ATTRIBUTES = {
    "shape": ("(c10l_ints){{{0}->sizes, {0}->ndim}}", "int[]"),
    "ndim": ("(int64_t){0}->ndim", "int"),
    "numel": ("{0}->numel", "int"),
    "dtype": ("{0}->dtype", "ScalarType"),
    "device": ("{0}->device", "Device"),
    "is_complex": ("c10l_dtype_is_complex({0}->dtype)", "bool"),
}
CONSTANTS = {
    "fused": Value("c10i_may_fuse()", "bool"),
    "pi": Value(repr(math.pi), "float"),
    "inf": Value("(double)INFINITY", "float"),
    **{x: Value(f"C10L_{x.upper()}", "ScalarType") for x in ("float32", "float64", "int64")},
}
NUMBER_FUNCTIONS = ("sqrt", "log")


class Compiler:
    """One formula of one op. `helpers` collects the prototypes of the C functions that it calls."""

    def __init__(self, row: Row, tables: Derivatives, helpers: dict[str, str]) -> None:
        self.row, self.tables, self.helpers = row, tables, helpers
        self.lines: list[str] = []
        self.reads_data = self.reads_layout = 0
        self.depth = 1
        self.temporaries = 0

    def op_names(self) -> Names:
        names = {
            "grad": Value("call->step->grads[0]", "Tensor"),
            "grads": Value("call->step", "Step"),
        }
        for i, result in enumerate(self.row.op.results):
            if not result.is_list:
                value = Value(f"call->results[{i}]", "Tensor", MAX_PARAMS + i)
                names[result.name or "result"] = value
        for i, param in enumerate(self.row.op.params):
            bit = i if param.type == "Tensor" else None
            names[param.name] = Value(f"args->{param.name}", type_of(param), bit)
        return ChainMap(names, CONSTANTS)

    def index_of(self, name: str) -> int:
        return [param.name for param in self.row.op.params].index(name)

    def emit(self, line: str) -> None:
        self.lines.append("    " * self.depth + line)

    @contextmanager
    def braces(self, opening: str) -> Iterator[None]:
        self.emit(f"{opening} {{")
        self.depth += 1
        yield
        self.depth -= 1
        self.emit("}")

    def new_name(self) -> str:
        self.temporaries += 1
        return f"t{self.temporaries}"

    def checked_tensor(self, code: str) -> Value:
        name = self.new_name()
        self.emit(f"c10l_tensor *{name} = {code};")
        self.emit(f"C10I_TRY(c10i_status_of({name}));")
        return Value(name, "Tensor")

    def data_of(self, value: Value) -> Value:
        if value.saved_bit is not None:
            self.reads_data |= 1 << value.saved_bit
        return replace(value, saved_bit=None)

    def layout_of(self, value: Value) -> Value:
        if not value.type.startswith(("Tensor", "Layout")):
            raise TableError(f"expected a tensor, not {value.type}")
        if value.saved_bit is not None:
            self.reads_layout |= 1 << value.saved_bit
        return Value(value.code, value.type.replace("Tensor", "Layout"))

    def as_type(self, value: Value, wanted: str) -> str:
        if wanted == "Tensor" and value.type not in ("Tensor", "None"):
            return self.checked_tensor(f"c10i_number({as_scalar(value)})").code
        return converted(self.data_of(value), wanted)

    def block(self, body: Body, names: Names, deliver: Deliver) -> None:
        """The last expression is the value. An `if` has no `else`, and ends in `return`."""
        match body:
            case [ast.Return(value=ast.expr() as last) | ast.Expr(value=last)]:
                if isinstance(last, ast.IfExp):
                    branch = ast.If(last.test, [ast.Return(last.body)], [])
                    self.block([branch, ast.Return(last.orelse)], names, deliver)
                else:
                    deliver(last, names)
            case [ast.Assign(targets=[target], value=source), *rest]:
                targets = target.elts if isinstance(target, ast.Tuple) else [target]
                bound = zip(map(ast.unparse, targets), self.values(source, names), strict=False)
                self.block(rest, names.new_child(dict(bound)), deliver)
            case [ast.If(test=test, body=then, orelse=[]), *rest]:
                condition = converted(self.value(test, names), "bool")
                # A comparison comes in parentheses, and clang warns of a second pair.
                is_enclosed = isinstance(test, ast.Compare) and condition.startswith("(")
                with self.braces(f"if {condition}" if is_enclosed else f"if ({condition})"):
                    self.block(then, names, deliver)
                with self.braces("else"):
                    self.block(rest, names, deliver)
            case _:
                raise TableError("expected assignments and early returns, then one expression")

    def block_value(self, body: Body, names: Names) -> Value:
        """Its type is that of the first branch that is not None."""
        name, declaration, types = self.new_name(), len(self.lines), []
        self.emit("")

        def deliver(last: ast.expr, inner: Names) -> None:
            value = self.value(last, inner)
            types.append("Tensor" if value.type == "None" else value.type)
            if types[0].endswith("[]") or (types[0], value.type) == ("int", "float"):
                raise TableError("a branch cannot give a list, nor a float after an int")
            self.emit(f"{name} = {self.as_type(value, types[0])};")

        self.block(body, names, deliver)
        self.lines[declaration] += f"{C_TYPES[types[0]]}{name};"
        return Value(name, types[0])

    def values(self, node: ast.expr, names: Names) -> list[Value]:
        if isinstance(node, ast.Call):
            return self.call(node, names)
        if isinstance(node, ast.Tuple):
            return [self.value(item, names) for item in node.elts]
        return [self.value(node, names)]

    def value(self, node: ast.expr, names: Names) -> Value:
        match node:
            case ast.Constant(value=constant):
                return literal(constant)
            case ast.Name(id=name) if name in names:
                return names[name]
            case ast.Call():
                return self.call(node, names)[0]
            case ast.IfExp():
                return self.block_value([ast.Return(node)], names)
            case ast.List(elts=items):
                return self.list_of([self.value(item, names) for item in items])
            case ast.Attribute(value=owner, attr=name) if name in ATTRIBUTES:
                code, kind = ATTRIBUTES[name]
                return Value(code.format(self.layout_of(self.value(owner, names)).code), kind)
            case ast.Subscript(value=owner, slice=index):
                items_of = converted(self.value(owner, names), "int[]")
                position = converted(self.value(index, names), "int")
                return Value(f"c10i_item_at({items_of}, {position})", "int")
            case ast.UnaryOp(op=operator, operand=operand):
                return self.unary(operator, self.value(operand, names))
            case ast.BoolOp(op=joiner, values=[first, *others]):
                rest = others[0] if len(others) == 1 else ast.BoolOp(joiner, others)
                known = ast.Constant(isinstance(joiner, ast.Or))
                branches = (known, rest) if known.value else (rest, known)
                return self.value(ast.IfExp(first, *branches), names)
            case ast.Compare(left=left, ops=[ast.Is() | ast.IsNot() as test]):
                return self.is_none(self.value(left, names), isinstance(test, ast.IsNot))
            case ast.BinOp(left, sign, right) | ast.Compare(left, [sign], [right]):
                return self.binary(sign, self.value(left, names), self.value(right, names))
        raise TableError(f"cannot compile {ast.unparse(node)!r}")

    def list_of(self, items: list[Value]) -> Value:
        if not items:
            return Value("(c10l_ints){(const int64_t[]){0}, 0}", "int[]")
        if items[0].type in ("Tensor", "None"):
            codes = ", ".join(self.as_type(item, "Tensor") for item in items)
            return Value(
                f"(c10l_tensors){{(c10l_tensor *[]){{{codes}}}, {len(items)}}}", "Tensor[]"
            )
        codes = ", ".join(converted(item, "int") for item in items)
        return Value(f"(c10l_ints){{(const int64_t[]){{{codes}}}, {len(items)}}}", "int[]")

    def is_none(self, value: Value, negated: bool) -> Value:
        if value.type == "None":
            return literal(not negated)
        code = self.layout_of(value).code if value.type == "Tensor" else value.code
        return Value(f"({'!' * negated}{IS_ABSENT[value.type].format(code)})", "bool")

    def unary(self, operator: ast.unaryop, operand: Value) -> Value:
        if isinstance(operator, ast.Not):
            return Value(f"(!{converted(operand, 'bool')})", "bool")
        if operand.type == "Tensor":
            name = "neg" if isinstance(operator, ast.USub) else "logical_not"
            return self.op(name, [operand], {})[0]
        return Value(f"(-{as_number(operand).code})", as_number(operand).type)

    def binary(self, operator: ast.operator | ast.cmpop, left: Value, right: Value) -> Value:
        op_name, sign = OPERATORS[type(operator)]
        if "Tensor" in (left.type, right.type):
            return self.op(op_name, [left, right], {})[0]
        if left.type == "str":
            return Value(f"(c10i_is_text({left.code}, {right.code}) {sign} true)", "bool")
        if left.type != "ScalarType":
            left, right = as_number(left), as_number(right)
        if isinstance(operator, ast.cmpop):
            return Value(f"({left.code} {sign} {right.code})", "bool")
        if isinstance(operator, ast.Pow):
            return Value(f"pow({converted(left, 'float')}, {converted(right, 'float')})", "float")
        kind = "float" if "float" in (left.type, right.type) or op_name == "div" else "int"
        return Value(f"({converted(left, kind)} {sign} {converted(right, kind)})", kind)

    def call(self, node: ast.Call, names: Names) -> list[Value]:
        name = ast.unparse(node.func)
        if name == "wanted":
            index = self.index_of(ast.unparse(node.args[0]))
            return [Value(f"c10i_is_wanted(call, {index})", "bool")]
        args = [self.value(arg, names) for arg in node.args]
        if name == "like":
            return [self.layout_of(args[0])]
        if name == "len":
            listed = args[0] if args[0].type == "int[]" else self.layout_of(args[0])
            return [Value(f"{listed.code}.count", "int")]
        if name in NUMBER_FUNCTIONS and args[0].type != "Tensor":
            return [Value(f"{name}({converted(args[0], 'float')})", "float")]
        if name in self.tables.rows:
            keywords = {str(item.arg): self.value(item.value, names) for item in node.keywords}
            return self.op(name, args, keywords)
        if name in self.tables.definitions:
            body, inner = self.expansion(name, args)
            return [self.block_value(body, inner)]
        return [self.checked_tensor(self.helper("c10l_tensor *", name, args))]

    def expansion(self, name: str, args: list[Value]) -> tuple[Body, Names]:
        definition = self.tables.definitions[name]
        if len(args) != len(definition.params):
            raise TableError(f"{name} takes {definition.params}")
        return definition.body, ChainMap(dict(zip(definition.params, args, strict=True)), CONSTANTS)

    def op(self, name: str, args: list[Value], keywords: dict[str, Value]) -> list[Value]:
        row = self.tables.rows[name]
        given = dict(zip((param.name for param in row.op.params), args, strict=False)) | keywords
        if row.op.writes or row.op.results[0].is_list or len(given) < len(args) + len(keywords):
            raise TableError(f"a formula cannot call {row.op} like this")
        fields = []
        for param in row.op.params:
            if param.name in given:
                code = self.as_type(given.pop(param.name), type_of(param))
            elif param.default is None:
                raise TableError(f"{name} needs the argument {param.name}")
            else:
                code = c_types.member_from_default(param)
            fields.append(f".{param.name} = {code}")
        if given:
            raise TableError(f"{name} has no parameter {list(given)}")
        results = self.new_name()
        struct = f"&(c10l_{row.stem}_args){{{', '.join(fields)}}}"
        self.emit(f"c10l_tensor *{results}[{len(row.op.results)}];")
        self.emit(f"C10I_TRY(c10i_formula_op(C10I_OP_{name}, ({struct}), {results}));")
        return [Value(f"{results}[{i}]", "Tensor") for i in range(len(row.op.results))]

    def helper(
        self, returns: str, name: str, args: list[Value], first: tuple[str, ...] = ()
    ) -> str:
        """The call of a C function, whose prototype follows from the arguments. `first` is a type
        and a value to go before them."""
        types = [*first[:1], *(C_TYPES.get(arg.type, "c10l_tensor *").strip() for arg in args)]
        prototype = f"{returns}c10i_{name}({', '.join(types)});"
        if self.helpers.setdefault(name, prototype) != prototype:
            raise TableError(f"{prototype} differs from {self.helpers[name]}")
        return f"c10i_{name}({', '.join([*first[1:], *(self.data_of(arg).code for arg in args)])})"

    def gradients(self, params: tuple[str, ...], last: ast.expr, names: Names) -> None:
        """Stores the value of a formula for these parameters."""
        indices = [self.index_of(name) for name in params]
        places = [f"call->step->input_grads[call->first_input[{i}]]" for i in indices]
        callee = ast.unparse(last.func) if isinstance(last, ast.Call) else ""
        if isinstance(last, ast.Call) and callee in self.tables.definitions:
            body, inner = self.expansion(callee, [self.value(arg, names) for arg in last.args])
            self.block(body, inner, lambda *end: self.gradients(params, *end))
        elif isinstance(last, ast.Call) and self.row.op.params[indices[0]].is_list:
            args = [self.value(arg, names) for arg in last.args]
            first = ("c10l_tensor **", f"&{places[0]}")
            self.emit(f"C10I_TRY(({self.helper('c10l_status ', callee, args, first)}));")
        elif isinstance(last, ast.Tuple) and len(last.elts) == len(params):
            for index, place, item in zip(indices, places, last.elts, strict=True):
                with self.braces(f"if (c10i_is_wanted(call, {index}))"):
                    self.emit(f"{place} = {self.as_type(self.value(item, names), 'Tensor')};")
        elif len(results := self.values(last, names)) == len(params):
            for place, result in zip(places, results, strict=True):
                self.emit(f"{place} = {self.as_type(result, 'Tensor')};")
        else:
            raise TableError(f"expected {len(params)} gradients from {ast.unparse(last)!r}")


def literal(constant: object) -> Value:
    if constant is None:
        return Value("C10L_NONE", "None")
    if isinstance(constant, str):
        return Value(f'"{constant}"', "str")
    return Value(repr(constant).lower(), type(constant).__name__)
