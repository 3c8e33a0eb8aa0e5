"""Every Python name that the table gives, with the signatures that it answers to."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

from op_table import NAMESPACES, Row, Spelling, Table, inplace_form, located, parse_body
from python_keywords import (
    MISSING,
    NUMPY_NAMES,
    annotation,
    numpy_keyword,
    options,
    out_keywords,
    python_default,
    python_name,
    renamed_params,
)
from schema import Op, Param, TableError, bind

PREFIXES = {"Tensor": "method", **{name: name for name in ("functional", *NAMESPACES)}}


@dataclass(frozen=True)
class Slot:
    """A parameter of a signature."""

    name: str
    annotation: str
    default: str | None
    keyword_only: bool
    target: str  # the parameter of the row's function that it is passed to
    param: Param | None = None  # the schema's, if it has this one


@dataclass(frozen=True, eq=False)
class Signature:
    """One way to call one form of a row."""

    row: Row
    op: Op
    slots: tuple[Slot, ...]
    constants: dict[str, str]  # by the parameter of the row's function
    is_own: bool = False  # it is that function's own signature

    def __str__(self) -> str:
        shown = [
            slot.name if slot.default in (None, MISSING) else f"{slot.name}={slot.default}"
            for slot in self.slots
            if not slot.keyword_only or slot.default is None
        ]
        return f"({', '.join(shown)})"


def slot_for(row: Row, op: Op, param: Param) -> Slot:
    name = python_name(param.name)
    return Slot(
        name, annotation(row, param), python_default(op, param), param.keyword_only, name, param
    )


def extra_slots(row: Row, op: Op, taken: list[Slot]) -> list[Slot]:
    """The keywords beyond the schema. NumPy's name for a parameter goes with PyTorch's."""
    names = [slot.name for slot in taken if slot.name == slot.target]
    renamed = [numpy_keyword(row, param) for param in renamed_params(op) if param.name in names]
    keywords = out_keywords(row, op) + renamed + options(row, op)
    return [Slot(each.name, each.annotation, each.default, True, each.name) for each in keywords]


def own_signature(row: Row, op: Op) -> Signature:
    slots = [slot_for(row, op, param) for param in op.params]
    return Signature(row, op, (*slots, *extra_slots(row, op, slots)), {}, is_own=True)


def spelled_signature(declared: ast.arguments, call: ast.Call, row: Row, op: Op) -> Signature:
    """A parameter has the type of the one that it is passed to. The row's keywords pass through."""
    params = {param.name: param for param in op.params}
    keywords = {str(each.arg): each.value for each in call.keywords}
    given = bind(op.full_name, list(params), len(params), call.args, keywords)
    passed = {node.id: params[name] for name, node in given.items() if isinstance(node, ast.Name)}
    defaults = [None] * (len(declared.args) - len(declared.defaults)) + declared.defaults
    names = [each.arg for each in declared.args + declared.kwonlyargs]
    if sorted(names) != sorted(passed) or declared.vararg or declared.kwarg:
        raise TableError("each parameter must be passed on once, as it is")
    slots = [
        replace(
            slot_for(row, op, passed[name]),
            name=python_name(name),
            target=name if name in NUMPY_NAMES.values() else python_name(passed[name].name),
            default=ast.unparse(default) if default else None,
            keyword_only=position >= len(declared.args),
        )
        for position, (name, default) in enumerate(
            zip(names, defaults + declared.kw_defaults, strict=True)
        )
    ]
    rest = [param for name, param in params.items() if name not in given]
    if missing := [p.name for p in rest if p.default is None and not p.keyword_only]:
        raise TableError(f"{op.full_name} needs the arguments {missing}")
    slots += [slot_for(row, op, param) for param in rest if param.keyword_only]
    constants = {
        python_name(name): ast.unparse(node)
        for name, node in given.items()
        if not isinstance(node, ast.Name)
    }
    return Signature(row, op, (*slots, *extra_slots(row, op, slots)), constants)


def spelled(table: Table, spelling: Spelling) -> Iterator[tuple[str, str, Signature]]:
    """With no prefix it is a function, and if it begins with self, also a method; in place too."""
    full_name, _, params = spelling.signature.partition("(")
    prefix, _, name = full_name.rpartition(".")
    match parse_body(f"def f({params}: return {spelling.call}"):
        case [
            ast.FunctionDef(args=declared, body=[ast.Return(ast.Call(ast.Name(callee)) as call)])
        ]:
            found = table.find(callee)
        case _:
            raise TableError("expected a signature, and one call of an op")
    if not found or found[0].internal or (prefix and prefix not in PREFIXES):
        raise TableError(f"expected a public op, and a prefix from {list(PREFIXES)} or none")
    row, op = found
    takes_self = [each.arg for each in declared.args[:1]] == ["self"]
    places = [PREFIXES[prefix]] if prefix else ["function", "method"][: 1 + takes_self]
    forms = {name: op}
    if takes_self and not prefix and op.form == "plain" and "inplace" in row.forms:
        forms[f"{name}_"] = inplace_form(op)
    for form_name, form in forms.items():
        signature = spelled_signature(declared, call, row, form)
        yield from ((place, form_name, signature) for place in places)


Names = dict[str, dict[str, list[Signature]]]  # by place, and then by name


def python_names(table: Table) -> Names:
    names: Names = defaultdict(lambda: defaultdict(list))
    for row in table.rows.values():
        own_name = row.op.name.removeprefix(f"{row.namespace}_" * bool(row.namespace))
        for op in row.ops():
            signature = own_signature(row, op)
            for place in row.places if op.form != "out" else []:
                for name in (own_name, *row.aliases):
                    names[place][name + op.suffix].append(signature)
    for spelling in table.spellings:
        with located(f"{spelling.path}: {spelling.signature}"):
            for place, name, signature in spelled(table, spelling):
                names[place][name].append(signature)
    return names


def is_plain(signatures: list[Signature]) -> bool:
    """Whether a name with these is simply the function of a row."""
    return len(signatures) == 1 and signatures[0].is_own


def other_name(slot: Slot, signature: Signature) -> str:
    """NumPy's name for the parameter, if the signature takes that too."""
    name = NUMPY_NAMES.get(slot.name, "")
    return name if any(each.name == name for each in signature.slots) else ""
