"""The file that a checkpoint is read from, and what both formats have in common."""

import os
from functools import partial
from typing import IO, Protocol

from .._binding.native import FormatError, with_room

CHUNK = 1 << 18  # small enough to stay in the cache between the checksum and the copy


class Source:
    """A binary file from its present position on. No read or seek goes outside of that."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._start = file, file.tell()
        file.seek(0, os.SEEK_END)
        self.length = max(file.tell() - self._start, 0)
        self.seek(0)

    def seekable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._position

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        if whence != os.SEEK_SET:
            offset += self.length if whence == os.SEEK_END else self._position
        self._position: int = min(max(offset, 0), self.length)
        self._file.seek(self._start + self._position)
        return self._position

    def read(self, size: int = -1) -> bytes:
        left = self.length - self._position
        size = size if 0 <= size <= left else left  # a real file would allocate any size at once
        parts = []
        # An unbuffered file may give less than it is asked for.
        while size > 0 and (part := with_room(partial(self._file.read, size))):
            parts.append(part)
            size -= len(part)
            self._position += len(part)
        return b"".join(parts)

    def readline(self) -> bytes:
        line = self._file.readline()
        self._position += len(line)
        return line


class Readable(Protocol):
    def read(self, size: int, /) -> bytes: ...


def fill(memory: memoryview, file: Readable) -> None:
    for start in range(0, len(memory), CHUNK):
        size = min(CHUNK, len(memory) - start)
        if len(data := file.read(size)) != size:
            raise EOFError
        memory[start : start + size] = data


def damaged(part: str, cause: object) -> FormatError:
    return FormatError(f"load: {part} is truncated or damaged: {str(cause) or 'it ends too soon'}")


class Container(Protocol):
    """A checkpoint that is open for reading: a pickle, and a record of bytes for each storage."""

    pickled: bytes
    is_big_endian: bool
    file_bytes: int
    record_bytes: int  # of all the records together, once they are inflated

    def size_of(self, name: str) -> int: ...

    def offset_of(self, name: str) -> int | None:
        """Where the record's bytes lie in the file, or None if they are compressed."""

    def read_into(self, name: str, memory: memoryview) -> None: ...
