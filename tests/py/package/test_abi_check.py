"""What tests/abi/check.sh lets through, on a library small enough to build for each case."""

import os
import subprocess

import pytest

from support import ROOT
from toolchain import compile_c, required

HEADER = """
    enum { C10L_RED = 1, C10L_BLUE = 2, C10L_COLOUR_COUNT = 3 };
    typedef struct c10l_point { int x; int y; } c10l_point;
    typedef struct c10l_unpassed { char flag; short level; } c10l_unpassed;
    typedef int (*c10l_callback)(float progress);
    int c10l_draw(const c10l_point *point, long size);
    int c10l_watch(c10l_callback callback);
"""
EXPORTS = ["c10l_draw", "c10l_watch"]


@pytest.fixture
def check(tmp_path):
    """A function that holds a header and its exports against a baseline of those above."""
    required("abidiff")
    (tmp_path / "include" / "c10lite").mkdir(parents=True)
    (tmp_path / "lib").mkdir()
    paths = {"ABI_PREFIX": str(tmp_path), "ABI_BASELINE": str(tmp_path / "baseline.xml")}

    def run(header, exports, *options):
        (tmp_path / "include" / "c10lite" / "c10lite.h").write_text(header)
        source = tmp_path / "library.c"
        source.write_text("".join(f"void {name}(void) {{}}\n" for name in exports))
        compile_c("-shared", "-fPIC", source, "-o", tmp_path / "lib" / "libc10lite.so")
        command = [ROOT / "tests" / "abi" / "check.sh", *options]
        return subprocess.run(
            command, env=os.environ | paths, capture_output=True, text=True, check=False
        )

    written = run(HEADER, EXPORTS, "--write")
    assert written.returncode == 0, written.stderr
    return run


def test_additions_pass(check):
    header = HEADER.replace("C10L_COLOUR_COUNT = 3", "C10L_GREEN = 3, C10L_COLOUR_COUNT = 4")
    header += "typedef struct c10l_box { double side; } c10l_box; void c10l_fill(c10l_box *box);"
    result = check(header, [*EXPORTS, "c10l_fill"])
    assert result.returncode == 0, result.stdout + result.stderr


def test_a_function_that_is_no_longer_exported_fails(check):
    result = check(HEADER, ["c10l_draw"])
    assert result.returncode == 1
    assert "c10l_watch" in result.stdout


@pytest.mark.parametrize(
    ("before", "after", "culprit"),
    [
        pytest.param("long size", "double size", "c10l_draw", id="a parameter's type"),
        pytest.param("long size", "long size, int depth", "c10l_draw", id="a new parameter"),
        pytest.param("int c10l_draw", "long c10l_draw", "c10l_draw", id="a result's type"),
        pytest.param("float progress", "double progress", "c10l_watch", id="a callback"),
        pytest.param("int x; int y;", "int y; int x;", "c10l_point", id="moved fields"),
        pytest.param("int y;", "int y; int z;", "c10l_point", id="a struct's size"),
        pytest.param("short level", "int level", "c10l_unpassed", id="a struct in no signature"),
        pytest.param("C10L_BLUE = 2", "C10L_BLUE = 4", "C10L_BLUE", id="a constant"),
    ],
)
def test_a_change_fails(check, before, after, culprit):
    result = check(HEADER.replace(before, after), EXPORTS)
    assert result.returncode == 1
    assert culprit in result.stdout
