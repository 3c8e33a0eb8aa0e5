"""Writes the zip file of a checkpoint, front to back, with no compression.

zipfile is of no use here: its finalizers swallow Ctrl-C or turn it into another error, and they
complete an archive that lacks records. Sizes and offsets always take their Zip64 form.
"""

import struct
import zlib
from collections.abc import Iterable

from .output import Output
from .source import CHUNK

Record = tuple[str, bytes | memoryview]

_ALIGNMENT = 64  # of each record's data, for readers that map the file
_LOCAL_HEADER_BYTES = 30
_IN_ZIP64 = 0xFFFFFFFF
_VERSION = 45  # the first with Zip64
_CHECKSUM_FOLLOWS = 8
_JANUARY_1_1980 = 0x21


def _description(path: bytes, checksum: int, extras: bytes) -> bytes:
    """The fields that a record's header shares with its entry in the directory."""
    kind = struct.pack("<5H", _VERSION, _CHECKSUM_FOLLOWS, 0, 0, _JANUARY_1_1980)
    return kind + struct.pack("<3I2H", checksum, _IN_ZIP64, _IN_ZIP64, len(path), len(extras))


def _zip64_field(*values: int) -> bytes:
    return struct.pack(f"<2H{len(values)}Q", 1, 8 * len(values), *values)


def _write_record(output: Output, path: bytes, data: bytes | memoryview) -> bytes:
    """Returns its entry for the directory."""
    offset, size = output.position, len(data)
    extras = _zip64_field(size, size)
    padding = -(offset + _LOCAL_HEADER_BYTES + len(path) + len(extras) + 4) % _ALIGNMENT
    extras += struct.pack("<2sH", b"FB", padding) + bytes(padding)
    output.write(b"PK\3\4" + _description(path, 0, extras) + path + extras)

    checksum = 0
    for start in range(0, size, CHUNK):
        checksum = zlib.crc32(chunk := data[start : start + CHUNK], checksum)
        output.write(chunk)
    output.write(b"PK\7\10" + struct.pack("<I2Q", checksum, size, size))

    extras = _zip64_field(size, size, offset)
    entry = b"PK\1\2" + struct.pack("<H", _VERSION) + _description(path, checksum, extras)
    return entry + struct.pack("<10xI", _IN_ZIP64) + path + extras


def write_archive(output: Output, records: Iterable[Record]) -> None:
    entries = [_write_record(output, f"archive/{name}".encode(), data) for name, data in records]
    directory, start, count = b"".join(entries), output.position, len(entries)
    extent = struct.pack("<4Q", count, count, len(directory), start)
    zip64_end = b"PK\6\6" + struct.pack("<Q2H8x", 44, _VERSION, _VERSION) + extent
    locator = b"PK\6\7" + struct.pack("<4xQI", start + len(directory), 1)
    end = b"PK\5\6" + struct.pack("<4x2H2I2x", 0xFFFF, 0xFFFF, _IN_ZIP64, _IN_ZIP64)
    output.write(directory + zip64_end + locator + end)
