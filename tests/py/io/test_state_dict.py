"""C's reader of checkpoints, and the reader of zip archives below it."""

import argparse
import collections
import os
import pickle
import struct
import zipfile
from pathlib import Path

import pytest

import c10lite as torch
from c10lite import FormatError, nn
from c10lite._types.dtype import BY_NAME
from checkpoint_cases import (
    LEGACY,
    StateDict,
    dotted_leaves,
    rezipped,
    saved,
    with_pickle,
    with_pickle_edit,
    with_record,
)

STORED = Path(__file__).parent / "stored" / "0.1.0"
SAMPLE = {"w": torch.arange(6.0).view(2, 3)}


@pytest.fixture
def opened(tmp_path):
    def open_bytes(data):
        (tmp_path / "new.pt").write_bytes(data)
        return StateDict((tmp_path / "new.pt").replace(tmp_path / "model.pt"))

    return open_bytes


def describe(x):
    return x.dtype, x.shape, x.stride(), x.storage_offset(), x.tolist()


def assert_holds(file, value):
    expected = dotted_leaves(value, torch.Tensor)
    assert file.keys() == sorted(expected)
    for name, tensor in expected.items():
        assert describe(file[name]) == describe(tensor)
        assert not file[name].requires_grad


@pytest.mark.parametrize("protocol", range(1, 6))
def test_tensors_are_found_among_other_values(opened, protocol):
    x = torch.arange(4.0)
    noted = nn.Parameter(x + 1)
    noted.note = x
    subclassed = x + 2
    subclassed.note = "text"
    value = {
        "model": nn.Sequential(nn.Linear(2, 3), nn.BatchNorm1d(3)).state_dict(keep_vars=True),
        "nested": [1, (x, [x]), {0: x, -7: x, 2**40: x, "": x, "sää": x}, noted, subclassed],
        "default": collections.defaultdict(list, {"a": [x]}),
        "long": [*range(2500), x],
        "others": [None, True, 1.5, 2**70, "x" * 300, b"", b"x" * 300, bytearray(3), 1j, range(3)],
        "more": [{1, 2}, frozenset([1]), torch.float16, x.shape, argparse.Namespace(hidden=x)],
    }
    assert_holds(opened(saved(value, pickle_protocol=protocol)), value)


@pytest.mark.parametrize("dtype", sorted(set(BY_NAME.values()), key=str), ids=str)
def test_views_of_every_dtype(opened, dtype):
    x = torch.arange(1.0, 13.0).view(3, 4).to(dtype)
    views = [x[1:, 1::2], x, x.T, x[0].expand(2, 4), x[1, 2], x[:0], x.new_empty(0, 2)]
    assert_holds(file := opened(saved(views)), views)
    assert file["0"].data_ptr() == file["1"][1, 1].data_ptr()


@pytest.mark.parametrize("value", [torch.ones(2), {}, collections.OrderedDict(), [], 3])
def test_a_file_may_be_one_tensor_or_have_none(opened, value):
    assert_holds(opened(saved(value)), value)


def test_keys_that_make_no_name_are_passed_over(opened):
    x = torch.ones(1)
    value = {(1, 2): x, None: x, True: x, 0.5: x, "a": x, "long" * 10**5: 1}
    for protocol in (1, 2):
        assert opened(saved(value, pickle_protocol=protocol)).keys() == ["a"]


def test_tensors_can_be_trained_though_the_file_was_opened_in_inference_mode(opened):
    with torch.inference_mode():
        file = opened(saved(SAMPLE))
    (weight := file["w"].requires_grad_()).square().sum().backward()
    assert weight.grad.tolist() == (2 * SAMPLE["w"]).tolist()


def test_a_releases_files():
    assert_holds(StateDict(STORED / "checkpoint.pt"), torch.load(STORED / "checkpoint.pt"))
    with pytest.raises(FormatError, match=r"whole module, a 'c10lite\.nn\.Sequential'"):
        StateDict(STORED / "trainings.pt")


def test_nothing_is_run(opened, tmp_path):
    class Call:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "made"),)

    assert_holds(opened(saved({"call": Call(), **SAMPLE})), SAMPLE)
    assert not (tmp_path / "made").exists()


def test_a_module_beside_tensors_is_named_when_one_is_missing(opened):
    file = opened(saved({"model": nn.Linear(1, 1), **SAMPLE}))
    assert_holds(file, SAMPLE)
    with pytest.raises(ValueError, match=r"no tensor 'model\.weight'.*whole module.*state_dict"):
        file["model.weight"]


def test_a_tensor_that_we_lack_leaves_the_others_readable(opened):
    value = {"meta": torch.ones(1, device="meta"), "new": torch.ones(1, dtype=torch.uint16)}
    file = opened(with_pickle_edit(saved(value | SAMPLE), b"uint16", b"bits16"))
    assert file["w"].tolist() == SAMPLE["w"].tolist()
    for name, cause in (("meta", "_rebuild_meta_tensor"), ("new", "torch.bits16")):
        with pytest.raises(NotImplementedError, match=f"tensor '{name}': .*{cause}"):
            file[name]


@pytest.mark.parametrize("folder", ["", "m/", "model/", "model\\"])
def test_a_file_that_was_zipped_again(opened, folder):
    value = [torch.arange(n, dtype=torch.float64) for n in range(5)]
    extras = ["model/", "__MACOSX/model/._data.pkl", ".DS_Store"]
    assert_holds(opened(rezipped(saved(value), zipfile.ZIP_STORED, folder, extras)), value)


