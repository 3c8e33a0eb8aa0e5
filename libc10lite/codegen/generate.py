"""Writes the files that the op table stands for. The name of each output says which it is."""

import argparse
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import aten_output
import body_output
import c_functions
import c_tables
import derivative_output
import python_modules
import reference_output
from derivative_table import load_derivatives
from op_table import NAMESPACES, Table, load_table
from schema import TableError

WRITERS: dict[str, Callable[[Table], list[str]]] = {
    "ops.h": c_functions.ops_header,
    "op_args.h": c_functions.args_header,
    "internal_ops.h": c_functions.internal_header,
    "op_table.h": c_tables.table_header,
    "op_table.c": c_tables.table_source,
    "cpu_kernels.h": c_tables.cpu_header,
    "cpu_kernels.c": c_tables.cpu_source,
    "aten_lines.c": aten_output.source,
    "bodies.h": body_output.header,
    "bodies.c": body_output.source,
    "_ops.py": python_modules.ops_module,
    "_more_ops.py": python_modules.more_ops_module,
    "_functional.py": partial(python_modules.namespace_module, "functional", True),
    "_more_functional.py": partial(python_modules.namespace_module, "functional", False),
    **{f"_{name}.py": partial(python_modules.namespace_module, name, False) for name in NAMESPACES},
    "reference.md": reference_output.reference,
}
DERIVATIVE_WRITERS = {
    "derivatives.h": derivative_output.header,
    "derivatives.c": derivative_output.source,
}


def write_if_changed(path: Path, lines: list[str]) -> None:
    """A header that keeps its time spares the compiling of every kernel."""
    text = "\n".join(lines) + "\n"
    if not path.exists() or path.read_text(encoding="utf-8") != text:
        path.write_text(text, encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", nargs="+", type=Path, required=True)
    parser.add_argument("--derivatives", nargs="*", type=Path, default=[])
    parser.add_argument("--outputs", nargs="+", type=Path, required=True)
    args = parser.parse_args()
    try:
        table = load_table(args.tables)
        derivatives = load_derivatives(table, args.derivatives)
        for path in args.outputs:
            if path.name in WRITERS:
                write_if_changed(path, WRITERS[path.name](table))
            else:
                write_if_changed(path, DERIVATIVE_WRITERS[path.name](derivatives))
    except TableError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
