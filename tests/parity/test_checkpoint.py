"""Checkpoints, to and from PyTorch itself."""

import argparse
import io
import pickle
import zipfile
from collections import Counter, OrderedDict

import pytest
import torch
import torch.utils.serialization

import c10lite

pytestmark = pytest.mark.filterwarnings("ignore:ComplexHalf support is experimental")
both_ways = pytest.mark.parametrize(
    ("writer", "reader"), [(torch, c10lite), (c10lite, torch)], ids=["from PyTorch", "to PyTorch"]
)

DTYPES = [
    *("bool", "uint8", "uint16", "uint32", "uint64", "int8", "int16", "int32", "int64"),
    *("float16", "bfloat16", "float32", "float64", "complex32", "complex64", "complex128"),
    *("float8_e4m3fn", "float8_e5m2", "float8_e4m3fnuz", "float8_e5m2fnuz", "float8_e8m0fnu"),
]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "checkpoint.pt"


def describe(x):
    layout = (tuple(x.shape), x.stride(), x.storage_offset())
    return str(x.dtype).split(".")[1], layout, x.requires_grad, x.tolist()


@both_ways
@pytest.mark.parametrize("dtype", DTYPES)
def test_views_of_every_dtype(writer, reader, dtype, path):
    x = writer.arange(12.0).view(3, 4).to(getattr(writer, dtype))
    views = [x[1:, 1::2], x, x.T, x[0].expand(2, 4), x[1, 2], x[:0], x.new_empty(0, 2)]
    writer.save(views, path)
    result = reader.load(path)
    assert [*map(describe, result)] == [*map(describe, views)]
    assert result[0].data_ptr() == result[1][1, 1].data_ptr()


@pytest.mark.parametrize("dtype", DTYPES)
def test_the_legacy_format(dtype, path):
    """PyTorch cannot read its own legacy files of the newer dtypes, but it can read ours."""
    for writer, reader in [(torch, c10lite), (c10lite, torch)]:
        x = writer.arange(12.0).view(3, 4).to(getattr(writer, dtype))
        views = [x[1:, 1::2], *(x[:n].clone() for n in range(3)), x.T]
        writer.save(views, path, _use_new_zipfile_serialization=False)
        result = reader.load(path)
        assert [*map(describe, result)] == [*map(describe, views)]
        assert result[0].data_ptr() == result[-1][1, 1].data_ptr()


@both_ways
@pytest.mark.parametrize("is_zip", [True, False])
@pytest.mark.parametrize("protocol", [1, 2, 3, 4, 5])
def test_every_protocol(writer, reader, is_zip, protocol, path):
    value = [writer.nn.Parameter(writer.ones(2)), writer.arange(3), plain_data(writer)]
    writer.save(value, path, pickle, protocol, is_zip)
    *tensors, data = reader.load(path, weights_only=False)
    assert ([*map(describe, tensors)], data) == ([*map(describe, value[:2])], plain_data(reader))


def test_the_other_byte_order(path):
    x = torch.tensor([1.5, -300.25, 7])
    values = [x, x.half(), x.bfloat16(), x.long(), x.to(torch.complex128) * (1 + 2j), x > 0]
    torch.save(values, file := io.BytesIO())
    with zipfile.ZipFile(file) as old, zipfile.ZipFile(path, "w") as new:
        records = {name: old.read(name) for name in old.namelist()} | {"archive/byteorder": b"big"}
        for key, value in enumerate(values):
            (storage := value.untyped_storage().clone()).byteswap(value.dtype)
            records[f"archive/data/{key}"] = bytes(storage.tolist())
        for name, data in records.items():
            new.writestr(name, data)
    for reader in (torch, c10lite):
        assert [*map(describe, reader.load(path))] == [*map(describe, values)]


def plain_data(library):
    values = [None, True, -(2**70), 0.1, 2j, "naïve 😀", b"", b"\0\xff", bytearray(), bytearray(2)]
    values += [(1, [2, {3: ()}]), {4}, Counter("aab"), OrderedDict(b=1, a=2), library.strided]
    values += [library.Size([2, 3]), library.device("cuda:1"), library.device("cpu")]
    values += [library.Tensor, library.FloatTensor, library.nn.Parameter]
    return values + [getattr(library, name) for name in DTYPES]


