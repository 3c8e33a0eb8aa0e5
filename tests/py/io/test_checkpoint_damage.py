import io
import pickle
import struct
import zipfile

import pytest

import c10lite as torch
from checkpoint_cases import loaded, saved, with_pickle_edit, with_record

VALUES = [[0.0, 1.0, 2.0], [3.0, 4.0, 5.0]]
SOUND = saved(torch.tensor(VALUES))
HUGE = b"\x8a\6" + (2**44).to_bytes(6, "little")
COUNT, OFFSET, SHAPE, STRIDES = b"K\6t", b"QK\0", b"K\2K\3\x86", b"K\3K\1\x86"


def with_claimed_size(size):
    """The directory's entry for the storage gives another size."""
    entry = SOUND.rindex(b"archive/data/0") - 46
    return SOUND[: entry + 20] + struct.pack("<II", size, size) + SOUND[entry + 28 :]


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
    "the records claim 4000": with_claimed_size(4 * 10**9),
    "big-endian": with_record(SOUND, "byteorder", lambda old: b"big"),
    "no record 'data.pkl'": zip_of("notes/readme"),
    "TorchScript": zip_of("model/constants.pkl"),
    "is compressed": zip_of("archive/data.pkl", zipfile.ZIP_DEFLATED),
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


def test_every_truncation():
    for length in range(len(SOUND)):
        with pytest.raises(torch.FormatError):
            loaded(SOUND[:length])


def test_a_changed_byte_is_noticed_or_does_no_harm(tmp_path):
    with open(tmp_path / "damaged.pt", "w+b") as file:
        for position, byte in enumerate(SOUND):
            file.seek(0)
            file.write(SOUND[:position] + bytes([byte ^ 0xFF]) + SOUND[position + 1 :])
            file.seek(0)
            try:
                result = torch.load(file)
            except torch.FormatError:
                continue
            assert result.tolist() == VALUES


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
