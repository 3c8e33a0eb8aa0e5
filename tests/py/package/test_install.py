"""What an installation gives a C program."""

import re
import sys

import pytest

import c10lite
from support import ROOT, run_python
from toolchain import PREFIX, compile_c, installed_flags, output, package_flags

SOURCE_FOLDERS = [
    "base",
    "thread",
    "device",
    "tensor",
    "dispatch",
    "ops",
    "cpu",
    "autograd",
    "io",
    "comm",
]


@pytest.mark.parametrize(
    "flags",
    [lambda: installed_flags(static=False), lambda: installed_flags(static=True), package_flags],
    ids=["shared", "static", "python package"],
)
def test_the_first_program_builds_and_prints_155(tmp_path, flags):
    program = tmp_path / "gram"
    compile_c(ROOT / "examples" / "gram.c", "-o", program, *flags())
    assert output(program) == "155\n"


def test_the_shared_library_is_versioned_self_contained_and_exports_only_its_names():
    library = PREFIX / "lib" / f"libc10lite.so.{c10lite.__version__}"
    dynamic = output("readelf", "--dynamic", library, LC_ALL="C")
    assert "[libc10lite.so.0]" in dynamic
    needed = set(re.findall(r"Shared library: \[(\w+)", dynamic))
    assert needed <= {"libc", "libm", "libpthread", "libdl", "ld"}

    exported = set(output("nm", "--dynamic", "--defined-only", "--just-symbols", library).split())
    headers = "".join(path.read_text() for path in (PREFIX / "include").rglob("*.h"))
    declared = set(re.findall(r"^C10L_API [^(;]*\b(c10l_\w+)\(", headers, re.MULTILINE))
    assert exported == declared - {"c10l_library_init"}  # which an extension defines


def test_a_source_folder_includes_only_those_before_it():
    for rank, folder in enumerate(SOURCE_FOLDERS):
        for path in (ROOT / "libc10lite" / "src" / folder).glob("*.[ch]"):
            included = set(re.findall(r'#include "(\w+)/', path.read_text()))
            assert included <= set(SOURCE_FOLDERS[: rank + 1]), path


def test_the_module_describes_itself():
    lines = output(sys.executable, "-m", "c10lite", C10LITE_NUM_THREADS="5").splitlines()
    assert lines == [
        f"c10lite {c10lite.__version__}",
        f"instruction set: {c10lite.backends.cpu.get_cpu_capability()}",
        "threads: 5",
        "devices: cpu, meta",
    ]


def test_import_leaves_numpy_alone():
    run_python(
        "import sys, c10lite; c10lite.tensor([1.0]).tolist(); assert 'numpy' not in sys.modules"
    )
