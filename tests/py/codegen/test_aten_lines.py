"""The checks of the lines that spell our ops as ATen does."""

import pytest

from aten_lines import resolve
from op_table import load_table
from schema import TableError
from support import ROOT

ROW = """
[[op]]
schema = "scale(Tensor self, float factor) -> Tensor"
doc = "Scales."
"""


@pytest.mark.parametrize(
    ("schema", "call", "text"),
    [
        ("f(Tensor self, float x, int dim) -> Tensor", "scale(self, x)", r"drops \['dim'\]"),
        ("f(Tensor self, Tensor x) -> Tensor", "scale(self, x)", "does not convert"),
        ("f(Tensor self, float? x) -> Tensor", "scale(self, x)", "does not convert"),
        ("f(Tensor self) -> Tensor", "scale(self)", "lacks 'factor'"),
        ("f(Tensor self) -> Tensor", "scale(self, 1 + 1)", "cannot read"),
        ("f(Tensor self) -> Tensor", "grow(self)", "no call of a row"),
        ("f(Tensor self) -> Tensor[]", "scale(self, 2)", "the results are not"),
        ("f(Tensor(a!) self) -> Tensor", "scale(self, 2)", "does not write"),
    ],
)
def test_a_wrong_line_is_refused(tmp_path, schema, call, text):
    (tmp_path / "ops.toml").write_text(f'{ROW}[aten.calls]\n"{schema}" = "{call}"')
    with pytest.raises(TableError, match=text):
        resolve(load_table([tmp_path / "ops.toml"]))


def test_in_place_lines_make_no_copy():
    lines = resolve(load_table(sorted((ROOT / "libc10lite/src/ops").rglob("*.toml")))).lines
    in_place = [x for x in lines.values() if x.schema.params and x.schema.params[0].written]
    assert len(in_place) > 100
    others = {x.schema.full_name for x in in_place if not x.op.params[0].alias}
    assert others == {"gelu_", "rrelu_with_noise_"}
