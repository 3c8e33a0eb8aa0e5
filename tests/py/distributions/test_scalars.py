"""The distributions of scalars against sums and integrals of their own densities."""

import math

import numpy as np
import pytest

import c10lite as torch
from c10lite import distributions as D
from sample_statistics import distance_from_uniform, doubles, gamma_cdf, worst_deviation

DRAWS = 20_000
CONTINUOUS = [
    (D.Normal, 1.5, 2),
    (D.Laplace, -1, 0.5),
    (D.Cauchy, 1, 2),
    (D.Gumbel, 1, 2),
    (D.StudentT, 6.5, 1, 2),
    *((D.GeneralizedPareto, 1, 2, tail) for tail in (-0.4, 0, 0.15)),
    (D.Uniform, 0.25, 0.75),
    (D.Uniform, 0, 1),
    (D.Exponential, 3),
    (D.Gamma, 0.6, 2),
    (D.Gamma, 7, 2),
    (D.Chi2, 5),
    (D.Beta, 2, 3.5),
    (D.FisherSnedecor, 5, 14),
    (D.InverseGamma, 7, 2),
    (D.LogNormal, 0.5, 0.4),
    (D.HalfNormal, 2),
    (D.HalfCauchy, 2),
    (D.Kumaraswamy, 2.5, 7),
    (D.Pareto, 2, 7),
    (D.Weibull, 2, 3),
    (D.Weibull, 2, 0.7),
    *((D.ContinuousBernoulli, None, logit) for logit in (-100, -2, 0, 5e-4, 0.4, 30)),
    (D.RelaxedBernoulli, 2, 0.3),
    (D.LogitRelaxedBernoulli, 0.5, None, 1),
]
DISCRETE = [
    (D.Bernoulli, 0.3),
    (D.Bernoulli, None, 1.5),
    (D.Binomial, 12, 0.3),
    (D.Geometric, 0.4),
    (D.NegativeBinomial, 3.5, 0.4),
    (D.Poisson, 3.5),
    (D.Categorical, [1, 0, 2, 4]),
    (D.Categorical, None, [1, -math.inf, 2]),
]


def each(cases):
    names = [f"{case[0].__name__}{case[1:]}" for case in cases]
    return pytest.mark.parametrize("case", cases, ids=names)


def made(case, dtype=torch.float64):
    return case[0](*(x if x is None else torch.tensor(x, dtype=dtype) for x in case[1:]))


def points_and_masses(d):
    """A quadrature over the support, whose points crowd at its ends and thin out in the tails."""
    if d.support.is_discrete:
        points = (d.enumerate_support() if d.has_enumerate_support else torch.arange(150)).double()
        return points, d.log_prob(points).exp()
    low, high = (float(getattr(d.support, x, math.inf)) for x in ("lower_bound", "upper_bound"))
    t, step = torch.linspace(-30, 30, 12_001, dtype=torch.float64), 0.005
    if low == math.inf:
        points, slopes = t.sinh(), t.cosh()
    elif high == math.inf:
        points, slopes = low + t.exp(), t.exp()
    else:
        points, slopes = (
            low + (high - low) * t.sigmoid(),
            (high - low) * t.sigmoid() * (-t).sigmoid(),
        )
    return points, d.log_prob(points).exp() * slopes * step


def mean_of(values, masses):
    return float((values * masses)[masses > 0].sum())


def near(expected):
    return pytest.approx(expected, rel=1e-4, abs=2e-5)


def offered(d, name, *arguments):
    """None where the distribution lacks it."""
    try:
        member = getattr(d, name)
        return member(*arguments) if callable(member) else member
    except NotImplementedError:
        return None


