import subprocess
import sys

import pytest

from support import ROOT

GOOD = 'schema = "twice(Tensor self) -> Tensor"\ndoc = "Twice self."'


def generate(folder, *rows):
    (folder / "ops.toml").write_text("".join(f"[[op]]\n{row}\n" for row in rows))
    script = ROOT / "libc10lite" / "codegen" / "generate.py"
    command = [sys.executable, "-B", script, "--tables", "ops.toml", "--outputs", "ops.h"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)


def test_one_row_gives_every_form(tmp_path):
    row = """
        schema = "mix(Tensor self, Tensor other, int[]? dim=None, *, float rate=0.5) -> Tensor"
        doc = "Mixes."
        forms = ["inplace", "out"]
        c_full = "mix_at"
        numbers = ["other"]
    """
    assert generate(tmp_path, row).returncode == 0
    lines = (tmp_path / "ops.h").read_text().splitlines()
    pair = "c10l_tensor *self, c10l_tensor *other"
    rest = "const int64_t *dim, int64_t dim_count, double rate"
    assert [line.removeprefix("C10L_API ") for line in lines if "C10L_API" in line] == [
        f"c10l_tensor *c10l_mix({pair});",
        f"c10l_tensor *c10l_mix_at({pair}, {rest});",
        "c10l_tensor *c10l_mix_scalar(c10l_tensor *self, const c10l_scalar *other);",
        f"c10l_status c10l_mix_({pair});",
        f"c10l_status c10l_mix_at_({pair}, {rest});",
        "c10l_status c10l_mix_scalar_(c10l_tensor *self, const c10l_scalar *other);",
        f"c10l_status c10l_mix_out(c10l_tensor *out, {pair});",
        f"c10l_status c10l_mix_at_out(c10l_tensor *out, {pair}, {rest});",
    ]


@pytest.mark.parametrize(
    ("row", "text"),
    [
        (GOOD, "an earlier row has the same name"),
        (GOOD.replace("Tensor self", "Matrix self"), "cannot read 'Matrix self'"),
        (GOOD.replace(" -> Tensor", ""), "expected name(parameters) -> results"),
        (GOOD + '\nforms = ["outplace"]', "forms takes"),
        (GOOD + "\ncolour = 1", "colour"),
    ],
)
def test_a_bad_row_is_named(tmp_path, row, text):
    result = generate(tmp_path, GOOD, row)
    assert result.returncode == 1
    assert result.stderr.startswith("ops.toml: twice(")
    assert text in result.stderr
