import io
import pickle
import random
import struct
import zipfile

import pytest

import c10lite as torch
from checkpoint_cases import (
    FORMATS,
    LEGACY,
    loaded,
    rezipped,
    saved,
    with_pickle,
    with_pickle_edit,
    with_record,
)

VALUES = [[0.0, 1.0, 2.0], [3.0, 4.0, 5.0]]
SOUND = saved(torch.tensor(VALUES))
OLD, COMPRESSED = saved(torch.tensor(VALUES), **LEGACY), rezipped(SOUND)
HUGE = b"\x8a\6" + (2**44).to_bytes(6, "little")
COUNT, OFFSET, SHAPE, STRIDES = b"K\6t", b"QK\0", b"K\2K\3\x86", b"K\3K\1\x86"


def with_entry_field(data, offset, field):
    """The directory's entry for the storage has been changed."""
    start = data.rindex(b"archive/data/0") - 46 + offset
    return data[:start] + field + data[start + len(field) :]


def with_bad_deflate_block(data):
    start = data.index(b"archive/data/0") + len("archive/data/0")
    return data[:start] + b"\7" + data[start + 1 :]


def zip_of(name, compression=zipfile.ZIP_STORED):
    with zipfile.ZipFile(file := io.BytesIO(), "w", compression) as archive:
        archive.writestr(name, b"N.")
    return file.getvalue()


CASES = {
    "it is empty": b"",
    "no checkpoint.*begins with b'<html>'": b"<html>",
    "legacy format": pickle.dumps(0x1950A86A20F9469CFC6C, 2) + bytes(100),
    "the file is truncated": SOUND[:-30],
    "'data/0' is truncated or damaged: Bad CRC": SOUND.replace(struct.pack("<f", 5), bytes(4)),
    "the records claim 4000": with_entry_field(SOUND, 20, struct.pack("<I", 4 * 10**9) * 2),
    "claims to hold 4000": with_entry_field(COMPRESSED, 24, struct.pack("<I", 4 * 10**9)),
    "is encrypted": with_entry_field(COMPRESSED, 8, b"\1"),
    "'data/0' is truncated or damaged: .*invalid block": with_bad_deflate_block(COMPRESSED),
    "several checkpoints": rezipped(SOUND, extras=["other/data.pkl"]),
    "tar archive": bytes(257) + b"ustar" + bytes(250),
    "does not have version 1001": OLD.replace(b".\x80\2M\xe9\3.", b".\x80\2M\xea\3."),
    "the pickle in the file is truncated": OLD[:200],
    "the list of storages is truncated": OLD[:-35],
    "a key that the pickle lacks": OLD.replace(b"0q\1a.", b"1q\1a."),
    "'data/0' is truncated or damaged: it ends at byte": OLD[:-1],
    "it ends at byte 7036874417": OLD[:-32] + struct.pack("<Q", 2**44) + OLD[-24:],
    "has 24 bytes, but needs 28": OLD.replace(b"K\6Nt", b"K\7Nt"),
    "a part of a storage": OLD.replace(b"K\6Nt", b"K\6NK\2K\5\x87t"),
    "the device 'a/b'": with_pickle(b"ctorch\ndevice\nVa/b\n\x85R."),
    "unknown byte order b'middle'": with_record(SOUND, "byteorder", lambda old: b"middle"),
    "no record 'data.pkl'": zip_of("notes/readme"),
    "TorchScript": zip_of("model/constants.pkl"),
    "is compressed with bzip2": zip_of("archive/data.pkl", zipfile.ZIP_BZIP2),
    "no record 'data/0'": with_record(SOUND, "data/0", lambda old: None),
    "has 20 bytes, but needs 24": with_record(SOUND, "data/0", lambda old: old[:20]),
    "has 24 bytes, but needs 70368744177664": with_pickle_edit(SOUND, COUNT, HUGE + b"t"),
    "reference to a storage": with_pickle_edit(SOUND, COUNT, b"Nt"),
    "offset 1 need 28 bytes, but the storage has 24": with_pickle_edit(SOUND, OFFSET, b"QK\1"),
    r"shape \[17592186044416, 3\].*has 24": with_pickle_edit(SOUND, SHAPE, HUGE + b"K\3\x86"),
    r"strides \[4, 1\].*has 24": with_pickle_edit(SOUND, STRIDES, b"K\4K\1\x86"),
    "negative": with_pickle_edit(SOUND, STRIDES, b"J\xff\xff\xff\xffK\1\x86"),
    "differ in length": with_pickle_edit(SOUND, STRIDES, b"K\1\x85"),
    "the pickle in the file is damaged": with_record(SOUND, "data.pkl", lambda old: old[:-1]),
}


