"""Precompiles cffi's declarations from the public headers: compile_ffi.py OUTPUT HEADER...

Only the Python package needs this step, and so cffi.
"""

import contextlib
import io
import re
import sys
from collections.abc import Iterator
from pathlib import Path

import cffi

INCLUDE = re.compile(r"#include <c10lite/(\w+\.h)>")
NOT_DECLARATIONS = re.compile(
    r"/\*.*?\*/|#ifndef C10L_DECLARATIONS_ONLY.*?#endif|^#(\\\n|[^\n])*|C10L_API",
    re.DOTALL | re.MULTILINE,
)


def declarations(name: str, unread: dict[str, Path]) -> Iterator[str]:
    """A header's declarations, after those of the headers that it includes."""
    if path := unread.pop(name, None):
        text = path.read_text(encoding="utf-8")
        for included in INCLUDE.findall(text):
            yield from declarations(included, unread)
        yield NOT_DECLARATIONS.sub("", text)


def main() -> None:
    output, *headers = sys.argv[1:]
    unread = {Path(header).name: Path(header) for header in headers}
    builder = cffi.FFI()
    builder.cdef("\n".join(text for name in list(unread) for text in declarations(name, unread)))
    builder.set_source("c10lite._ffi", None)
    with contextlib.redirect_stdout(io.StringIO()):
        builder.emit_python_code(output)


if __name__ == "__main__":
    main()
