"""Describes this copy of c10lite, or prints the flags that build a C program against it."""

import argparse
import os
import shlex
from pathlib import Path

import c10lite

from ._binding.native import LIBRARY_PATH, installed_path
from ._devices.device import available_devices


def compiler_flags() -> list[str]:
    # An editable install has the written and the generated headers in two places.
    headers = [installed_path("include", "c10lite", name) for name in ("c10lite.h", "ops.h")]
    return list(dict.fromkeys(f"-I{os.path.dirname(os.path.dirname(path))}" for path in headers))


def linker_flags() -> list[str]:
    folder, name = os.path.split(LIBRARY_PATH)
    return [f"-L{folder}", f"-Wl,-rpath,{folder}", f"-l:{name}"]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m c10lite", description=__doc__)
    parser.add_argument("--cflags", action="store_true", help="print the compiler's flags")
    parser.add_argument("--libs", action="store_true", help="print the linker's flags")
    parser.add_argument("--reference", action="store_true", help="print the op reference")
    args = parser.parse_args()
    if args.reference:
        print(Path(installed_path("reference.md")).read_text(encoding="utf-8"), end="")
        return
    if args.cflags or args.libs:
        print(shlex.join(compiler_flags() * args.cflags + linker_flags() * args.libs))
        return
    print(f"c10lite {c10lite.__version__}")
    print(f"instruction set: {c10lite.backends.cpu.get_cpu_capability()}")
    print(f"threads: {c10lite.get_num_threads()}")
    print(f"devices: {', '.join(available_devices())}")


if __name__ == "__main__":
    main()
