"""An op is filed under the family and the word of its row, in every folder."""

import re

from op_table import load_table
from support import ROOT

SOURCE = ROOT / "libc10lite" / "src"
ROWS = load_table(sorted((SOURCE / "ops").rglob("*.toml"))).rows.values()


def misfiled(folder, rows, pattern):
    def text_of(topic):
        return "".join(
            path.read_text(encoding="utf-8") for path in SOURCE.glob(f"{folder}/{topic}*.c")
        )

    return [
        row.schema for row in rows if not re.search(pattern.format(row.stem), text_of(row.topic))
    ]


def test_shape_functions_and_composites_are_beside_their_rows():
    assert (
        misfiled("ops", [row for row in ROWS if not row.body], r"c10i_{}_(shape|composite)\(") == []
    )


def test_kernels_are_under_the_word_of_their_rows():
    kernels = [row for row in ROWS if row.kind == "kernel"]
    assert len(kernels) > 100
    assert misfiled("cpu", kernels, r"(c10i_cpu_|DEFINE_\w+\(){}\b") == []
