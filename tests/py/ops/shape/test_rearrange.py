"""Views and copies that put elements in other places."""

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

import c10lite as torch
from c10lite.nn.functional import pad
from support import assert_matches, random_array

DTYPES = sorted({d for d in vars(torch).values() if isinstance(d, torch.dtype)}, key=str)
# Each is a call on a tensor of shape (3, 4, 6), and the same in NumPy.
VIEWS = [
    (lambda x: x.view_as(torch.empty(3, 2, 2, 6)), lambda a: a.reshape(3, 2, 2, 6)),
    (lambda x: x.unflatten(-2, (2, -1, 1)), lambda a: a.reshape(3, 2, 2, 1, 6)),
    (lambda x: x.movedim(0, -1), lambda a: np.moveaxis(a, 0, -1)),
    (lambda x: x.movedim((2, 0), (0, 1)), lambda a: np.moveaxis(a, (2, 0), (0, 1))),
    (lambda x: x.expand_as(torch.empty(2, 3, 4, 6)), lambda a: np.stack([a, a])),
    (lambda x: torch.broadcast_to(x[:, :1], (3, 2, -1)), lambda a: a[:, [0, 0]]),
    (lambda x: x.chunk(4, -1)[2], lambda a: a[..., 4:]),
    (lambda x: x.chunk(2)[1], lambda a: a[2:]),
    (lambda x: x.diagonal(), lambda a: a.diagonal()),
    (lambda x: x.diagonal(-4, 2, 0), lambda a: a.diagonal(-4, 2, 0)),
    (lambda x: x.diagonal(3, 1, -1), lambda a: a.diagonal(3, 1, -1)),
    (lambda x: x.unfold(2, 3, 2), lambda a: sliding_window_view(a, 3, 2)[:, :, ::2]),
    (lambda x: x.unfold(0, 3, 9), lambda a: sliding_window_view(a, 3, 0)),
]
COPIES = [
    (lambda x: x.repeat(1, 1, 1), lambda a: a),
    (lambda x: x.repeat(2, 1, 3, 2), lambda a: np.tile(a, (2, 1, 3, 2))),
    (lambda x: x.repeat_interleave(3), lambda a: a.repeat(3)),
    (lambda x: x.repeat_interleave(2, -2, output_size=8), lambda a: a.repeat(2, -2)),
    (lambda x: x.flip(()), lambda a: a),
    (lambda x: x.flip(0, -1), lambda a: a[::-1, :, ::-1]),
    (lambda x: x.roll(0, 0), lambda a: a),
    (lambda x: x.roll(-7), lambda a: np.roll(a, -7)),
    (lambda x: x.roll((5, -1, 2), (1, 2, 1)), lambda a: np.roll(a, (7, -1), (1, 2))),
    (lambda x: pad(x, ()), lambda a: a),
    (lambda x: pad(x, (1, 2, 3, 0)), lambda a: np.pad(a, [(0, 0), (3, 0), (1, 2)])),
    (
        lambda x: pad(x, (-2, 1, 0, 0, 2, -1), value=1),
        lambda a: np.pad(a[:-1, :, 2:], [(2, 0), (0, 0), (0, 1)], constant_values=1),
    ),
]


@pytest.mark.parametrize("case", VIEWS + COPIES)
@pytest.mark.parametrize("strided", [False, True])
def test_values_and_sharing_match_numpy(case, strided):
    call, reference = case
    array = random_array((6, 9, 3))[:, 1::2].T if strided else random_array((3, 4, 6))
    result = call(torch.from_numpy(array))
    assert_matches(result, reference(array))
    assert np.shares_memory(result.numpy(), array) == (case in VIEWS)


@pytest.mark.parametrize("case", VIEWS + COPIES)
def test_every_dtype_and_the_meta_device(case):
    call, reference = case
    array = np.abs(random_array((3, 4, 6), np.int64))
    assert len(DTYPES) == 21
    for dtype in DTYPES:
        expected = torch.tensor(reference(array)).to(dtype)
        result = call(torch.tensor(array).to(dtype))
        assert (result.dtype, result.tolist()) == (dtype, expected.tolist())
    meta = call(torch.empty(3, 4, 6, device="meta"))
    assert meta.is_meta
    assert meta.shape == expected.shape


def test_tensors_without_dimensions():
    x = torch.tensor(5)
    for result in (x.flip(0), x.roll(1), x.repeat(()), x.movedim(0, -1), pad(x, ())):
        assert result.tolist() == 5
    assert x.repeat(2).tolist() == x.repeat_interleave(2).tolist() == [5, 5]
    assert x.unfold(0, 1, 1).tolist() == [5]


