"""How each type of a schema, and each default, is spelled in C."""

import math
from typing import NamedTuple

from schema import Param, TableError


class CType(NamedTuple):
    name: str  # of a value, as a struct's member has it
    enum: str  # what follows C10L_TYPE_ and C10L_TAG_
    member: str  # of c10l_value
    absent: str = ""  # the value that stands for None, if there is one
    list: str = ""  # the struct for a list of them


C_TYPES = {
    "Tensor": CType("c10l_tensor *", "TENSOR", "tensor", "C10L_NONE", "c10l_tensors "),
    "Scalar": CType("c10l_scalar ", "SCALAR", "scalar", "", "c10l_scalars "),
    "int": CType("int64_t ", "INT", "integer", "", "c10l_ints "),
    "float": CType("double ", "FLOAT", "real", "", "c10l_floats "),
    "bool": CType("bool ", "BOOL", "integer", "", "c10l_ints "),
    "str": CType("const char *", "STRING", "string", "NULL"),
    "ScalarType": CType("c10l_dtype ", "DTYPE", "integer", "C10L_DTYPE_AUTO"),
    "Device": CType("c10l_device ", "DEVICE", "integer", "C10L_DEVICE_AUTO"),
    "Generator": CType("c10l_generator *", "GENERATOR", "generator", "C10L_DEFAULT_GENERATOR"),
    "MemoryFormat": CType(
        "c10l_memory_format ", "MEMORY_FORMAT", "integer", "C10L_MEMORY_FORMAT_AUTO"
    ),
    "Layout": CType("c10l_layout ", "LAYOUT", "integer", "C10L_LAYOUT_AUTO"),
}
OPTIONAL_STRUCTS = {
    "int": "c10l_optional_int ",
    "bool": "c10l_optional_int ",
    "float": "c10l_optional_float ",
}
# For each type of list: its items' C type, and the member of c10l_value that points to them.
LIST_ITEMS = {
    "Tensor": ("c10l_tensor *", "tensors"),
    "Scalar": ("c10l_scalar ", "scalar"),
    "int": ("int64_t ", "integers"),
    "float": ("double ", "reals"),
    "bool": ("int64_t ", "integers"),
}


def is_optional_struct(param: Param) -> bool:
    return param.optional and not param.is_list and param.type in OPTIONAL_STRUCTS


def member_type(param: Param) -> str:
    if is_optional_struct(param):
        return OPTIONAL_STRUCTS[param.type]
    return C_TYPES[param.type].list if param.is_list else C_TYPES[param.type].name


def parameter(param: Param) -> str:
    """A list is a pointer and a count. A Scalar, and a number that may be absent, is a pointer."""
    if param.is_list:
        item = LIST_ITEMS[param.type][0]
        items = f"{item}const *" if param.type == "Tensor" else f"const {item}*"
        return f"{items}{param.name}, int64_t {param.name}_count"
    name = C_TYPES[param.type].name
    by_pointer = param.type == "Scalar" or is_optional_struct(param)
    return (f"const {name}*" if by_pointer else name) + param.name


def member_from_parameter(param: Param) -> str:
    if param.is_list:
        return f"{{{param.name}, {param.name}_count}}"
    if param.type == "Scalar":
        return f"{param.name} ? *{param.name} : (c10l_scalar){{0}}"
    if is_optional_struct(param):
        return f"{{{param.name} != NULL, {param.name} ? *{param.name} : 0}}"
    return param.name


def constant(value: bool | int | float | str) -> str:
    if isinstance(value, str):
        plain = set(range(32, 127)) - set(b'"\\?')
        return '"' + "".join(chr(x) if x in plain else f"\\{x:03o}" for x in value.encode()) + '"'
    if isinstance(value, float) and not math.isfinite(value):
        return "(double)NAN" if math.isnan(value) else f"(double){'-' * (value < 0)}INFINITY"
    if isinstance(value, int) and not -(2**63) < value < 2**63:
        if value != -(2**63):
            raise TableError(f"{value} does not fit in 64 bits")
        return "INT64_MIN"
    return repr(value).lower()


def default_items(param: Param, items: tuple[bool | int | float, ...]) -> str:
    values = ", ".join(map(constant, items))
    item = LIST_ITEMS[param.type][0]
    return f"({item}const[]){{{values or ('{0}' if param.type == 'Scalar' else 0)}}}"


def single_default(param: Param) -> tuple[CType, str]:
    """The type of a default that is no list, which for a Scalar is its kind's, and its text."""
    value = param.default_value
    assert value is not None
    assert not isinstance(value, tuple)
    if param.type == "Device" and value != "cpu":
        raise TableError(f"a row's default device is None or 'cpu', not {value!r}")
    kind = C_TYPES[type(value).__name__ if param.type == "Scalar" else param.type]
    is_named = isinstance(value, str) and param.type != "str"
    return kind, f"C10L_{str(value).upper()}" if is_named else constant(value)


def boxed_default(param: Param) -> str:
    if param.default in (None, "None"):
        return "{0}"
    if isinstance(items := param.default_value, tuple):
        tag, member = C_TYPES[param.type].enum, LIST_ITEMS[param.type][1]
        contents = f".count = {len(items)}, .{member} = {default_items(param, items)}"
        return f"{{.tag = C10L_TAG_{tag}_LIST, {contents}}}"
    kind, text = single_default(param)
    return f"{{.tag = C10L_TAG_{kind.enum}, .{kind.member} = {text}}}"


def absent_member(param: Param) -> str:
    return (not param.is_list and C_TYPES[param.type].absent) or "{0}"


def member_from_default(param: Param) -> str:
    if param.default == "None":
        return absent_member(param)
    if isinstance(items := param.default_value, tuple):
        return f"{{{default_items(param, items)}, {len(items)}}}"
    kind, text = single_default(param)
    if param.type == "Scalar":
        return f"{{.kind = C10L_SCALAR_{kind.enum}, .{kind.member} = {text}}}"
    return f"{{true, {text}}}" if is_optional_struct(param) else text


def descriptor(param: Param) -> str:
    """The c10l_param that describes it at run time."""
    flags = {
        "OPTIONAL": param.optional,
        "LIST": param.is_list,
        "OPTIONAL_ITEMS": param.optional_items,
        "KEYWORD_ONLY": param.keyword_only,
        "HAS_DEFAULT": param.default is not None,
        "WRITTEN": param.written,
        "SYMBOLIC": param.symbolic,
    }
    flag_text = " | ".join(f"C10L_PARAM_{name}" for name, is_set in flags.items() if is_set)
    alias = f"'{param.alias}'" if param.alias else "0"
    return (
        f'{{"{param.name}", C10L_TYPE_{C_TYPES[param.type].enum}, {flag_text or 0}, {alias}, '
        f"{param.length}, {boxed_default(param)}}}"
    )