@each(CONTINUOUS + DISCRETE)
def test_moments_and_entropy_follow_from_the_density(case):
    d = made(case)
    points, masses = points_and_masses(d)
    log_density, mean = d.log_prob(points), mean_of(points, masses)
    assert float(masses.sum()) == near(1)
    variance = mean_of((points - mean) ** 2, masses)
    expected = {"mean": mean, "variance": variance, "stddev": variance**0.5}
    for name, integral in (expected | {"entropy": mean_of(-log_density, masses)}).items():
        if (value := offered(d, name)) is not None and value.isfinite():
            assert float(value) == near(integral), name
    if (mode := offered(d, "mode")) is not None and mode.isfinite():
        assert float(mode) == pytest.approx(float(points[log_density.argmax()]), abs=0.02)


@each(CONTINUOUS)
def test_the_cdf_and_the_draws_follow_the_density(case):
    d = made(case)
    points, masses = points_and_masses(d)
    shares = masses.cumsum(0) - masses / 2
    if (cdf := offered(d, "cdf", points[::50])) is not None:
        np.testing.assert_allclose(doubles(cdf), doubles(shares[::50]), atol=2e-5)
    levels = torch.tensor([1e-4, 0.2, 0.5, 0.99], dtype=torch.float64)
    if (quantiles := offered(d, "icdf", levels)) is not None:
        np.testing.assert_allclose(doubles(d.cdf(quantiles)), doubles(levels), rtol=1e-9)
    torch.manual_seed(0)
    single = made(case, torch.float32)
    draws = single.sample((DRAWS,))
    assert draws.dtype == torch.float32
    assert single.support.check(draws).all()
    assert distance_from_uniform(np.interp(doubles(draws), doubles(points), doubles(shares))) < 2.7


