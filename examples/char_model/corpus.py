"""Reads the text to train on."""

import codecs
from pathlib import Path


def read_text(path: Path) -> str:
    """A UTF-8 file without its byte-order mark. Each line ends in LF, for LF, CRLF or CR."""
    lines = []
    for number, line in enumerate(path.read_bytes().removeprefix(codecs.BOM_UTF8).splitlines(), 1):
        if b"\0" in line:
            raise ValueError(f"{path}: line {number} is not UTF-8 text (it may be UTF-16)")
        try:
            lines.append(f"{line.decode()}\n")
        except UnicodeDecodeError:
            raise ValueError(f"{path}: line {number} is not UTF-8 text") from None
    text = "".join(lines)
    if not text.strip():
        raise ValueError(f"{path}: there is no text in it")
    return text
