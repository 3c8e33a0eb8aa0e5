import copy
import pickle

import numpy as np
import pytest

import c10lite as torch
from c10lite.serialization import rebuild_tensor
from exchange_cases import ALL_DTYPES, LAYOUTS, ForbidOps, assert_same, sample

PROTOCOLS = range(pickle.HIGHEST_PROTOCOL + 1)

# Every release must load these bytes. Add to them; never change them.
VERSION_1 = (
    b"\x80\x03cc10lite.serialization\nrebuild_tensor\n(K\x01X\x05\x00\x00\x00int16K\x02K\x02\x86"
    b"K\x01K\x02\x86X\x03\x00\x00\x00cpuC\x08\x01\x00\x02\x00\x03\x00\xfc\xff}tR."
)


def reloaded(value, protocol=None):
    return pickle.loads(pickle.dumps(value, protocol))


def test_the_stored_form():
    x = torch.tensor([[1, 2], [3, -4]], dtype=torch.int16).T
    loaded = pickle.loads(VERSION_1)
    assert_same(loaded, x)
    assert loaded.stride() == (1, 2)
    fields = (1, "int16", (2, 2), (1, 2), "cpu", b"\1\0\2\0\3\0\xfc\xff", {})
    assert x.__reduce_ex__(3) == (rebuild_tensor, fields)


@pytest.mark.parametrize("dtype", ALL_DTYPES)
def test_every_dtype_layout_and_protocol(dtype):
    for layout in LAYOUTS.values():
        x = layout(sample(dtype))
        for y in [*(reloaded(x, protocol) for protocol in PROTOCOLS), copy.deepcopy(x)]:
            assert_same(y, x)
            y.fill_(1)
        assert_same(x, layout(sample(dtype)))
        assert_same(copy.copy(x), x)


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_other_values(protocol):
    values = [torch.Size([2, 3]), torch.device("cuda:1"), torch.device("meta")]
    values += [getattr(torch, name) for name in ALL_DTYPES]
    for result in (reloaded(values, protocol), copy.deepcopy(values), [*map(copy.copy, values)]):
        assert result == values
        assert [*map(type, result)] == [*map(type, values)]


def test_meta_tensors():
    x = torch.empty(2**20, 2**20, dtype=torch.bfloat16, device="meta").T
    for y in [*(reloaded(x, protocol) for protocol in PROTOCOLS), copy.copy(x), copy.deepcopy(x)]:
        assert (y.device, y.dtype, y.shape, y.stride()) == (x.device, x.dtype, x.shape, x.stride())


def test_only_a_views_own_elements_are_pickled():
    base = torch.arange(10**6).view(1000, 1000)
    windows = base.as_strided((3, 4), (1, 1), 7)
    for view in (base[3, :5], base[:5, 3], base[:2, :3].T, base[:3, :1].expand(3, 1000), windows):
        assert len(pickle.dumps(view)) < 300
        assert_same(reloaded(view), view)
    assert reloaded(torch.ones(1).expand(2**30, 2**30)).stride() == (0, 0)
    assert reloaded(base[:2, :3].T).stride() == (1, 3)
    assert reloaded(torch.ones(2, 3, 4).permute(1, 2, 0)).stride() == (4, 1, 12)


def test_out_of_band_buffers_outlive_the_tensor():
    x, buffers = torch.arange(10**5), []
    message = pickle.dumps([x, x[::2], x[:0]], 5, buffer_callback=buffers.append)
    assert len(message) < 300
    assert np.frombuffer(buffers[0], np.int64).ctypes.data == x.data_ptr()
    del x
    torch.cpu.empty_cache()
    whole, even, empty = pickle.loads(message, buffers=buffers)
    assert_same(whole, torch.arange(10**5))
    assert_same(even, torch.arange(0, 10**5, 2))
    assert empty.shape == (0,)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2}, "version 2, which needs a later release"),
        ({"attributes": {"new": 1}}, "'new'.* need a later release"),
        ({"dtype": "float8"}, "no dtype 'float8'"),
        ({"device": None}, "not the name of a device"),
        ({"shape": (-2,)}, "no layout"),
        ({"shape": (2, 1)}, "no layout"),
        ({"strides": (1.0,)}, "no layout"),
        ({"strides": (2,)}, "the storage has 4"),
        ({"shape": (2**62,)}, "found 4"),
        ({"data": bytes(3)}, "expected 4 bytes of data, found 3"),
        ({"data": None}, "cannot be read"),
        ({"more": 1}, "cannot be read"),
    ],
)
def test_damage(change, message):
    fields = {"version": 1, "dtype": "int16", "shape": (2,), "strides": (1,), "device": "cpu"}
    fields |= {"data": bytes(4), "attributes": {}}
    with pytest.raises(torch.FormatError, match=message):
        rebuild_tensor(*(fields | change).values())


def test_deepcopy_keeps_strides_and_sharing():
    base = torch.arange(12).view(3, 4)
    originals = [base[1], base[:, 2], base.T, base[0].expand(2, 4), base.clone()]
    row, column, transposed, _, other, again = copies = copy.deepcopy([*originals, originals[0]])
    assert again is row
    for x, y in zip(originals, copies, strict=False):
        assert (y.stride(), y.storage_offset()) == (x.stride(), x.storage_offset())
    row.fill_(-1)
    assert column.tolist() == transposed[2].tolist() == [2, -1, 10]
    assert base.flatten().tolist() == other.flatten().tolist() == list(range(12))
    assert copy.deepcopy(base).data_ptr() != copy.deepcopy([base, transposed])[1].data_ptr()


def test_copy_shares_memory():
    x = torch.zeros(2)
    y = copy.copy(x)
    y += 1
    assert y is not x
    assert x.tolist() == [1, 1]


def test_a_copy_of_read_only_memory_is_writable():
    x = torch.from_numpy(np.frombuffer(bytes(8), np.int32))
    for y in (reloaded(x, 5), copy.deepcopy(x)):
        assert y.add_(1).tolist() == [1, 1]


def test_no_mode_sees_it():
    x = torch.arange(6)[::2]
    with ForbidOps():
        y = copy.deepcopy(reloaded(x))
    assert_same(y, x)
