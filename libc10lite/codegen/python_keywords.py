"""How a schema's parameters look in Python, and the keywords that PyTorch takes beyond them."""

import keyword
from dataclasses import dataclass, replace

from op_table import Row, out_form
from schema import Op, Param

NUMPY_NAMES = {"dim": "axis", "keepdim": "keepdims"}
MISSING = "_as.MISSING"
ANNOTATIONS = {
    "Tensor": "Tensor",
    "Scalar": "Number | Tensor",
    "ScalarType": "DType",
    "Device": "DeviceLike",
    "Generator": "Generator",
    "MemoryFormat": "_options.memory_format",
    "Layout": "_options.layout",
}
NAMED_DEFAULTS = {
    "ScalarType": "BY_NAME[{!r}]",
    "MemoryFormat": "_options.memory_format.{}",
    "Layout": "_options.layout.{}",
}


@dataclass(frozen=True)
class Keyword:
    name: str
    annotation: str
    default: str = "None"

    def __str__(self) -> str:
        return f"{self.name}: {self.annotation} = {self.default}"

    @property
    def is_given(self) -> str:
        return f"{self.name} is not {self.default}"


FACTORY_OPTIONS = [
    Keyword("layout", "_options.layout | None"),
    Keyword("requires_grad", "_b.bool", "False"),
    Keyword("pin_memory", "_b.bool", "False"),
]
MEMORY_FORMAT = Keyword("memory_format", "_options.memory_format | None")


def python_name(name: str) -> str:
    return "input" if name == "self" else name + "_" * keyword.iskeyword(name)


def annotation(row: Row, param: Param) -> str:
    text = ANNOTATIONS.get(param.type, f"_b.{param.type}")
    if param.is_list:
        item = f"{text} | None" if param.optional_items else text
        text = f"Sequence[{item}]" + f" | {text}" * takes_one_for_a_list(param)
    takes_number = param.name in row.numbers and not param.written
    return text + " | Number" * takes_number + " | None" * takes_none(param)


def takes_none(param: Param) -> bool:
    """As in PyTorch, None also stands for an empty default, as in `int[2] stride=[]`."""
    return param.optional or (param.length > 0 and param.default == "[]")


def takes_one_for_a_list(param: Param) -> bool:
    return param.type == "int" or (param.length > 0 and param.type != "Tensor")


def python_default(op: Op, param: Param) -> str | None:
    if param.default is None:
        return MISSING if param in renamed_params(op) else None
    value = param.default_value
    if isinstance(value, tuple) and takes_one_for_a_list(param):
        value = value[0] if value and value == value[:1] * max(param.length, 1) else value
    if isinstance(value, str) and param.type in NAMED_DEFAULTS:
        return NAMED_DEFAULTS[param.type].format(value)
    return repr(value)


def renamed_params(op: Op) -> list[Param]:
    """Those that also go by NumPy's name. A required one must be last, to be given a default."""
    required = [param for param in op.params if param.default is None]
    return [p for p in op.params if p.name in NUMPY_NAMES and p not in required[:-1]]


def numpy_keyword(row: Row, param: Param) -> Keyword:
    return Keyword(NUMPY_NAMES[param.name], annotation(row, replace(param, optional=True)))


def out_form_of(row: Row, op: Op) -> Op | None:
    return out_form(op) if op.form == "plain" and "out" in row.forms else None


def out_keywords(row: Row, op: Op) -> list[Keyword]:
    if out_form_of(row, op) is None:
        return []
    return [Keyword("out", f"{'Tensor' if len(op.results) == 1 else 'Sequence[Tensor]'} | None")]


def options(row: Row, op: Op) -> list[Keyword]:
    """Those that _options.make_with applies to the op's result, unless the schema has them."""
    keywords = {param.name for param in op.params if param.keyword_only}
    takes_format = row.memory_format or op.name.endswith("_like")
    usual = FACTORY_OPTIONS * ({"dtype", "device"} <= keywords) + [MEMORY_FORMAT] * takes_format
    return [option for option in usual if option.name not in keywords]
