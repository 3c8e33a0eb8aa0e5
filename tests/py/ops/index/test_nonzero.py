"""Ops whose result has a size that depends on data."""

import numpy as np
import pytest

import c10lite as torch
from support import assert_matches, random_array


@pytest.mark.parametrize("shape", [(9,), (0,), (3, 0, 2), (5, 1, 7), (3, 4099), (4099, 3)])
@pytest.mark.parametrize("dtype", [bool, np.int8, np.float16, np.complex64])
def test_nonzero(shape, dtype):
    array = (random_array(shape, dtype) * random_array(shape, bool, seed=1)).T
    x = torch.from_numpy(array)
    assert_matches(x.nonzero(), np.argwhere(array))
    assert_matches(torch.nonzero(x, out=torch.arange(0)), np.argwhere(array))
    for parts in (x.nonzero(as_tuple=True), torch.where(x)):
        for part, expected in zip(parts, array.nonzero(), strict=True):
            assert_matches(part, expected)


def test_what_counts_as_nonzero():
    assert torch.tensor([-0.0, np.nan, 1e-45]).nonzero().tolist() == [[1], [2]]
    assert torch.tensor([0, 1j]).nonzero().tolist() == [[1]]
    assert [torch.tensor(value).nonzero().shape for value in (0, 256)] == [(0, 0), (1, 0)]
    assert [part.tolist() for part in torch.where(torch.tensor(2))] == [[0]]


@pytest.mark.parametrize(
    ("shape", "mask_shape"), [((4, 5), (4, 5)), ((4, 1), (5,)), ((), (6,)), ((3,), ()), ((0,), ())]
)
def test_masked_select(shape, mask_shape):
    array, mask = random_array(shape), random_array(mask_shape, bool, seed=2)
    expected = np.extract(*np.broadcast_arrays(mask, array))
    x, flags, out = torch.tensor(array), torch.tensor(mask), torch.empty(0)
    assert_matches(x.masked_select(flags), expected)
    assert torch.masked_select(x, flags, out=out) is out
    assert_matches(out, expected)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda x: x.to("meta").nonzero(), NotImplementedError, "no data"),
        (lambda x: x.nonzero(as_tuple=True, out=x), RuntimeError, "as_tuple"),
        (lambda x: torch.where(x > 0, x), TypeError, "both"),
        (lambda x: x.masked_select(x), RuntimeError, "bool"),
        (lambda x: x.masked_select(x[:2] > 0), RuntimeError, "broadcast"),
        (lambda x: torch.masked_select(x, x > 0, out=x), RuntimeError, "shares memory"),
        (lambda x: torch.masked_select(x, x > 0, out=torch.empty(0)), RuntimeError, "dtype"),
        (lambda x: x.repeat_interleave(x[:2]), RuntimeError, "a vector of 3"),
        (lambda x: x.repeat_interleave(x.float()), NotImplementedError, "float32"),
        (lambda x: x.repeat_interleave(x, output_size=2), RuntimeError, "add up to 3"),
        (lambda x: x.repeat_interleave(x, output_size=0), RuntimeError, "do not add up"),
        (lambda x: x.repeat_interleave(x - 1), RuntimeError, "negative"),
        (lambda x: x.repeat_interleave(2 * x - 1), RuntimeError, "negative: -1"),
        (lambda x: x.repeat_interleave(x + (2**63 - 9), output_size=1), RuntimeError, "overflow"),
        (lambda x: torch.repeat_interleave(x[0]), RuntimeError, "vector"),
        (lambda x: torch.repeat_interleave(x, dim=0), TypeError, "repeats"),
    ],
)
def test_bad_arguments(call, error, message):
    with pytest.raises(error, match=message):
        call(torch.arange(3))


def test_nonzero_static_cuts_or_fills():
    x, out = torch.tensor([[0, 1], [2, 0]]), torch.empty(0, dtype=torch.int64)
    assert torch.nonzero_static(x, size=1).tolist() == [[0, 1]]
    assert x.nonzero_static(size=3).tolist() == [[0, 1], [1, 0], [-1, -1]]
    assert torch.nonzero_static(x[0], size=2, fill_value=7, out=out) is out
    assert out.tolist() == [[1], [7]]
    with pytest.raises(RuntimeError, match="nonzero_static: size cannot be negative"):
        x.nonzero_static(size=-1)
