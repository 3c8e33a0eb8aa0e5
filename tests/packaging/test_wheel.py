"""What the wheel holds, and which systems it is for."""

import platform
import re
import subprocess
import sys
import zipfile

import pytest


def platform_of(wheel):
    return wheel.stem.rpartition("-")[2]


def test_it_is_for_any_python_3_and_holds_only_the_package(wheel):
    _, version, tag = wheel.stem.split("-", 2)
    assert re.fullmatch(rf"py3-none-manylinux\S+_{platform.machine()}", tag)
    metadata = f"c10lite-{version}.dist-info"
    with zipfile.ZipFile(wheel) as archive:
        lines = archive.read(f"{metadata}/WHEEL").decode().splitlines()
        assert {name.split("/")[0] for name in archive.namelist()} == {"c10lite", metadata}
    tags = {line for line in lines if line.startswith("Tag: ")}
    assert tags == {f"Tag: py3-none-{name}" for name in platform_of(wheel).split(".")}


def test_it_has_no_module_that_needs_another_library(wheel):
    with zipfile.ZipFile(wheel) as archive:
        libraries = {name for name in archive.namelist() if re.search(r"\.so(\.\d+)*$", name)}
    names = ["libc10lite.so.0", "libc10lite_lapack.so", "libc10lite_sim.so"]
    assert libraries == {f"c10lite/lib/{name}" for name in names}


def test_auditwheel_accepts_its_tag(wheel):
    report = subprocess.check_output([sys.executable, "-m", "auditwheel", "show", wheel], text=True)
    verdict = re.search(
        r'consistent with the following platform tag: "(\w+)"', " ".join(report.split())
    )
    assert verdict[1].startswith("manylinux_")
    assert verdict[1] in platform_of(wheel).split(".")


def test_it_needs_no_glibc_after_2_34(wheel):
    """The linker binds the functions of threads to 2.34 wherever it has that version or a later."""
    if tuple(map(int, platform.libc_ver()[1].split(".")[:2])) > (2, 37):
        pytest.skip("from glibc 2.38 on, the headers redirect strtol and others to new symbols")
    assert int(re.search(r"manylinux_2_(\d+)", wheel.name)[1]) <= 34
