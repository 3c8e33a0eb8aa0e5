import argparse
import io
import pickle
import zipfile
from collections import Counter, OrderedDict

import numpy as np
import pytest

import c10lite as torch
from checkpoint_cases import FORMATS, loaded, reloaded, saved, with_pickle_edit, with_record
from exchange_cases import ALL_DTYPES, LAYOUTS, ForbidOps, assert_same, sample
from support import run_python


@pytest.mark.parametrize("save", FORMATS.values(), ids=FORMATS)
@pytest.mark.parametrize("dtype", ALL_DTYPES)
def test_every_dtype_and_layout(dtype, save):
    for layout in [*LAYOUTS.values(), lambda x: x[0].expand(2, 4), lambda x: x[:0].clone()]:
        y = loaded(save(x := layout(sample(dtype))))
        assert_same(y, x)
        assert (y.stride(), y.storage_offset()) == (x.stride(), x.storage_offset())


def test_plain_data():
    values = [None, True, -(2**70), 0.1, 2j, "naïve 😀", b"", b"\0\xff", bytearray(), bytearray(2)]
    values += [(1, [2, {3: ()}]), {4}, frozenset("a"), Counter("aab"), OrderedDict(b=1, a=2)]
    values += [torch.Size([2, 3]), torch.device("cuda:1"), torch.strided, torch.Tensor]
    values += [getattr(torch, name) for name in ALL_DTYPES]
    result = reloaded(values)
    assert result == values
    assert [*map(type, result)] == [*map(type, values)]


def test_attributes_of_a_state_dict_and_of_a_tensor():
    state = OrderedDict(weight=torch.ones(2))
    state._metadata = OrderedDict({"": {"version": 1}})
    state["weight"].scale = torch.tensor(3)
    result = reloaded(state)
    assert result._metadata == state._metadata
    assert result["weight"].scale.item() == 3


def test_views_go_on_sharing_their_whole_storage():
    base = torch.arange(12, dtype=torch.int32).view(3, 4)
    row = base[1]
    data = saved([row, base[:2, 2], base.data.view(torch.uint8), base.clone(), row])
    row, column, raw, other, again = loaded(data)
    assert again is row
    row.fill_(-1)
    assert (column.tolist(), raw[1, 0].item()) == ([2, -1], 255)
    assert other.tolist() == base.tolist()
    assert reloaded(base[0, :1]).as_strided([12], [1]).tolist() == list(range(12))


def test_a_storage_that_is_no_whole_number_of_elements():
    raw = torch.arange(9, dtype=torch.uint8)
    numbers, whole = reloaded([raw[:8].view(torch.int32), raw])
    assert (numbers.data_ptr(), whole.tolist()) == (whole.data_ptr(), list(range(9)))


def test_borrowed_memory(tmp_path):
    torch.safetensors.save_file({"a": torch.ones(2), "b": torch.ones(10**4)}, tmp_path / "x")
    data = saved(torch.safetensors.load_file(tmp_path / "x")["a"])
    assert len(data) < 2000
    assert loaded(data).add_(1).tolist() == [2, 2]
    assert reloaded(torch.from_numpy(np.arange(6)[1::2])).tolist() == [1, 3, 5]


def test_what_requires_grad_comes_back_as_a_leaf():
    x = torch.ones(3, requires_grad=True)
    first, view, plain = reloaded([x, x[1:], x.detach()])
    assert [each.requires_grad for each in (first, view, plain)] == [True, True, False]
    view.sum().backward()
    assert (view.grad.tolist(), first.grad) == ([1, 1], None)


def test_meta_tensors():
    x = torch.empty(2**20, 2**20, dtype=torch.bfloat16, device="meta").T[:, 1:]
    y = reloaded(x, "cpu")
    assert (y.device, y.dtype, y.shape, y.stride()) == (x.device, x.dtype, x.shape, x.stride())


def test_no_mode_sees_it():
    x = torch.arange(6)[::2]
    with ForbidOps():
        y = reloaded(x)
    assert_same(y, x)


