import copy
import io
import os
import pickle
import sys

import numpy as np
import pytest

import c10lite as torch
from c10lite import UntypedStorage


def in_forked_child(function):
    if (child := os.fork()) == 0:
        try:
            function()
        finally:
            os._exit(0)
    os.waitpid(child, 0)


def test_a_storage_is_all_the_bytes_that_views_share():
    x = torch.tensor([1, 2, 3], dtype=torch.int16)
    storage = x[1:].untyped_storage()
    assert storage.tolist() == [1, 0, 2, 0, 3, 0]
    assert (storage.nbytes(), storage.data_ptr(), storage.device) == (6, x.data_ptr(), x.device)
    assert storage._cdata == x.data.untyped_storage()._cdata != storage.clone()._cdata
    storage[2:4].fill_(1)
    storage[-2] = 7
    assert x.tolist() == x.storage().tolist() == [1, 257, 7]
    assert storage.copy_(UntypedStorage([0] * 6)).tolist() == [0] * 6
    assert isinstance(x.storage(), torch.ShortStorage)
    assert (torch.is_storage(storage), torch.is_storage(x)) == (True, False)
    meta = torch.empty(3, device="meta").untyped_storage()
    assert (meta.data_ptr(), meta.size(), meta[4:].size()) == (0, 12, 8)


@pytest.mark.parametrize(
    "again", [copy.copy, copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))]
)
def test_a_storage_is_copied(again):
    for storage in (UntypedStorage([1, 2]), torch.FloatStorage([1, 2])):
        other = again(storage)
        storage.fill_(0)
        assert (type(other), other.tolist()) == (type(storage), [1, 2])


def test_a_saved_storage_stays_tied_to_its_tensor():
    x = torch.arange(3.0)
    torch.save([x[1:], x.storage()], file := io.BytesIO())
    view, whole = torch.load(io.BytesIO(file.getvalue()))
    view.zero_()
    assert whole.tolist() == [0, 0, 0]


def test_set_gives_a_tensor_other_memory():
    x, y = torch.arange(6.0), torch.empty(0)
    assert y.set_(x[1:]).is_set_to(x[1:])
    assert not y.is_set_to(x)
    assert y.set_(x.untyped_storage(), 1, (2, 2), (1, 2)).tolist() == [[1, 3], [2, 4]]
    y.neg_()
    assert x.tolist() == [0, -1, -2, -3, -4, 5]
    assert (y.set_(x.storage()).shape, y.set_().shape) == ((6,), (0,))


def test_files_are_mapped(tmp_path):
    path = tmp_path / "data"
    torch.from_file(path, True, 2, dtype=torch.int16).fill_(1)
    private = UntypedStorage.from_file(path, nbytes=3)
    assert private.tolist() == [1, 0, 1]
    private.fill_(9)
    assert path.read_bytes() == bytes([1, 0, 1, 0])


def test_floats_are_read_from_a_file_with_no_padding_as_safetensors_does(tmp_path):
    (path := tmp_path / "data").write_bytes(b"abc" + np.float32([1, 2]).tobytes())
    part = UntypedStorage.from_file(path, nbytes=11)[3:]
    assert torch.asarray(part, dtype=torch.uint8).view(torch.float32).tolist() == [1, 2]


def test_buffers_are_shared_or_copied():
    buffer = bytearray([1, 0, 2, 0])
    shared = torch.frombuffer(buffer, dtype=torch.int16, offset=2)
    copied = UntypedStorage.from_buffer(buffer, "big", dtype=torch.int16)
    shared += 1
    assert (list(buffer), copied.tolist()) == ([1, 0, 3, 0], [0, 1, 0, 2])
    with pytest.raises(BufferError):
        buffer.clear()
    assert torch.frombuffer(b"abc", dtype=torch.int16, offset=1).tolist() == [25442]


def test_asarray_shares_where_it_can():
    array, leaf = np.zeros(2, np.float32), torch.ones(1, requires_grad=True)
    for source in (array, array.data, torch.from_numpy(array)):
        torch.asarray(source).add_(1)
        torch.asarray(source, copy=True).add_(10)
    assert array.tolist() == [3, 3]
    assert torch.asarray(leaf) is leaf
    assert not torch.asarray(leaf, requires_grad=False).requires_grad
    assert torch.asarray([[1, 2]], dtype=torch.int8).dtype == torch.int8


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("size", [4, 1000])
@pytest.mark.parametrize(
    "way", [lambda x: x, lambda x: x[1:], lambda x: x.data, lambda x: x.untyped_storage()]
)
def test_every_view_follows_to_shared_memory(way, size):
    x = torch.zeros(size)
    views = [x, x[2:], x.data, torch.nn.Parameter(x), x.view(torch.int32)]
    way(x).share_memory_()
    address = x.data_ptr()
    assert x.share_memory_().data_ptr() == address
    in_forked_child(lambda: x.add_(1))
    assert all(view.is_shared() and view.all() for view in views)


def test_a_graph_survives_the_move():
    weight = torch.tensor([2.0, 3.0], requires_grad=True)
    hidden = weight * 1
    first, square = hidden[:1], (weight * weight).sum()
    weight.share_memory_(), hidden.share_memory_()
    first *= 10
    (hidden.sum() + square).backward()
    assert weight.grad.tolist() == [14, 7]


def test_what_points_at_the_old_memory_keeps_it():
    x = torch.ones(100_000)
    array, part, buffers = x.numpy(), x.untyped_storage()[:4], []
    pickled = pickle.dumps(x, 5, buffer_callback=buffers.append)
    x.share_memory_().zero_()
    assert array.all()
    assert part.tolist() == [0, 0, 128, 63]
    assert pickle.loads(pickled, buffers=buffers).all()


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda: UntypedStorage(2).copy_(UntypedStorage(3)), RuntimeError, "differ in size"),
        (lambda: UntypedStorage(4)[::2], RuntimeError, "step of 1"),
        (lambda: UntypedStorage(4).resize_(8), RuntimeError, "keeps its size"),
        (lambda: UntypedStorage.from_file(__file__, False, 10**9), RuntimeError, "not 1000000000"),
        (lambda: torch.empty(0).set_(UntypedStorage(4), 0, (2,)), RuntimeError, "storage has 4"),
        (lambda: torch.empty(0).set_(torch.ones(1).int()), RuntimeError, "cannot take memory"),
        (lambda: torch.ones(1).requires_grad_().set_(), RuntimeError, "no_grad"),
        (lambda: torch.ones(1, device="meta").share_memory_(), NotImplementedError, "only a CPU"),
        (lambda: torch.frombuffer(b"abc", dtype=torch.int16), ValueError, "whole number"),
        (lambda: torch.frombuffer(b"ab", dtype=torch.int8, count=3), ValueError, "hold 3"),
        (lambda: torch.frombuffer(b"ab", dtype=torch.int8).zero_(), RuntimeError, "read-only"),
        (lambda: torch.frombuffer(bytearray(3), dtype=torch.int16, offset=1), ValueError, "align"),
        (lambda: torch.asarray([1], copy=False), ValueError, "cannot share a list"),
    ],
)
def test_mistakes_are_named(call, error, cause):
    with pytest.raises(error, match=cause):
        call()


def test_getsizeof_counts_a_storages_bytes():
    small, large = (sys.getsizeof(torch.empty(n).untyped_storage()) for n in (0, 100))
    assert large - small == 400
