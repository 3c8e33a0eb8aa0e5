"""The Python function of one form of one row, and its operator methods."""

import textwrap
from collections.abc import Iterator

from c_functions import full_function_name, has_short_function, result_type, returns_its_result
from op_table import Row, is_one_tensor
from python_keywords import (
    Keyword,
    annotation,
    numpy_keyword,
    options,
    out_form_of,
    out_keywords,
    python_default,
    python_name,
    renamed_params,
    takes_none,
)
from schema import Op, Param

COMPARISONS = {"eq", "ne", "lt", "le", "gt", "ge"}
# PyTorch still takes these ops' factors by position, before the tensors: x.add_(alpha, other).
FACTORS_FIRST = {"add", "sub", "addcdiv", "addcmul", "addbmm", "addmm", "addmv", "addr", "baddbmm"}

# The expression that makes the C function's argument, and the one for None.
CONVERSIONS = {
    "Tensor": ("{0}._handle", "NONE"),
    "Scalar": ("_as.scalar({0})", "NULL"),
    "int": ("({0} if {0}.__class__ is _int else _as.integer({0}))", "NULL"),
    "float": ("{0}", "NULL"),
    "bool": ("({0} if {0}.__class__ is _bool else _as.boolean({0}))", "NULL"),
    "str": ("_as.text({0})", "NULL"),
    "ScalarType": ("dtype_code({0})", "lib.C10L_DTYPE_AUTO"),
    "Device": ("_as.device_code({0})", "lib.C10L_DEVICE_AUTO"),
    "Generator": ("{0}._generator_handle", "DEFAULT_GENERATOR"),
    "MemoryFormat": ("_options.format_code({0})", "lib.C10L_MEMORY_FORMAT_AUTO"),
    "Layout": ("_options.layout_code({0})", "lib.C10L_LAYOUT_AUTO"),
}


def indented(lines: list[str], levels: int = 1) -> list[str]:
    return [textwrap.indent(line, "    " * levels) for line in lines]


def conversion(row: Row, param: Param) -> str:
    """The expression that gives the C function's argument, or both of them for a list."""
    name = python_name(param.name)
    if param.is_list:
        if param.type == "Tensor" or (param.type == "int" and param.length <= 1):
            present = f"_as.{param.type.lower()}s({name})"
        else:
            present = f"_as.numbers({name}, lib.C10L_TYPE_{param.type.upper()}, {param.length})"
        if takes_none(param):
            return f"*((NULL, 0) if {name} is None else {present})"
        return f"*{present}"
    form, absent = CONVERSIONS[param.type]
    takes_number = param.name in row.numbers and not param.written
    present = f"_as.operand({name})" if takes_number else form.format(name)
    if not param.optional:
        return present
    by_pointer = param.type in ("int", "float", "bool")
    return f"{absent} if {name} is None else {f'[{present}]' if by_pointer else present}"


def result_class(row: Row) -> str:
    """As in PyTorch, the native ops give plain tuples. So do the ops with no public function, since
    each class gets a public name, and slows the import."""
    is_named = row.places and all(result.name for result in row.op.results)
    return f"{row.stem}_result" if is_named and not row.op.name.startswith("native_") else "tuple"


def annotation_of_result(result: Param) -> str:
    plain = {"Tensor": "Tensor", "Scalar": "Number", "ScalarType": "DType"}
    text = plain.get(result.type, f"_b.{result.type}")
    return f"tuple[{text}, ...]" if result.is_list else text + " | None" * result.optional


def result_annotation(row: Row) -> str:
    results = list(map(annotation_of_result, row.op.results))
    if len(results) <= 1:
        return results[0] if results else "None"
    if result_class(row) != "tuple":
        return result_class(row)
    return f"tuple[{', '.join(results)}]"


def has_result_class(row: Row) -> bool:
    return len(row.op.results) > 1 and result_class(row) != "tuple"


def result_class_definition(row: Row) -> Iterator[str]:
    if has_result_class(row):
        yield f"class {result_class(row)}(NamedTuple):"
        yield from (f"    {each.name}: {annotation_of_result(each)}" for each in row.op.results)
        yield f"publish_result({result_class(row)}, {row.op.name!r})"


def packed(row: Row, items: list[str]) -> str:
    if len(items) <= 1:
        return items[0] if items else "None"
    return f"{result_class(row).removesuffix('tuple')}({', '.join(items)})"


