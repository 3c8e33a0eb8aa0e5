"""How each type of a schema is spelled in C."""

from op_table import Param, TableError

# A type as a struct member and as a function's parameter, then the same when it is optional.
SPELLINGS = {
    "Tensor": ("c10l_tensor *", "c10l_tensor *", "c10l_tensor *", "c10l_tensor *"),
    "Scalar": ("c10l_scalar ", "const c10l_scalar *", "c10l_scalar ", "const c10l_scalar *"),
    "int": ("int64_t ", "int64_t ", "c10l_optional_int ", "const int64_t *"),
    "float": ("double ", "double ", "c10l_optional_float ", "const double *"),
    "bool": ("bool ", "bool ", "", ""),
    "str": ("const char *",) * 4,
    "ScalarType": ("c10l_dtype ",) * 4,
    "Device": ("c10l_device ",) * 4,
    "Generator": ("c10l_generator *",) * 4,
}
ENUM_NAMES = {"str": "STRING", "ScalarType": "DTYPE"}
ABSENT = {
    "Tensor": "C10L_NONE",
    "ScalarType": "C10L_DTYPE_AUTO",
    "Device": "C10L_DEVICE_AUTO",
    "Generator": "C10L_DEFAULT_GENERATOR",
}


def spelling(param: Param, as_parameter: bool) -> str:
    spelled = SPELLINGS[param.type][2 * param.optional + as_parameter]
    if not spelled:
        raise TableError(f"a built-in op cannot take {param}")
    return spelled


def member(param: Param) -> str:
    if param.is_list:
        return f"c10l_{param.type.lower()}s {param.name}"
    return spelling(param, as_parameter=False) + param.name


def parameter(param: Param) -> str:
    if param.is_list:
        items = "c10l_tensor *const *" if param.type == "Tensor" else "const int64_t *"
        return f"{items}{param.name}, int64_t {param.name}_count"
    return spelling(param, as_parameter=True) + param.name


def member_from_parameter(param: Param) -> str:
    if param.is_list:
        return f"{{{param.name}, {param.name}_count}}"
    if param.type == "Scalar":
        return f"{param.name} ? *{param.name} : (c10l_scalar){{0}}"
    if param.optional and param.type in ("int", "float"):
        return f"{{{param.name} != NULL, {param.name} ? *{param.name} : 0}}"
    return param.name


def literal(param: Param) -> tuple[str, str, str]:
    """A default's tag, the member of c10l_value that holds it, and its text in C."""
    text = param.default
    assert text is not None
    if text in ("True", "False"):
        return "BOOL", "integer", text.lower()
    if param.is_list:
        return "INT_LIST", "integers", f"(const int64_t[]){{{text[1:-1] or 0}}}"
    if param.type == "str":
        return "STRING", "string", f'"{text[1:-1]}"'
    if param.type == "float" or not text.lstrip("-").isdigit():
        return "FLOAT", "real", repr(float(text))
    return "INT", "integer", text


def default_count(param: Param) -> int:
    return 0 if not param.is_list or param.default == "[]" else str(param.default).count(",") + 1


def boxed_default(param: Param) -> str:
    if param.default in (None, "None"):
        return "{0}"
    tag, name, text = literal(param)
    return f"{{.tag = C10L_TAG_{tag}, .count = {default_count(param)}, .{name} = {text}}}"


def member_from_default(param: Param) -> str:
    if param.default == "None":
        return ABSENT.get(param.type, "NULL" if param.type == "str" else "{0}")
    tag, name, text = literal(param)
    if param.is_list:
        return f"{{{text}, {default_count(param)}}}"
    if param.type == "Scalar":
        return f"{{.kind = C10L_SCALAR_{tag}, .{name} = {text}}}"
    return f"{{true, {text}}}" if param.optional and param.type != "str" else text


def descriptor(param: Param) -> str:
    """The c10l_param that describes it at run time."""
    flags = {
        "OPTIONAL": param.optional,
        "LIST": param.is_list,
        "OPTIONAL_ITEMS": param.optional_items,
        "KEYWORD_ONLY": param.keyword_only,
        "HAS_DEFAULT": param.default is not None,
        "WRITTEN": param.written,
    }
    flag_text = " | ".join(f"C10L_PARAM_{name}" for name, is_set in flags.items() if is_set)
    type_name = ENUM_NAMES.get(param.type, param.type.upper())
    alias = f"'{param.alias}'" if param.alias else "0"
    return (
        f'{{"{param.name}", C10L_TYPE_{type_name}, {flag_text or 0}, {alias}, 0, '
        f"{boxed_default(param)}}}"
    )
