"""Building C programs against the staged installation, as a user would."""

import os
import re
import shlex
import subprocess
import sys

from support import BUILD

PREFIX = BUILD / "stage"


def output(*command, **variables):
    environment = {**os.environ, **variables}
    return subprocess.run(
        command, env=environment, stdout=subprocess.PIPE, text=True, check=True
    ).stdout


def installed_flags(static):
    text = (PREFIX / "lib" / "pkgconfig" / "c10lite.pc").read_text()
    values = dict(re.findall(r"^([\w.]+)[=:] *(.*)$", text, re.MULTILINE))
    flags = " ".join(values[key] for key in ["Cflags", "Libs"] + ["Libs.private"] * static)
    while "${" in flags:
        flags = re.sub(r"\$\{(\w+)\}", lambda match: values[match[1]], flags)
    return [*shlex.split(flags), "-static" if static else f"-Wl,-rpath,{PREFIX / 'lib'}"]


def package_flags():
    return [
        flag
        for option in ("--cflags", "--libs")
        for flag in shlex.split(output(sys.executable, "-m", "c10lite", option))
    ]


def compile_c(*arguments):
    output(os.environ.get("CC", "cc"), "-std=c11", "-Wall", "-Wextra", "-Werror", *arguments)
