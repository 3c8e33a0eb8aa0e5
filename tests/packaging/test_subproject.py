"""The sdist, unpacked as a subproject of another meson project."""

import shutil
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[2]
PROJECT = """
project('user', 'c')
executable('with_shared', 'gram.c', dependencies: dependency('c10lite'))
executable('with_static', 'gram.c', dependencies: dependency('c10lite', static: true))
"""


def test_a_program_links_either_library(sdist):
    Path("subprojects/c10lite").mkdir(parents=True)
    subprocess.check_call(["tar", "xf", sdist, "--strip-components=1", "-C", "subprojects/c10lite"])
    shutil.copy(ROOT / "examples" / "gram.c", ".")
    Path("meson.build").write_text(PROJECT)

    options = ["-Doptimization=0", "-Ddebug=false", "-Dwerror=true"]
    options += ["-Dc10lite:cuda=disabled", "-Dc10lite:rocm=disabled"]
    options += ["-Dc10lite:optimization=0", "--force-fallback-for=c10lite"]
    subprocess.check_call(["meson", "setup", "build", *options])
    subprocess.check_call(["meson", "compile", "-C", "build"])
    for program, is_shared in [("build/with_shared", True), ("build/with_static", False)]:
        assert subprocess.check_output([program]) == b"155\n"
        assert (b"libc10lite" in subprocess.check_output(["readelf", "-d", program])) == is_shared
