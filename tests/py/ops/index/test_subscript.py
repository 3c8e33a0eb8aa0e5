"""The values and the errors of x[...], read and written."""

import numpy as np
import pytest

import c10lite as torch
from support import assert_matches, random_array

KEY = np.s_
VIEWS = [
    1,
    -3,
    np.int16(2),
    np.array(1),
    (),
    None,
    ...,
    KEY[:],
    KEY[1:],
    KEY[2:1],
    KEY[-(10**30) : 10**30],
    KEY[:: 10**30],
    KEY[np.int64(1) : np.int8(-1)],
    KEY[0, 1, 2],
    KEY[:, -1, :],
    KEY[:, None, None, :],
    KEY[..., 1::2],
    KEY[None, 1, ..., None, -2, None],
    KEY[0, 1, ..., 2],
]
COPIES = [
    [2, 0, -1],
    [],
    range(2),
    np.array([[0, 1], [2, -3]], np.int32),
    np.array([0, 1, 2], np.int16)[::-1],
    KEY[:, [1, 3]],
    KEY[:, (1, 3)],
    KEY[..., [4]],
    KEY[[0, 1], [2, 3]],
    KEY[:, [[0], [1]], [1, 2, 3]],
    KEY[[0, 2], :, [1, -1]],
    KEY[:, [0, 2], None, [1, -1]],
    KEY[1, [0, 2], 1:],
    KEY[None, [0], 1:3, None],
    True,
    False,
    np.array(False),
    [True, False, True],
    KEY[:, np.True_],
    KEY[True, :, [0, 2]],
    KEY[..., random_array((4, 5), bool)],
    KEY[[True, False, True], :, [4, 0]],
    KEY[random_array((3, 4), bool), None, 1::2],
    random_array((3, 4, 5), bool),
]


@pytest.mark.parametrize("key", VIEWS, ids=repr)
def test_views_read_and_write_as_in_numpy(array, key):
    expected = array.copy()
    x = torch.from_numpy(array)
    assert_matches(x[key], expected[key])
    assert x[key] is not x
    values = random_array(expected[key].shape, seed=1)
    x[key] = torch.from_numpy(values)
    expected[key] = values
    x[key].add_(1)
    expected[key] += 1
    assert_matches(x, expected)


@pytest.mark.parametrize("key", COPIES, ids=repr)
def test_indices_and_masks_copy_and_write_as_in_numpy(array, key):
    expected = array.copy()
    x = torch.from_numpy(array)
    assert_matches(x[key], expected[key])
    assert not np.shares_memory(x[key].numpy(), array)
    values = random_array(expected[key].shape, seed=1)
    x[key], expected[key] = torch.from_numpy(values), values
    x[key] += 1
    expected[key] += 1
    assert_matches(x, expected)
    x[key] = expected[key] = 7
    assert_matches(x, expected)


def test_index_tensors(array):
    x = torch.from_numpy(array)
    rows = torch.tensor([[2, 9], [0, 9]], dtype=torch.int32)[:, :1]
    assert_matches(x[rows, torch.tensor([1, -1])], array[[[2], [0]], [1, -1]])
    assert_matches(x[torch.tensor([1])], array[[1]])
    assert x[torch.tensor(1, dtype=torch.int16)].data_ptr() == x[1].data_ptr()
    assert_matches(x[torch.tensor(1) :], array[1:])


def test_integers_apply_before_index_tensors_unlike_in_numpy(array):
    assert_matches(torch.from_numpy(array)[0, :, [1, 2]], array[0][:, [1, 2]])


def test_a_list_of_lists_is_read_as_a_tuple(array):
    with pytest.warns(UserWarning, match="tuple"):
        assert_matches(torch.from_numpy(array)[[[0, 1], [2, 3]]], array[[0, 1], [2, 3]])


def test_64_dimensions():
    x = torch.ones([1] * 64)
    assert x[None, 0].ndim == x[..., [0]].ndim == 64
    assert x[([0],) * 64].tolist() == [1]
    for key in (None, (..., [[0]]), (None,) * 1000):
        with pytest.raises(RuntimeError, match="64 dimensions"):
            x[key]


