"""Building C programs against the staged installation, as a user would."""

import os
import shlex
import shutil
import subprocess
import sys

import pytest

from support import BUILD

PREFIX = BUILD / "stage"


def output(*command, **variables):
    environment = {**os.environ, **variables}
    return subprocess.run(
        command, env=environment, stdout=subprocess.PIPE, text=True, check=True
    ).stdout


def required(program):
    """The name of a program that `make test` does not set up. Without it, the test is skipped."""
    if not shutil.which(program):
        pytest.skip(f"there is no {program}")
    return program


def installed_flags(static):
    query = [required("pkg-config"), "--cflags", "--libs", *["--static"] * static, "c10lite"]
    flags = output(*query, PKG_CONFIG_PATH=str(PREFIX / "lib" / "pkgconfig"))
    return [*shlex.split(flags), "-static" if static else f"-Wl,-rpath,{PREFIX / 'lib'}"]


def package_flags():
    return [
        flag
        for option in ("--cflags", "--libs")
        for flag in shlex.split(output(sys.executable, "-m", "c10lite", option))
    ]


def compile_c(*arguments):
    output(os.environ.get("CC", "cc"), "-std=c11", "-Wall", "-Wextra", "-Werror", *arguments)
