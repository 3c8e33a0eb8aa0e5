"""The typed values of a formula, and the C function that they are computed in."""

from collections import ChainMap
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

import c_types
from formula_precision import SELECTORS, Origin, Role
from schema import Param, TableError

NUMBERS = ("bool", "int", "float")  # each converts to those after it

# Beyond those of schemas. A Header is a tensor whose data is not saved, and may not be read.
OTHER_C_TYPES = {
    "Header": "const c10l_tensor *",
    "Header[]": "c10l_tensors ",
    "Step": "const c10i_backward_step *",
    "None": "c10l_tensor *",
}


@dataclass(frozen=True)
class Value:
    """A C expression that has no effect and cannot fail."""

    code: str
    type: str  # as in a schema, with [] for a list; or a key of OTHER_C_TYPES
    optional: bool = False
    name: str = "a value"  # for messages
    saved_bit: int | None = None  # for a tensor that a derivative may read: its bit in c10i_reads
    slot: str = ""  # for a tensor with no name: the slot to empty once an op has taken it
    origin: Origin | None = field(default=None, compare=False)  # of a tensor, or of a list's

    @property
    def is_list(self) -> bool:
        return self.type.endswith("[]")

    @property
    def item_type(self) -> str:
        if not self.is_list:
            raise TableError(f"expected a list, not {self.type}")
        return self.type.removesuffix("[]")

    @property
    def c_type(self) -> str:
        return OTHER_C_TYPES.get(self.type) or c_types.member_type(self.as_param())

    def as_param(self) -> Param:
        return Param(self.type.removesuffix("[]"), is_list=self.is_list, optional=self.optional)

    def as_present(self) -> "Value":
        is_struct = self.optional and self.type in NUMBERS
        return replace(self, code=self.code + ".value" * is_struct, optional=False)

    @property
    def is_absent(self) -> str:
        """The C condition that it is None."""
        if self.type == "None" or not self.optional:
            return c_types.constant(self.type == "None")
        if self.is_list:
            return f"(!{self.code}.items)"
        if self.type in NUMBERS:
            return f"(!{self.code}.present)"
        if self.type == "Scalar":
            return f"({self.code}.kind == C10L_SCALAR_NONE)"
        absent = c_types.C_TYPES["Tensor" if self.type == "Header" else self.type].absent
        return f"({self.code} == {absent})"


Names = ChainMap[str, Value]
NONE = Value("C10L_NONE", "None")


def value_for(param: Param, code: str) -> Value:
    return Value(code, param.type + "[]" * param.is_list, param.optional, f"'{param.name}'")


def parameter(param: Param, numbers: list[str]) -> Value:
    """As a formula sees it. `numbers` are the tensor parameters that also take a number."""
    role = Role.EXACT if param.name in SELECTORS else Role.PARAMETER
    origin = Origin(role, may_be_number=param.name in numbers)
    return replace(value_for(param, f"args->{param.name}"), origin=origin)


def origins_of(values: list[Value]) -> list[Origin]:
    tensors = [value for value in values if value.type.startswith("Tensor")]
    return [value.origin or Origin(Role.PARAMETER) for value in tensors]


def choice_among(values: list[Value]) -> Origin:
    inputs = origins_of(values)
    return Origin(Role.CHOICE, inputs, any(origin.may_be_number for origin in inputs))


def literal(constant: object) -> Value:
    if constant is None:
        return NONE
    if not isinstance(constant, (bool, int, float, str)):
        raise TableError(f"a formula has no constants like {constant!r}")
    return Value(c_types.constant(constant), type(constant).__name__)


def held(slot: str, kind: str, may_be_none: bool = False) -> Value:
    """What a slot holds."""
    if kind == "Tensor":
        return Value(f"c10i_held_tensor(&{slot})" if may_be_none else f"{slot}.tensor", kind)
    if kind == "Scalar":
        return Value(f"c10i_scalar_of(&{slot})", kind)
    value = Value("", kind)
    if value.is_list:
        items = f"{slot}.{c_types.LIST_ITEMS[value.item_type][1]}"
        return replace(value, code=f"({value.c_type}){{{items}, {slot}.count}}")
    return replace(value, code=f"({value.c_type}){slot}.{c_types.C_TYPES[kind].member}")


