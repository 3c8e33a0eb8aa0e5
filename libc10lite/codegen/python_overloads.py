"""The Python function that chooses among the signatures of a name.

It has one plain signature, which is quicker to call than *args and tells more: the longest of the
signatures, and all other parameters as keywords. A call leaves each argument in one of those
variables. Each way in which a signature's arguments can land there is one `if`.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from op_table import Row, is_one_tensor
from python_functions import indented, result_annotation
from python_keywords import MISSING, python_name
from python_signatures import Signature, Slot, other_name
from schema import Op, Param

# The classes that tell a parameter's type from others. What fails all tests is meant as a number.
CLASSES = {"Tensor": "TensorBase", "str": "_str", "bool": "_bool", "ScalarType": "DType"}
SINGLETONS = ("None", "True", "False", MISSING)


@dataclass
class Landing:
    """The variable that each parameter of a signature is in."""

    signature: Signature
    slots: dict[str, Slot]
    tests: dict[str, str]  # by variable: the class that sets this apart, if any of them has it

    def is_covered_by(self, other: "Landing") -> bool:
        """Whether the other takes every call that this does, and makes the same call of it."""
        ours, theirs = self.signature, other.signature
        required = {name for name, slot in self.slots.items() if slot.default is None}
        return (
            (ours.op, ours.constants) == (theirs.op, theirs.constants)
            and self.targets().items() <= other.targets().items()
            and all(slot.default is not None or x in required for x, slot in other.slots.items())
        )

    def needs_all_tests(self) -> bool:
        """Whether each tested parameter takes only a tensor. Else any one test tells it apart."""
        params, numbers = [self.slots[x].param for x in self.tests], self.signature.row.numbers
        return all(x and is_one_tensor(x) and not (x.optional or x.name in numbers) for x in params)

    def targets(self) -> dict[str, str]:
        return {name: slot.target for name, slot in self.slots.items()}


def positional(signature: Signature) -> list[Slot]:
    return [slot for slot in signature.slots if not slot.keyword_only]


def names_by_position(signatures: list[Signature]) -> list[str]:
    """Those of the longest signature. But a number may be given as a tensor, so where another
    signature has a tensor of another name, the position must not also take the number's keyword:
    max(x, t) is the larger of each pair, and max(x, dim=t) a reduction."""

    def is_tensor(slot: Slot) -> bool:
        return bool(slot.param and is_one_tensor(slot.param))

    names, slot_lists = [], [positional(each) for each in signatures]
    longest = max(slot_lists, key=len)
    for position, slot in enumerate(longest):
        rivals = [slots[position] for slots in slot_lists if position < len(slots)]
        others = [x.name for x in rivals if is_tensor(x) and x.name != slot.name]
        names.append(f"{slot.name}_or_{others[0]}" if others and not is_tensor(slot) else slot.name)
    return names


def telling_class(param: Param | None, rival: Param | None) -> str:
    if not param or not rival or (param.type, param.is_list) == (rival.type, rival.is_list):
        return ""
    if param.is_list:
        is_told_otherwise = rival.type in CLASSES and not rival.is_list
        return "" if is_told_otherwise and param.type != "Tensor" else "_as.SEQUENCES"
    return CLASSES.get(param.type, "")


def find_landings(signatures: list[Signature], by_position: list[str]) -> list[Landing]:
    landings: list[Landing] = []
    for signature in signatures:
        for count in range(len(positional(signature)), -1, -1):
            names = by_position[:count] + [slot.name for slot in signature.slots[count:]]
            landing = Landing(signature, dict(zip(names, signature.slots, strict=True)), {})
            is_new = not any(map(landing.is_covered_by, landings))
            if is_new and len(landing.slots) == len(names):
                landings.append(landing)
    for landing in landings:
        for name, slot in landing.slots.items():
            rivals = [each.slots[name].param for each in landings if name in each.slots]
            if told := [x for x in (telling_class(slot.param, rival) for rival in rivals) if x]:
                landing.tests[name] = told[0]
    return sorted(landings, key=lambda landing: not landing.tests)


def shared_default(name: str, landings: list[Landing]) -> str | None:
    """The signatures' own if they agree, and else a mark of absence: None, if that is free."""
    slots = [each.slots[name] for each in landings if name in each.slots]
    untested = [x.slots[name] for x in landings if name in x.slots and name not in x.tests] or slots
    defaults = {slot.default for slot in untested}
    is_in_all = len(slots) == len(landings)
    if is_in_all and all(slot.default is None for slot in slots):
        return None
    if len(defaults) == 1 and None not in defaults and (is_in_all or defaults <= {*SINGLETONS}):
        return defaults.pop()
    takes_none = any(
        slot.name == name and slot.default is None and slot.param and slot.param.optional
        for slot in slots
    )
    return MISSING if takes_none or MISSING in defaults else "None"