def short_call(row: Row, op: Op) -> list[str]:
    """Where no option is given, the C function that has none is quicker to call."""
    optional = [param for param in op.params if param.default is not None]
    if not has_short_function(row) or {p.default for p in optional} - {"None", "False", "True"}:
        return []
    condition = " and ".join(f"{python_name(param.name)} is {param.default}" for param in optional)
    arguments = ", ".join(conversion(row, param) for param in op.params if param not in optional)
    return [f"if {condition}:", f"    return new_tensor(lib.c10l_{row.identifier}, {arguments})"]


def call(row: Row, op: Op) -> list[str]:
    """The statements that call one form of an op and return its result."""
    ordered = sorted(op.params, key=lambda param: not param.written)
    arguments = ", ".join(conversion(row, param) for param in ordered)
    function = f"lib.{full_function_name(row, op)}"
    if returns_its_result(op) and not op.results[0].optional:
        handle = f"own({function}, {arguments})"
        if row.may_return_self:
            return [f"return wrap_or_self({handle}, input)"]
        if op.results[0].is_list:
            return [f"return wrap_list({handle})"]
        return [*short_call(row, op), f"return new_tensor({function}, {arguments})"]
    if returns_its_result(op):
        return [f"return wrap_optional(own({function}, {arguments}))"]

    new = op.new_results
    if not new:
        lines = [f"if {function}({arguments}):", "    raise take_error()"]
    elif all(is_one_tensor(result) and not result.optional for result in new):
        lines = [f"_new = wrap_results({len(new)}, {function}, {arguments})"]
    else:
        c_types = tuple(result_type(result).strip() for result in new)
        lines = [f"_new = call_for_results({c_types}, {function}, {arguments})"]
    positions = iter(range(len(new)))
    items = [
        python_name(op.argument_for(each).name) if each.written else f"_new[{next(positions)}]"
        for each in op.results
    ]
    if len(items) == 1 and new and not is_one_tensor(new[0]):
        return [*lines, f"_result: {result_annotation(row)} = {items[0]}", "return _result"]
    return [*lines, f"return {packed(row, items)}"]


def forwarded(keywords: list[Keyword]) -> str:
    return ", ".join(f"{keyword.name}={keyword.name}" for keyword in keywords)


def factors_first(row: Row, op: Op) -> list[str]:
    """The keywords that an older order of the arguments has by position."""
    factors = [param.name for param in op.params if param.keyword_only and param.type == "Scalar"]
    return factors if row.op.name in FACTORS_FIRST else []


def prelude(row: Row, op: Op, name: str) -> Iterator[str]:
    """The statements for the arguments that C does not take."""
    if factors := factors_first(row, op):
        tensors = ", ".join(python_name(p.name) for p in op.params if not p.keyword_only)
        keywords = [Keyword(factor, "") for factor in factors] + out_keywords(row, op)
        yield "if more:"
        yield f"    return _as.call_reordered({name}, [{tensors}], more, {forwarded(keywords)})"
    for param in renamed_params(op):
        keyword, default = numpy_keyword(row, param), python_default(op, param)
        yield f"if {keyword.is_given}:"
        usual = param.name
        yield f"    {usual} = _as.either({usual!r}, {usual}, {default}, {keyword.name})"
    if extras := options(row, op):
        own = [Keyword(python_name(param.name), "") for param in op.params] + out_keywords(row, op)
        yield f"if {' or '.join(keyword.is_given for keyword in extras)}:"
        make = f"partial({name}, {forwarded(own)})"
        yield f"    return _options.make_with({make}, {forwarded(extras)})"


def signature(row: Row, op: Op, last: str) -> str:
    """`last` is one more positional parameter, or is empty."""

    def declare(param: Param) -> str:
        default = python_default(op, param)
        declared = f"{python_name(param.name)}: {annotation(row, param)}"
        return declared + f" = {default}" * (default is not None)

    renamed = [numpy_keyword(row, param) for param in renamed_params(op)]
    keywords = [declare(param) for param in op.params if param.keyword_only]
    keywords += map(str, out_keywords(row, op) + renamed + options(row, op))
    positional = [declare(param) for param in op.params if not param.keyword_only]
    star = ["*more: Any" if factors_first(row, op) else "*"] * bool(keywords)
    return ", ".join(positional + [last] * bool(last) + star + keywords)


