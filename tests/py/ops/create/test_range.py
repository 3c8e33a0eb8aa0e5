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