@each(DISCRETE)
def test_the_draws_follow_the_masses(case):
    torch.manual_seed(0)
    masses = doubles(points_and_masses(made(case))[1])
    draws = made(case, torch.float32).expand((4,)).sample((DRAWS // 4,)).long().numpy()
    common = np.append(masses[:10], masses[10:].sum())
    assert worst_deviation(draws.clip(max=len(common) - 1), common) < 5.5


@each([case for case in CONTINUOUS if case[0] is not D.LogitRelaxedBernoulli])
def test_the_gradient_through_rsample_is_that_of_the_expectation(case):
    def expectation(*parameters):
        points, masses = points_and_masses(made((case[0], *parameters)))
        return mean_of(points.atan(), masses)

    torch.manual_seed(0)
    given = [x if x is None else torch.full((DRAWS,), float(x)).requires_grad_() for x in case[1:]]
    d = case[0](*given)
    assert d.has_rsample
    assert not d.sample().requires_grad
    d.rsample().atan().sum().backward()
    for place, parameter in enumerate(given):
        if parameter is not None:
            above, below = (
                expectation(*case[1 : place + 1], case[place + 1] + step, *case[place + 2 :])
                for step in (1e-3, -1e-3)
            )
            noise = 5 * float(parameter.grad.std()) / DRAWS**0.5 + 1e-3
            assert float(parameter.grad.mean()) == pytest.approx((above - below) / 2e-3, abs=noise)


@pytest.mark.parametrize("concentration", [1e-9, 0.5, 4, 1e4])
def test_von_mises(concentration):
    d = made((D.VonMises, 3, concentration))
    angles = torch.linspace(-math.pi, math.pi, 20_001, dtype=torch.float64)
    masses = d.log_prob(angles[1:]).exp() * (2 * math.pi / 20_000)
    assert float(masses.sum()) == pytest.approx(1, rel=1e-11)
    assert float(d.variance) == pytest.approx(1 - mean_of((angles[1:] - 3).cos(), masses), rel=1e-7)
    torch.manual_seed(0)
    shares = np.interp(doubles(d.sample((DRAWS,))), doubles(angles[1:]), doubles(masses.cumsum(0)))
    assert distance_from_uniform(shares) < 2.7


@pytest.mark.parametrize("concentration", [0.01, 1, 30, 999, 1001, 20_000])
def test_the_gamma_s_cdf_in_each_of_its_methods(concentration):
    x = np.maximum(concentration + concentration**0.5 * np.linspace(-7, 7, 15), 1e-3)
    cdf = made((D.Gamma, concentration, 1)).cdf(torch.from_numpy(x))
    np.testing.assert_allclose(doubles(cdf), gamma_cdf(concentration, x), rtol=1e-9)


def test_the_gamma_s_cdf_has_gradients():
    inputs = [torch.tensor(x).double().requires_grad_() for x in ([0.5, 4], [2], [[0.3], [5]])]
    assert torch.autograd.gradcheck(lambda a, rate, x: D.Gamma(a, rate).cdf(x), inputs)


def test_the_generalized_pareto_is_smooth_where_its_formulas_change():
    tails = torch.tensor([0, -1], dtype=torch.float64, requires_grad=True)
    x = torch.tensor(0.4, dtype=torch.float64)
    assert torch.autograd.gradcheck(lambda c: D.GeneralizedPareto(0, 1, c).log_prob(x), [tails])
    d = D.GeneralizedPareto(0, 1, tails.detach())
    torch.testing.assert_close(d.log_survival_function(x).exp(), -d.log_cdf(x).expm1())


def test_far_tails_stay_finite():
    far = D.LogitRelaxedBernoulli(torch.tensor(5.0), logits=0.0).log_prob(torch.tensor(-300.0))
    assert float(far) == pytest.approx(math.log(5) - 1500)
    assert float(made((D.Geometric, None, -30.5)).entropy()) == pytest.approx(31.5)
    assert D.Gumbel(0, 1).icdf(torch.tensor([0.0, 1.0])).tolist() == [-math.inf, math.inf]
    middle = D.Binomial(10**6, 0.5).log_prob(torch.tensor(5e5))
    assert float(middle) == pytest.approx(-math.log(math.pi * 5e5) / 2, abs=1e-5)


FIRST_OF = {case[0]: case for case in reversed(CONTINUOUS + DISCRETE)}
SECOND_OF = {
    case[0]: case
    for case in [
        *(
            (family, 0.5, 3)
            for family in (D.Normal, D.Laplace, D.Cauchy, D.Gumbel, D.Beta, D.Gamma)
        ),
        *((family, 0.7) for family in (D.Exponential, D.HalfNormal, D.Poisson, D.Geometric)),
        *((family, 0.8) for family in (D.Bernoulli, D.ContinuousBernoulli)),
        (D.Uniform, 0, 1),
        (D.Pareto, 0.2, 3),
        (D.Binomial, 12, 0.6),
        (D.Categorical, [4, 3, 2, 1]),
    ]
}
PAIRS = [pair for pair in D.kl._KL_REGISTRY if set(pair) <= set(SECOND_OF)]


@pytest.mark.parametrize("pair", PAIRS, ids=lambda pair: "-".join(x.__name__ for x in pair))
def test_a_divergence_is_its_integral(pair):
    p, q = made(FIRST_OF[pair[0]]), made(SECOND_OF[pair[1]])
    points, masses = points_and_masses(p)
    if q.support.check(points).all():
        expected = mean_of(p.log_prob(points) - q.log_prob(points), masses)
    else:
        expected = math.inf
    assert float(D.kl_divergence(p, q)) == near(expected)


def test_divergences_at_the_ends_of_the_parameters():
    sure, unsure = D.Binomial(3, torch.tensor([0.0, 1.0])), D.Binomial(3, 0.5)
    assert D.kl_divergence(sure, sure).tolist() == [0, 0]
    assert D.kl_divergence(sure, unsure).tolist() == near([3 * math.log(2)] * 2)
    assert D.kl_divergence(unsure, sure).tolist() == [math.inf] * 2
    assert float(D.kl_divergence(D.Uniform(0, 1), D.ContinuousBernoulli(0.5))) == 0
