"""The generated Python modules: two with the functions and methods, and those of the namespaces."""

from collections.abc import Iterator

from op_table import NAMESPACES, Row, Table, inplace_form
from python_functions import (
    function,
    has_result_class,
    indented,
    operator_methods,
    result_class,
    result_class_definition,
    spread_function,
    takes_sizes_one_by_one,
)
from python_overloads import chooser
from python_signatures import Names, Signature, is_plain, python_names
from schema import Op

OPENING = '''\
"""Generated from the op table. Do not edit."""
# mypy: disable-error-code="overload-overlap, overload-cannot-match, no-overload-impl"

from __future__ import annotations

from builtins import bool as _bool
from builtins import int as _int
from builtins import str as _str
from collections.abc import Sequence
from functools import partial
from math import inf, nan
from typing import TYPE_CHECKING, Any, NamedTuple, Self, overload

from ._binding import arguments as _as
from ._binding import late_import as _late
from ._binding.boxing import call_for_results
from ._binding.handles import SparseError, TensorBase, sparse_error
from ._binding.handles import wrap_list, wrap_optional, wrap_or_self, wrap_results
from ._binding.native import NONE, NULL, call_with_ints, lib, new_tensor, own, take_error
from ._exchange.numpy import operate as _operate
from ._binding.publish import publish_result
from ._types import options as _options
from ._types.dtype import BY_NAME, dtype_code
from ._types.dtype import dtype as DType
from ._types.generator import DEFAULT_GENERATOR

if TYPE_CHECKING:
    import builtins as _b

    from ._binding.arguments import DeviceLike, Number
    from ._tensor.tensor import Tensor
    from ._types.generator import Generator
'''

LATE_OPS = """\
if TYPE_CHECKING:
    from ._more_ops import MoreTensorOps
    from ._more_ops import NAMES
else:
    MoreTensorOps = TensorBase
    __getattr__ = partial(
        _late.find_late, globals(), (f"{__package__}._more_ops",), listed_in="_DEFINED"
    )
"""


# What nearly every program calls. The other rows are defined at the first use of one of them, which
# keeps the import quick however many there are.
COMMON_OPS = """
    abs all any arange argmax cat chunk clamp clone contiguous conv2d copy_ cos cross_entropy detach
    dropout embedding empty empty_like exp expand eye fill_ flatten full gather gelu index index_put
    index_select layer_norm linear log log_softmax masked_fill max max_pool2d mean min mm mse_loss
    narrow norm normal_ ones ones_like permute rand randint randn relu reshape rsqrt
    scaled_dot_product_attention select sigmoid silu sin slice softmax split sqrt squeeze stack sum
    t tanh to topk transpose tril triu unbind uniform_ unsqueeze view where zero_ zeros zeros_like
    sgd_step_ adam_step_
""".split()  # noqa: SIM905


def common_rows(table: Table, names: Names) -> set[str]:
    """Their identifiers. Rows that share a name of a function or a method stay together."""
    common = {x for x, row in table.rows.items() if row.op.name in COMMON_OPS or row.operator}
    groups = [
        {each.row.identifier for each in signatures}
        for place in ("function", "method", "functional")
        for signatures in names[place].values()
    ]
    while joined := [group for group in groups if group & common and not group <= common]:
        common.update(*joined)
    return common


