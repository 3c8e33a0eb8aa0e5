"""The distributions of vectors and matrices against the statistics of their draws."""

import itertools

import numpy as np
import pytest

import c10lite as torch
from c10lite import distributions as D
from sample_statistics import distance_from_uniform, doubles, worst_deviation

DRAWS = 8000
COVARIANCE = torch.tensor([[2, 0.6, -0.3], [0.6, 1, 0.2], [-0.3, 0.2, 0.5]], dtype=torch.float64)
VECTOR = torch.tensor([0.5, 1, 2.5], dtype=torch.float64)

# Each is made from a positive vector.
FAMILIES = {
    "covariance": lambda v: D.MultivariateNormal(v, COVARIANCE + v.diag_embed()),
    "precision": lambda v: D.MultivariateNormal(v, precision_matrix=COVARIANCE * v[..., :1, None]),
    "low rank": lambda v: D.LowRankMultivariateNormal(v, COVARIANCE[:, :2] * v[..., None], v),
    "Wishart": lambda v: D.Wishart(5 + v[..., 0], COVARIANCE + v.diag_embed()),
    "Dirichlet": lambda v: D.Dirichlet(1 + v),
    "Independent": lambda v: D.Independent(D.Gamma(1 + v, 2), 1),
    "OneHotCategorical": D.OneHotCategorical,
    "Multinomial": lambda v: D.Multinomial(5, v),
    "mixture": lambda v: D.MixtureSameFamily(D.Categorical(VECTOR), D.Normal(v, v)),
    "mixture of vectors": lambda v: D.MixtureSameFamily(
        D.Categorical(v), D.Independent(D.Laplace(COVARIANCE * v[..., None], 1), 1)
    ),
}


@pytest.fixture(autouse=True)
def _seeded():
    torch.manual_seed(0)


def assert_averages_to(draws, expected):
    noise = 5 * draws.std(0) / len(draws) ** 0.5
    assert ((draws.mean(0) - expected).abs() <= noise + 1e-9).all(), (draws.mean(0), expected)


@pytest.mark.parametrize("name", FAMILIES)
def test_the_draws_have_the_moments_and_the_entropy(name):
    d = FAMILIES[name](torch.stack([VECTOR, VECTOR.flip(0)])).expand((1, 2))
    draws = d.sample((DRAWS,))
    assert draws.shape == (DRAWS, 1, 2, *d.event_shape)
    assert_averages_to(draws, d.mean)
    assert_averages_to((draws - d.mean) ** 2, d.variance)
    if "mixture" not in name:
        assert_averages_to(-d.log_prob(draws), d.entropy())


GAUSSIANS = ["covariance", "precision", "low rank"]
PAIRS = [(name, name) for name in ("Wishart", "Dirichlet", "Independent", "OneHotCategorical")]


@pytest.mark.parametrize("names", [*itertools.product(GAUSSIANS, repeat=2), *PAIRS], ids=str)
def test_a_divergence_is_the_average_log_ratio(names):
    batch = torch.stack([VECTOR.flip(0), VECTOR + 1])
    p, q = FAMILIES[names[0]](VECTOR.expand(2, 3)), FAMILIES[names[1]](batch)
    draws = p.sample((DRAWS,))
    assert_averages_to(p.log_prob(draws) - q.log_prob(draws), D.kl_divergence(p, q))


def test_the_divergence_of_a_family_has_gradients_on_both_sides():
    def divergence(v, w):
        return D.kl_divergence(FAMILIES["Wishart"](v), FAMILIES["Wishart"](w))

    assert torch.autograd.gradcheck(divergence, [(VECTOR + x).requires_grad_() for x in (0, 1)])


@pytest.mark.parametrize("name", GAUSSIANS)
def test_the_three_matrices_agree_with_the_draws(name):
    d = FAMILIES[name](VECTOR)
    torch.testing.assert_close(d.scale_tril @ d.scale_tril.mT, d.covariance_matrix)
    torch.testing.assert_close(d.precision_matrix @ d.covariance_matrix, torch.eye(3).double())
    offsets = d.sample((DRAWS,)) - d.mode
    assert_averages_to(offsets[:, None] * offsets[..., None], d.covariance_matrix)


@pytest.mark.parametrize("name", [*GAUSSIANS, "Wishart", "Dirichlet", "Independent"])
def test_the_gradient_through_rsample_is_that_of_the_second_moment(name):
    one, many = VECTOR.clone().requires_grad_(), VECTOR.repeat(DRAWS, 1).requires_grad_()
    d = FAMILIES[name](one)
    (d.variance + d.mean**2).sum().backward()
    FAMILIES[name](many).rsample().square().sum().backward()
    assert_averages_to(many.grad, one.grad)


@pytest.mark.parametrize(
    "make",
    [lambda v: D.LKJCholesky(4, v[1]), lambda v: D.LogisticNormal(v, v)],
    ids=["LKJ", "shares"],
)
def test_the_ratio_of_two_densities_averages_to_one(make):
    p, q = make(VECTOR + 0.2), make(VECTOR + 0.1)
    draws = p.sample((DRAWS,))
    assert_averages_to((q.log_prob(draws) - p.log_prob(draws)).exp(), 1)


def test_each_correlation_of_lkj_is_a_stretched_beta():
    factors = D.LKJCholesky(4, 1.0).sample((DRAWS,))
    for row, column in itertools.combinations(range(4), 2):
        x = (doubles((factors @ factors.mT)[:, row, column]) + 1) / 2
        assert distance_from_uniform(3 * x**2 - 2 * x**3) < 2.7  # the cdf of Beta(2, 2)


def test_a_wishart_draws_again_what_rounding_made_singular():
    with pytest.warns(UserWarning, match="singular"):
        d = D.Wishart(2.3, COVARIANCE.float())
    assert not d.support.check(d.rsample((300,), max_try_correction=0)).all()
    assert d.support.check(d.rsample((300,))).all()


def test_the_largest_share_of_a_relaxed_choice_is_a_categorical_draw():
    logits = VECTOR.log().requires_grad_()
    d = D.RelaxedOneHotCategorical(torch.tensor(0.7), logits=logits)
    assert worst_deviation(d.sample((DRAWS,)).argmax(-1).numpy(), doubles(VECTOR)) < 5.5
    draws = d.rsample((DRAWS,))
    scores = torch.autograd.grad(
        d.log_prob(draws.detach()) @ draws[:, 0].detach(), logits, retain_graph=True
    )
    paths = torch.autograd.grad(draws[:, 0].sum(), logits)
    np.testing.assert_allclose(doubles(paths[0]) / DRAWS, doubles(scores[0]) / DRAWS, atol=0.02)


def test_a_straight_through_draw_has_the_gradient_of_probs():
    logits = torch.zeros(2, requires_grad=True)
    d = D.OneHotCategoricalStraightThrough(logits=logits)
    draw = d.rsample()
    assert draw.tolist() in d.enumerate_support().tolist()
    draw[0].backward()
    assert logits.grad.tolist() == [0.25, -0.25]
