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
        (GOOD.replace("-> Tensor", f"-> ({'Tensor, ' * 4}Tensor)"), "at most 4 outputs, not 5"),
        (GOOD.replace("-> Tensor", "-> int"), "a kernel either gives new tensors or writes"),
        (GOOD.replace("Tensor self", "Tensor(a!)[] self"), "with no list"),
        (GOOD.replace("-> Tensor", "-> str"), "a result is one of"),
        (GOOD.replace("-> Tensor", "-> ()") + '\nforms = ["out"]', "has other forms"),
        (GOOD + '\ninternal = true\npython = ["method"]', "an internal row has no name"),
    ],
)
def test_a_bad_row_is_named(tmp_path, row, text):
    result = generate(tmp_path, GOOD, row)
    assert result.returncode == 1
    assert result.stderr.startswith("ops.toml: twice(")
    assert text in result.stderr


def test_new_c_functions_are_named_by_one_rule(tmp_path):
    rows = [
        f'schema = "{schema}"\ndoc = ""\nkind = "composite"'
        for schema in (
            "mix.Tensor_mode(Tensor self, int n=1) -> Tensor",
            "mix_.Scalar(Tensor(a!) self, bool? flag=None) -> Tensor(a!)",
            "count(Tensor self) -> (Tensor, int n)",
        )
    ]
    assert generate(tmp_path, *rows, GOOD + "\ninternal = true").returncode == 0
    lines = (tmp_path / "ops.h").read_text().splitlines()
    assert [line.removeprefix("C10L_API ") for line in lines if "C10L_API" in line] == [
        "c10l_tensor *c10l_mix_tensor_mode(c10l_tensor *self);",
        "c10l_tensor *c10l_mix_tensor_mode_with(c10l_tensor *self, int64_t n);",
        "c10l_status c10l_mix_scalar_(c10l_tensor *self);",
        "c10l_status c10l_mix_scalar_with_(c10l_tensor *self, const bool *flag);",
        "c10l_status c10l_count(c10l_tensor *self, c10l_tensor **result0, int64_t *n);",
    ]


def test_two_rows_cannot_make_one_c_function(tmp_path):
    with_default = GOOD.replace("self", "self, int n=1")
    result = generate(tmp_path, with_default, GOOD.replace("twice", "twice.with"))
    assert "both make c10l_twice_with" in result.stderr
