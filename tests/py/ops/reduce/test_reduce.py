"""What all reductions share: empty inputs, `out`, the meta device and errors."""

import numpy as np
import pytest

import c10lite as torch
from support import assert_matches


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64])
def test_signs_of_zero(dtype):
    x = torch.tensor([[-0.0, 0.0], [0.0, -0.0]], dtype=dtype)
    for dim in (0, 1):
        assert np.signbit(x.amax(dim).numpy()).tolist() == [False, False]
        assert np.signbit(x.amin(dim).numpy()).tolist() == [True, True]
        assert np.signbit(torch.max(x, dim).values.numpy()).tolist() == [True, False]


def test_no_elements():
    x = torch.empty(0, 40)
    assert_matches(x.sum(0), np.zeros(40, np.float32))
    assert_matches(x.mean(), np.float32("nan"))
    assert_matches(x.norm(1, 0), np.zeros(40, np.float32))
    assert_matches(x.to(torch.int8).sum(), np.int64(0))
    assert_matches(x.argmax(1), np.zeros(0, np.int64))


def test_out():
    x = torch.tensor([[0.75, 1.75], [0.75, 2.5]])
    out = torch.empty(0, dtype=torch.int32)
    assert torch.sum(x, 0, out=out) is out
    assert_matches(out, np.int32([0, 3]))
    torch.amin(x, 0, out=x.select(0, 1))
    assert x.tolist() == [[0.75, 1.75], [0.75, 1.75]]


@pytest.mark.parametrize(
    ("call", "error", "text"),
    [
        (lambda x: x.sum(2), IndexError, "out of range"),
        (lambda x: x.sum((0, -2)), RuntimeError, "twice"),
        (lambda x: x.to(torch.int32).mean(), RuntimeError, "floating point"),
        (lambda x: x.norm(dtype=torch.float16), RuntimeError, "cannot hold"),
        (lambda x: x.to(torch.bool).argmax(), RuntimeError, "bool"),
        (lambda x: torch.amax(x, out=torch.tensor(0)), RuntimeError, "dtype float32"),
        (lambda x: torch.max(x, keepdim=True), TypeError, "keepdim"),
        (lambda x: torch.max(x, None), TypeError, "dim"),
        (lambda x: torch.max(x, x, dim=0), TypeError, "dim"),
    ],
)
def test_errors(call, error, text):
    with pytest.raises(error, match=text):
        call(torch.ones(2, 3))


@pytest.mark.parametrize("name", ["any", "all", "count_nonzero", "prod", "var", "std"])
def test_meta(name):
    result = getattr(torch.empty(2, 3, device="meta"), name)(1)
    assert (result.shape, result.dtype) == ((2,), getattr(torch.ones(2, 3), name)(1).dtype)
