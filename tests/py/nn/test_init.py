import math

import numpy as np
import pytest

import c10lite as torch
from c10lite import nn
from c10lite.nn import init


@pytest.mark.parametrize(
    ("fill", "options", "std", "bound"),
    [
        (init.uniform_, {"a": -3, "b": 3}, math.sqrt(3), 3),
        (init.normal_, {"std": 2}, 2, None),
        (init.xavier_uniform_, {"gain": 2}, 2 / math.sqrt(400), math.sqrt(3) / 10),
        (init.xavier_normal_, {}, 1 / math.sqrt(400), None),
        (init.kaiming_uniform_, {"a": 1}, 1 / math.sqrt(200), math.sqrt(3 / 200)),
        (init.kaiming_normal_, {"mode": "fan_out", "nonlinearity": "relu"}, 300**-0.5, None),
    ],
)
def test_random_fills(fill, options, std, bound):
    weight, again = nn.Parameter(torch.empty(150, 50, 2, 2)), torch.empty(150, 50, 2, 2)
    assert fill(weight, **options, generator=torch.Generator().manual_seed(1)) is weight
    fill(again, **options, generator=torch.Generator().manual_seed(1))
    assert weight.is_leaf
    assert weight.equal(again)
    assert again.std().item() == pytest.approx(std, rel=0.02)
    assert abs(again.mean().item()) < 0.03 * std
    largest = again.abs().max().item()
    assert largest == pytest.approx(bound, rel=1e-3) if bound else largest > 3 * std


@pytest.mark.parametrize(
    ("low", "high"), [(-2, 2), (0, math.inf), (-0.1, 0.2), (1, 3), (-math.inf, -6), (30, 31)]
)
def test_trunc_normal_has_the_right_distribution_even_in_a_tail(low, high):
    torch.manual_seed(0)
    weight = nn.Parameter(torch.empty(100, 100, dtype=torch.float64).T)
    init.trunc_normal_(weight, 1, 2, 1 + 2 * low, 1 + 2 * high)
    z = np.sort((weight.detach().numpy().ravel() - 1) / 2)
    side = -1 if high < 0 else 1

    def tail(x):
        return math.erfc(side * x / math.sqrt(2))

    quantiles = [(tail(low) - tail(x)) / (tail(low) - tail(high)) for x in z]
    assert low <= z[0] < z[-1] <= high
    assert np.abs(quantiles - np.linspace(0, 1, len(z))).max() < 0.02


def test_constant_fills():
    weight = nn.Parameter(torch.empty(2, 3))
    assert init.constant_(weight, 2.5).tolist() == [[2.5] * 3] * 2
    assert init.eye_(weight).tolist() == [[1, 0, 0], [0, 1, 0]]
    assert init.ones_(weight).all()
    assert not init.zeros_(weight).any()
    assert init.trunc_normal_(weight, a=1, b=1).tolist() == [[1] * 3] * 2


@pytest.mark.parametrize("fill", [init.trunc_normal_, init.xavier_normal_, init.kaiming_uniform_])
def test_tensors_with_no_data(fill):
    for tensor in (torch.empty(0, 0), torch.empty(2, 2, device="meta")):
        assert fill(tensor) is tensor


@pytest.mark.parametrize(
    ("call", "text"),
    [
        ("calculate_gain('gelu')", "gelu"),
        ("calculate_gain('leaky_relu', True)", "slope"),
        ("eye_(x[0])", "matrix"),
        ("xavier_uniform_(x[0])", "2 or more dimensions"),
        ("kaiming_normal_(x, mode='fan')", "fan_in"),
        ("trunc_normal_(x, std=0)", "std"),
        ("trunc_normal_(x, a=1, b=0)", "no number"),
        ("trunc_normal_(x, a=float('nan'))", "no number"),
    ],
)
def test_bad_arguments(call, text):
    x = torch.ones(2, 2)
    with pytest.raises(ValueError, match=text):
        eval(f"init.{call}", {"init": init, "x": x})
    assert (x == 1).all()
