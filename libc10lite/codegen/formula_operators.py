"""Python's operators on values that are no tensors, and the making of lists."""

import ast
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

import c_types
from formula_values import NUMBERS, Value, Writer, choice_among, common_type, enclosed, held
from schema import TableError

# The op that each operator calls if an operand is a tensor.
TENSOR_OPERATORS: dict[type, str] = {
    **{ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.Div: "div", ast.Pow: "pow"},
    **{ast.FloorDiv: "floor_divide", ast.Mod: "remainder", ast.MatMult: "matmul"},
    **{ast.BitAnd: "bitwise_and", ast.BitOr: "bitwise_or", ast.BitXor: "bitwise_xor"},
    **{ast.Eq: "eq", ast.NotEq: "ne", ast.Lt: "lt", ast.LtE: "le", ast.Gt: "gt", ast.GtE: "ge"},
    **{ast.USub: "neg", ast.Invert: "bitwise_not"},
}
RING_SIGNS: dict[type, str] = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*"}
INT_SIGNS = RING_SIGNS | {ast.FloorDiv: "/", ast.Mod: "%"}
FLOAT_SIGNS = RING_SIGNS | {ast.Div: "/"}
COMPARISONS: dict[type, str] = {
    **{ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<"},
    **{ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="},
}
CODES = ("ScalarType", "Device", "MemoryFormat", "Layout")


def refusal(operator: ast.AST, *operands: Value) -> TableError:
    kinds = " and ".join(operand.type for operand in operands)
    return TableError(f"a formula has no operator {type(operator).__name__} for {kinds}")


def int_arithmetic(writer: Writer, left: str, sign: str, right: str) -> Value:
    return writer.computed("int", "c10i_int_arithmetic", left, f"'{sign}'", right)


def arithmetic(writer: Writer, operator: ast.operator, left: Value, right: Value) -> Value:
    if left.is_list and isinstance(operator, ast.Add) and right.is_list:
        return joined(writer, [left, right])
    if left.is_list and isinstance(operator, ast.Mult):
        return repeated(writer, left, writer.converted(right, "int"))
    kinds = {left.type, right.type}
    if "Scalar" in kinds and "float" not in kinds and type(operator) in RING_SIGNS:
        first, second = (writer.converted(each, "Scalar").code for each in (left, right))
        sign = f"'{RING_SIGNS[type(operator)]}'"
        return writer.computed("Scalar", "c10i_scalar_arithmetic", first, sign, second)
    if "Scalar" in kinds and "float" not in kinds and isinstance(operator, ast.Pow):
        raise refusal(operator, left, right)
    left, right = writer.number(left), writer.number(right)
    are_ints = "float" not in (left.type, right.type)
    if are_ints and type(operator) in INT_SIGNS:
        return int_arithmetic(writer, left.code, INT_SIGNS[type(operator)], right.code)
    if type(operator) in FLOAT_SIGNS:
        sign = FLOAT_SIGNS[type(operator)]
        return Value(f"((double){left.code} {sign} (double){right.code})", "float")
    if isinstance(operator, ast.Pow) and not are_ints:
        return Value(f"pow((double){left.code}, (double){right.code})", "float")
    raise refusal(operator, left, right)


def negated(condition: Value) -> Value:
    known = {"true": "false", "false": "true"}
    return Value(known.get(condition.code, f"(!{condition.code})"), "bool")


def truth(writer: Writer, condition: Value) -> Value:
    """A bool, or None, which is false."""
    if condition.type == "bool" and condition.optional:
        return Value(f"(!{condition.is_absent} && {condition.as_present().code})", "bool")
    return writer.converted(condition, "bool")


def equality(writer: Writer, left: Value, right: Value) -> Value | None:
    """For what has no order: some types, and whatever may be None."""
    if left.type == right.type == "str":
        return Value(f"c10i_is_text({left.code}, {right.code})", "bool")
    if left.type == right.type and left.type in CODES:
        return Value(f"({left.code} == {right.code})", "bool")
    if left.optional or right.optional:
        present = comparison(writer, ast.Eq(), left.as_present(), right.as_present()).code
        either, both = (f"{left.is_absent} {sign} {right.is_absent}" for sign in ("||", "&&"))
        return Value(f"(({either}) ? ({both}) : {present})", "bool")
    if left.type == right.type == "int[]":
        return Value(f"c10i_same_ints({left.code}, {right.code})", "bool")
    return None


def comparison(writer: Writer, operator: ast.cmpop, left: Value, right: Value) -> Value:
    if isinstance(operator, (ast.In, ast.NotIn)):
        found = writer.variable(Value("", "bool"))
        with each_item(writer, right) as item:
            writer.emit(f"{found.code} |= {comparison(writer, ast.Eq(), left, item).code};")
        return found if isinstance(operator, ast.In) else negated(found)
    if isinstance(operator, (ast.Eq, ast.NotEq)) and (equal := equality(writer, left, right)):
        return equal if isinstance(operator, ast.Eq) else negated(equal)
    if type(operator) not in COMPARISONS or not {left.type, right.type} <= {*NUMBERS, "Scalar"}:
        raise refusal(operator, left, right)
    left, right = writer.number(left), writer.number(right)
    return Value(f"({left.code} {COMPARISONS[type(operator)]} {right.code})", "bool")


def length_of(writer: Writer, items: Value) -> str:
    listed = writer.header_of(items) if items.item_type == "Tensor" else items
    return f"{writer.present(listed).code}.count"


def item_of(writer: Writer, items: Value, position: str) -> Value:
    """The position has been checked. An item of `Tensor?[]` may be None."""
    code = f"{writer.data_of(items).code}.items[{position}]"
    optional = items.item_type in ("Tensor", "Header")
    return Value(code, items.item_type, optional, origin=items.origin)


@contextmanager
def counting(writer: Writer, count: str) -> Iterator[str]:
    turn = writer.new_name()
    with writer.braces(f"for (int64_t {turn} = 0; {turn} < {count}; {turn}++)"):
        yield turn


@contextmanager
def each_item(writer: Writer, items: Value) -> Iterator[Value]:
    with counting(writer, length_of(writer, items)) as turn:
        yield item_of(writer, items, turn)


class ListBuilder:
    """A new list in a slot. Its type is known only when all the items have been compiled."""

    def __init__(self, writer: Writer, capacity: str) -> None:
        self.writer, self.capacity = writer, capacity
        (self.slot,) = writer.new_slots()
        self.creation = writer.gap()
        self.additions: list[tuple[Value, Callable[[Value], None]]] = []

    def append(self, item: Value) -> None:
        writer, place = self.writer, self.writer.gap()

        def write(kind: Value) -> None:
            with writer.filling(place):
                code = writer.converted(item, kind.type, kind.type == "Tensor").code
                c_type = c_types.LIST_ITEMS[kind.type][0]
                writer.emit(f"c10i_append_item(&{self.slot}, ({c_type}[]){{{code}}});")

        self.additions.append((item, write))

    def finish(self) -> Value:
        items = [item for item, _ in self.additions]
        kind = item_type(items)
        with self.writer.filling(self.creation):
            tag = f"C10L_TAG_{c_types.C_TYPES[kind.type].enum}_LIST"
            self.writer.check(f"c10i_hold_list(&{self.slot}, {tag}, {self.capacity})")
        for _, write in self.additions:
            write(kind)
        return replace(held(self.slot, f"{kind.type}[]"), origin=choice_among(items))


def item_type(items: list[Value]) -> Value:
    kind = common_type(items)
    if kind.type not in c_types.LIST_ITEMS:
        raise TableError(f"a formula has no lists of {kind.type}")
    return kind


def displayed(writer: Writer, items: list[Value]) -> Value:
    """[a, b], which needs no memory of its own. An empty one is of ints."""
    kind = item_type(items).type if items else "int"
    codes = ", ".join(writer.converted(item, kind, kind == "Tensor").code for item in items)
    array = f"({c_types.LIST_ITEMS[kind][0]}const[]){{{codes or 0}}}"
    result = Value("", f"{kind}[]", origin=choice_among(items))
    return writer.variable(result, f"{{{array}, {len(items)}}}")


def joined(writer: Writer, lists: list[Value]) -> Value:
    builder = ListBuilder(writer, " + ".join(length_of(writer, items) for items in lists))
    for items in lists:
        with each_item(writer, items) as item:
            builder.append(item)
    return builder.finish()


def repeated(writer: Writer, items: Value, times: Value) -> Value:
    count = length_of(writer, items)
    total = int_arithmetic(writer, count, "*", f"c10i_max({times.code}, 0)")
    builder = ListBuilder(writer, total.code)
    with counting(writer, total.code) as turn:
        builder.append(item_of(writer, items, f"{turn} % {count}"))
    return builder.finish()


def sliced(writer: Writer, items: Value, start: Value | None, stop: Value | None) -> Value:
    """A part of the list's own memory."""
    count = length_of(writer, items)
    first, last = (
        f"c10i_clamp_bound({writer.converted(bound, 'int').code}, {count})" if bound else otherwise
        for bound, otherwise in ((start, "0"), (stop, count))
    )
    code = f"{{{writer.data_of(items).code}.items + {first}, c10i_max({last} - {first}, 0)}}"
    return writer.variable(replace(items, optional=False), code)


def if_statement(writer: Writer, condition: Value) -> str:
    return f"if {enclosed(truth(writer, condition).code)}"
