"""The values and the errors of the piecewise activations."""

import numpy as np
import pytest

import c10lite as torch
import c10lite.nn.functional as F
from pointwise_cases import FLOATS, assert_close_to, sample

PIECEWISE = [
    (F.relu6, lambda x: x.clip(0, 6)),
    (F.hardtanh, lambda x: x.clip(-1, 1)),
    (F.hardsigmoid, lambda x: (x + 3).clip(0, 6) / 6),
    (F.hardswish, lambda x: x * (x + 3).clip(0, 6) / 6),
    (F.hardshrink, lambda x: np.where(abs(x) <= 0.5, 0, x)),
    (F.softshrink, lambda x: x - x.clip(-0.5, 0.5)),
    (F.rrelu, lambda x: np.where(x > 0, x, x * 11 / 48)),
    (lambda x: F.threshold(x, 0.5, 7), lambda x: np.where(x <= 0.5, 7, x)),
    (
        lambda x: F.prelu(x, torch.arange(23, dtype=x.dtype, device=x.device)),
        lambda x: np.where(x > 0, x, x * np.arange(23)),
    ),
]


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize(("function", "reference"), PIECEWISE)
def test_values(function, reference, dtype):
    array = sample(dtype)
    assert_close_to(function(torch.from_numpy(array)), reference, array, dtype)
    assert function(torch.from_numpy(array).to("meta")).shape == array.shape


@pytest.mark.parametrize("shape", [(3, 301, 7, 7), (2, 3, 1, 1), (0, 3, 2, 2), (2, 3, 0, 2)])
def test_prelu_has_a_slope_for_each_plane(shape):
    x, slopes = torch.randn(shape), torch.rand(shape[1])
    assert torch.equal(F.prelu(x, slopes), torch.where(x > 0, x, x * slopes[:, None, None]))


def test_rrelu_draws_a_slope_for_each_element_in_training():
    x = torch.tensor([-1.0, 1]).repeat(500, 1)
    noise = torch.empty_like(x)
    result = torch.ops.aten.rrelu_with_noise(x, noise, 0.25, 0.5, True)
    assert torch.equal(result, x * noise)
    assert F.rrelu(x, 0.25, 0.5, training=True, inplace=True) is x
    for each in (result, x):
        assert -0.5 <= each[:, 0].min() < -0.49
        assert -0.26 < each[:, 0].max() <= -0.25
        assert (each[:, 1] == 1).all()


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda x: F.hardtanh_(x, 2, 1), ValueError, "hardtanh_: min_val is 2"),
        (lambda x: F.hardtanh(x.byte()), RuntimeError, "uint8"),
        (lambda x: F.softshrink(x, -1), RuntimeError, "softshrink: .* -1"),
        (lambda x: F.prelu(x, torch.ones(2)), RuntimeError, r"3 channels .*\[2\]"),
        (lambda x: F.prelu(x, torch.ones(3).double()), RuntimeError, "float64"),
        (lambda x: F.rrelu_(x, 0.5, 0.25), RuntimeError, "0.5 and 0.25"),
        (lambda x: F.celu_(x, 0), RuntimeError, "alpha cannot be 0"),
        (F.glu, RuntimeError, r"glu: dimension 1 of shape \[2, 3\]"),
        (lambda x: F.glu(x[0, 0]), RuntimeError, "0-d"),
    ],
)
def test_errors_write_nothing(call, error, message):
    x = torch.full((2, 3), -5.0)
    with pytest.raises(error, match=message):
        call(x)
    assert (x == -5).all()