def boxed(value: Value) -> str:
    """A c10l_value that borrows from a value that is there, or from an optional tensor."""
    if value.is_list:
        tag, member = c_types.C_TYPES[value.item_type].enum, c_types.LIST_ITEMS[value.item_type][1]
        contents = f".count = (int32_t){value.code}.count, .{member} = {value.code}.items"
        return f"(c10l_value){{.tag = C10L_TAG_{tag}_LIST, {contents}}}"
    kind = c_types.C_TYPES[value.type]
    code = f"(c10l_scalar[]){{{value.code}}}" if value.type == "Scalar" else value.code
    return f"(c10l_value){{.tag = C10L_TAG_{kind.enum}, .{kind.member} = {code}}}"


def common_type(values: list[Value]) -> Value:
    """A value with no code, of a type that they all convert to."""
    kinds = {value.type for value in values} - {"None"}
    optional = any(value.optional or value.type == "None" for value in values)
    if len(kinds) <= 1:
        return Value("", next(iter(kinds), "Tensor"), optional)
    if kinds <= {*NUMBERS, "Scalar"} and "bool" not in kinds:
        return Value("", "Scalar", optional)  # which remembers whether it was an int
    raise TableError(f"the types {sorted(kinds)} do not go together")


@dataclass
class Block:
    """Lines of C, places that are filled later, and lines that depend on the whole formula."""

    depth: int
    parts: list["str | Block | Callable[[], str]"]

    def lines(self) -> Iterator[str]:
        for part in self.parts:
            if isinstance(part, Block):
                yield from part.lines()
            elif line := part if isinstance(part, str) else part():
                yield "    " * self.depth + line


