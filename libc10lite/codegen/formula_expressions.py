"""Compiles the expressions of a formula. Whatever is not listed here is refused."""

import ast
from abc import ABC, abstractmethod
from collections import ChainMap
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

import formula_operators as operators
from formula_builtins import BUILTINS, CONSTANTS, DTYPE_ATTRIBUTES, TENSOR_ATTRIBUTES
from formula_callers import Callers
from formula_precision import SELECTORS, Origin, Role, role_of
from formula_values import Names, Value, Writer, checked, held, literal, origins_of, value_for
from op_table import Body, Row, Table
from schema import Op, Param, TableError, bind


def named(value: Value, name: str) -> Value:
    """It may now be used again, so no op may empty its slot."""
    return replace(value, name=f"'{name}'", slot="")


def unpacked(target: ast.expr, values: list[Value]) -> dict[str, Value]:
    """The names that an assignment or a loop binds."""
    targets = target.elts if isinstance(target, ast.Tuple) else [target]
    names = [each.id for each in targets if isinstance(each, ast.Name)]
    if len(names) != len(targets) or len(names) != len(values):
        raise TableError(f"cannot bind {len(values)} values to {ast.unparse(target)!r}")
    return {name: named(value, name) for name, value in zip(names, values, strict=True)}


@dataclass
class Unit:
    """What the formulas of one C file have in common, collected as they are compiled."""

    prototypes: dict[str, str] = field(default_factory=dict)  # of the C functions that they call
    callers: Callers = field(default_factory=Callers)


