import numpy as np
import pytest

import c10lite as torch
from support import assert_matches, random_array

NUMPY_DTYPES = [np.dtype(code).name for code in "?BHILbhilefdFD"]


@pytest.mark.parametrize(
    ("data", "dtype", "shape"),
    [
        (True, torch.bool, ()),
        ([1, True], torch.int64, (2,)),
        (([1, 2.5], range(2)), torch.float32, (2, 2)),
        ([1j, 2], torch.complex64, (2,)),
        ([], torch.float32, (0,)),
        ([[], []], torch.float32, (2, 0)),
        ([np.float64(1), 2], torch.float64, (2,)),
        ([np.ones(3, np.int16), np.zeros(3, np.int16)], torch.int16, (2, 3)),
        ([torch.tensor(1.5).half(), torch.tensor(2)], torch.float16, (2,)),
        (np.arange(6, dtype=">i4")[::-2], torch.int32, (3,)),
    ],
)
def test_tensor_infers_dtype_and_shape(data, dtype, shape):
    made = torch.tensor(data)
    assert (made.dtype, made.shape) == (dtype, shape)
    assert made.tolist() == np.array(data).tolist()


@pytest.mark.parametrize(
    ("values", "dtype"),
    [
        ([2**63 - 1, -(2**63)], torch.int64),
        ([2**64 - 1, 0], torch.uint64),
        ([0.1, float("inf")], torch.float64),
        ([0.1 - 3j], torch.complex128),
        ([1.5, -2.0], torch.bfloat16),
        ([True, False], torch.bool),
    ],
)
def test_values_come_back_exactly(values, dtype):
    made = torch.tensor(values, dtype=dtype)
    for back in (made.tolist(), [element.item() for element in made]):
        assert back == values
        assert list(map(type, back)) == list(map(type, values))


def endless(position):
    data = [[1.0], [2.0]]
    data[position] = data
    return data


@pytest.mark.parametrize(
    ("data", "dtype", "kind", "text"),
    [
        ([[1, 2], [3]], None, ValueError, "length 2 at dimension 1, but found 1"),
        ([1, [2]], None, ValueError, "length 1 at dimension 1, but found int"),
        (endless(0), None, ValueError, "more than 64 levels"),
        (endless(1), None, ValueError, "at dimension 1"),
        (["1"], None, TypeError, "found str"),
        (None, None, TypeError, "found NoneType"),
        ([300], torch.uint8, RuntimeError, "tensor: value 300 cannot be converted to uint8"),
        ([-1.5], torch.uint8, RuntimeError, "-1.5 cannot be converted to uint8"),
        ([2**70], None, OverflowError, "tensor: the int does not fit in 64 bits"),
        ([1j], torch.float32, TypeError, "complex"),
        ([1], "int", TypeError, "expected a dtype"),
    ],
)
def test_bad_data_is_refused(data, dtype, kind, text):
    with pytest.raises(kind, match=text):
        torch.tensor(data, dtype=dtype)


def test_a_tensor_with_one_element_in_a_list_is_a_number():
    assert torch.tensor([torch.ones(1), torch.zeros(1, 1)]).tolist() == [1, 0]


def test_numpy_is_told_when_a_copy_is_needed():
    assert np.array(torch.ones(1), dtype="f8").dtype == np.float64
    with pytest.raises(ValueError, match="without a copy"):
        np.array(torch.ones(1), dtype="f8", copy=False)


def test_tensor_copies():
    array = np.ones(2, np.float32)
    first = torch.tensor(array)
    second = torch.tensor(first)
    first.zero_()
    assert array.tolist() == second.tolist() == [1, 1]


@pytest.mark.parametrize("name", NUMPY_DTYPES)
def test_numpy_shares_memory_both_ways(name):
    array = random_array((4, 6), name)[::2, 1:].T
    tensor = torch.from_numpy(array)
    assert (tensor.dtype, tensor.stride()) == (getattr(torch, name), (1, 12))
    assert tensor.tolist() == array.tolist()
    back = tensor.numpy()
    assert (back.ctypes.data, back.strides, back.dtype) == (
        array.ctypes.data,
        array.strides,
        array.dtype,
    )
    tensor.fill_(1)
    assert (array == 1).all()


def test_an_exported_array_keeps_its_memory():
    tensor = torch.full((1 << 16,), 3.0)
    array = tensor.numpy()
    with pytest.raises(RuntimeError, match="memory is shared"):
        torch.neg(torch.ones(1 << 17), out=tensor)
    del tensor
    torch.zeros(1 << 16)
    assert (array == 3).all()


def test_read_only_survives_views_and_export():
    tensor = torch.from_numpy(np.frombuffer(bytes(16), np.float32))
    with pytest.raises(RuntimeError, match="read-only"):
        tensor.view(2, 2).add_(1)
    assert not tensor.numpy().flags.writeable


@pytest.mark.parametrize(
    ("array", "kind", "text"),
    [
        ([1.0], TypeError, "not list"),
        (np.ones(3)[::-1], ValueError, "strides"),
        (np.ones(3, ">f4"), ValueError, "byte order"),
        (np.array(["a"]), TypeError, "no tensor dtype"),
        (np.ones(9, np.uint8)[1:].view(np.float32), ValueError, "not aligned"),
    ],
)
def test_arrays_that_cannot_be_shared_are_refused(array, kind, text):
    with pytest.raises(kind, match=text):
        torch.from_numpy(array)


def test_factories():
    assert_matches(torch.zeros(2, 3), np.zeros((2, 3), np.float32))
    assert_matches(torch.ones(size=(2,), dtype=torch.int8), np.ones(2, np.int8))
    assert_matches(torch.ones(()), np.float32(1))
    assert_matches(torch.full([2], 7), np.full(2, 7))
    assert_matches(torch.full_like(torch.empty(0, 2), 1), np.ones((0, 2), np.float32))
    like = torch.zeros_like(torch.ones(2, 3).t(), dtype=torch.bool)
    assert (like.stride(), like.tolist()) == ((1, 3), [[False] * 2] * 3)


def test_the_default_dtype_can_be_set():
    torch.set_default_dtype(torch.float64)
    try:
        assert torch.tensor([1.0]).dtype is (torch.tensor(1) / 2).dtype is torch.float64
    finally:
        torch.set_default_dtype(torch.float32)


def test_sizes_devices_and_printing():
    x = torch.tensor([[1.5, 2.0]], dtype=torch.float64)
    assert repr(x.shape[-1:] + (3,)) == "c10lite.Size([2, 3])"  # noqa: RUF005
    assert x.device == torch.device("cpu") != torch.device("cpu", 0)
    assert repr(torch.device("cuda:1")) == "device(type='cuda', index=1)"
    assert repr(x) == "tensor([[1.5000, 2.0000]], dtype=c10lite.float64)"
    assert f"{torch.tensor(0.5):.2f}" == "0.50"
