"""The values and the errors of empty, zeros, ones, full and their relatives."""

import numpy as np
import pytest

import c10lite as torch
from support import assert_matches, random_array


def test_new_tensors_follow_their_model():
    x = torch.zeros(1, dtype=torch.int16)
    assert_matches(x.new_zeros(2, 3), np.zeros((2, 3), np.int16))
    assert_matches(x.new_ones((2,), dtype=torch.float64), np.ones(2))
    assert_matches(x.new_full((2,), 7.9), np.full(2, 7, np.int16))
    assert_matches(x.new_tensor([[1.5, 2]]), np.array([[1, 2]], np.int16))
    assert x.new_tensor(x).data_ptr() != x.data_ptr()
    meta = x.to("meta")
    for made in (meta.new_empty(2), meta.new_full((2,), 1), meta.new_tensor([1, 2])):
        assert (made.is_meta, made.dtype, made.shape) == (True, torch.int16, (2,))
    assert meta.new_ones(1, device="cpu").tolist() == [1]


def test_as_tensor_copies_only_to_convert():
    array = random_array(3)
    x = torch.as_tensor(array)
    assert np.shares_memory(x.numpy(), array)
    assert torch.as_tensor(x, torch.float32) is x
    assert_matches(torch.as_tensor(array, torch.float64), array.astype(np.float64))
    assert_matches(torch.as_tensor([1, 2]), np.array([1, 2]))
    assert_matches(torch.as_tensor(np.int8(3)), np.int8(3))


@pytest.mark.parametrize(
    ("call", "kind", "text"),
    [
        (lambda: torch.eye(2, -1), RuntimeError, "negative"),
        (lambda: torch.eye(2, dtype=torch.int8, out=torch.empty(0)), RuntimeError, "dtype int8"),
        (lambda: torch.linspace(0, 1, -1), RuntimeError, "negative"),
        (lambda: torch.linspace(0, 300, 2, dtype=torch.int8), RuntimeError, "overflow"),
        (lambda: torch.linspace(0, 1j, 1, dtype=torch.float32), RuntimeError, "complex bound"),
        (lambda: torch.linspace(0, 1, 2, dtype=torch.bool), NotImplementedError, "bool"),
        (lambda: torch.meshgrid([]), RuntimeError, "at least one"),
        (lambda: torch.meshgrid(torch.eye(2)), RuntimeError, "at most 1"),
        (lambda: torch.meshgrid([torch.ones(1)] * 65), RuntimeError, "64 dimensions"),
        (lambda: torch.meshgrid(torch.ones(1), torch.arange(1)), RuntimeError, "differ in dtype"),
        (lambda: torch.meshgrid(torch.ones(1), indexing="ji"), RuntimeError, "not 'ji'"),
    ],
)
def test_errors(call, kind, text):
    with pytest.raises(kind, match=text):
        call()
