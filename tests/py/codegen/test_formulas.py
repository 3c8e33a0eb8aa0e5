"""What the compiler of formulas refuses. new_rows/checks.py runs what it accepts."""

import re

import pytest

import body_output
from formula_expressions import Unit
from op_table import add_row, load_table
from schema import TableError
from support import ROOT

SCHEMA = "f(Tensor x, Tensor y, int n, float r, str s, int[] dims, int[]? maybe) -> Tensor"


def compile_body(text, schema=SCHEMA):
    table = load_table(sorted((ROOT / "libc10lite/src/ops/pointwise").glob("*.toml")))
    add_row(table, {"schema": schema, "doc": "", "body": text}, ROOT / "f.toml")
    return body_output.BodyCompiler(table.rows["f"], table, Unit()).compile()


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("+x", "no operator UAdd for Tensor"),
        ("x * +n", "no operator UAdd for int"),
        ("x * ~n", "no operator Invert for int"),
        ("x << 1", "no operator LShift"),
        ("x * (n & 1)", "no operator BitAnd for int and int"),
        ("x * (r // 2)", "no operator FloorDiv for float and int"),
        ("x * n**2", "no operator Pow for int and int"),
        ("x if x is y else y", "`is` compares with None only"),
        ("x if s < 'a' else y", "no operator Lt for str and str"),
        ("x if s == 1 else y", "no operator Eq for str and int"),
        ("x if maybe == None else y", "no operator Eq for int[] and None"),
        ("x if n else y", "expected bool, not int"),
        ("x if x > 0 else y", "expected bool, not Tensor"),
        ("x if n > 0 and r else y", "expected bool, not float"),
        ("x if n > 0 else s", "the types ['Tensor', 'str'] do not go together"),
        ("x[0]", "expected a list, not Tensor"),
        ("x * dims[r]", "expected int, not float"),
        ("x * dims[::2][0]", "takes no step"),
        ("x * 1j", "no constants like 1j"),
        ("x * 9223372036854775808", "does not fit in 64 bits"),
        ("x.T", "no attribute 'T'"),
        ("x * dims.ndim", "a int[] has no attribute 'ndim'"),
        ("x.exp()", "cannot compile 'x.exp()'"),
        ("exq(x)", "there is no op or function exq(Tensor)"),
        ("x * len(dims, dims)", "there is no op or function len(int[], int[])"),
        ("exp(x, y)", "exp takes 1 arguments by position, not 2"),
        ("exp(x, base=2)", "'base' of exp is unknown"),
        ("exp(x, self=y)", "'self' of exp is given twice"),
        ("add(x)", "add needs the arguments ['other']"),
        ("exp(*[x])", "cannot compile '*[x]'"),
        ("exp(**x)", "cannot compile"),
        ("round(x, r)", "expected int, not float"),
        ("native_dropout(x, r, True) + 1", "gives 2 values, not one"),
        ("a, b, c = native_dropout(x, r, True)\na", "cannot bind 2 values"),
        ("a = native_dropout(x, r, True)\na", "cannot bind 2 values"),
        ("dims[0] = 1\nx", "cannot bind"),
        ("a = b = x\na", "cannot compile"),
        ("x * item(x) ** 2", "no operator Pow for Scalar and int"),
        ("x * len(-dims)", "no operator USub for int[]"),
        ("x += 1\nx", "call the in-place op"),
        ("exp(x)\nx", "the value of 'exp(x)' is not used"),
        ("z", "'z' is not defined"),
        ("if n > 0:\n    z = x\nz", "not on every path"),
        ("if n > 0:\n    return x", "expected 1 results, not 0"),
        ("return x\ny", "'y' is never reached"),
        ("x, y", "expected 1 results, not 2"),
        ("n", "must be a Tensor, not int"),
        ("for d in dims:\n    n = n / 2\nx", "'n' is int before the loop, but float in it"),
        ("for n in dims:\n    x = x + n\nx", "would hide"),
        ("for d in dims:\n    z = x\nz", "not on every path"),
        ("for d in dims:\n    break\nx", "cannot compile 'break'"),
        ("while n > 0:\n    n -= 1\nx", "cannot compile"),
        ("raise KeyError('a')", "cannot compile"),
        ("raise ValueError(f'{x}')", "a message cannot show a Tensor"),
        ("raise ValueError(f'{r:.2f}')", "in a message"),
        ("x * len([s])", "no lists of str"),
        ("(lambda: x)()", "cannot compile"),
    ],
)
def test_what_is_not_understood_is_refused(body, reason):
    with pytest.raises(TableError, match=re.escape(reason)):
        compile_body(body)


def test_no_formula_changes_a_layout_in_place():
    table = load_table([ROOT / "libc10lite/src/ops/shape/restride.toml"])
    add_row(table, {"schema": SCHEMA, "doc": "", "body": "t_(x)"}, ROOT / "f.toml")
    with pytest.raises(TableError, match="t_ would change a shape"):
        body_output.BodyCompiler(table.rows["f"], table, Unit()).compile()


@pytest.mark.parametrize(
    ("results", "body"),
    [("Tensor(a!)", "x + 1"), ("()", "x + 1"), ("(Tensor(a!), int)", "x + 1, 2")],
)
def test_a_written_result_is_the_argument(results, body):
    schema = f"f(Tensor(a!) x) -> {results}"
    assert compile_body(body.replace("x + 1", "add_(x, 1)"), schema)
    with pytest.raises(TableError, match="argument that is written to"):
        compile_body(body, schema)
