import json

import numpy as np
import pytest
import safetensors.numpy

import c10lite as torch
from c10lite.safetensors import load_file, safe_open
from support import assert_matches

FIRST, SECOND = "model-00001-of-00002.safetensors", "model-00002-of-00002.safetensors"
ARRAYS = {"a": np.arange(3.0), "b": np.ones((2, 2), np.int8), "c": np.array(True)}
WEIGHT_MAP = {"c": FIRST, "b": SECOND, "a": FIRST}


def index_text(weight_map):
    return json.dumps({"metadata": {"total_size": 1}, "weight_map": weight_map}, indent=2)


@pytest.fixture
def index(tmp_path):
    for shard in (FIRST, SECOND):
        arrays = {name: ARRAYS[name] for name in ARRAYS if WEIGHT_MAP[name] == shard}
        safetensors.numpy.save_file(arrays, tmp_path / shard, {"shard": shard})
    path = tmp_path / "model.safetensors.index.json"
    path.write_text(index_text(WEIGHT_MAP))
    return path


def assert_loads(path):
    tensors = load_file(path)
    assert list(tensors) == list(ARRAYS)
    for name, array in ARRAYS.items():
        assert_matches(tensors[name], array)


def test_shards_act_as_one_file(index, monkeypatch):
    assert_loads(index)
    assert safe_open(index).metadata() == {"shard": FIRST}
    monkeypatch.chdir(index.parent)
    assert_loads(index.name)


def test_a_byte_order_mark_and_crlf(index):
    index.write_text(index_text(WEIGHT_MAP), encoding="utf-8-sig", newline="\r\n")
    assert_loads(index)


def test_a_download_cache_of_links(index, tmp_path):
    snapshot = tmp_path / "snapshot"
    snapshot.mkdir()
    for number, name in enumerate([FIRST, SECOND, index.name]):
        (snapshot / name).symlink_to((tmp_path / name).rename(tmp_path / f"blob{number}"))
    assert_loads(snapshot / index.name)


def test_a_damaged_or_missing_shard_is_named(index, tmp_path):
    (tmp_path / SECOND).write_text("version https://git-lfs.github.com/spec/v1\n")
    with pytest.raises(torch.FormatError, match=f"{SECOND}': .* Git LFS pointer"):
        load_file(index)
    (tmp_path / SECOND).unlink()
    with pytest.raises(FileNotFoundError, match=SECOND):
        load_file(index)


def test_shards_stay_in_the_folder(index, tmp_path):
    for name in (str(tmp_path / FIRST), f"../{tmp_path.name}/{FIRST}", f"x//../{FIRST}", "..", ""):
        index.write_text(index_text({"a": name}))
        with pytest.raises(torch.FormatError, match=r"a relative path without '\.\.'"):
            load_file(index)
    (tmp_path / "..parts").mkdir()
    (tmp_path / FIRST).rename(tmp_path / "..parts" / "a..")
    index.write_text(index_text({"a": "..parts/a.."}))
    assert list(load_file(index)) == ["a"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "the index is empty"),
        ('{"model_type": "bert"}', "'weight_map' is missing"),
        (index_text(WEIGHT_MAP)[:-1], "malformed JSON"),
        (index_text({"a": 1}), "expected a string"),
        (index_text({"a": SECOND}), f"shard '{SECOND}' has no tensor 'a'"),
        (index_text(WEIGHT_MAP).replace('"c"', '"a"'), "duplicate key 'a'"),
        (index_text({"a": "model.safetensors.index.json"}), "not a safetensors file but JSON"),
    ],
)
def test_a_damaged_index(index, text, message):
    index.write_text(text)
    with pytest.raises(torch.FormatError, match=message):
        load_file(index)
