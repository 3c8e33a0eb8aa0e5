"""Installs a build into BUILD/stage and runs pytest on that copy: run_pytest.py BUILD [ARGS...]

The build is set up with its own folders as the prefix and as Python's, as the Makefile does.
"""

import compileall
import os
import subprocess
import sys
from pathlib import Path


def main():
    build, *pytest_args = sys.argv[1:]
    build = Path(build).resolve()
    install = ["install", "-C", build, "--no-rebuild", "--only-changed", "--quiet"]
    subprocess.run([sys.executable, "-m", "mesonbuild.mesonmain", *install], check=True)
    # Many tests start an interpreter, which may have been told to write no bytecode.
    compileall.compile_dir(build / "stage" / "python", quiet=1)
    environment = {
        **os.environ,
        "C10LITE_TEST_BUILD": str(build),
        "PYTHONPATH": str(build / "stage" / "python"),
    }
    os.execve(sys.executable, [sys.executable, "-m", "pytest", "-q", *pytest_args], environment)


if __name__ == "__main__":
    main()
