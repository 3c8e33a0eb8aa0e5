"""Reads the usual container of a checkpoint: a zip file with a folder of records.

`data.pkl` is the pickled object, and `data/KEY` holds the bytes of each storage that it refers to.
"""

import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from .._binding.native import FormatError, with_room
from .allowance import MAX_INFLATION
from .source import Source, damaged, fill

_LOCAL_HEADER = struct.Struct("<4s22xHH")  # the signature, and the lengths of the name and extras
_SIGNATURE = b"PK\3\4"
_ENCRYPTED = 1
_OTHER_METHODS = {9: "deflate64", 12: "bzip2", 14: "LZMA", 93: "Zstandard", 95: "xz"}
_DAMAGE = (zipfile.BadZipFile, zlib.error, struct.error, EOFError, ValueError, RuntimeError)


def is_archive(start: bytes) -> bool:
    return start.startswith(_SIGNATURE)


@contextmanager
def _reporting_damage(part: str) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise damaged(part, error) from None


def _find_records(entries: list[zipfile.ZipInfo]) -> dict[str, zipfile.ZipInfo]:
    """Those beside data.pkl. A zip tool may have put them at any depth, and added its own files."""
    by_path = {"/" + entry.filename.replace("\\", "/"): entry for entry in entries}
    if any(path.endswith("/constants.pkl") for path in by_path):
        raise FormatError("load: the file is a TorchScript program, and no checkpoint")
    folders = [path.removesuffix("data.pkl") for path in by_path if path.endswith("/data.pkl")]
    if not folders:
        names = [entry.filename for entry in entries[:3]]
        raise FormatError(f"load: the zip file has no record 'data.pkl'; it begins with {names}")
    if len(folders) > 1:
        raise FormatError(f"load: the zip file holds several checkpoints, as in {folders[:2]}")
    folder = folders[0]
    return {path[len(folder) :]: x for path, x in by_path.items() if path.startswith(folder)}


def _check_entry(entry: zipfile.ZipInfo, file_bytes: int) -> None:
    record = f"load: the record {entry.filename!r}"
    if entry.flag_bits & _ENCRYPTED:
        raise FormatError(f"{record} is encrypted")
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        method = _OTHER_METHODS.get(entry.compress_type, "an unknown method")
        raise FormatError(f"{record} is compressed with {method}; only deflate is supported")
    if not 0 <= entry.header_offset < file_bytes:
        raise FormatError(f"{record} lies outside the file")
    ratio = 1 if entry.compress_type == zipfile.ZIP_STORED else MAX_INFLATION
    if entry.file_size > entry.compress_size * ratio:
        raise FormatError(
            f"{record} claims to hold {entry.file_size} bytes in {entry.compress_size}"
        )


class Archive:
    """A Container. Its records are no larger than the file, or than deflate could make them."""

    def __init__(self, source: Source) -> None:
        self._source, self.file_bytes = source, source.length
        with _reporting_damage("the file"):
            self._zip = zipfile.ZipFile(source)
        self._records = _find_records(self._zip.infolist())
        entries = self._records.values()
        for entry in entries:
            _check_entry(entry, source.length)
            if entry.CRC == 0:  # PyTorch can be told to write no checksums
                del entry.CRC
        if (claimed := sum(entry.compress_size for entry in entries)) > source.length:
            raise FormatError(
                f"load: the records claim {claimed} bytes, but the file has {source.length}"
            )
        self.record_bytes = sum(entry.file_size for entry in entries)
        order = self._read("byteorder") if "byteorder" in self._records else b"little"
        if order not in (b"little", b"big"):
            raise FormatError(f"load: the file has the unknown byte order {order[:16]!r}")
        self.is_big_endian = order == b"big"
        self.pickled = self._read("data.pkl")

    def size_of(self, name: str) -> int:
        if name not in self._records:
            raise FormatError(f"load: the file has no record {name!r}")
        return self._records[name].file_size

    def offset_of(self, name: str) -> int | None:
        entry = self._records[name]
        if entry.compress_type != zipfile.ZIP_STORED:
            return None
        with _reporting_damage(f"the record {name!r}"):
            self._zip.open(entry).close()  # which holds its header against the directory
            self._source.seek(entry.header_offset)
            _, *lengths = _LOCAL_HEADER.unpack(self._source.read(_LOCAL_HEADER.size))
            offset: int = self._source.tell() + sum(lengths)
            if offset + entry.file_size > self.file_bytes:
                raise EOFError
        return offset

    def read_into(self, name: str, memory: memoryview) -> None:
        with _reporting_damage(f"the record {name!r}"), self._zip.open(self._records[name]) as file:
            fill(memory, file)

    def _read(self, name: str) -> bytes:
        data = with_room(partial(bytearray, self.size_of(name)))
        self.read_into(name, memoryview(data))
        return with_room(partial(bytes, data))