def test_tensors_without_elements():
    x = torch.empty(0, 3)
    assert x.flip(0).shape == x.roll(1, 0).shape == x.roll(1).shape == (0, 3)
    assert x.repeat(2, 2).shape == x.repeat_interleave(2, 1).shape == (0, 6)
    assert x.unflatten(1, (-1, 1)).shape == (0, 3, 1)
    assert [part.shape for part in x.chunk(2)] == [(0, 3), (0, 3)]
    assert pad(x, (0, -1, 1, 0), value=2).tolist() == [[2, 2]]


def test_64_dimensions():
    x = torch.arange(2).view([1] * 63 + [2])
    assert x.repeat([2] + [1] * 63).flatten().tolist() == [0, 1, 0, 1]
    assert x.repeat_interleave(2, 63).flip(range(64)).flatten().tolist() == [1, 1, 0, 0]
    assert pad(x, [1] + [0] * 127).roll(1, 63).movedim(63, 0).flatten().tolist() == [1, 0, 0]
    for call in (lambda: x.unfold(0, 1, 1), lambda: x.unflatten(0, (1, 1))):
        with pytest.raises(RuntimeError, match="64 dimensions"):
            call()


@pytest.mark.parametrize(
    ("call", "kind", "text"),
    [
        (lambda x: x.t().view_as(torch.empty(6)), RuntimeError, "no view"),
        (lambda x: x.unflatten(1, (2, -1)), RuntimeError, "dimension 1 of shape"),
        (lambda x: x.unflatten(1, ()), RuntimeError, "at least 1"),
        (lambda x: x.movedim((0, 1), 0), RuntimeError, "differ in length"),
        (lambda x: x.movedim((0, 1), (1, -1)), RuntimeError, "twice"),
        (lambda x: x.chunk(0), RuntimeError, "greater than zero"),
        (lambda x: x.diagonal(0, 1, -1), RuntimeError, "both dimension 1"),
        (lambda x: x.unfold(0, 3, 1), RuntimeError, "does not fit"),
        (lambda x: x.unfold(0, 1, 0), RuntimeError, "greater than zero"),
        (lambda x: x.repeat(2), RuntimeError, "lacks a dimension"),
        (lambda x: x.repeat(1, -1), RuntimeError, "negative"),
        (lambda x: x.repeat_interleave(2, 2), IndexError, "out of range"),
        (lambda x: x.repeat_interleave(2, output_size=5), RuntimeError, "add up to 12"),
        (lambda x: x.repeat_interleave([1, 2], 0), TypeError, "an int, not list"),
        (lambda x: x.flip(0, -2), RuntimeError, "twice"),
        (lambda x: x.roll((1, 2)), RuntimeError, "a shift for each"),
        (lambda x: x.roll(1, 2), IndexError, "out of range"),
        (lambda x: pad(x, (1,)), RuntimeError, "two widths"),
        (lambda x: pad(x, (1,) * 6), RuntimeError, "at most 2 dimensions"),
        (lambda x: pad(x, (-2, -2)), RuntimeError, "crop more"),
        (lambda x: pad(x, (1, 1), "mirror"), NotImplementedError, "mirror"),
        (lambda x: pad(x.int(), (1, 1), value=1e10), RuntimeError, "overflow"),
    ],
)
def test_errors(call, kind, text):
    with pytest.raises(kind, match=text):
        call(torch.zeros(2, 3))


@pytest.mark.parametrize("dtype", [torch.int32, torch.int64])
def test_repeat_interleave_by_counts(dtype):
    array, counts = random_array((3, 1)), torch.tensor([2, 9, 0, 9, 3], dtype=dtype)[::2]
    x = torch.tensor(array)
    assert_matches(torch.repeat_interleave(counts), np.array([0, 0, 2, 2, 2], counts.numpy().dtype))
    assert_matches(x.repeat_interleave(counts), array.repeat([2, 0, 3]))
    assert_matches(x.repeat_interleave(counts, -2, output_size=5), array.repeat([2, 0, 3], 0))
    for count in (counts[0], counts[:1], counts[1]):
        assert_matches(x.repeat_interleave(count, 0), array.repeat(count.item(), 0))
    meta = x.to("meta").repeat_interleave(counts.to("meta"), 0, output_size=5)
    assert meta.shape == (5, 1)
