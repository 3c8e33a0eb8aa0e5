"""The typed values of a formula, and the conversions between them."""

from dataclasses import dataclass

import c_types
from op_table import Param, TableError

NUMBERS = ("bool", "int", "float", "Scalar")
C_TYPES = {
    "Tensor": "c10l_tensor *",
    "Layout": "const c10l_tensor *",
    "Tensor[]": "c10l_tensors ",
    "Layout[]": "c10l_tensors ",
    "Step": "const c10i_step *",
    "Scalar": "c10l_scalar ",
    "int": "int64_t ",
    "int?": "c10l_optional_int ",
    "int[]": "c10l_ints ",
    "float": "double ",
    "float?": "c10l_optional_float ",
    "bool": "bool ",
    "str": "const char *",
    "ScalarType": "c10l_dtype ",
    "Device": "c10l_device ",
    "Generator": "c10l_generator *",
}
IS_ABSENT = {
    "Tensor": "({} == C10L_NONE)",
    "Scalar": "({}.kind == C10L_SCALAR_NONE)",
    "int?": "(!{}.present)",
    "float?": "(!{}.present)",
    "int[]": "(!{}.items)",
    "str": "(!{})",
    "ScalarType": "({} == C10L_DTYPE_AUTO)",
}


@dataclass(frozen=True)
class Value:
    """A C expression that has no effect and cannot fail."""

    code: str
    type: str  # a key of C_TYPES, or "None"
    saved_bit: int | None = None  # for an argument or result of the op: its bit in c10i_reads


def type_of(param: Param) -> str:
    if param.is_list:
        return f"{param.type}[]"
    return param.type + "?" * (param.optional and param.type in ("int", "float"))


def as_number(value: Value) -> Value:
    """As an int, a float or a bool. An optional one must be known to be there."""
    if value.type in ("int?", "float?"):
        return Value(f"{value.code}.value", value.type[:-1])
    if value.type == "Scalar":
        return Value(f"c10i_real_part({value.code})", "float")
    if value.type not in NUMBERS:
        raise TableError(f"expected a number, not {value.type}")
    return value


def as_scalar(value: Value) -> str:
    if value.type == "Scalar":
        return value.code
    number = as_number(value)
    macro = {"bool": "TRUTH", "int": "INT", "float": "FLOAT"}[number.type]
    return f"*C10L_{macro}({number.code})"


def converted(value: Value, wanted: str) -> str:
    """The code of the value as another type that is no tensor."""
    if value.type == wanted:
        return value.code
    if value.type == "None":
        absent = c_types.ABSENT.get(wanted, "NULL" if wanted == "str" else "")
        return absent or f"({C_TYPES[wanted]}){{0}}"
    if wanted == "Scalar":
        return as_scalar(value)
    if wanted == "int[]" and value.type == "int?":
        present = f"{value.code}.present"
        return f"(c10l_ints){{{present} ? &{value.code}.value : NULL, {present}}}"
    if wanted == "int[]" and value.type == "int":
        return f"(c10l_ints){{(const int64_t[]){{{value.code}}}, 1}}"
    if wanted in ("int?", "float?"):
        return f"({C_TYPES[wanted]}){{true, {converted(value, wanted[:-1])}}}"
    if wanted == "float":
        return f"(double){as_number(value).code}"
    if wanted == "int" and as_number(value).type != "float":
        return as_number(value).code
    raise TableError(f"expected {wanted}, not {value.type}")
