"""Our schemas, and both of their parsers, against PyTorch's own."""

import re

import torch

from op_table import load_table
from schema import parse_schema
from schema_readings import as_the_build_reads, as_the_library_reads
from support import ROOT

# Types of which c10lite has no values, and more results than it has room for.
FOREIGN = re.compile(r"\b(Storage|Stream|QScheme|Dimname|Dict|__torch__)\b")
MOST_RESULTS = 8


def test_the_schemas_of_aten_are_read_alike():
    schemas = [
        schema
        for name in torch._C._dispatch_get_all_op_names()
        if name.startswith("aten::")
        for schema in [torch._C._get_schema(*name.partition(".")[::2])]
    ]
    ours = [x for x in schemas if not FOREIGN.search(str(x)) and len(x.returns) <= MOST_RESULTS]
    assert len(ours) > 3000
    assert len(schemas) - len(ours) < 20
    for schema in ours:
        text = str(schema).removeprefix("aten::")
        params, results = as_the_library_reads(text)
        assert repr((params, results)) == repr(as_the_build_reads(text)), text
        assert [each[0].split()[-1] for each in params] == [x.name for x in schema.arguments], text
        assert len(results) == len(schema.returns), text


def test_rows_since_the_first_release_have_the_schemas_of_aten():
    """Factories take no layout and no pin_memory."""

    def essentials(op):
        params = [x for x in op.params if x.name not in ("layout", "pin_memory")]
        named = [(x.name, x.keyword_only, x.default and x.default_value) for x in params]
        return named, [(x.type, x.is_list, x.optional, x.written) for x in (*params, *op.results)]

    released = set(
        re.findall(r"\.(\w+)\(", (ROOT / "tests/py/package/released/0.1.0.txt").read_text())
    )
    rows = load_table(sorted((ROOT / "libc10lite/src/ops").rglob("*.toml"))).rows.values()
    later = [x.op for x in rows if not x.internal and x.op.name not in released]
    without_python_names = re.compile(r"native_\w+|\w+_backward|index|slice")  # also released
    later = [op for op in later if not without_python_names.fullmatch(op.name)]
    later = [op for op in later if hasattr(torch.ops.aten, op.name)]
    assert len(later) > 250
    different = []
    for op in later:
        theirs = getattr(torch.ops.aten, op.name)._schemas.get(op.overload)
        text = str(theirs).removeprefix("aten::")
        if theirs is None or essentials(parse_schema(text)) != essentials(op):
            different.append(f"{op} is not {text}")
    assert not different, "\n".join(different)


def test_rows_have_sym_int_just_where_aten_has():
    """An overload that ATen lacks is held to those of ATen's that have the parameter."""
    rows = load_table(sorted((ROOT / "libc10lite/src/ops").rglob("*.toml"))).rows.values()
    compared, different = 0, []
    for op in (row.op for row in rows if hasattr(torch.ops.aten, row.op.name)):
        overloads = getattr(torch.ops.aten, op.name)._schemas
        for param in (x for x in op.params if x.type == "int"):
            pattern = re.compile(rf"\b(SymInt|int)(?:\[\d*\])?\?? {param.name}[,)=]")
            theirs = pattern.findall(str(overloads.get(op.overload)))
            theirs = theirs or pattern.findall(" ".join(map(str, overloads.values())))
            compared += bool(theirs)
            if theirs and ("SymInt" if param.symbolic else "int") not in theirs:
                different.append(f"{param} in {op}")
    assert compared > 500
    assert not different, "\n".join(different)
