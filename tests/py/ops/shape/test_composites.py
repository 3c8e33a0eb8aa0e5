"""The ops on shapes that NumPy has too, with values and on the meta device."""

import itertools

import numpy as np
import pytest

import c10lite as torch
from support import assert_matches

# An expression in `t`, the library, and NumPy's where that differs.
CASES = """
t.diag(v, -2); t.diag(m, 1); t.diagflat(m, 1); t.trace(m); t.tile(x, (2, 3)); t.ravel(m.T);
t.fliplr(x); t.flipud(v); t.rot90(x, 1, (2, 0)); t.rot90(m, -1); t.rot90(m, 2); t.rot90(m, 4);
t.hstack([v, v[0]]); t.hstack([m, m]); t.vstack([v, m]); t.dstack([m, m]); t.dstack([v, v]);
t.column_stack([v, m.T]); t.atleast_1d(v[0]); t.atleast_2d(v, x); t.atleast_3d(v, m);
t.hsplit(v, 2); t.hsplit(x, [1]); t.vsplit(m, 3); t.dsplit(x, [3, 1, -1]); t.take(x, i - 2);
t.unravel_index(i, (2, 1, 2));
t.tensor_split(x, 3, 2) | np.array_split(x, 3, 2);
t.tensor_split(v, 6) | np.array_split(v, 6);
t.broadcast_tensors(v, m[:, :1]) | np.broadcast_arrays(v, m[:, :1]);
t.take_along_dim(m, i[None] - 4, 1) | np.take_along_axis(m, i[None] - 4, 1);
t.diag_embed(m, 1, 2, 0) | np.stack([np.diag(row, -1) for row in m], 1);
x.sum_to_size(3, 1) | x.sum((0, 2))[:, None];
m.mH | m.T;
t.block_diag(v[:1], m[:1, :2], v[1]) | np.array([[1.0, 0, 0, 0], [0, 1, 2, 0], [0, 0, 0, 2]]);
t.cartesian_prod(v, v[1:]) | np.array([*itertools.product(v, v[1:])]);
t.combinations(v, 3) | np.array([*itertools.combinations(v, 3)]);
t.combinations(v, 5, True) | np.array([*itertools.combinations_with_replacement(v, 5)]);
t.combinations(v, 5) | np.zeros((0, 5));
t.pixel_shuffle(m.T[:, None], 2) | m.T.reshape(2, 2, 3).transpose(0, 2, 1).reshape(1, 2, 6);
t.pixel_unshuffle(m[None, :2], 2) | m[:2].reshape(2, 2, 2).transpose(0, 2, 1).reshape(4, 1, 2);
t.channel_shuffle(x.mT, 2) | x.swapaxes(1, 2)[:, [0, 2, 1, 3]];
m.slice_scatter(-m[:, 1::2], 1, 1, None, 2) | m * [1, -1, 1, -1];
m.select_scatter(-m[1], 0, -2) | m * [[1], [-1], [1]];
m.diagonal_scatter(v[:2] * 0, 2) | m * (1 - np.eye(3, 4, 2));
m[1:].as_strided_scatter(v[:2] * 0, [2], [5], 5) | m[1:] * (1 - np.eye(2, 4, 1));
m.index_fill(1, i[:2] - 4, 0) | m * [0, 1, 1, 0];
m.index_copy(1, i, m) | m[:, np.argsort(i)];
m.put(i[:2], v[:2] * 0) | m * [[0, 1, 1, 0], [1] * 4, [1] * 4];
m.T.clone().put_(i[:1], v[:1], True) | m.T + np.eye(4, 3, -1) * [1, 0, 0];
x.new_ones(5, 2).fill_diagonal_(0, True) | np.array([[0.0, 1], [1, 0], [1, 1], [0, 1], [1, 0]])
"""


def results(expression, library, convert):
    shapes = {"v": (4,), "m": (3, 4), "x": (2, 3, 4)}
    arrays = {name: np.arange(1.0, np.prod(s) + 1).reshape(s) for name, s in shapes.items()}
    values = {name: convert(a) for name, a in {**arrays, "i": np.array([3, 0, 2, 1])}.items()}
    result = eval(expression.strip(), {"t": library, "np": np, "itertools": itertools, **values})
    return result if isinstance(result, (list, tuple)) else [result]


