import io
import json
import os
import pickle
import re
import zipfile
from pathlib import Path

import numpy as np
import pytest

import c10lite as torch
from c10lite.safetensors import load_file
from safetensors_writer import pack, serialize
from support import assert_matches, random_array

DTYPES = "bool uint8 int8 uint16 int16 uint32 int32 uint64 int64 float16 float32 float64 complex64"
SOUND = serialize({"w": np.arange(6, dtype=np.float32)})


@pytest.fixture
def load(tmp_path):
    def write_and_load(content, **options):
        path = tmp_path / "model.safetensors"
        path.unlink(missing_ok=True)
        path.write_bytes(content)
        return load_file(path, **options)

    return write_and_load


def entry(begin=0, end=4, shape=(1,), dtype="F32"):
    return {"dtype": dtype, "shape": shape, "data_offsets": [begin, end]}


def zip_archive():
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("archive/data.pkl", b"")
    return content.getvalue()


@pytest.mark.parametrize("misalign", range(8))
def test_every_dtype_at_every_offset(load, misalign):
    arrays = {name: random_array((3, 5), name) for name in DTYPES.split()}
    arrays |= {"scalar": np.array(2.5), "empty": np.zeros((2, 0), np.int32)}
    tensors = load(serialize(arrays, misalign))
    assert list(tensors) == sorted(arrays)
    for name, array in arrays.items():
        assert_matches(tensors[name], array)


def test_a_tensor_that_must_be_copied_does_not_stay_in_memory_twice(tmp_path):
    def mapped_kib():
        mappings = Path("/proc/self/smaps").read_text()
        return int(re.search(rf"{re.escape(str(path))}\n.*?^Rss: *(\d+)", mappings, re.M | re.S)[1])

    path, array = tmp_path / "odd.safetensors", random_array(1 << 22)
    path.write_bytes(serialize({"w": array}, 1))
    file = torch.safetensors.safe_open(path)
    for _ in range(2):
        assert_matches(file.get_tensor("w"), array)
        assert mapped_kib() < 4096


def test_bfloat16(load):
    tensor = load(pack({"w": entry(shape=[2], dtype="BF16")}, b"\x80\x3f\x20\xc0"))["w"]
    assert (tensor.dtype, tensor.tolist()) == (torch.bfloat16, [1, -2.5])


@pytest.mark.parametrize("header", [{}, {"__metadata__": None}, {"__metadata__": {"a": "b"}}])
def test_no_tensors(load, header):
    assert load(pack(header)) == {}


@pytest.mark.parametrize("escaped", [False, True])
def test_names(load, escaped):
    names = ["", 'a "b"\\\n', "poids.é", "重み", "😀", "x" * 5000]
    header = json.dumps({name: entry(0, 0, [0]) for name in names}, ensure_ascii=escaped)
    assert list(load(pack(header.encode()))) == sorted(names)


@pytest.mark.parametrize("length", [0x280, 0x213C, ord("{")])
def test_a_length_that_begins_like_another_format(load, length):
    assert load(pack(b"{}".ljust(length))) == {}


def test_many_tensors_in_any_order(load):
    count = 20_000
    order = np.random.default_rng(0).permutation(count).tolist()
    header = {str(i): entry(4 * i, 4 * i + 4, [], "I32") for i in order}
    tensors = load(pack(header, np.arange(count, dtype=np.int32).tobytes()))
    assert [tensors[str(i)].item() for i in range(count)] == list(range(count))


def test_data_beyond_four_gigabytes(tmp_path):
    size = 2**32 + 8
    start = pack({"big": entry(0, size, [size], "U8"), "last": entry(size, size + 4)})
    with open(tmp_path / "sparse", "wb") as file:
        file.write(start)
        file.seek(size, os.SEEK_CUR)
        file.write(np.float32(7).tobytes())
    tensors = load_file(file.name)
    os.remove(file.name)
    assert (tensors["big"].numel(), tensors["last"].item()) == (size, 7)


def test_writes_do_not_reach_the_file(load, tmp_path):
    assert load(SOUND)["w"].mul_(2).tolist() == [0, 2, 4, 6, 8, 10]
    assert (tmp_path / "model.safetensors").read_bytes() == SOUND


def test_the_mapping_lasts_as_long_as_its_tensors(load, tmp_path):
    def is_mapped():
        with open("/proc/self/maps", "rb") as maps:
            return bytes(tmp_path) in maps.read()

    tensor = load(SOUND)["w"]
    assert is_mapped()
    del tensor
    assert not is_mapped()


def test_device(load):
    assert load(SOUND, device=torch.device("cpu"))["w"].device.type == "cpu"
    with pytest.raises(RuntimeError, match="abacus"):
        load(SOUND, device="abacus")