class Module:
    """The definitions of one place, for the common rows or for the others. A namespace has both."""

    def __init__(self, table: Table, place: str, is_common: bool) -> None:
        self.place, self.names = place, python_names(table)
        self.common, self.is_common = common_rows(table, self.names), is_common
        self.rows = [x for x in table.rows.values() if self.has(x) and not x.internal]

    def has(self, row: Row) -> bool:
        return self.place in NAMESPACES or (row.identifier in self.common) == self.is_common

    def own_names(self, place: str) -> dict[str, list[Signature]]:
        return {name: each for name, each in self.names[place].items() if self.has(each[0].row)}

    def prefix(self, row: Row) -> str:
        if self.place == "function":
            return ""
        return "_ops." if row.identifier in self.common else "_more_ops."

    def function_name(self, row: Row, op: Op) -> str:
        """The row's function leaves its own name to one that chooses, or that takes zeros(2, 3)."""
        # An op's only overload, such as conv_transpose2d.input, goes by the op's name.
        namesakes = self.names["function"].get(op.name, [])
        is_alone = is_plain(namesakes) and namesakes[0].op == op
        name = op.name if is_alone else row.identifier + op.suffix
        signatures = self.names["function"].get(name)
        is_taken = signatures and not (is_plain(signatures) and signatures[0].op == op)
        return self.prefix(row) + "_" * bool(is_taken or is_sized_factory(row)) + name

    def row_forms(self, row: Row) -> list[Op]:
        """Those that have a function. The plain one's also takes `out`."""
        return [op for op in row.ops() if op.form != "out"]

    def row_functions(self) -> Iterator[str]:
        for row in self.rows:
            yield from result_class_definition(row)
            for op in self.row_forms(row):
                yield from function(row, op, self.function_name(row, op))

    def defined_names(self) -> list[str]:
        """All functions and classes of a module of functions, whether it exports them or not."""
        classes = [result_class(row) for row in self.rows if has_result_class(row)]
        of_rows = [self.function_name(row, op) for row in self.rows for op in self.row_forms(row)]
        return sorted({*classes, *of_rows, *self.own_names("function")})

    def definitions(self, place: str) -> Iterator[str]:
        """A name with the same signatures as one that is defined already is the same object."""
        shared = {} if place == "function" else self.own_names("function")
        defined = {
            tuple(each): self.prefix(each[0].row) + x for x, each in reversed(shared.items())
        }
        for name, signatures in self.own_names(place).items():
            if own := self.own_definition(place, name, signatures):
                yield from own
            elif is_plain(signatures):
                plain = self.function_name(signatures[0].row, signatures[0].op)
                yield from [f"{name} = {plain}"] * (plain != name or place == "method")
            elif tuple(signatures) in defined:
                yield f"{name} = {defined[tuple(signatures)]}"
            else:
                defined[tuple(signatures)] = name
                yield from chooser(name, signatures, self.function_name, place == "method")

    def own_definition(self, place: str, name: str, signatures: list[Signature]) -> list[str]:
        """Where a place gives the function of a row more to take."""
        row, op = signatures[0].row, signatures[0].op
        if not is_plain(signatures):
            return []
        if place == "functional" and op.form == "plain" and "inplace" in row.forms:
            return function(row, op, name, self.function_name(row, inplace_form(op)))
        if is_sized_factory(row) or (place == "method" and takes_sizes_one_by_one(row)):
            return spread_function(row, op, name, self.function_name(row, op), place == "method")
        return []

    def lines(self) -> list[str]:
        functions = self.row_functions() if self.place == "function" else []
        exported = f"__all__ = {sorted(self.own_names(self.place))}"
        return [exported, "", *functions, *self.definitions(self.place)]


def is_sized_factory(row: Row) -> bool:
    return takes_sizes_one_by_one(row) and row.op.params[0].is_list


def class_of_methods(name: str, base: str, methods: list[str]) -> list[str]:
    return [f"class {name}({base}):", "    __slots__ = ()", "", *indented(methods)]


def ops_module(table: Table) -> list[str]:
    module = Module(table, "function", is_common=True)
    operators = [row for row in module.rows if row.operator]
    more = Module(table, "function", is_common=False)
    exports = ", ".join(f"{name} as {name}" for name in more.defined_names())
    lines = [OPENING, LATE_OPS.replace("NAMES", exports), *module.lines()]
    # Looking a function up in `lib` takes a twentieth of the time of a small op.
    lines += [f"_c_{row.identifier} = lib.c10l_{row.identifier}" for row in operators]
    methods = list(module.definitions("method"))
    for row in operators:
        methods += operator_methods(row, module.function_name(row, row.op))
    late = " ".join(more.own_names("method"))
    return [
        *lines,
        *class_of_methods("TensorOps", "MoreTensorOps", methods),
        f"_late.add_methods(TensorOps, f'{{__package__}}._more_ops', 'MoreTensorOps', {late!r})",
    ]


def more_ops_module(table: Table) -> list[str]:
    module = Module(table, "function", is_common=False)
    methods = list(module.definitions("method"))
    lines = [OPENING, f"_DEFINED = {module.defined_names()}", *module.lines()]
    return [*lines, *class_of_methods("MoreTensorOps", "TensorBase", methods)]


def namespace_module(place: str, is_common: bool, table: Table) -> list[str]:
    imports = ["from . import _ops"] + ["from . import _more_ops"] * (not is_common)
    return [OPENING, *imports, *Module(table, place, is_common).lines()]
