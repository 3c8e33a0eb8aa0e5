"""The shape of the source tree. Each rule is also shown to fail, on a tree with a planted fault."""

import ast
import re
from collections import Counter
from pathlib import Path

import pytest

from support import ROOT

TOP_FOLDERS = ["bench", "docs", "examples", "libc10lite", "py", "tests"]
C_SUFFIXES = {".c", ".h", ".cu", ".cuh"}
SOURCE, MODULES = Path("libc10lite/src"), Path("libc10lite/modules")
PUBLIC_HEADERS = Path("libc10lite/include/c10lite")

LAYERS = [
    "base",
    "thread",
    "device",
    "tensor",
    "dispatch",
    "ops",
    "cpu",
    "autograd",
    "io",
    "program",
    "comm",
]
# The build makes these headers, which belong to a layer all the same.
GENERATED = {
    "op_table.h": "ops",
    "bodies.h": "ops",
    "cpu_kernels.h": "cpu",
    "derivatives.h": "autograd",
}
# The families of a layer have no order, but only these lend headers to the others.
FOUNDATIONS = {
    "ops": {"core", "pointwise", "shape", "create"},
    "cpu": {"driver", "gemm", "pointwise", "create"},
}

MOST_FILES = 40


def files(root, *folders, suffixes=None):
    """As paths from the root, without what tools leave behind."""
    found = [path.relative_to(root) for folder in folders for path in (root / folder).rglob("*")]
    return sorted(
        path
        for path in found
        if (root / path).is_file()
        and not any(part.startswith((".", "__pycache__")) for part in path.parts)
        and (suffixes is None or path.suffix in suffixes)
    )


def read(path):
    return path.read_text(encoding="utf-8")


def includes(path):
    """For each: the opening quote or bracket, and the name."""
    return re.findall(r'^\s*#\s*include\s*(["<])([^">]+)', read(path), re.MULTILINE)


def may_include(folders, header):
    """`folders` lead from src/ to the file that includes."""
    layer, *below = GENERATED.get(header, header).split("/")
    if layer not in LAYERS or ".." in below:
        return False
    if not folders:
        return True
    if layer != folders[0]:
        return folders[0] in LAYERS and LAYERS.index(layer) < LAYERS.index(folders[0])
    if layer not in FOUNDATIONS or len(below) < 2:
        return True
    return below[0] in (*FOUNDATIONS[layer], *folders[1:2])


def includes_against_the_layers(root):
    for path in files(root, SOURCE, suffixes=C_SUFFIXES):
        for opening, header in includes(root / path):
            is_ours = opening == '"' or (root / SOURCE / header).exists()
            if is_ours and not may_include(path.relative_to(SOURCE).parts[:-1], header):
                yield f"{path} includes {header}"


def private_includes_of_modules(root):
    for path in files(root, MODULES, suffixes=C_SUFFIXES):
        module = (root / MODULES / path.relative_to(MODULES).parts[0]).resolve()
        for opening, header in includes(root / path):
            places = [(folder / header).resolve() for folder in (module, root / path.parent)]
            is_own = any(place.exists() and place.is_relative_to(module) for place in places)
            is_shared = "/" not in header and (root / MODULES / header).exists()  # by all modules
            is_ours = opening == '"' or ".." in header or (root / SOURCE / header).exists()
            if is_ours and not is_own and not is_shared:
                yield f"{path} includes {header}"


def files_with_no_opening_line(root):
    for path in files(root, "libc10lite", "py", suffixes={*C_SUFFIXES, ".py", ".toml"}):
        text = read(root / path)
        if path.suffix == ".py":
            has_one = bool(ast.get_docstring(ast.parse(text)))
        else:
            has_one = re.match(r"# \S" if path.suffix == ".toml" else r"(/\*|//) \S", text)
        if not has_one:
            yield str(path)


def crowded_folders(root):
    """The public headers are released under their paths, so they cannot move into folders."""
    counts = Counter(path.parent for path in files(root, *TOP_FOLDERS))
    for folder, count in counts.items():
        if count > MOST_FILES and folder != PUBLIC_HEADERS:
            yield f"{folder} has {count} files"


def is_listed(root, path):
    """Whether the nearest meson.build names the file or the folder. In src/, that is its own."""
    folders = [path.parent] if SOURCE in path.parents else path.parents
    for folder in folders:
        if (listing := root / folder / "meson.build").exists():
            name = path.relative_to(folder)
            code = re.sub(r"#.*", "", read(listing))
            # The C tests are listed without their suffix.
            return f"'{name}'" in code or (
                "tests" in path.parts and f"'{name.with_suffix('')}'" in code
            )
    return False


