"""Writes the files that the op table stands for. The name of each output says which it is."""

import argparse
import sys
from pathlib import Path

import c_output
import derivative_output
import python_output
import reference_output
from derivative_table import load_derivatives
from op_table import TableError, load_rows

WRITERS = {
    "ops.h": c_output.ops_header,
    "op_args.h": c_output.args_header,
    "op_table.h": c_output.table_header,
    "op_table.c": c_output.table_source,
    "cpu_kernels.h": c_output.cpu_header,
    "cpu_kernels.c": c_output.cpu_source,
    "_ops.py": python_output.ops_module,
    "_functional.py": python_output.functional_module,
    "reference.md": reference_output.reference,
}
DERIVATIVE_WRITERS = {
    "derivatives.h": derivative_output.header,
    "derivatives.c": derivative_output.source,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", nargs="+", type=Path, required=True)
    parser.add_argument("--derivatives", nargs="*", type=Path, default=[])
    parser.add_argument("--outputs", nargs="+", type=Path, required=True)
    args = parser.parse_args()
    try:
        rows = load_rows(args.tables)
        derivatives = load_derivatives(rows, args.derivatives)
        for path in args.outputs:
            if path.name in WRITERS:
                lines = WRITERS[path.name](rows)
            else:
                lines = DERIVATIVE_WRITERS[path.name](derivatives)
            path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    except TableError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
