"""The file that a checkpoint is written to."""

from typing import IO

from .source import CHUNK


class Output:
    """Any object with a `write` method will do, at any position."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self.position = file, 0

    def write(self, data: bytes | memoryview) -> None:
        for start in range(0, len(data), CHUNK):  # in pieces, so that Ctrl-C need not wait
            rest = data[start : start + CHUNK]
            while rest:  # an unbuffered file may take a part, and a plain object returns no count
                count: int | None = self._file.write(rest)
                rest = b"" if count is None else rest[count:]
        self.position += len(data)
