"""The container of checkpoints before PyTorch 1.6: five pickles, and then the storages.

The pickles are a magic number, a version, a description of the machine, the object, and the keys of
the storages. A storage is its count of elements in 8 bytes and then those, all little-endian.
"""

import pickle
from collections.abc import Iterable
from typing import Any

from .._binding.native import FormatError
from .counterparts import STORAGE_DTYPES, lacking
from .output import Output
from .source import Source, damaged, fill
from .survey import Global, instructions, survey

_MAGIC, _VERSION = 0x1950A86A20F9469CFC6C, 1001
_MACHINE = {
    "protocol_version": _VERSION,
    "little_endian": True,
    "type_sizes": {"short": 2, "int": 4, "long": 4},
}
_COUNT_BYTES = 8


def is_legacy(start: bytes) -> bool:
    return _MAGIC.to_bytes(10, "little") in start[:32] or start.startswith(b"L%d" % _MAGIC)


def write_legacy(
    output: Output,
    protocol: int,
    pickled: bytes,
    keys: list[str],
    storages: Iterable[tuple[int, bytes | memoryview]],
) -> None:
    for value in (_MAGIC, _VERSION, _MACHINE):
        output.write(pickle.dumps(value, protocol))
    output.write(pickled)
    output.write(pickle.dumps(keys, protocol))
    for count, data in storages:
        output.write(count.to_bytes(_COUNT_BYTES, "little"))
        output.write(data)


def _literals(source: Source, part: str) -> list[Any]:
    """The numbers and strings in the next pickle."""
    return [x for op, x in instructions(source, part) if op.stack_after and x is not None]


def _item_sizes(persistent_ids: list[Any]) -> dict[str, int]:
    sizes: dict[str, int] = {}
    for each in persistent_ids:
        match each:
            case ("storage", Global(module, name), str(key), *_):
                if (kind := STORAGE_DTYPES.get(f"{module}.{name}")) is None:
                    raise lacking(f"{module}.{name}")
                sizes.setdefault(key, kind.itemsize)
    return sizes


class LegacyFile:
    """A Container. Only the pickle tells the size of an element, so it is surveyed first."""

    is_big_endian = False

    def __init__(self, source: Source) -> None:
        self._source = source
        self.file_bytes = self.record_bytes = source.length
        _, version, _ = [_literals(source, "the header of the legacy format") for _ in range(3)]
        if version != [_VERSION]:
            raise FormatError(f"load: the file's legacy format does not have version {_VERSION}")
        start = source.tell()
        item_sizes = _item_sizes(survey(source, source.length).persistent_ids)
        size = source.tell() - start
        self._records = {}
        for key in _literals(source, "the list of storages"):
            if not isinstance(key, str) or key not in item_sizes:
                raise damaged("the list of storages", "it has a key that the pickle lacks")
            self._records[f"data/{key}"] = self._skip_storage(key, item_sizes[key])
        self.end = source.tell()
        source.seek(start)
        self.pickled = source.read(size)

    def _skip_storage(self, key: str, item_size: int) -> range:
        start = self._source.tell() + _COUNT_BYTES
        end = start + item_size * int.from_bytes(self._source.read(_COUNT_BYTES), "little")
        if end > self.file_bytes:
            cause = f"it ends at byte {end}, but the file has {self.file_bytes}"
            raise damaged(f"the record 'data/{key}'", cause)
        self._source.seek(end)
        return range(start, end)

    def size_of(self, name: str) -> int:
        if name not in self._records:
            raise FormatError(f"load: the file has no record {name!r}")
        return len(self._records[name])

    def offset_of(self, name: str) -> int:
        return self._records[name].start

    def read_into(self, name: str, memory: memoryview) -> None:
        self._source.seek(self.offset_of(name))
        try:
            fill(memory, self._source)
        except EOFError as error:
            raise damaged(f"the record {name!r}", error) from None