def conditions(landing: Landing, defaults: dict[str, str | None]) -> Iterator[str]:
    if tests := [f"isinstance({name}, {kind})" for name, kind in landing.tests.items()]:
        joiner = " and " if landing.needs_all_tests() else " or "
        yield f"({joiner.join(tests)})" if len(tests) > 1 else tests[0]
    for name, default in defaults.items():
        slot = landing.slots.get(name)
        if slot is None:
            yield f"{name} is {default}"
        elif slot.default in (None, MISSING) and default and [name] != list(landing.tests):
            alias = other_name(slot, landing.signature) if slot.default == MISSING else ""
            given = f"{name} is not {default}"
            yield f"({given} or {alias} is not None)" if alias else given


def call(landing: Landing, defaults: dict[str, str | None], callee: str) -> str:
    arguments = dict(landing.signature.constants)
    for name, slot in landing.slots.items():
        is_marked = defaults[name] in ("None", MISSING) and slot.default not in (
            None,
            defaults[name],
        )
        arguments[slot.target] = (
            f"{slot.default} if {name} is {defaults[name]} else {name}" if is_marked else name
        )
    by_position = []
    for param in landing.signature.op.params:
        if param.keyword_only or python_name(param.name) not in arguments:
            break
        by_position.append(arguments.pop(python_name(param.name)))
    return f"{callee}({', '.join(by_position + [f'{x}={y}' for x, y in arguments.items()])})"


def declaration(name: str, slots: list[Slot], result: str, is_method: bool) -> str:
    if is_method:  # its class is only a base of Tensor
        slots = [replace(slots[0], annotation="Any"), *slots[1:]]

    def declare(slot: Slot) -> str:
        return f"{slot.name}: {slot.annotation}" + f" = {slot.default}" * (slot.default is not None)

    keywords = [declare(slot) for slot in slots if slot.keyword_only]
    params = [declare(slot) for slot in slots if not slot.keyword_only]
    return f"def {name}({', '.join(params + (['*', *keywords] if keywords else []))}) -> {result}:"


def union(annotations: list[str]) -> str:
    return " | ".join(dict.fromkeys(annotations))


def annotation_in(landings: list[Landing], name: str) -> str:
    return union([each.slots[name].annotation for each in landings if name in each.slots])


def chooser(
    name: str, signatures: list[Signature], function_name: Callable[[Row, Op], str], is_method: bool
) -> list[str]:
    by_position = names_by_position(signatures)
    landings = find_landings(signatures, by_position)
    names = dict.fromkeys(by_position + [x for landing in landings for x in landing.slots])
    defaults = {each: shared_default(each, landings) for each in names}
    for earlier, later in pairwise(by_position):
        if defaults[earlier] is not None and defaults[later] is None:
            defaults[later] = "None"

    body = [repr("\n\n".join(dict.fromkeys(each.row.doc for each in signatures)))]
    for landing in landings:
        callee = function_name(landing.signature.row, landing.signature.op)
        run = f"return {call(landing, defaults, callee)}"
        if not (test := " and ".join(conditions(landing, defaults))):
            body.append(run)
            break
        body += [f"if {test}:", f"    {run}"]
    else:
        forms = " or ".join(dict.fromkeys(map(str, signatures)))
        usage = next((each.row.usage for each in signatures if each.row.usage), f"expected {forms}")
        message = f"{name}: {usage}"
        body.append(f"raise TypeError({message!r})")

    slots = [
        Slot(each, annotation_in(landings, each), default, each not in by_position, each)
        for each, default in defaults.items()
    ]
    result = union([result_annotation(each.row) for each in signatures])
    definition = [declaration(name, slots, result, is_method), *indented(body), ""]
    if len(signatures) == 1:
        return definition
    stubs = []
    for each in signatures:
        stub = declaration(name, list(each.slots), result_annotation(each.row), is_method)
        stubs += ["@overload", f"{stub} ..."]
    return ["if TYPE_CHECKING:", *indented(stubs), "else:", *indented(definition)]
