"""What an installation gives a C program."""

import platform
import re
import shutil
import subprocess
import sys

import numpy as np
import pytest

import c10lite
from program_cases import linear
from support import ROOT, run_python
from toolchain import PREFIX, compile_c, installed_flags, output, package_flags, required

pytestmark = pytest.mark.uninstrumented("the installation then needs other libraries")

CMAKE_PROJECT = """
    cmake_minimum_required(VERSION 3.16)
    project(user C)
    find_package(c10lite ${wanted} REQUIRED)
    add_executable(with_shared gram.c)
    target_link_libraries(with_shared c10lite::c10lite)
    add_executable(with_static gram.c)
    target_link_libraries(with_static c10lite::static)
"""
LANGUAGES = {"C11": ("cc", "-xc", "-std=c11"), "C++17": ("c++", "-xc++", "-std=c++17")}
VECTOR_FLAGS = {"portable": ["-DC10L_VEC_PORTABLE"]} | {
    "x86_64": {"avx2": ["-march=haswell"], "avx512": ["-march=skylake-avx512"]},
    "aarch64": {"neon": []},
}[platform.machine()]


@pytest.mark.parametrize(
    "flags",
    [lambda: installed_flags(static=False), lambda: installed_flags(static=True), package_flags],
    ids=["shared", "static", "python package"],
)
def test_the_first_program_builds_and_prints_155(tmp_path, flags):
    program = tmp_path / "gram"
    compile_c(ROOT / "examples" / "gram.c", "-o", program, *flags())
    assert output(program) == "155\n"


def configure_with_cmake(folder, version):
    """Sets up CMAKE_PROJECT against a copy of the installation, in a new place."""
    for part in ("include", "lib"):
        shutil.copytree(PREFIX / part, folder / "moved here" / part, symlinks=True)
    shutil.copy(ROOT / "examples" / "gram.c", folder)
    (folder / "CMakeLists.txt").write_text(CMAKE_PROJECT)
    options = [f"-DCMAKE_PREFIX_PATH={folder / 'moved here'}", f"-Dwanted={version}"]
    output(required("cmake"), "-S", folder, "-B", folder / "build", *options)


def test_cmake_builds_against_a_moved_installation(tmp_path):
    configure_with_cmake(tmp_path, "0.1")
    commands = output("cmake", "--build", tmp_path / "build", "--verbose")
    assert str(PREFIX) not in commands
    for name, is_shared in [("with_shared", True), ("with_static", False)]:
        program = tmp_path / "build" / name
        assert output(program) == "155\n"
        assert ("libc10lite" in output("readelf", "--dynamic", program)) == is_shared


def test_cmake_refuses_a_version_that_is_too_old(tmp_path, capfd):
    with pytest.raises(subprocess.CalledProcessError):
        configure_with_cmake(tmp_path, f"{c10lite.__version__}.1")
    assert f"version: {c10lite.__version__}" in capfd.readouterr().err


@pytest.mark.parametrize("library", ["installed", "package"])
def test_rust_calls_the_library_and_runs_a_program(tmp_path, library):
    source, program = ROOT / "examples" / "rust" / "main.rs", tmp_path / "main"
    linking = ["-L", PREFIX / "lib", "-C", f"link-arg=-Wl,-rpath,{PREFIX / 'lib'}"]
    if library == "package":
        linking = ["-C", f"link-args={output(sys.executable, '-m', 'c10lite', '--libs').strip()}"]
    output(required("rustc"), "--edition=2021", "-Dwarnings", source, "-o", program, *linking)
    model = linear(np.full((1, 3), 2, np.float32)).save(tmp_path / "model.pt2")
    total, error, result = output(program, model).splitlines()
    assert total == "155"
    assert error.startswith("matmul: ")
    assert result == "an output sums to 42"


def complaints_about(header, language, *flags):
    compiler, *dialect = LANGUAGES[language]
    strict = ["-Wall", "-Wextra", "-Wpedantic", "-fsyntax-only", f"-I{PREFIX / 'include'}"]
    command = [required(compiler), *dialect, *strict, *flags, "-"]
    source = f"#include <c10lite/{header}>\n" * 2  # the second tries the include guard
    return subprocess.run(command, input=source, capture_output=True, text=True, check=False).stderr


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_header_compiles_alone(language):
    headers = [path.name for path in (PREFIX / "include" / "c10lite").glob("*.h")]
    assert {"c10lite.h", "ops.h"} < set(headers)
    assert "".join(complaints_about(header, language) for header in headers) == ""


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("instruction_set", VECTOR_FLAGS)
def test_the_parts_of_vec_h_compile(language, instruction_set):
    assert complaints_about("vec.h", language, *VECTOR_FLAGS[instruction_set]) == ""


KEEPING_TYPES = """
#include <c10lite/c10lite.h>
int64_t use(c10l_tensor *const tensor, c10l_tensor **next, void *untyped) {
    void *(*function)(void *) = c10l_retain;
    c10l_retain(tensor);
    c10l_defer(*next++);
    c10l_retain(NULL);
    c10l_future *future = (c10l_future *)c10l_retain(untyped);
#ifndef __cplusplus
    future = future ? c10l_retain(future) : C10L_NONE;
#endif
    TYPE *kept = c10l_defer(c10l_retain(tensor));
    return c10l_use_count(function(kept)) + c10l_use_count(future);
}
"""


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.parametrize("language", LANGUAGES)
def test_retain_and_defer_keep_their_arguments_type(tmp_path, compiler, language):
    source = tmp_path / "use.c"
    source.write_text(KEEPING_TYPES)
    command = [required(compiler), *LANGUAGES[language][1:], "-fsyntax-only", source]
    command += ["-Wall", "-Wextra", "-Werror", f"-I{PREFIX / 'include'}"]
    output(*command, "-DTYPE=c10l_tensor")
    with pytest.raises(subprocess.CalledProcessError):
        output(*command, "-DTYPE=c10l_future")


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