class Writer:
    """Writes the statements of one C function, which has its slots in the array `held`."""

    def __init__(self) -> None:
        self.whole = self.current = Block(1, [])
        self.name_count = self.slot_count = 0
        self.reads_data = self.reads_layout = 0

    def emit(self, line: str | Callable[[], str]) -> None:
        self.current.parts.append(line)

    def check(self, call: str) -> None:
        self.emit(checked(call))

    def gap(self, deeper: int = 0) -> Block:
        """Leaves a place here, for `filling`."""
        block = Block(self.current.depth + deeper, [])
        self.current.parts.append(block)
        return block

    @contextmanager
    def filling(self, block: Block) -> Iterator[None]:
        outer, self.current = self.current, block
        yield
        self.current = outer

    @contextmanager
    def braces(self, opening: str) -> Iterator[None]:
        self.emit(f"{opening} {{".lstrip())
        with self.filling(self.gap(deeper=1)):
            yield
        self.emit("}")

    def new_name(self) -> str:
        self.name_count += 1
        return f"v{self.name_count}"

    def new_slots(self, count: int = 1) -> list[str]:
        """Adjacent ones."""
        self.slot_count += count
        return [f"held[{i}]" for i in range(self.slot_count - count, self.slot_count)]

    def variable(self, model: Value, code: str = "{0}") -> Value:
        name = self.new_name()
        self.emit(f"{model.c_type}{name} __attribute__((unused)) = {code};")
        return Value(name, model.type, model.optional, model.name, origin=model.origin)

    def computed(self, kind: str, function: str, *args: str) -> Value:
        """The result of a C function that can fail, and so stores it through its first argument."""
        result = self.variable(Value("", kind))
        self.check(f"{function}({', '.join([f'&{result.code}', *args])})")
        return result

    def data_of(self, value: Value) -> Value:
        if value.saved_bit is not None:
            self.reads_data |= 1 << value.saved_bit
        return replace(value, saved_bit=None)

    def header_of(self, value: Value) -> Value:
        if not value.type.startswith(("Tensor", "Header")):
            raise TableError(f"expected a tensor, not {value.type}")
        if value.saved_bit is not None:
            self.reads_layout |= 1 << value.saved_bit
        return replace(value, type=value.type.replace("Tensor", "Header"), saved_bit=None, slot="")

    def present(self, value: Value) -> Value:
        """As in Python, to use None as anything else is an error when it happens."""
        if not value.optional:
            return value
        self.emit(f"if {enclosed(value.is_absent)}")
        self.emit(f"    return c10i_fail_absent({c_types.constant(value.name)});")
        return value.as_present()

    def number(self, value: Value) -> Value:
        """As a bool, an int or a float. A Scalar is a float."""
        value = self.present(value)
        if value.type == "Scalar":
            return self.computed("float", "c10i_builtin_real", value.code)
        if value.type not in NUMBERS:
            raise TableError(f"expected a number, not {value.type}")
        return value

    def converted(self, value: Value, kind: str, optional: bool = False) -> Value:
        value = self.data_of(value)
        wanted = Value("", kind, optional, value.name)
        if value.type == "None" and optional:
            absent = c_types.absent_member(wanted.as_param())
            return replace(wanted, code=f"({wanted.c_type}){absent}")
        if value.type == kind and value.optional and optional:
            return value
        if value.optional and optional:
            return self.converted_if_present(value, wanted)
        result = self.converted_value(self.present(value), kind)
        if optional and kind in NUMBERS:
            return replace(wanted, code=f"({wanted.c_type}){{true, {result.code}}}")
        return replace(result, optional=optional)

    def converted_if_present(self, value: Value, wanted: Value) -> Value:
        if (value.type, wanted.type) == ("int", "int[]"):
            present = f"{value.code}.present"
            items = f"{present} ? (const int64_t[]){{{value.code}.value}} : NULL"
            return replace(wanted, code=f"(c10l_ints){{{items}, {present}}}")
        result = self.variable(wanted, self.converted(NONE, wanted.type, optional=True).code)
        with self.braces(f"if (!{value.is_absent})"):
            inner = self.converted(self.present(value), wanted.type, optional=True)
            self.emit(f"{result.code} = {inner.code};")
        return result

    def converted_value(self, value: Value, kind: str) -> Value:
        if value.type == kind:
            return value
        if kind == "Scalar" and value.type in NUMBERS:
            macro = {"bool": "TRUTH", "int": "INT", "float": "FLOAT"}[value.type]
            return Value(f"(*C10L_{macro}(({value.code})))", kind)
        if kind == "Tensor" and value.type in (*NUMBERS, "Scalar"):
            (slot,) = self.new_slots()
            name = "number" if value.type == "Scalar" else value.type
            self.check(f"c10i_hold_{name}(&{slot}, {value.code})")
            return replace(held(slot, kind), slot=slot, origin=Origin(Role.EXACT, [], True))
        if kind == "float" and value.type in (*NUMBERS, "Scalar"):
            return Value(f"(double){self.number(value).code}", kind)
        if (value.type, kind) == ("bool", "int"):
            return Value(f"(int64_t){value.code}", kind)
        if (value.type, kind) == ("int", "int[]"):
            return Value(f"(c10l_ints){{(const int64_t[]){{{value.code}}}, 1}}", kind)
        if value.type == "Tensor" and kind == "Header":
            return self.header_of(value)
        raise TableError(f"expected {kind}, not {value.type}")


def checked(call: str) -> str:
    """The parentheses keep the commas of a compound literal from the macro."""
    return f"C10I_TRY(({call}));"


def enclosed(condition: str) -> str:
    """In one pair of parentheses, since clang warns of a second pair around a comparison."""
    depth = 0
    for position, character in enumerate(condition):
        depth += (character == "(") - (character == ")")
        if depth == 0 and position < len(condition) - 1:
            return f"({condition})"
    return condition if condition.startswith("(") else f"({condition})"