def function(row: Row, op: Op, name: str, in_place_name: str = "") -> list[str]:
    """With `in_place_name` it takes `inplace`, and then calls the function of that name."""
    body, opening = call(row, op), list(prelude(row, op, name))
    if out_op := out_form_of(row, op):
        names = [param.name for param in out_op.written]
        unpack = [f"{', '.join(names)}, = out" if len(names) > 1 else f"{names[0]} = out"]
        body = ["if out is None:", *indented(body), *unpack * (names != ["out"])]
        body += call(row, out_op)
    given = ", ".join(python_name(param.name) for param in op.params)
    if in_place_name:
        opening += ["if inplace:", f"    return {in_place_name}({given})"]

    header = signature(row, op, "inplace: _b.bool = False" * bool(in_place_name))
    numbers = [p.name for p in op.params if p.name in row.numbers and not p.written]
    out = ", out" if out_op else ""
    is_hidden = any(python_name(param.name) == name for param in op.params)  # as in pad(x, pad)
    itself = f"globals()[{name!r}]" if is_hidden else name
    recover = f"_as.recover({itself}, {op.full_name!r}, {numbers}, [{given}]{out})"
    for_sparse = ["except SparseError:", f"    return _as.call_sparse({op.name!r}, [{given}]{out})"]
    return [
        f"def {name}({header}) -> {result_annotation(row)}:",
        f"    {row.doc!r}",
        *indented(opening),
        "    try:",
        *indented(body, 2),
        *indented(for_sparse * row.sparse),
        "    except _as.CONVERSION_ERRORS:",
        f"        return {recover}" + "  # type: ignore[no-any-return]" * is_hidden,
        "",
    ]


def takes_sizes_one_by_one(row: Row) -> bool:
    """Whether the op is like view(2, 3): its one positional parameter, but for self, is int[]."""
    positional = [p for p in row.op.params if not p.keyword_only and p.name != "self"]
    return [(p.type, p.is_list, p.default) for p in positional] == [("int", True, None)]


def quick_call(row: Row, op: Op) -> list[str]:
    """For a method with a list of ints and no other parameter. Plain ints need no cffi."""
    if not returns_its_result(op) or row.may_return_self or row.sparse or op.results[0].is_list:
        return []
    made = f"call_with_ints(lib.{full_function_name(row, op)}, self, items)"
    return [f"if {op.params[1].name} is None and (made := {made}) is not None:", "    return made"]


def spread_function(row: Row, op: Op, name: str, callee: str, is_method: bool) -> list[str]:
    """A wrapper that takes the list's items as separate arguments, or the list itself."""
    sizes = next(param for param in op.params if param.is_list)
    keywords = [
        Keyword(param.name, annotation(row, param), str(python_default(op, param)))
        for param in op.params
        if param.keyword_only
    ]
    keywords += out_keywords(row, op) + options(row, op)
    own_keyword = Keyword(sizes.name, "Sequence[_b.int] | None")
    header = ["self: Any"] * is_method + ["*items: Any", *map(str, [own_keyword, *keywords])]
    arguments = "self, " * is_method + f"_as.spread({name!r}, items, {sizes.name})"
    return [
        f"def {name}({', '.join(header)}) -> {result_annotation(row)}:",
        f"    {row.doc!r}",
        *indented(quick_call(row, op) if is_method and not keywords else []),
        f"    return {callee}({arguments}, {forwarded(keywords)})",
        "",
    ]


def operator_method(row: Row, name: str, call_text: str, in_place: bool = False) -> list[str]:
    otherwise = "_as.operand_or_none(other)" if row.numbers else "None"
    with_array = f"_operate(TensorOps.__{name}__, self, other{', True' * in_place})"
    returns = "Self" if in_place else "Tensor"
    ignore = "  # type: ignore[override]" * (name in ("eq", "ne"))
    run = [f"if {call_text}:", "    raise take_error()", "return self"]
    read = [f"theirs = other._handle if isinstance(other, TensorBase) else {otherwise}"]
    if in_place:  # for the others, Python asks a sparse operand first
        refusal = f"    raise sparse_error({row.op.name + '_'!r}) from None"
        read = ["try:", *indented(read), "except SparseError:", refusal]
    return [
        f"def __{name}__(self, other: Tensor | Number) -> {returns}:{ignore}",
        *indented(read),
        "    if theirs is None:",
        f"        return {with_array}  # type: ignore[no-any-return]",
        *indented(run if in_place else [f"return new_tensor({call_text})"]),
        "",
    ]


def operator_methods(row: Row, function_name: str) -> Iterator[str]:
    name, short = row.operator, f"_c_{row.identifier}"
    if len(row.op.params) == 1:
        yield f"__{name}__ = {function_name}"
        return
    yield from operator_method(row, name, f"{short}, self._handle, theirs")
    if name not in COMPARISONS and "self" in row.numbers:
        yield from operator_method(row, f"r{name}", f"{short}, theirs, self._handle")
    if name not in COMPARISONS and "inplace" in row.forms:
        yield from operator_method(
            row, f"i{name}", f"lib.c10l_{row.identifier}_(self._handle, theirs)", in_place=True
        )
