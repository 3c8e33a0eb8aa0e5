"""Builds a copy of the package with more rows in its table, and runs new_rows/checks.py on that.

Rows at the end of the table leave the numbers of the others alone, so only what is generated has to
be compiled again.
"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from support import BUILD, ROOT

pytestmark = pytest.mark.uninstrumented("the copy is linked without the instruments' libraries")

HERE = Path(__file__).parent / "new_rows"
LIBRARY = ROOT / "libc10lite"
HEADERS = ["ops.h", "op_args.h", "internal_ops.h"]
SOURCES = ["op_table.c", "aten_lines.c", "bodies.c", "derivatives.c"]
MODULES = ["_ops.py", "_functional.py", "_linalg.py", "_fft.py", "_special.py"]
MODULES += ["_more_ops.py", "_more_functional.py"]
FLAGS = "-std=c11 -D_GNU_SOURCE -fPIC -fvisibility=hidden -Wall -Wextra -Wshadow -Werror"


def run(*command, **options):
    subprocess.run([*map(str, command)], check=True, **options)


def inputs_of(output):
    """The files that the build makes a generated one from, in its order."""
    targets = json.loads((BUILD / "meson-info" / "intro-targets.json").read_text())
    target = next(x for x in targets if any(name.endswith(output) for name in x["filename"]))
    sources = target["target_sources"][0]
    return sources["sources"] + sources["generated_sources"]


def generate(folder, package):
    (folder / "c10lite").mkdir()
    outputs = [folder / "c10lite" / name for name in HEADERS] + [package / x for x in MODULES]
    others = [*SOURCES, "op_table.h", "bodies.h", "derivatives.h", "cpu_kernels.h", "cpu_kernels.c"]
    run(
        *(sys.executable, "-B", LIBRARY / "codegen" / "generate.py"),
        *("--tables", *inputs_of("/op_table.c"), HERE / "rows.toml"),
        *("--derivatives", *(LIBRARY / "src" / "autograd").rglob("*.toml")),
        *("--outputs", *outputs, *(folder / name for name in others)),
    )
    headers = [x for x in inputs_of("/_ffi.py") if not x.endswith("/ops.h")]
    ffi = (sys.executable, LIBRARY / "codegen" / "compile_ffi.py", package / "_ffi.py")
    run(*ffi, *headers, outputs[0])


def link(folder, package):
    commands = json.loads((BUILD / "compile_commands.json").read_text())
    parts = (
        "libc10lite/libcore",
        "libc10lite/libcpu_",
        "libc10lite/libdrivers",
        "py/libc10lite.so",
    )
    objects = [x["output"] for x in commands if x["output"].startswith(parts)]
    sets = {x.split("libcpu_")[1].split(".")[0] for x in objects if "libcpu_" in x}
    includes = [f"-I{x}" for x in (folder, LIBRARY / "include", LIBRARY / "src")]
    cc = [os.environ.get("CC", "cc"), *FLAGS.split(), "-Wno-missing-field-initializers", *includes]
    for name in sets:
        run(*cc, f"-DC10I_ISA_SUFFIX=_{name}", "-c", "cpu_kernels.c", "-o", f"{name}.o", cwd=folder)
    run(
        *(*cc, "-DC10I_CHECKS_INVARIANTS", "-shared", *SOURCES, HERE / "twice_step.c"),
        *(f"{name}.o" for name in sets),
        *(BUILD / name for name in objects if "meson-generated" not in name),
        *("-Wl,-soname,libc10lite.so.0,-z,nodelete,--no-undefined", "-lm", "-ldl", "-pthread"),
        *("-o", package / "lib" / "libc10lite.so.0"),
        cwd=folder,
    )


def test_new_rows_need_no_other_file(tmp_path):
    package = tmp_path / "python" / "c10lite"
    ignored = shutil.ignore_patterns("__pycache__", "*_cuda.so")
    shutil.copytree(BUILD / "stage" / "python" / "c10lite", package, ignore=ignored)
    generate(tmp_path, package)
    link(tmp_path, package)
    environment = {**os.environ, "PYTHONPATH": str(package.parent), "C10LITE_FALLBACK": "allow"}
    run(sys.executable, "-m", "pytest", "-q", HERE / "checks.py", env=environment, cwd=ROOT)