@pytest.mark.parametrize("name", ["mon modèle.safetensors", os.fsdecode(b"latin-\xe9")])
def test_paths(tmp_path, name):
    path = tmp_path / name
    path.write_bytes(SOUND)
    assert list(load_file(path)) == list(load_file(str(path))) == ["w"]
    with pytest.raises(ValueError, match="null character"):
        load_file(f"{path}\0more")


def test_what_is_no_file(tmp_path):
    with pytest.raises(FileNotFoundError, match="absent"):
        load_file(tmp_path / "absent")
    with pytest.raises(FileNotFoundError, match=r"é\.\.\.é.*/absent': cannot open"):
        load_file("/".join(["é" * 100] * 10) + "/absent")
    with pytest.raises(OSError, match="a folder"):
        load_file(tmp_path)
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(OSError, match="a FIFO"):
        load_file(tmp_path / "pipe")


DAMAGE = [
    (b"", "the file is empty"),
    (SOUND[:-1], f"cut short: expected {len(SOUND)} bytes, found {len(SOUND) - 1}"),
    (SOUND[:20], f"cut short: expected at least {len(SOUND) - 24} bytes, found 20"),
    (SOUND[:3], "cut short"),
    (SOUND + b"\n", f"bytes added at its end: expected {len(SOUND)} bytes, found {len(SOUND) + 1}"),
    (b"version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n", "Git LFS pointer"),
    (b"\n<!DOCTYPE html><html></html>", "HTML page"),
    (b"<HTML><body>Not found</body></HTML>", "HTML page"),
    (b'{"error": "Entry not found"}', "JSON text"),
    (b"GGUF\3\0\0\0", "GGUF"),
    (pickle.dumps({"weight": [1.0]}, protocol=2), "a pickle"),
    (pickle.dumps({"weight": [1.0]}, protocol=5), "a pickle"),
    (zip_archive(), "zip archive"),
    ((10**8 + 1).to_bytes(8, "little") + b"{}", "100000001 bytes, is over the limit of 100 MB"),
    (b"\xff" * 16, "over the limit"),
    (bytes(16), "at byte 8: expected an object"),
    (pack(b"{} x"), "at byte 11: expected the end"),
    (pack(b'{"a":{"x":' + b"[" * 10**5), "more than 64 levels"),
    (pack(b'{"\xe9":{}}'), "at byte 10: invalid UTF-8"),
    (pack({"a": entry(), "b": entry()}, bytes(4)).replace(b'"b"', b'"a"'), "duplicate key 'a'"),
    (pack(b'{"a":{"shape":[],"shape":[]}}'), "tensor 'a': duplicate key 'shape'"),
    (pack(b'{"__metadata__":{"k":"","k":""}}'), "duplicate key 'k'"),
    (pack(b'{"__metadata__":{},"__metadata__":{}}'), "duplicate key '__metadata__'"),
    (pack({"__metadata__": {"k": 1}}), "in '__metadata__': malformed JSON at byte 31"),
    (pack({"a": {"dtype": "F32", "shape": []}}), "tensor 'a': 'data_offsets' is missing"),
    (pack({"a": entry() | {"data_offsets": [0, 4, 4]}}), "must have 2 numbers, not 3"),
    (pack({"a": entry(4, 8)}, bytes(8)), "gap in the data: tensor 'a' begins at 4, not 0"),
    (pack({"a": entry(), "b": entry(2, 6)}, bytes(6)), "'b' begins at 2, but 'a' ends at 4"),
    (pack({"a": entry(shape=[3])}, bytes(4)), "[3] of F32 needs 12 bytes, but data_offsets [0, 4]"),
    (pack({"a": entry(4, 0)}, bytes(4)), "span -4"),
    (pack({"a": entry(shape=[-1])}), "found -1"),
    (pack({"a": entry(end=2**64)}), f"found {2**64}"),
    (pack({"a": entry(0, 0, [2**32, 2**32])}), "overflows"),
    (pack({"a": entry(0, 2**63 - 1, [2**63 - 1], "U8")}), "cut short"),
    (pack({"a": entry(shape=[1] * 65)}, bytes(4)), "more than 64 dimensions"),
]


@pytest.mark.parametrize(("content", "message"), DAMAGE, ids=[text for _, text in DAMAGE])
def test_damage(load, tmp_path, content, message):
    with pytest.raises(torch.FormatError) as caught:
        load(content)
    assert str(caught.value).startswith(f"safetensors_open: '{tmp_path}/model.safetensors': ")
    assert message in str(caught.value)


def test_what_we_lack(load):
    with pytest.raises(NotImplementedError, match="tensor 'scale': dtype 'F4'"):
        load(pack({"scale": entry(shape=[8], dtype="F4")}, bytes(4)))
    with pytest.raises(NotImplementedError, match=r"U\+0000"):
        load(pack({"a\0b": entry()}, bytes(4)))
