import math

import numpy as np
import pytest

import c10lite as torch
from c10lite.autograd import forward_ad
from sample_statistics import gamma_cdf


def slope_by_quadrature(a, x):
    """The integral of (digamma(a) - log t) pdf(t) / pdf(x) up to x, or minus that beyond x."""
    shifted = a + 50
    digamma = math.log(shifted) - 0.5 / shifted - 1 / (12 * shifted**2) + 1 / (120 * shifted**4)
    digamma -= 1 / (252 * shifted**6) + (1 / (a + np.arange(50))).sum()
    side = 1 if x > a else -1
    logs = np.arange(-40, 7 if side < 0 else 3, 1 / 32)
    u = side * np.exp(logs)  # t = x exp(u)
    ratios = np.exp(a * u - x * np.expm1(u))
    return x * ((math.log(x) + u - digamma) * ratios * u).sum() / 32


@pytest.mark.parametrize("a", [0.1, 0.9, 1, 3, 7.9, 8, 11.5, 40, 2000, 1e6])
def test_the_slope_of_a_gamma_value(a):
    near = [a + z * a**0.5 for z in (-4, -2, -1, 0, 0.3, 1, 2, 4)]
    x = np.array(
        [
            v
            for v in (*near, 1e-5, 0.36 * a, 0.37 * a, 2.7 * a, a + 3.9, a + 4.1, 3 * a + 9)
            if v > 0
        ]
    )
    expected = [slope_by_quadrature(a, each) for each in x]
    for dtype, tolerance in [(torch.float64, 1e-10), (torch.float32, 1e-6)]:
        arguments = torch.tensor(a, dtype=dtype), torch.from_numpy(x).to(dtype)
        np.testing.assert_allclose(torch._standard_gamma_grad(*arguments), expected, tolerance)


def test_a_gamma_value_keeps_its_quantile_in_both_modes():
    a = torch.full((50,), 2.5, dtype=torch.float64, requires_grad=True)
    torch.manual_seed(0)
    x = torch._standard_gamma(a)
    (slope,) = torch.autograd.grad(x.sum(), a)
    quantiles = [gamma_cdf(2.5 + h, (x + h * slope).detach().numpy()) for h in (-1e-4, 1e-4)]
    np.testing.assert_allclose(*quantiles, atol=1e-10)
    torch.manual_seed(0)
    with forward_ad.dual_level():
        dual = torch._standard_gamma(forward_ad.make_dual(a.detach(), torch.ones_like(a)))
        assert torch.equal(forward_ad.unpack_dual(dual).tangent, slope)


def test_a_dirichlet_share_has_the_slope_of_its_mean():
    a = torch.tensor([1.0, 3.0], requires_grad=True)
    torch.manual_seed(0)
    torch._sample_dirichlet(a.expand(20_000, 2))[:, 0].mean().backward()
    np.testing.assert_allclose(a.grad, [3 / 16, -1 / 16], 0.03)


def test_a_poisson_count_passes_no_gradient():
    rate = torch.ones(3, requires_grad=True)
    torch.poisson(rate).sum().backward()
    assert not rate.grad.any()
