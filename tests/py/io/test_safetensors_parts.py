"""Slices, copies, files in memory, and files of which only a part can be read."""

import json
import shutil
import signal
import subprocess
import sys

import numpy as np
import pytest

import c10lite as torch
from c10lite import safetensors
from c10lite.safetensors import load, load_file, safe_open, save, save_file
from exchange_cases import FLOAT8_DTYPES, assert_same, sample
from safetensors_writer import pack, serialize
from support import assert_matches, random_array


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.safetensors"


def entry(dtype, shape, begin, end):
    return {"dtype": dtype, "shape": shape, "data_offsets": [begin, end]}


def test_float8_has_the_formats_names(path):
    tensors = {name: sample(name) for name in FLOAT8_DTYPES}
    save_file(tensors, path)
    with safe_open(path) as file:
        stored = [file.get_slice(name).get_dtype() for name in tensors]
        assert stored == ["F8_E4M3", "F8_E5M2", "F8_E4M3FNUZ", "F8_E5M2FNUZ", "F8_E8M0"]
        for name, tensor in file.get_tensors().items():
            assert_same(tensor, tensors[name])


@pytest.mark.parametrize("lacking", ["F4", "F6_E3M2", "YET_TO_COME"])
def test_a_dtype_that_we_lack_fails_only_its_own_tensor(path, lacking):
    path.write_bytes(pack({"a": entry(lacking, [4], 0, 3), "b": entry("U8", [1], 3, 4)}, b"aaa\7"))
    with safe_open(path) as file:
        assert file.keys() == ["a", "b"]
        part = file.get_slice("a")
        assert (part.get_dtype(), part.get_shape()) == (lacking, [4])
        for read in (lambda: file.get_tensor("a"), lambda: part[:2], lambda: load_file(path)):
            with pytest.raises(NotImplementedError, match=f"tensor 'a': dtype '{lacking}'"):
                read()
        assert file.get_tensor("b").tolist() == [7]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "the file is empty"),
        (pack({"a": entry("F8_E5M2", [3], 0, 4)}, bytes(4)), "of F8_E5M2 needs 3 bytes"),
        (pack({"a": entry("F4", [2], 4, 0)}, bytes(4)), "end before they begin"),
        (pack({"a": entry("F4", [16], 0, 8)}, bytes(4)), "cut short"),
        (pack({"a": entry("F4", [8], 0, 4), "b": entry("U8", [1], 3, 4)}, bytes(4)), "overlap"),
    ],
)
def test_damage_is_named(path, content, cause):
    path.write_bytes(content)
    for read in (lambda: load(content), lambda: load_file(path, copy=True)):
        with pytest.raises(safetensors.SafetensorError, match=cause):
            read()


@pytest.mark.parametrize("copy", [False, True])
@pytest.mark.parametrize("misalign", [0, 1])
def test_a_slice_is_indexed_as_its_tensor(path, copy, misalign):
    array = random_array((4, 5, 6))
    path.write_bytes(serialize({"w": array, "scalar": np.array(2.5)}, misalign))
    with safe_open(path, copy=copy) as file:
        part, scalar = file.get_slice("w"), file.get_slice("scalar")
        with pytest.raises(ValueError, match="there is no tensor 'x'"):
            file.get_slice("x")
    assert (part.get_shape(), part.get_dtype(), scalar.get_shape()) == ([4, 5, 6], "F32", [])
    for index in (np.s_[:], np.s_[-1], np.s_[1:3, ::2], np.s_[..., 2:9], np.s_[:0], np.s_[[3, 0]]):
        assert_matches(part[index], array[index])
    assert scalar[...].item() == 2.5
    with pytest.raises(IndexError):
        part[4]


def test_offset_keys_follow_the_data(tmp_path):
    tensors = {"a": torch.ones(1).bool(), "b": torch.ones(1).double(), "c": torch.ones(1)}
    save_file(tensors, tmp_path / "two")
    save_file({"d": torch.ones(1)}, tmp_path / "one")
    assert safe_open(tmp_path / "two").offset_keys() == ["b", "c", "a"]
    index = tmp_path / "index.json"
    index.write_text(json.dumps({"weight_map": dict.fromkeys("abc", "two") | {"d": "one"}}))
    assert safe_open(index).offset_keys() == ["d", "b", "c", "a"]
    copies = load_file(index, copy=True)
    (tmp_path / "one").write_bytes(b"")
    assert copies["d"].item() == 1


def test_bytes_are_those_of_the_file(path):
    tensors = {"a": sample("float32").T, "b": sample("bfloat16"), "empty": torch.ones(0, 2)}
    save_file(tensors, path, {"step": "3"})
    content = bytearray(save(tensors, {"step": "3"}))
    assert content == path.read_bytes()
    loaded = load(content)
    content[:] = bytes(len(content))
    for name, tensor in tensors.items():
        assert_same(loaded[name], tensor)
    array = random_array(1 << 14)
    assert_matches(load(serialize({"w": array}, misalign=1))["w"], array)
    with pytest.raises(TypeError, match="load_file takes a path"):
        load(path)
    with pytest.raises(ValueError, match="the format has no complex128"):
        save({"a": sample("complex128")})


def test_cp_changes_mapped_tensors_and_not_copies(path, tmp_path):
    save_file({"w": torch.zeros(5000)}, path)
    save_file({"w": torch.ones(5000)}, tmp_path / "new")
    mapped = load_file(path)["w"]
    copies = [load_file(path, copy=True)["w"], load_file(path, backend="pread")["w"]]
    copies.append(safe_open(path, copy=True).get_slice("w")[10:])
    shutil.copyfile(tmp_path / "new", path)
    assert mapped.all()
    assert not any(copy.any() for copy in copies)
    with pytest.raises(ValueError, match="backend must be 'mmap' or 'pread'"):
        load_file(path, backend="read")


@pytest.mark.uninstrumented
@pytest.mark.parametrize(("copy", "status"), [(False, -signal.SIGBUS), (True, 0)])
def test_emptying_the_file_is_fatal_unless_it_was_copied(path, copy, status):
    save_file({"w": torch.ones(5000)}, path)
    program = f"""
import resource
from c10lite.safetensors import load_file
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
w = load_file({str(path)!r}, copy={copy})["w"]
open({str(path)!r}, "wb").close()
assert w.sum() == 5000
"""
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == status


def test_the_storage_of_a_view():
    x = torch.ones(4, 3)
    assert (safetensors.storage_ptr(x[2]), safetensors.storage_size(x[2])) == (x.data_ptr(), 48)
    assert safetensors.storage_ptr(x.to("meta")[2]) == 0