class Expressions(ABC):
    def __init__(self, table: Table, unit: Unit) -> None:
        self.table, self.prototypes, self.callers = table, unit.prototypes, unit.callers
        self.writer = Writer()
        self.globals: dict[str, Value] = CONSTANTS
        self.needs_scope = False
        self.expanding: list[str] = []
        self.steps: list[Origin] = []

    @property
    def has_wide_steps(self) -> bool:
        """Known once the whole formula is compiled."""
        return any(step.is_wide or step.wide_if for step in self.steps)

    @abstractmethod
    def block_values(self, body: Body, names: Names) -> list[Value]:
        """What statements return."""

    def values(self, node: ast.expr, names: Names) -> list[Value]:
        match node:
            case ast.Call(func=ast.Name(id=name)):
                return self.call(name, node, names)
            case ast.Tuple(elts=items):
                return [self.value(item, names) for item in items]
            case ast.IfExp(test, chosen, otherwise):
                branches = ast.If(test, [ast.Return(chosen)], [ast.Return(otherwise)])
                return self.block_values([branches], names)
        return [self.value(node, names)]

    def value(self, node: ast.expr, names: Names) -> Value:
        match node:
            case ast.Constant(value=constant):
                return literal(constant)
            case ast.UnaryOp(ast.USub(), ast.Constant(value=int() | float() as number)):
                return literal(-number)
            case ast.Name(id=name):
                if name not in names:
                    raise TableError(f"{name!r} is not defined, or not on every path to here")
                return names[name]
            case ast.Call(func=ast.Name()) | ast.IfExp():
                if len(results := self.values(node, names)) != 1:
                    raise TableError(f"{ast.unparse(node)!r} gives {len(results)} values, not one")
                return results[0]
            case ast.List(elts=items):
                return operators.displayed(self.writer, [self.value(x, names) for x in items])
            case ast.ListComp(elt=item, generators=[ast.comprehension(is_async=0) as clause]):
                return self.comprehension(item, clause, names)
            case ast.Attribute(value=owner, attr=name):
                return self.attribute(self.value(owner, names), name)
            case ast.Subscript():
                return self.subscript(node, names)
            case ast.UnaryOp(operator, operand):
                return self.unary(operator, self.value(operand, names))
            case ast.BinOp(left, sign, right):
                return self.binary(sign, self.value(left, names), self.value(right, names))
            case ast.BoolOp(joiner, [first, *others]):
                rest = others[0] if len(others) == 1 else ast.BoolOp(joiner, others)
                return self.short_circuit(self.value(first, names), joiner, rest, names)
            case ast.Compare(left, signs, operands):
                return self.chain(self.value(left, names), signs, operands, names)
        raise TableError(f"cannot compile {ast.unparse(node)!r}")

    def short_circuit(
        self, first: Value, joiner: ast.boolop, rest: ast.expr, names: Names
    ) -> Value:
        writer = self.writer
        result = writer.variable(Value("", "bool"), operators.truth(writer, first).code)
        with writer.braces(f"if ({'!' * isinstance(joiner, ast.Or)}{result.code})"):
            second = operators.truth(writer, self.value(rest, names))
            writer.emit(f"{result.code} = {second.code};")
        return result

    def chain(
        self, left: Value, signs: list[ast.cmpop], operands: list[ast.expr], names: Names
    ) -> Value:
        """a < b < c, in which b is computed once."""
        sign, operand = signs[0], operands[0]
        is_membership = isinstance(sign, (ast.In, ast.NotIn))
        if is_membership and isinstance(operand, ast.Tuple) and operand.elts and len(signs) == 1:
            tests = [ast.Compare(ast.Name(""), [ast.Eq()], [item]) for item in operand.elts]
            either = ast.BoolOp(ast.Or(), [*tests, ast.Constant(False)])
            found = self.value(either, names.new_child({"": replace(left, slot="")}))
            return found if isinstance(sign, ast.In) else operators.negated(found)
        right = self.value(operand, names)
        if len(signs) == 1:
            return self.binary(sign, left, right)
        rest = ast.Compare(ast.Name(""), signs[1:], operands[1:])
        first = self.binary(sign, left, right := replace(right, slot=""))
        return self.short_circuit(first, ast.And(), rest, names.new_child({"": right}))

    def unary(self, operator: ast.unaryop, operand: Value) -> Value:
        writer = self.writer
        if isinstance(operator, ast.Not):
            return operators.negated(operators.truth(writer, operand))
        if operand.type == "Tensor" and type(operator) in operators.TENSOR_OPERATORS:
            return self.op(operators.TENSOR_OPERATORS[type(operator)], [operand], {})[0]
        if not isinstance(operator, ast.USub):
            raise operators.refusal(operator, operand)
        if operand.type == "float":
            return Value(f"(-({writer.number(operand).code}))", "float")
        if operand.is_list:
            raise operators.refusal(operator, operand)
        return operators.arithmetic(writer, ast.Mult(), literal(-1), operand)

    def binary(self, operator: ast.operator | ast.cmpop, left: Value, right: Value) -> Value:
        if isinstance(operator, (ast.Is, ast.IsNot)):
            if right.type != "None":
                raise TableError("`is` compares with None only")
            tested = self.writer.header_of(left) if left.type == "Tensor" else left
            is_none = Value(tested.is_absent, "bool")
            return is_none if isinstance(operator, ast.Is) else operators.negated(is_none)
        if "Tensor" in (left.type, right.type):
            if type(operator) not in operators.TENSOR_OPERATORS:
                raise operators.refusal(operator, left, right)
            return self.op(operators.TENSOR_OPERATORS[type(operator)], [left, right], {})[0]
        if isinstance(operator, ast.cmpop):
            return operators.comparison(self.writer, operator, left, right)
        return operators.arithmetic(self.writer, operator, left, right)

    def attribute(self, owner: Value, name: str) -> Value:
        known = DTYPE_ATTRIBUTES if owner.type == "ScalarType" else TENSOR_ATTRIBUTES
        if name not in known or owner.type not in ("Tensor", "Header", "ScalarType"):
            raise TableError(f"a {owner.type} has no attribute {name!r} in a formula")
        owner = owner if owner.type == "ScalarType" else self.writer.header_of(owner)
        code, kind = known[name]
        return Value(code.format(self.writer.present(owner).code), kind)

    def subscript(self, node: ast.Subscript, names: Names) -> Value:
        writer, items = self.writer, self.value(node.value, names)
        if isinstance(part := node.slice, ast.Slice):
            if part.step:
                raise TableError("a slice in a formula takes no step")
            start, stop = (self.value(x, names) if x else None for x in (part.lower, part.upper))
            return operators.sliced(writer, items, start, stop)
        count = operators.length_of(writer, items)
        index = writer.converted(self.value(part, names), "int")
        position = writer.variable(index, index.code).code
        is_shape = isinstance(node.value, ast.Attribute)
        writer.check(
            f"c10i_wrap_{'existing_dim' if is_shape else 'position'}(&{position}, {count})"
        )
        return operators.item_of(writer, items, position)

    def sequence(self, node: ast.expr, names: Names) -> tuple[str, list[Value]]:
        """The length of what a loop goes over, and its values at the position @, as C."""
        writer = self.writer
        match node:
            case ast.Call(ast.Name("range"), [_, *_] as args, []) if len(args) <= 3:
                bounds = [writer.converted(self.value(x, names), "int").code for x in args]
                start, stop, step = ["0", *bounds, "1"] if len(args) == 1 else [*bounds, "1"][:3]
                length = writer.computed("int", "c10i_range_length", start, stop, step)
                return length.code, [Value(f"({start} + @ * {step})", "int")]
            case ast.Call(ast.Name("enumerate"), [inner], []):
                count, values = self.sequence(inner, names)
                return count, [Value("@", "int"), *values]
            case ast.Call(ast.Name("reversed"), [inner], []):
                count, values = self.sequence(inner, names)
                back = f"({count} - 1 - @)"
                return count, [replace(x, code=x.code.replace("@", back)) for x in values]
            case ast.Call(ast.Name("zip"), [left, right], []):
                (count, values), (other, more) = (self.sequence(x, names) for x in (left, right))
                return f"c10i_min({count}, {other})", values + more
        items = self.value(node, names)
        return operators.length_of(writer, items), [operators.item_of(writer, items, "@")]

    @contextmanager
    def loop(self, target: ast.expr, count: str, values: list[Value]) -> Iterator[dict[str, Value]]:
        with operators.counting(self.writer, count) as turn:
            yield unpacked(target, [replace(x, code=x.code.replace("@", turn)) for x in values])

    def comprehension(self, item: ast.expr, clause: ast.comprehension, names: Names) -> Value:
        count, values = self.sequence(clause.iter, names)
        builder = operators.ListBuilder(self.writer, count)
        with self.loop(clause.target, count, values) as bound:
            inner = names.new_child(bound)
            for test in clause.ifs:
                fails = operators.negated(operators.truth(self.writer, self.value(test, inner)))
                self.writer.emit(f"{operators.if_statement(self.writer, fails)} continue;")
            builder.append(self.value(item, inner))
        return builder.finish()

    def call(self, name: str, node: ast.Call, names: Names) -> list[Value]:
        args = [self.value(arg, names) for arg in node.args]
        if not all(keyword.arg for keyword in node.keywords):
            raise TableError(f"cannot compile {ast.unparse(node)!r}")
        keywords = {str(each.arg): self.value(each.value, names) for each in node.keywords}
        if not keywords:
            if name == "len" and len(args) == 1:
                return [Value(operators.length_of(self.writer, args[0]), "int")]
            if name == "like" and len(args) == 1:
                return [self.writer.header_of(args[0])]
            for builtin in BUILTINS:
                if builtin.name == name and builtin.takes(args):
                    return [builtin.call(self.writer, args)]
            if name in self.table.c_functions:
                model = Value("", "Tensor", origin=Origin(role_of("", name), origins_of(args)))
                tensor = self.writer.variable(model, self.c_call(name, args))
                self.writer.check(f"c10i_status_of({tensor.code})")
                return [tensor]
        if name in self.table.definitions:
            with self.expansion(name, args, keywords) as (body, inner):
                return self.block_values(body, inner)
        return self.op(name, args, keywords)

    @contextmanager
    def expansion(
        self, name: str, args: list[Value], keywords: dict[str, Value]
    ) -> Iterator[tuple[Body, Names]]:
        definition = self.table.definitions[name]
        given = bind(name, definition.params, len(definition.params), args, keywords)
        if len(given) < len(definition.params) or name in self.expanding:
            raise TableError(f"{name} takes {definition.params}, and cannot call itself")
        self.expanding.append(name)
        yield definition.body, ChainMap({x: named(v, x) for x, v in given.items()}, self.globals)
        self.expanding.pop()

    def argument(self, value: Value, param: Param) -> Value:
        wanted = value_for(param, "")
        if param.length and value.type == param.type and not value.optional:
            value = operators.displayed(self.writer, [value] * param.length)
        # The dispatcher names a tensor that must not be None.
        may_be_none = param.optional or (value.optional and wanted.type == value.type == "Tensor")
        return self.writer.converted(value, wanted.type, may_be_none)

    def op(self, name: str, args: list[Value], keywords: dict[str, Value]) -> list[Value]:
        if not (found := self.table.find(name)):
            kinds = ", ".join(arg.type for arg in args)
            raise TableError(f"there is no op or function {name}({kinds})")
        row, op = found
        if row.topic == "shape/restride":
            raise TableError(f"{name} would change a shape that the formula may have read")
        # Unlike Python's, a formula may give a keyword-only argument by position.
        given = bind(name, [param.name for param in op.params], len(op.params), args, keywords)
        if missing := [p.name for p in op.params if p.default is None and p.name not in given]:
            raise TableError(f"{name} needs the arguments {missing}")
        passed = {p.name: self.argument(given[p.name], p) for p in op.params if p.name in given}
        results = self.emit_call(row, op, passed)
        for param in op.params:
            if not param.written and param.name in passed and passed[param.name].slot:
                self.writer.emit(f"c10l_value_clear(&{passed[param.name].slot});")
        return results

    def emit_call(self, row: Row, op: Op, passed: dict[str, Value]) -> list[Value]:
        slots = self.writer.new_slots(len(op.results))
        step = self.emit_step(row, op, passed, f"&{slots[0]}" if slots else "held")
        results = []
        for result, slot in zip(op.results, slots, strict=True):
            if result.written:
                results.append(passed[op.argument_for(result).name])
            else:
                # One of several results may have been left out, as a gradient that nobody wants is.
                may_be_none = result.optional or len(slots) > 1
                value = held(slot, value_for(result, "").type, may_be_none)
                unnamed = slot * (value.type == "Tensor")
                results.append(replace(value, optional=result.optional, slot=unnamed, origin=step))
        return results

    def emit_step(self, row: Row, op: Op, passed: dict[str, Value], place: str) -> Origin:
        """Whether it runs wide depends on what later steps do with its result."""
        inputs = origins_of(list(passed.values()))
        are_numbers = bool(inputs) and all(origin.may_be_number for origin in inputs)
        step = Origin(role_of(row.topic, op.name), inputs, are_numbers)
        arguments = ", ".join([place, *(value.code for value in passed.values())])

        def narrow_call() -> str:
            return f"{self.callers.name(row, op, list(passed))}({arguments})"

        if op.written:
            self.writer.check(narrow_call())
            self.writer.emit(lambda: "c10i_drop_wide_copies(&precision);" * self.has_wide_steps)
            return step

        def line() -> str:
            if not (step.is_wide or step.wide_if):
                return checked(narrow_call())
            promoted = sum(
                1 << i
                for i, param in enumerate(op.params)
                if step.role is Role.ROUNDING
                and param.name in passed.keys() - SELECTORS
                and any(origin.is_parameter for origin in origins_of([passed[param.name]]))
            )
            precision = "&precision" if step.is_wide else f"{step.wide_if} ? &precision : NULL"
            caller = self.callers.name(row, op, list(passed), promoted)
            return checked(f"{caller}({precision}, {arguments})")

        self.steps.append(step)
        self.writer.emit(line)
        return step

    def c_call(
        self, name: str, args: list[Value], returns: str = "c10l_tensor *", *first: tuple[str, str]
    ) -> str:
        """The prototype follows from the arguments. `first` has types and values to go before."""
        types = [*(kind for kind, _ in first), *(arg.c_type.strip() for arg in args)]
        prototype = f"{returns}c10i_{name}({', '.join(types) or 'void'});"
        if self.prototypes.setdefault(name, prototype) != prototype:
            raise TableError(f"{prototype} differs from {self.prototypes[name]}")
        self.needs_scope |= returns != "c10l_status "
        codes = [*(code for _, code in first), *(self.writer.data_of(arg).code for arg in args)]
        return f"c10i_{name}({', '.join(codes)})"
