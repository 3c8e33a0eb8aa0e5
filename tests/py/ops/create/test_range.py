"""The values and the errors of arange, linspace and eye."""

import numpy as np
import pytest

import c10lite as torch
from support import assert_matches


@pytest.mark.parametrize(
    "bounds", [(0,), (5,), (2, 9), (9, 2, -3), (3, 3, -1), (2**62 + 1, 2**62 + 8, 3)]
)
def test_integers_are_exact(bounds):
    assert_matches(torch.arange(*bounds), np.array(range(*bounds), np.int64))


@pytest.mark.parametrize("bounds", [(0, 2.5, 1), (1, 1.3, 0.1), (1000, 1, -0.01)])
def test_floats_are_rounded_once(bounds):
    start, _, step = bounds
    expected = start + step * np.arange(len(np.arange(*bounds)), dtype=np.float64)
    assert_matches(torch.arange(*bounds), expected.astype(np.float32))


def test_keywords_and_tensor_bounds():
    assert torch.arange(end=2).tolist() == [0, 1]
    assert torch.arange(1, end=3).tolist() == [1, 2]
    assert torch.arange(start=1, end=6, step=2, device="cpu").tolist() == [1, 3, 5]
    assert torch.arange(np.int8(1), torch.tensor(3)).tolist() == [1, 2]


@pytest.mark.parametrize("name", ["uint8", "int16", "int32", "uint64", "float16", "float64"])
def test_dtype_comes_from_the_argument_or_from_out(name):
    dtype, expected = getattr(torch, name), np.arange(1, 100, 7, dtype=name)
    assert_matches(torch.arange(1, 100, 7, dtype=dtype), expected)
    out = torch.empty(0, dtype=dtype)
    assert torch.arange(1, 100, 7, out=out) is out
    assert_matches(out, expected)


def test_integer_dtypes_drop_fractions_as_pytorch_does():
    assert torch.arange(0, 4.5, 1.5, dtype=torch.int64).tolist() == [0, 1, 2, 3]
    assert torch.arange(0, 4.5, 1.5, dtype=torch.int32).tolist() == [0, 1, 2]
    with pytest.raises(ValueError, match="nonzero"):
        torch.arange(0, 3, 0.5, dtype=torch.int64)


@pytest.mark.parametrize(
    "bounds",
    [(0, 1, 0), (-1,), (0, 1, -1), (np.nan,), (np.inf,), (1e30,), (2**62,), (2**63,), (1j,)],
)
def test_bad_ranges(bounds):
    with pytest.raises(RuntimeError, match="arange"):
        torch.arange(*bounds)


@pytest.mark.parametrize(("args", "keywords"), [((), {}), ((5,), {"step": 2}), (("5",), {})])
def test_bad_calls(args, keywords):
    with pytest.raises(TypeError, match="arange"):
        torch.arange(*args, **keywords)


@pytest.mark.parametrize("sizes", [(0,), (3,), (2, 5), (5, 2), (2, 0)])
def test_eye(sizes):
    assert_matches(torch.eye(*sizes), np.eye(*sizes, dtype=np.float32))
    out = torch.full((sizes[0], sizes[-1]), 7)
    assert_matches(torch.eye(*sizes, out=out), np.eye(*sizes, dtype=np.int64))
    assert torch.eye(*sizes, device="meta").shape == np.eye(*sizes).shape


@pytest.mark.parametrize("steps", [0, 1, 2, 7, 600])
@pytest.mark.parametrize(("start", "end"), [(1, 9), (0.7, -2.1), (1j, 3 - 2j)])
def test_linspace(start, end, steps):
    expected = np.linspace(start, end, steps)
    single = np.complex64 if isinstance(start, complex) else np.float32
    assert_matches(torch.linspace(start, end, steps), expected.astype(single), 2**-23, 1e-15)
    out = torch.from_numpy(np.zeros_like(expected))
    assert_matches(torch.linspace(start, end, steps, out=out), expected, atol=4e-15)
    assert torch.linspace(start, end, steps, device="meta").shape == (steps,)


def test_integer_linspace_drops_the_fractions_of_its_bounds_first():
    assert torch.linspace(0.9, 3.9, 3, dtype=torch.int32).tolist() == [0, 1, 3]