@pytest.mark.parametrize("location", ["cuda:1", "mps:0"])
def test_map_location(location):
    data = with_pickle_edit(saved(torch.arange(3)), b"X\3\0\0\0cpu", f"V{location}\n".encode())
    for where in (
        "cpu",
        b"cpu",
        torch.device("cpu"),
        {location: "cpu"},
        lambda storage, place: storage,
    ):
        assert loaded(data, where).tolist() == [0, 1, 2]
    for where in (None, {"cuda:0": "cpu"}, lambda storage, place: None):
        with pytest.raises(RuntimeError, match=f"saved on {location} .* pass map_location='cpu'"):
            loaded(data, where)
    assert loaded(data, "meta").is_meta
    assert reloaded(torch.ones(1), {"cuda:1": "meta"}).is_cpu
    with pytest.raises(TypeError, match="expected a name such as 'cpu'"):
        loaded(data, 1.5)
    with pytest.raises(TypeError, match="must return a storage or None, not str"):
        loaded(data, lambda storage, place: "cpu")
    with pytest.raises(KeyError, match=location):
        loaded(data, lambda storage, place: {}[place])


def test_a_device_of_an_unknown_type():
    where = loaded(with_pickle_edit(saved(torch.device("cpu:0")), b"cpu", b"npu"))
    for each in (where, reloaded(where)):
        assert (each, each.type, each.index) == ("npu:0", "npu", 0)
    with pytest.raises(RuntimeError, match="npu"):
        torch.ones(1, device=where)


class Tagged(torch.Tensor):
    pass


def test_whole_objects_need_trust():
    data = saved(argparse.Namespace(x=Tagged([1, 2]), array=np.arange(2), kind=torch.int8))
    for options in ({}, {"weights_only": None}):
        with pytest.raises(
            pickle.UnpicklingError, match=r"argparse\.Namespace.*weights_only=False"
        ):
            loaded(data, **options)
    result = loaded(data, weights_only=False)
    assert (type(result.x), result.x.tolist()) == (Tagged, [1, 2])
    assert (result.array.tolist(), result.kind) == ([0, 1], torch.int8)


def test_a_refused_function_does_not_run(tmp_path):
    class MakesFile:
        def __reduce__(self):
            return open, (str(tmp_path / "made"), "w")

    with pytest.raises(pickle.UnpicklingError, match="open"):
        reloaded(MakesFile())
    assert not (tmp_path / "made").exists()


@pytest.mark.parametrize(
    "pickled",
    [
        pytest.param(b"ctorch\nfloat32\nN}Vitemsize\nK\1s\x86b.", id="changes a dtype"),
        pytest.param(b"ctorch\nTensor\nK\1\x85R.", id="calls Tensor"),
        pytest.param(b"ctorch\nTensor\n)\x81.", id="makes a Tensor with no handle"),
    ],
)
def test_allowed_names_serve_only_their_purpose(pickled):
    with pytest.raises(pickle.UnpicklingError, match="weights_only=False"):
        loaded(with_record(saved(None), "data.pkl", lambda old: pickled))
    assert torch.float32.itemsize == 4


@pytest.mark.parametrize("weights_only", [True, False])
def test_what_only_pytorch_has(weights_only):
    data = with_pickle_edit(saved(torch.int8), b"int8", b"qint8")
    with pytest.raises(pickle.UnpicklingError, match=r"needs PyTorch's torch\.qint8"):
        loaded(data, weights_only=weights_only)


def test_records_are_aligned():
    data = saved([torch.full((n,), 7, dtype=torch.uint8) for n in range(100, 112)])
    assert zipfile.ZipFile(io.BytesIO(data)).testzip() is None
    assert [data.index(b"\7" * n) % 64 for n in range(100, 112)] == [0] * 12


@pytest.mark.uninstrumented("ASan keeps freed memory")
def test_the_data_is_never_copied_whole_and_zipfile_is_imported_late(tmp_path):
    code = """
        import re, sys
        sys.modules.pop("zipfile", None)
        import c10lite as torch
        def peak():
            return int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) * 1024
        assert "zipfile" not in sys.modules
        x = torch.ones(4096, 4096).T
        before = peak()
        with open(sys.argv[1], "w+b") as file:
            torch.save([x, x[1]], file)
            assert peak() - before < x.nbytes / 4
            file.seek(0)
            y, row = torch.load(file)
        assert peak() - before < x.nbytes * 1.25
        assert y.sum() == x.numel()
    """
    run_python(code, args=[tmp_path / "large.pt"])
    (tmp_path / "large.pt").unlink()