@pytest.mark.parametrize("case", [case.strip() for case in CASES.split(";")])
def test_against_numpy(case):
    ours, _, theirs = case.partition("|")
    expected = results(theirs or ours, np, np.asarray)
    found = results(ours, torch, torch.from_numpy)
    shapes = results(ours, torch, lambda array: torch.from_numpy(array).to("meta"))
    for tensor, on_meta, array in zip(found, shapes, expected, strict=True):
        assert_matches(tensor, np.asarray(array))
        assert (on_meta.shape, on_meta.dtype, on_meta.is_meta) == (tensor.shape, tensor.dtype, True)


@pytest.mark.parametrize("offset", [-(2**63), -2, 0, 1, 2**63 - 1])
def test_the_coordinates_of_triangles(offset):
    ones, near = np.ones((3, 5)), np.clip(offset, -9, 9)
    assert_matches(torch.tril_indices(3, 5, offset), np.argwhere(np.tril(ones, near)).T)
    assert_matches(torch.triu_indices(3, 5, offset), np.argwhere(np.triu(ones, near)).T)


def test_factories():
    assert_matches(torch.logspace(-1, 2, 4, 2), np.float32([0.5, 1, 2, 4]))
    assert_matches(torch.scalar_tensor(3), np.array(3, np.float32))
    made = torch.ones(1).double().new_empty_strided((2, 3), (1, 5), requires_grad=True)
    assert (made.shape, made.stride(), made.dtype) == ((2, 3), (1, 5), torch.float64)
    assert torch.broadcast_shapes((2, 1), 3, ()) == (2, 3)


@pytest.mark.parametrize(
    ("expression", "kind", "text"),
    [
        ("m.diag_embed(0, 1, -2)", RuntimeError, "diag_embed: dim1 and dim2 must differ"),
        ("m.diag_embed(2**62)", RuntimeError, "overflow"),
        ("m.sum_to_size(2, 4)", RuntimeError, r"size \[2, 4\] does not expand"),
        ("m.hsplit(3)", RuntimeError, "does not divide into 3"),
        ("m.tensor_split(0)", RuntimeError, "must be positive"),
        ("m.select_scatter(m[0, :1], 0, 0)", RuntimeError, r"src has shape \[1\]"),
        ("m.index_copy_(0, t.tensor([0, 3]), m[:2] * 2)", RuntimeError, "index 3 is out"),
        ("m.index_copy_(0, t.tensor([0]), m[:1, :2] * 2)", RuntimeError, "source has shape"),
        ("m.index_fill_(0, t.tensor([0, 3]), 2)", IndexError, "index 3 is out"),
        ("m.t().put_(t.tensor([0, 12]), t.zeros(2))", IndexError, "index 12 is out"),
        ("t.pixel_shuffle(m[:, None], 2)", RuntimeError, "the 3 channels"),
        ("t.combinations(t.ones(200), 100)", RuntimeError, "too many"),
        ("t.empty_strided((2, 2), (1, -1))", RuntimeError, "negative"),
        ("t.empty_strided((3, 3), (2**62, 1))", RuntimeError, "overflow"),
        ("t.broadcast_shapes(2, 3)", RuntimeError, "broadcast"),
    ],
)
def test_an_error_writes_nothing(expression, kind, text):
    m = torch.ones(3, 4)
    with pytest.raises(kind, match=text):
        eval(expression, {"t": torch, "m": m})
    assert m.eq(1).all()


@pytest.mark.parametrize("shuffle", [torch.pixel_shuffle, torch.pixel_unshuffle])
def test_shuffled_pixels_keep_their_channels_last(shuffle):
    x = torch.arange(2 * 8 * 4 * 6.0).view(2, 8, 4, 6)
    result = shuffle(x.contiguous(memory_format=torch.channels_last), 2)
    assert result.is_contiguous(memory_format=torch.channels_last)
    assert torch.equal(result, shuffle(x, 2))
