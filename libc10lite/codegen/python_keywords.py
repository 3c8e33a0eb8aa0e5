"""Keywords that PyTorch's Python functions take beyond what the schema says."""

from dataclasses import dataclass

from op_table import Op, Param, Row

NUMPY_NAMES = {"dim": "axis", "keepdim": "keepdims"}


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


def options(row: Row, op: Op) -> list[Keyword]:
    """Those that _options.make_with applies to the op's result."""
    keywords = {param.name for param in op.params if param.keyword_only}
    takes_format = row.memory_format or op.name.endswith("_like")
    return FACTORY_OPTIONS * ({"dtype", "device"} <= keywords) + [MEMORY_FORMAT] * takes_format


def renamed_params(op: Op) -> list[Param]:
    """Those that also go by NumPy's name. A required one must be last, to be given a default."""
    required = [param for param in op.params if param.default is None]
    return [p for p in op.params if p.name in NUMPY_NAMES and p not in required[:-1]]
