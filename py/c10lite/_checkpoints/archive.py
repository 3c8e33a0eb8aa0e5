"""The container of a checkpoint: a zip file with one folder of uncompressed records.

`data.pkl` is the pickled object, and `data/KEY` holds the bytes of each storage that it refers to.
"""

import os
import struct
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from typing import IO, Any

from .._binding.native import FormatError

Record = tuple[str, bytes | memoryview]

_CHUNK = 1 << 18  # small enough to stay in the cache between the checksum and the copy
_ALIGNMENT = 64  # of each record's data, for readers that map the file
_LOCAL_HEADER_BYTES, _ZIP64_FIELD_BYTES = 30, 20
_PADDING_FIELD = struct.Struct("<2sH")
_ZIP_MAGIC = b"PK\3\4"
_LEGACY_MAGIC = 0x1950A86A20F9469CFC6C.to_bytes(10, "little")


class _Stream:
    """Hides `seek` from zipfile, so that any file object will do, at any position."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._position = file, 0

    def write(self, data: bytes | memoryview) -> int:
        for start in range(0, len(data), _CHUNK):
            rest = data[start : start + _CHUNK]
            while rest:  # an unbuffered file may take a part, and a plain object returns no count
                count: int | None = self._file.write(rest)
                rest = b"" if count is None else rest[count:]
        self._position += len(data)
        return len(data)

    def tell(self) -> int:
        return self._position

    def flush(self) -> None:
        """That is left to the owner of the file."""


def write_archive(file: IO[bytes], records: Iterable[Record]) -> None:
    stream: Any = _Stream(file)
    with zipfile.ZipFile(stream, "w") as archive:
        for name, data in chain(records, [("byteorder", b"little"), ("version", b"3\n")]):
            info = zipfile.ZipInfo(f"archive/{name}")
            is_large = len(data) > zipfile.ZIP64_LIMIT
            header = _LOCAL_HEADER_BYTES + len(info.filename) + is_large * _ZIP64_FIELD_BYTES
            padding = -(stream.tell() + header + _PADDING_FIELD.size) % _ALIGNMENT
            info.extra = _PADDING_FIELD.pack(b"FB", padding) + bytes(padding)
            with archive.open(info, "w", force_zip64=is_large) as record:
                record.write(data)


@contextmanager
def _reporting_damage(part: str) -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, EOFError, ValueError, RuntimeError, struct.error) as error:
        cause = str(error) or "it ends too soon"
        raise FormatError(f"load: {part} is truncated or damaged: {cause}") from None


def _check_start(start: bytes) -> None:
    if _LEGACY_MAGIC in start:
        raise FormatError(
            "load: the file has the legacy format of PyTorch before 1.6, which is no zip file; "
            "load it in PyTorch and save it again"
        )
    if not start.startswith(_ZIP_MAGIC):
        found = f"it begins with {start[:8]!r}" if start else "it is empty"
        raise FormatError(f"load: the file is no checkpoint, which is a zip file: {found}")


class Archive:
    """A checkpoint that is open for reading. Its records together are no larger than the file."""

    def __init__(self, file: IO[bytes]) -> None:
        _check_start(file.read(32))
        file.seek(0, os.SEEK_END)
        length = file.tell()
        with _reporting_damage("the file"):
            self._zip = zipfile.ZipFile(file)
        infos = self._zip.infolist()
        self._records = {info.filename.partition("/")[2]: info for info in infos}
        if "constants.pkl" in self._records:
            raise FormatError("load: the file is a TorchScript program, and no checkpoint")
        for info in infos:
            if info.compress_type != zipfile.ZIP_STORED:
                raise FormatError(f"load: the record {info.filename!r} is compressed or damaged")
            if not 0 <= info.header_offset < length:
                raise FormatError(f"load: the record {info.filename!r} lies outside the file")
            if info.CRC == 0:  # PyTorch can be told to write no checksums
                del info.CRC
        if (claimed := sum(info.file_size for info in infos)) > length:
            raise FormatError(f"load: the records claim {claimed} bytes, but the file has {length}")
        if "byteorder" in self._records and (order := self.read("byteorder")) != b"little":
            name = order[:16].decode(errors="replace")
            raise FormatError(f"load: the file is {name}-endian; only little-endian is supported")

    def size_of(self, name: str) -> int:
        if name not in self._records:
            raise FormatError(f"load: the file has no record {name!r}")
        return self._records[name].file_size

    def read_into(self, name: str, memory: memoryview) -> None:
        with _reporting_damage(f"the record {name!r}"), self._zip.open(self._records[name]) as file:
            for start in range(0, len(memory), _CHUNK):
                data = file.read(_CHUNK)
                if len(data) != min(_CHUNK, len(memory) - start):
                    raise EOFError
                memory[start : start + _CHUNK] = data

    def read(self, name: str) -> bytearray:
        data = bytearray(self.size_of(name))
        self.read_into(name, memoryview(data))
        return data