@pytest.mark.parametrize("weights_only", [True, False])
@pytest.mark.parametrize("message", CASES)
def test_the_cause_is_named(message, weights_only):
    with pytest.raises(torch.FormatError, match=message):
        loaded(CASES[message], weights_only=weights_only)


@pytest.mark.parametrize("data", [SOUND, COMPRESSED, OLD], ids=FORMATS)
def test_every_truncation(data):
    for length in range(len(data)):
        with pytest.raises(torch.FormatError):
            loaded(data[:length])


@pytest.mark.parametrize("data", [SOUND, COMPRESSED], ids=["zip", "compressed"])
def test_a_changed_byte_is_noticed_or_does_no_harm(tmp_path, data):
    with open(tmp_path / "damaged.pt", "w+b") as file:
        for position, byte in enumerate(data):
            file.seek(0)
            file.write(data[:position] + bytes([byte ^ 0xFF]) + data[position + 1 :])
            file.seek(0)
            try:
                result = torch.load(file)
            except torch.FormatError:
                continue
            assert result.tolist() == VALUES


def mutated(data, rng):
    data = bytearray(data)
    for _ in range(rng.randint(1, 3)):
        start, source = rng.randrange(len(data)), rng.randrange(len(data))
        pieces = [
            b"",
            rng.randbytes(1),
            b"\xff" * 4,
            HUGE,
            data[source : source + rng.randrange(20)],
        ]
        data[start : start + rng.choice([0, 1, 1, 4])] = rng.choice(pieces)
    return bytes(data)


@pytest.mark.filterwarnings("ignore:.*invalid.* escape:DeprecationWarning")
@pytest.mark.parametrize("target", [*FORMATS, "pickle"])
def test_fuzzed_files_load_or_are_refused(tmp_path, target):
    """The target "pickle" has sound checksums, which lets the damage reach the unpickler."""
    weight = torch.nn.Parameter(torch.ones(2, 3))
    weight.note = {(1, 2): {3}, "raw": bytearray(b"ab")}
    state = {"w": weight, "v": weight.data.view(torch.uint32)[1], "m": weight.data.to("meta")}
    sound = FORMATS.get(target, saved)([state, torch.Size([2]), torch.device("cpu"), 1j])
    rounds = 300
    rng, path, refusals = random.Random(target), tmp_path / "fuzzed.pt", 0
    for _ in range(rounds):
        if target == "pickle":
            path.write_bytes(with_record(sound, "data.pkl", lambda old: mutated(old, rng)))
        else:
            path.write_bytes(mutated(sound, rng))
        for read in (
            lambda: torch.load(path, "cpu", mmap=rng.random() < 0.5),
            lambda: torch.serialization.get_unsafe_globals_in_checkpoint(path),
        ):
            try:
                read()
            except (torch.FormatError, pickle.UnpicklingError):
                refusals += 1
    assert rounds / 2 < refusals < 2 * rounds


@pytest.mark.parametrize(
    "pickled",
    [
        b"c__builtin__\nbytearray\n" + HUGE + b"\x85R.",
        b"c__builtin__\nbytes\n" + HUGE + b"\x85R.",
        b"\x8e" + (2**44).to_bytes(8, "little") + b".",
        b"ctorch._tensor\n_rebuild_from_type_v2\n(ctorch\nTensor\n2" + HUGE + b"\x85}tR.",
    ],
)
def test_a_size_in_the_pickle_allocates_nothing(pickled):
    with pytest.raises(torch.FormatError, match="damaged"):
        loaded(with_record(SOUND, "data.pkl", lambda old: pickled))