@both_ways
def test_plain_data(writer, reader, path):
    writer.save(plain_data(writer), path)
    result = reader.load(path)
    assert result == plain_data(reader)
    assert [*map(type, result)] == [*map(type, plain_data(reader))]


@both_ways
def test_gradients_attributes_and_meta_tensors(writer, reader, path):
    x = writer.ones(2, requires_grad=True)
    x.note = "first"
    writer.save([x, x * 2, writer.empty(2, 3, device="meta").T], path)
    leaf, product, meta = reader.load(path)
    assert (describe(leaf), leaf.note) == (describe(x), "first")
    assert (describe(product), product.is_leaf) == (describe(x * 2), True)
    assert (meta.is_meta, meta.shape, meta.stride()) == (True, (3, 2), (1, 3))


@both_ways
def test_whole_objects(writer, reader, path):
    writer.save(argparse.Namespace(x=writer.arange(2)), path)
    with pytest.raises(pickle.UnpicklingError, match="weights_only"):
        reader.load(path)
    result = reader.load(path, weights_only=False)
    assert (type(result.x), result.x.tolist()) == (reader.Tensor, [0, 1])


def test_a_training_state_goes_there_and_back(path):
    model = torch.nn.Sequential(torch.nn.Linear(3, 4), torch.nn.BatchNorm1d(4))
    optimizer = torch.optim.AdamW(model.parameters())
    model(torch.randn(5, 3)).square().sum().backward()
    optimizer.step()
    weights, moments = model.state_dict(), optimizer.state_dict()
    torch.save([weights, moments], path)
    c10lite.save(c10lite.load(path), path)
    for options in ({}, {"mmap": True}):
        new_weights, new_moments = torch.load(path, **options)
        assert new_weights._metadata == weights._metadata
        assert new_moments["param_groups"] == moments["param_groups"]
        actual, expected = [new_weights, new_moments["state"]], [weights, moments["state"]]
        torch.testing.assert_close(actual, expected, rtol=0, atol=0)


def test_pytorch_reads_one_storage_as_several_dtypes(path):
    raw = c10lite.arange(9, dtype=c10lite.uint8)
    for views in ([raw[:8].view(c10lite.int32), raw], [raw, raw[:8].view(c10lite.int16)]):
        c10lite.save(views, path)
        first, second = torch.load(path)
        assert [describe(first), describe(second)] == [*map(describe, views)]
        assert first.data_ptr() == second.data_ptr()


def test_a_lazy_conjugate_and_negative(path):
    torch.save([torch.tensor([1 + 2j]).conj(), torch.tensor([1 + 2j]).conj().imag], path)
    assert [each.tolist() for each in c10lite.load(path)] == [[1 - 2j], [-2]]


def test_options_of_pytorchs_save(path):
    torch.save([{1}, b"a", torch.arange(2)], path, pickle_protocol=5)
    assert c10lite.load(path)[:2] == [{1}, b"a"]
    with torch.utils.serialization.config.patch({"save.compute_crc32": False}):
        torch.save(torch.arange(2), path)
    assert c10lite.load(path).tolist() == [0, 1]


def test_a_saved_data_set(path):
    part = torch.utils.data.TensorDataset(torch.arange(3))
    torch.save(torch.utils.data.Subset(part + part, [5, 1]), path)
    assert [x.item() for (x,) in c10lite.load(path, weights_only=False)] == [2, 1]


@pytest.mark.filterwarnings("ignore:Sparse")
def test_what_c10lite_lacks_is_named(path):
    for name, value in {
        "FractionalMaxPool2d": torch.nn.FractionalMaxPool2d(2, output_size=1),
        "Generator": torch.Generator(),
        "sparse": torch.eye(2).to_sparse(),
        "bits8": torch.empty(1, dtype=torch.bits8),
    }.items():
        torch.save(value, path)
        with pytest.raises(pickle.UnpicklingError, match=f"needs PyTorch's torch.*{name}"):
            c10lite.load(path, weights_only=False)
