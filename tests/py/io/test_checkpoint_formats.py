import gzip
import io
import pickle
import struct
import types
import zipfile

import pytest

import c10lite as torch
from checkpoint_cases import FORMATS, LEGACY, loaded, rezipped, saved, with_pickle, with_record

every_format = pytest.mark.parametrize("save", FORMATS.values(), ids=FORMATS)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.pt"


def is_mapped(tensor, path):
    with open("/proc/self/maps") as maps:
        ranges = [line.split()[0].split("-") for line in maps if str(path) in line]
    return any(int(start, 16) <= tensor.data_ptr() < int(end, 16) for start, end in ranges)


@pytest.mark.parametrize("compression", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED])
@pytest.mark.parametrize("folder", ["", "./", "model/", "runs/2/model/", "model\\"])
def test_zipped_again_by_a_tool(path, folder, compression):
    extras = ["model/", "model/data/", "__MACOSX/model/._data.pkl", "__MACOSX/model/data/._0"]
    data = saved([torch.arange(3), torch.zeros(10**6)])
    path.write_bytes(rezipped(data, compression, folder, extras))
    for mmap in (False, True):
        small, zeros = torch.load(path, mmap=mmap)
        assert (small.tolist(), zeros.shape, zeros.any().item()) == ([0, 1, 2], (10**6,), False)


@pytest.mark.parametrize(
    ("dtype", "code", "values"),
    [
        (torch.int64, "2q", [1, -2]),
        (torch.float16, "2e", [1.5, -2]),
        (torch.uint32, "2I", [1, 70000]),
        (torch.complex64, "2f", [1.5, -2]),
        (torch.uint8, "2B", [1, 2]),
    ],
)
def test_big_endian(path, dtype, code, values):
    x = torch.tensor([complex(*values)] if dtype.is_complex else values, dtype=dtype)
    data = with_record(saved([x, x[-1]]), "byteorder", lambda old: b"big")
    path.write_bytes(with_record(data, "data/0", lambda old: struct.pack(f">{code}", *values)))
    for mmap in (False, True):
        whole, last = torch.load(path, mmap=mmap)
        assert (whole.tolist(), last.data_ptr()) == (x.tolist(), whole[-1].data_ptr())


def test_legacy_checkpoints_follow_each_other_in_any_file(path):
    for opener in (open, gzip.open):
        with opener(path, "wb") as file:
            for length in range(3):
                torch.save(torch.arange(length), file, **LEGACY)
        with opener(path, "rb") as file:
            assert [torch.load(file).tolist() for _ in range(3)] == [[], [0], [0, 1]]


def test_a_file_of_python_2_with_a_view_of_a_storage():
    sound = saved(torch.arange(6.0), **LEGACY)
    header = sound[: sound.index(b"\x80\2ctorch")]
    storage = b"(U\7storagectorch.cuda\nFloatStorage\nU\0011U\6cuda:0K\6U\0012K\2K\3\x87tQ"
    tensor = b"ctorch._utils\n_rebuild_tensor\n(" + storage + b"K\1K\2\x85K\1\x85tR"
    pickled = b"\x80\2ccollections\nOrderedDict\n]](U\1\xe9" + tensor + b"ea\x85R."
    data = header + pickled + b"\x80\2]U\0011a." + sound[-32:]
    for encoding, key in [("latin1", "é"), ("bytes", b"\xe9")]:
        for weights_only in (True, False):
            state = loaded(data, "cpu", encoding=encoding, weights_only=weights_only)
            assert state[key].tolist() == [3, 4]
    with pytest.raises(torch.FormatError, match="encoding='latin1'"):
        loaded(data, "cpu")


@every_format
def test_a_file_object_that_gives_little_at_a_time(save):
    class Narrow(io.BytesIO):
        def read(self, size):
            return super().read(min(size, 7))

    file = Narrow(b"prefix" + save(torch.arange(100)))
    file.seek(6)
    assert torch.load(file).tolist() == list(range(100))


def test_a_text_file_is_refused():
    for call in (torch.load, lambda file: torch.save(1, file)):
        with pytest.raises(TypeError, match="binary file, not StringIO"):
            call(io.StringIO())


