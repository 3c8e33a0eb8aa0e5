"""The numbers that exported programs read from tensors, and their assertions."""

import pytest

import c10lite as torch
from c10lite.ops import aten


def test_a_layout_is_read():
    x = torch.zeros(2, 4, 5, 3).permute(0, 3, 1, 2)[1:]
    assert [aten.sym_size(x, dim) for dim in (0, 1, -1)] == [1, 3, 5]
    assert (aten.sym_stride(x, 2), aten.sym_numel(x), aten.sym_storage_offset(x)) == (15, 60, 60)
    assert not aten.sym_is_contiguous(x)
    assert aten.sym_is_contiguous(x, torch.channels_last)
    with pytest.raises(IndexError):
        aten.sym_size(x, 4)


@pytest.mark.parametrize("number", [True, 2**60 + 1, 0.5])
def test_an_item_keeps_its_kind(number):
    assert repr(aten._local_scalar_dense(torch.tensor([number]))) == repr(number)


def test_assertions_hold():
    x = torch.ones(1)
    assert aten._assert_scalar(True, "") is None
    assert aten._assert_async(x) is None
    assert aten._assert_tensor_metadata(x, [1], [7], torch.float32) is None
    assert aten.sym_constrain_range(-3, max=-3) is None


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda x: aten._assert_scalar(False, "u0 %s 1"), "u0 %s 1"),
        (lambda x: aten._assert_async(x, "too few"), "too few"),
        (lambda x: aten._assert_async(x), "not zero"),
        (lambda x: aten._assert_tensor_metadata(x, []), r"shape \[\], but it has \[1\]"),
        (lambda x: aten._assert_tensor_metadata(x, dtype=torch.int64), "int64, but it has float32"),
        (lambda x: aten.sym_constrain_range(5, max=4), "at most 4, but it is 5"),
        (lambda x: aten.sym_constrain_range_for_size(-1), "at least 0, but it is -1"),
    ],
)
def test_assertions_fail(call, message):
    with pytest.raises(RuntimeError, match=message):
        call(torch.zeros(1))
