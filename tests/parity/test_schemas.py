"""Both parsers of schemas against all of PyTorch's own."""

import re

import torch

from schema_readings import as_the_build_reads, as_the_library_reads

# Types of which c10lite has no values, and more results than it has room for.
FOREIGN = re.compile(r"\b(Storage|Stream|QScheme|Dimname|Dict)\b")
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