def test_mapped_tensors_are_private_and_outlive_the_file(path):
    base = torch.arange(10**4)
    torch.save([base, base[1:], torch.ones(2), torch.ones(0)], path)
    whole, view, small, empty = torch.load(path, mmap=True)
    assert [is_mapped(x, path) for x in (whole, small, torch.load(path)[0])] == [True, True, False]
    view.fill_(-1)
    assert (whole[:2].tolist(), torch.load(path)[0][:2].tolist()) == ([0, -1], [0, 1])
    torch.save(small, path)
    assert path.stat().st_size < 2000
    path.unlink()
    assert (small.tolist(), empty.tolist()) == ([1, 1], [])
    del whole, view, small
    with open("/proc/self/maps") as maps:
        assert str(path) not in maps.read()


def test_overwriting_in_place_changes_only_mapped_tensors(path):
    torch.save(torch.zeros(3), path)
    mapped, copied = torch.load(path, mmap=True), torch.load(path)
    path.write_bytes(saved(torch.ones(3)))
    assert (mapped.tolist(), copied.tolist()) == ([1, 1, 1], [0, 0, 0])


@every_format
def test_mmap_works_for_every_format_but_needs_a_path(path, save):
    path.write_bytes(data := save([torch.arange(n).to(torch.int8) for n in range(20)]))
    assert [x.tolist() for x in torch.load(path, mmap=True)] == [[*range(n)] for n in range(20)]
    with pytest.raises(ValueError, match="mmap=True needs a path"):
        loaded(data, mmap=True)


def test_a_path_of_safetensors(tmp_path):
    torch.safetensors.save_file({"x": torch.arange(2)}, path := tmp_path / "model.safetensors")
    for mmap in (False, True):
        x = torch.load(path, mmap=mmap)["x"]
        assert (x.tolist(), is_mapped(x, path)) == ([0, 1], mmap)
    assert torch.load(path, "meta")["x"].is_meta
    torch.save("a checkpoint by another name", path)
    assert torch.load(path) == "a checkpoint by another name"


@pytest.mark.parametrize("options", [{}, LEGACY], ids=["zip", "legacy"])
def test_every_protocol(options):
    for protocol in (1, 2, 3, 4, 5, -1):
        x, rest = loaded(saved([torch.arange(2), {True}], pickle_protocol=protocol, **options))
        assert (x.tolist(), rest) == ([0, 1], {True})
    for protocol in (0, 99):
        with pytest.raises(ValueError, match="protocol"):
            saved(1, pickle_protocol=protocol, **options)


def test_the_byte_order_can_be_left_out():
    data = saved(torch.arange(2), _disable_byteorder_record=True)
    assert (b"byteorder" in data, loaded(data).tolist()) == (False, [0, 1])


@pytest.mark.parametrize(
    "bases", [(pickle.Pickler, pickle.Unpickler), (pickle._Pickler, pickle._Unpickler)]
)
def test_a_pickle_module_takes_part(bases):
    class Pickler(bases[0]):
        def reducer_override(self, obj):
            return (abs, (obj(),)) if type(obj) is types.LambdaType else NotImplemented

    class Unpickler(bases[1]):
        def find_class(self, module, name):
            return str if name == "abs" else super().find_class(module, name)

    module = types.SimpleNamespace(Pickler=Pickler, Unpickler=Unpickler)
    data = saved([lambda: -3, torch.arange(2)], pickle_module=module)
    text, x = loaded(data, None, module)
    assert (text, x.tolist(), loaded(data, pickle_module=pickle)[0]) == ("-3", [0, 1], 3)
    with pytest.raises(RuntimeError, match="weights_only=True cannot be kept with a pickle_module"):
        loaded(data, pickle_module=module, weights_only=True)


def test_a_storage_is_loaded_as_a_tensor():
    reference = b"(Vstorage\nctorch\nShortStorage\nV0\nVcpu\nK\2tQ."
    storage = loaded(with_pickle(reference, torch.tensor([1, 2], dtype=torch.int16)))
    assert (storage.dtype, storage.tolist()) == (torch.int16, [1, 2])


def test_versions_compare_as_versions():
    version = torch.torch_version.TorchVersion("2.13.0+cpu")
    assert [
        x for x in ["2.9", (2, 13), "2.13.0rc1", "2.13.0.dev1", "2.14.0a0", (10,)] if version > x
    ] == ["2.9", (2, 13), "2.13.0rc1", "2.13.0.dev1"]
    assert version == "2.13+cpu"
    assert version != "latest"
    assert type(loaded(saved(version), weights_only=False)) is type(version)