def files_left_out_of_the_build(root):
    paths = [
        *files(root, "libc10lite", "py/native", "tests/c", suffixes={".c", ".cu", ".toml"}),
        *files(root, "libc10lite/codegen", suffixes={".py"}),
        *files(root, PUBLIC_HEADERS, suffixes={".h"}),
    ]
    paths += [path.parent for path in files(root, SOURCE, suffixes={".build"})]
    return (str(path) for path in paths if not is_listed(root, path))


RULES = [
    includes_against_the_layers,
    private_includes_of_modules,
    files_with_no_opening_line,
    crowded_folders,
    files_left_out_of_the_build,
]


@pytest.mark.parametrize("rule", RULES)
def test_the_repository_keeps_the_rule(rule):
    assert list(rule(ROOT)) == []


def plant(root, texts):
    for name, text in texts.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)


@pytest.mark.parametrize(
    ("path", "header", "is_allowed"),
    [
        ("ops/nn/loss/a.c", '"tensor/tensor.h"', True),
        ("ops/nn/loss/a.c", '"ops/nn/window.h"', True),
        ("ops/nn/loss/a.c", '"ops/core/plan.h"', True),
        ("ops/nn/loss/a.c", '"op_table.h"', True),
        ("ops/nn/loss/a.c", '"cpu/driver/map.h"', False),
        ("ops/nn/loss/a.c", "<cpu/driver/map.h>", False),
        ("ops/nn/loss/a.c", '"ops/../cpu/driver/map.h"', False),
        ("ops/nn/loss/a.c", '"../../../cpu/driver/map.h"', False),
        ("ops/nn/loss/a.c", '"cpu_kernels.h"', False),
        ("ops/core/a.h", '"ops/nn/window.h"', False),
        ("cpu/reduce/a.c", '"cpu/linalg/product.h"', False),
        ("autograd/derivatives/nn/norm/a.c", '"io/json.h"', False),
        ("unknown/a.c", '"base/error.h"', False),
    ],
)
def test_a_planted_include_in_the_library(tmp_path, path, header, is_allowed):
    plant(tmp_path / SOURCE, {"cpu/driver/map.h": "", path: f"#include {header}\n"})
    expected = [] if is_allowed else [f"{SOURCE / path} includes {header[1:-1]}"]
    assert list(includes_against_the_layers(tmp_path)) == expected


def test_planted_includes_in_a_module(tmp_path):
    allowed = ["<c10lite/plan.h>", "<stdio.h>", '"runtime/own.h"']
    refused = [
        '"base/error.h"',
        "<base/error.h>",
        '"../../../src/base/error.h"',
        '"../../sim/sim.h"',
    ]
    text = "".join(f"#include {header}\n" for header in allowed + refused)
    plant(tmp_path / MODULES, {"gpu/kernels/a.cu": text, "gpu/runtime/own.h": "", "sim/sim.h": ""})
    plant(tmp_path / SOURCE, {"base/error.h": ""})
    found = [line.split()[-1] for line in private_includes_of_modules(tmp_path)]
    assert found == [header[1:-1] for header in refused]


def test_planted_files_with_no_opening_line(tmp_path):
    good = {"libc10lite/a.c": "/* A. */", "libc10lite/a.toml": "# A.", "py/a.py": '"""A."""'}
    bad = {"libc10lite/b.h": "#pragma once\n/* B. */", "libc10lite/b.toml": "", "py/b.py": "b = 1"}
    plant(tmp_path, good | bad)
    assert list(files_with_no_opening_line(tmp_path)) == list(bad)


def test_a_planted_crowd(tmp_path):
    plant(tmp_path, {f"tests/c/full/{i}.c": "" for i in range(MOST_FILES)})
    plant(tmp_path, {f"tests/c/over/{i}.c": "" for i in range(MOST_FILES + 1)})
    assert list(crowded_folders(tmp_path)) == [f"tests/c/over has {MOST_FILES + 1} files"]


def test_planted_files_that_the_build_lacks(tmp_path):
    listings = {
        "libc10lite/meson.build": "subdir('src')",
        f"{SOURCE}/meson.build": "subdir('ops')",
        f"{SOURCE}/ops/meson.build": "files('a.c', 'bare/c.c')  # 'a.toml'",
        f"{SOURCE}/ops/lost/meson.build": "files('b.c')",
    }
    plant(tmp_path, listings)
    plant(tmp_path / SOURCE / "ops", dict.fromkeys(["a.c", "a.toml", "bare/c.c", "lost/b.c"], ""))
    expected = [f"{SOURCE}/ops/{name}" for name in ("a.toml", "bare/c.c", "lost")]
    assert list(files_left_out_of_the_build(tmp_path)) == expected