@pytest.mark.parametrize(
    ("key", "error", "message"),
    [
        (3, IndexError, "index 3 is out of bounds for dimension 0 with size 3"),
        (KEY[0, None, -5], IndexError, "index -5 is out of bounds for dimension 1 with size 4"),
        (KEY[0, 0, [5]], IndexError, "index 5 is out of bounds for dimension 2 with size 5"),
        (KEY[None, [0], [4]], IndexError, "index 4 is out of bounds for dimension 1 with size 4"),
        (2**64, IndexError, "64 bits"),
        ([2**64], IndexError, "cannot use this list"),
        (KEY[0, 0, 0, 0], IndexError, "too many indices"),
        (KEY[..., 0, ...], IndexError, "one ellipsis"),
        (KEY[0, [0, 1], [0, 1, 2]], IndexError, "do not broadcast"),
        (KEY[0, [True]], IndexError, r"shape \[1\] does not match .* from dimension 1"),
        (KEY[0, 0, np.ones((5, 1), bool)], IndexError, "too many indices"),
        (KEY[False, [0, 1]], IndexError, "do not broadcast"),
        (KEY[True, 0, [4]], IndexError, "index 4 is out of bounds for dimension 1 with size 4"),
        (1.0, IndexError, "not float"),
        ("a", IndexError, "not str"),
        ([0.5], IndexError, "not float32"),
        (torch.tensor(1.0), IndexError, "not float32"),
        (KEY[1.0:], TypeError, "slice indices"),
        (KEY[::-1], ValueError, "greater than zero"),
        (KEY[0, ::0], ValueError, "greater than zero"),
    ],
)
def test_bad_keys(key, error, message):
    with pytest.raises(error, match=message):
        torch.zeros(3, 4, 5)[key]
    with pytest.raises(error, match=message):
        torch.zeros(3, 4, 5)[key] = 1


def test_uint8_is_a_mask():
    x, mask = torch.tensor([5, 6]), torch.tensor([0, 2], dtype=torch.uint8)
    assert (x[mask].tolist(), x[mask[1]].tolist()) == ([6], [[5, 6]])
    x[mask] = 9
    assert x.tolist() == [5, 9]


def test_the_values_that_indices_and_masks_convert():
    x = torch.zeros(4, dtype=torch.half)
    x[[0]] = 1e9
    x[torch.arange(4) == 1] = torch.tensor([[2]])
    x[[2, 3]] = torch.tensor([[[3, 4]]], dtype=torch.half)
    assert x.tolist() == [np.inf, 2, 3, 4]
    x[True] = torch.arange(4)
    assert x.tolist() == [0, 1, 2, 3]


def test_a_mask_may_be_the_tensor_itself():
    x = torch.tensor([[True, True], [False, False]])
    x[x.T] = False
    assert x.tolist() == [[False, True], [False, False]]


def test_assignment_broadcasts_converts_and_reads_before_it_writes():
    x = torch.zeros(2, 4, dtype=torch.int32)
    x[:] = torch.tensor([[[1.5, 2.5, 3.5, 4.5]]])
    x[0, 1:] = x[0, :-1]
    x[1, ::2] = np.float32(7)
    x[1, -1] += 5
    assert x.tolist() == [[1, 1, 2, 3], [7, 2, 7, 9]]
    half = torch.zeros(2, dtype=torch.half)
    half[0] = -1e9
    assert half.tolist() == [-np.inf, 0]


@pytest.mark.parametrize(
    ("key", "value", "error"),
    [
        ([0, 2], 1, IndexError),
        ([0], 300, RuntimeError),
        ([0], torch.tensor(1), RuntimeError),
        ([True, True], torch.ones(2), RuntimeError),
        ([True, False], torch.ones(2, 2, dtype=torch.int8), RuntimeError),
        (0, 300, RuntimeError),
        (0, [1, 2], TypeError),
        (0, torch.ones(3), RuntimeError),
        (2, 1, IndexError),
    ],
)
def test_a_failed_assignment_writes_nothing(key, value, error):
    x = torch.zeros(2, 2, dtype=torch.int8)
    with pytest.raises(error):
        x[key] = value
    assert x.tolist() == [[0, 0], [0, 0]]
