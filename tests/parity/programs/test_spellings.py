"""Holds every schema that a program can reach against PyTorch's own."""

import re
from collections import defaultdict
from dataclasses import replace

import torch

from schema import parse_schema
from spellings import REACHABLE, TABLE, stem

ATEN = {
    name.removeprefix("aten::"): str(torch._C._get_schema(*name.partition(".")[::2]))
    for name in torch._C._dispatch_get_all_op_names()
    if name.startswith("aten::")
}

# The overloads that are left out, by a pattern for their schemas.
LEFT_OUT = {
    "PyTorch has it only for Apple's GPUs": (r"^aten::max_pool2d_backward", 2),
    "they write to a list, and no Python function calls them": (r"Tensor\(a!\)\[\] out\b", 5),
}


def essentials(op):
    """Without the ways of writing a default, and without what the run-time parser skips."""

    def plain(param):
        default = param.default and repr(param.default_value)
        return replace(param, default=default, type_text="", is_aliased_by_list=False)

    return [*map(plain, op.params)], [*map(plain, op.results)]


def symbolic(op):
    return [param.name for param in op.params if param.type_text == "SymInt"]


def theirs(name):
    return parse_schema(ATEN[name].removeprefix("aten::"))


def test_each_name_is_one_of_atens():
    assert len(REACHABLE) > 1600
    assert sorted(set(REACHABLE) - set(ATEN)) == [], "list them in ops/aten/foreign.toml"


def test_each_schema_is_atens():
    different = [
        f"{line.schema} is not {ATEN[name]}"
        for name, line in REACHABLE.items()
        if name in ATEN
        and (
            essentials(line.schema) != essentials(theirs(name))
            or symbolic(line.schema) != symbolic(theirs(name))
        )
    ]
    assert not different, "\n".join(different)


def test_each_overload_of_a_name_that_we_have_is_reachable():
    stems = {stem(name) for name in REACHABLE}
    stems |= {stem(name) for row in TABLE.rows.values() for name in (row.op.name, *row.aliases)}
    missing = defaultdict(list)
    for name, text in sorted(ATEN.items()):
        if stem(name) in stems and name not in REACHABLE:
            reasons = [why for why, (pattern, _) in LEFT_OUT.items() if re.search(pattern, text)]
            missing[reasons[0] if reasons else "no reason"].append(name)
    print(f"{len(REACHABLE)} overloads are reachable")
    for reason, names in missing.items():
        print(f"{len(names)} are not, since {reason}: {', '.join(names)}")
    assert missing.pop("no reason", []) == []
    assert {why: len(missing[why]) for why in LEFT_OUT} == {x: n for x, (_, n) in LEFT_OUT.items()}