def test_a_file_over_4_gb(tmp_path):
    """The large storage is a hole in the file, but for its last byte."""
    size, path = 5 << 30, tmp_path / "large.pt"
    small = saved([torch.ones(77, dtype=torch.uint8), torch.arange(3)])
    (tmp_path / "small.pt").write_bytes(small)
    with zipfile.ZipFile(tmp_path / "small.pt") as old, zipfile.ZipFile(path, "w") as new:
        new.comment = b"a comment"
        new.writestr("aa/data/0_", b"")  # with a name of this length, the data is aligned
        large = new.infolist()[0]
        large.file_size = large.compress_size = size
        new.fp.seek(size - 1, os.SEEK_CUR)
        new.fp.write(b"\7")
        new.start_dir = new.fp.tell()
        new.writestr("aa/data/1", old.read("archive/data/1"))
        pickled = old.read("archive/data.pkl").replace(
            b"K\x4d", b"\x8a\x08" + struct.pack("<q", size)
        )
        new.writestr("aa/data.pkl", pickled.replace(b"X\1\0\0\0" + b"0", b"X\2\0\0\0" + b"0_"))
    file = StateDict(path)
    assert (file["0"].shape, file["0"][-2:].tolist()) == ((size,), [0, 7])
    assert file["1"].tolist() == [0, 1, 2]


def nested(value, depth, width=1):
    for _ in range(depth):
        value = [value] * width
    return value


def holding_itself():
    value = [torch.ones(1)]
    value.append(value)
    return value


def edited(old, new):
    return with_pickle_edit(saved(SAMPLE), old, new)


def with_member(name):
    return rezipped(saved(SAMPLE), zipfile.ZIP_STORED, extras=[f"archive/{name}"])


REFUSED = {
    "the file is empty": lambda: b"",
    "no zip archive but a pickle": lambda: pickle.dumps([]),
    "no zip archive but a Git LFS": lambda: b"version https://git-lfs.github.com/spec/v1\n",
    "cut short": lambda: saved(SAMPLE)[:-1],
    "before 1.6; load it and save": lambda: saved(SAMPLE, **LEGACY),
    "before 1.6": lambda: saved(SAMPLE, pickle_protocol=4, **LEGACY),
    "is compressed.*zip -0": lambda: rezipped(saved(SAMPLE)),
    "big-endian; load it": lambda: with_record(saved(SAMPLE), "byteorder", lambda _: b"big"),
    "TorchScript.*torch.jit.load": lambda: with_member("constants.pkl"),
    "c10l_program_load": lambda: with_member("archive_format"),
    "whole module.*state_dict": lambda: saved(nn.Linear(1, 1)),
    "holds a 'argparse.Namespace'": lambda: saved(argparse.Namespace(**SAMPLE)),
    "no member 'data.pkl'": lambda: with_record(saved(SAMPLE), "data.pkl", lambda _: None),
    "no member 'data/0'": lambda: with_record(saved(SAMPLE), "data/0", lambda _: None),
    "has 23 bytes": lambda: with_record(saved(SAMPLE), "data/0", lambda old: old[1:]),
    "tensor 'w': .*but the storage has 24": lambda: edited(b"QK\0", b"QK\1"),
    "negative or overflow": lambda: edited(b"QK\0", b"QJ\xff\xff\xff\xff"),
    "overflow for shape": lambda: edited(b"K\3K\1", b"\x8a\x08" + b"\x7f" * 8 + b"K\1"),
    "shape, strides or offset": lambda: edited(b"K\3K\1\x86", b"K\3\x85"),
    "its storage is damaged": lambda: edited(b"storage", b"storing"),
    "its dtype is damaged": lambda: edited(b"ctorch\nFloat", b"cother\nFloat"),
    "its data is damaged": lambda: with_pickle(b"ctorch._utils\n_rebuild_parameter\nN\x85R."),
    "duplicate key 'a.0'": lambda: saved({"a": [torch.ones(1)], "a.0": torch.ones(1)}),
    "has a NUL": lambda: saved({"a\0b": torch.ones(1)}),
    "not UTF-8": lambda: saved({"\ud800": torch.ones(1)}),
    "over 65536 bytes": lambda: saved({"a" * 65537: torch.ones(1)}),
    "more than 64 deep": lambda: saved(nested(torch.ones(1), 65)),
    "holds itself": lambda: saved(holding_itself()),
    "far more names": lambda: saved(nested(torch.ones(1), 60, width=2)),
    "more than 33554432 instructions": lambda: with_pickle(b"(1" * 2**24 + b"N."),
}


@pytest.mark.parametrize("message", REFUSED)
def test_a_refusal_names_its_cause(opened, message):
    with pytest.raises(FormatError, match=f"state_dict_open: '.*model.pt': .*{message}"):
        opened(REFUSED[message]())


@pytest.mark.parametrize(
    ("pickled", "message"),
    [
        (b"\x80\6N.", "unknown protocol"),
        (b"\xff", "unknown instruction"),
        (b"\x8d" + b"\xff" * 8, "cut short"),
        (b"(.", "a value or a mark is missing"),
        (b"Nt.", "a value or a mark is missing"),
        (b"NN\x93.", "a name is no string"),
        (b"NNa.", "items have no container"),
        (b"Na.", "items have no container"),
        (b"}(Nu.", "a key has no value"),
        (b"}Nb.", "a state has no object"),
        (b"Nr\xff\xff\xff\x7f.", "memo is out of place"),
        (b"(\x94", "memo is out of place"),
        (b"h\0.", "memo is missing"),
    ],
)
def test_a_damaged_pickle(opened, pickled, message):
    with pytest.raises(FormatError, match=f"the pickle is damaged at byte .*{message}"):
        opened(with_pickle(pickled))


def test_the_limits_leave_room(opened):
    assert opened(saved(nested(torch.ones(1), 64))).keys() == [".".join("0" * 64)]
    assert_holds(opened(saved({"shared": nested(1, 60, width=2), **SAMPLE})), SAMPLE)
