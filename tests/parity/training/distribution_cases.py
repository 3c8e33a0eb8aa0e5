"""The distributions and transforms to compare, as source text that runs on either library.

A case is an expression and the arrays that its names stand for. `lib` is the library, and the
names of `lib.distributions` are in scope.
"""

import itertools
import re

import numpy as np

PLACES = [-1000.25, -1.5, 0, 0.3, 25.5]
SIZES = [1e-3, 0.3, 1, 2.5, 7.25, 1000.5]
CHANCES = [0, 1e-6, 0.1, 0.4, 0.4995, 0.5, 0.9, 1 - 1e-6, 1]
LOGITS = [-30.5, -8.5, -0.7, -1e-3, 0, 0.02, 0.45, 3.5, 30.5]
SHARES = [0, 1e-5, 0.01, 0.3, 0.5, 0.8, 0.999, 1]
REALS = [-300.5, -7.5, -1.2, 0, 1e-4, 0.3, 4.5, 1e4 + 0.5]
AMOUNTS = [1e-6, 0.02, 0.7, 1, 3.5, 40.5, 1010.5]
COUNTS = [0, 1, 2, 7, 100, 5000]
TEMPERATURES = [0.1, 1, 5.5]


def grid(**axes):
    """Every combination, in flat arrays."""
    columns = zip(*itertools.product(*axes.values()), strict=True)
    return {name: np.array(column, float) for name, column in zip(axes, columns, strict=True)}


def with_either_chance(start, chances=CHANCES, **axes):
    return {
        f"{start}probs=a)": {"a": chances, **axes},
        f"{start}logits=a)": {"a": LOGITS, **axes},
    }


# For each distribution of scalars: its parameters, and as x the values in its support. `at` is
# what x becomes where the support depends on the parameters.
SCALARS = {
    **{
        f"{name}(a, b)": {"a": PLACES, "b": SIZES, "x": REALS}
        for name in ("Normal", "Laplace", "Cauchy", "VonMises")
    },
    "Gumbel(a, b)": {"a": PLACES, "b": SIZES, "x": [-2.5, -0.4, 0, 1.5, 12.5], "at": "a + b * x"},
    "StudentT(a, b, c)": {"a": SIZES, "b": [-1.5, 25.5], "c": SIZES, "x": REALS},
    "Uniform(a, a + b)": {"a": PLACES, "b": SIZES, "x": SHARES, "at": "a + b * x"},
    "GeneralizedPareto(a, b, c)": {
        "a": [0, -1.5],
        "b": SIZES,
        "c": [-2.5, -1, -0.3, 0, 1e-4, 0.3, 0.7, 1, 4.5],
        "x": [0, 1e-4, 0.1, 0.39],
        "at": "a + b * x",
    },
    **{
        f"{name}(a)": {"a": SIZES, "x": [0, *AMOUNTS]}
        for name in ("Exponential", "Chi2", "HalfNormal", "HalfCauchy")
    },
    "Gamma(a, b)": {"a": [*SIZES, 40400.5], "b": [*SIZES, 40.1], "x": [0, *AMOUNTS]},
    **{
        f"{name}(a, b)": {"a": SIZES, "b": SIZES, "x": AMOUNTS}
        for name in ("InverseGamma", "FisherSnedecor")
    },
    "Weibull(a, b)": {"a": SIZES, "b": [0.1, 0.7, 1, 2.5, 30.5], "x": AMOUNTS[1:5], "at": "a * x"},
    "LogNormal(a, b)": {"a": [-20.5, -1.5, 0, 4.5], "b": SIZES[:-1], "x": AMOUNTS},
    "Pareto(a, b)": {"a": SIZES, "b": SIZES, "x": [0, *AMOUNTS[1:]], "at": "a + a * x"},
    "Beta(a, b)": {"a": SIZES, "b": SIZES, "x": SHARES},
    "Kumaraswamy(a, b)": {"a": SIZES[1:-1], "b": SIZES[1:-1], "x": SHARES[2:-1]},
    "Poisson(a)": {"a": [0, *SIZES, 5000.5], "x": COUNTS},
    **with_either_chance("Bernoulli(", x=[0, 1]),
    **with_either_chance("Geometric(", CHANCES[1:], x=COUNTS),
    **with_either_chance("Binomial(7, ", x=[0, 1, 4, 7]),
    **with_either_chance("Binomial(n, ", n=COUNTS, x=[0, 0.5, 1], at="(n * x).floor()"),
    **with_either_chance("NegativeBinomial(n, ", CHANCES[:-1], n=[0, *SIZES], x=COUNTS),
    **with_either_chance("ContinuousBernoulli(", x=SHARES),
    **with_either_chance("RelaxedBernoulli(b, ", b=TEMPERATURES, x=SHARES[1:-1]),
    **with_either_chance("relaxed_bernoulli.LogitRelaxedBernoulli(b, ", b=TEMPERATURES, x=REALS),
}

random = np.random.default_rng(0)


def normal(*shape):
    return random.normal(size=shape)


def spread(*shape):
    """Positive, over four orders of magnitude."""
    return 10 ** random.uniform(-2, 2, shape)


def definite(*batch, size=3):
    root = normal(*batch, size, size + 2)
    return root @ root.swapaxes(-1, -2) * spread(*batch, 1, 1)


WEIGHTS = np.vstack([spread(5, 4), [[1, 1, 1, 1], [0, 1, 2, 3], [1e-9, 1, 1e-3, 1e3]]])
SCORES = np.vstack([normal(5, 4) * 4, [[0, 0, 0, 0], [-np.inf, 0, 1, 2], [-70.5, 0, 0.5, 40.5]]])
CATEGORIES = {"probs=a": WEIGHTS, "logits=a": SCORES}
ON_SIMPLEX = {"x": normal(5, 1, 4) * 2, "at": "x.softmax(-1)"}
MATRICES = {
    "covariance_matrix=b": definite,
    "precision_matrix=b": definite,
    "scale_tril=b.tril()": lambda *batch: np.linalg.cholesky(definite(*batch)),
}
LOW_RANK = "LowRankMultivariateNormal(a, b, c)"


def others():
    """The distributions of vectors and matrices, and those that are made of others."""
    for given, a in CATEGORIES.items():
        counts = random.multinomial(9, [0.1, 0.2, 0.3, 0.4], (6, 1))
        yield f"Categorical({given})", {"a": a, "n": np.arange(4).reshape(4, 1), "at": "n"}
        yield f"OneHotCategorical({given})", {"a": a, "n": np.eye(4)[:, None], "at": "n"}
        yield f"OneHotCategoricalStraightThrough({given})", {"a": a, "n": np.eye(4)[1], "at": "n"}
        yield f"Multinomial(9, {given})", {"a": a, "n": counts, "at": "n"}
        warm = {"a": a[:6], "b": np.array(0.7), **ON_SIMPLEX}
        yield f"RelaxedOneHotCategorical(b, {given})", warm
        relaxed = f"relaxed_categorical.ExpRelaxedCategorical(b, {given})"
        yield relaxed, warm | {"at": "x.log_softmax(-1)"}
    yield "Dirichlet(a)", {"a": np.vstack([spread(9, 4), [[0.5] * 4, [1] * 4]]), **ON_SIMPLEX}
    yield "LogisticNormal(a, b)", {"a": normal(6, 3), "b": spread(6, 3), **ON_SIMPLEX}
    for (given, make), batch in itertools.product(MATRICES.items(), [(), (4,), (2, 1)]):
        vectors = {"a": normal(4, 3), "b": make(*batch), "x": normal(5, 1, 1, 3) * 3}
        yield f"MultivariateNormal(a, {given})", vectors
        df = np.array([3, 3.5, 9.5, 300.5])
        yield f"Wishart(a, {given})", {"a": df, "b": make(*batch), "x": definite(5, 1, 1)}
    for factors, diagonals in [((), ()), ((4,), ()), ((2, 1), (4,))]:
        parts = {"b": normal(*factors, 5, 2), "c": spread(*diagonals, 5)}
        yield LOW_RANK, {"a": normal(4, 5), **parts, "x": normal(3, 1, 1, 5)}
    for size in (2, 3, 6):
        factors = {"x": normal(4, 1, size * (size - 1) // 2), "at": "CorrCholeskyTransform()(x)"}
        yield f"LKJCholesky({size}, a)", {"a": np.array(SIZES), **factors}
    normals = {"a": normal(2, 3, 4), "b": spread(2, 3, 4)}
    for count in range(3):
        yield f"Independent(Normal(a, b), {count})", {**normals, "x": normal(5, 1, 3, 4)}
    mixture = "MixtureSameFamily(Categorical(logits=c), {})"
    yield mixture.format("Normal(a, b)"), {**normals, "c": normal(2, 3, 4), "x": normal(5, 1, 1)}
    vectors = mixture.format("Independent(Laplace(a, b), 1)")
    yield vectors, {**normals, "c": normal(2, 3), "x": normal(5, 1, 4)}
    for steps, at in {
        "[]": "x",
        "[TanhTransform(), AffineTransform(c, -2)]": "c + 1.9 * x.tanh()",
        "[AffineTransform(0, c, event_dim=1), ExpTransform()]": "x.exp()",
        "[AffineTransform(0, b * c, 1), ExpTransform()]": "x.exp()",
        "[ReshapeTransform((4,), (2, 2)), SoftplusTransform()]": "x.exp().unflatten(-1, (2, 2))",
    }.items():
        arrays = {"a": normal(4), "b": 1 + spread(4), "c": normal(3, 1), "x": normal(5, 1, 4)}
        yield f"TransformedDistribution(Normal(a, b), {steps})", {**arrays, "at": at}


def distributions():
    """Each with its parameters alone, with values too, and the expression of the values."""
    for made, axes in SCALARS.items():
        axes = dict(axes)
        at, values = axes.pop("at", "x"), axes.pop("x")
        yield made, grid(**axes), grid(**axes, x=values), at, grid(**axes, x=SHARES)
    for made, arrays in others():
        arrays = dict(arrays)
        at = arrays.pop("at", "x")
        shares = arrays | {"x": np.array(SHARES[1:-1]).reshape(-1, 1, 1, 1)}
        yield made, arrays, arrays, at, shares


# The parameters of each side of a divergence. q's names are in capitals.
MILD = [0.3, 1, 2.5, 40.5]
SIDES = {
    **{
        name: (f"{name}(a, b)", {"a": [-1.5, 0, 4.5], "b": MILD})
        for name in ("Normal", "Laplace", "Cauchy", "Gumbel")
    },
    **{name: (f"{name}(a, b)", {"a": MILD, "b": MILD}) for name in ("Beta", "Gamma", "Pareto")},
    **{name: (f"{name}(a)", {"a": SIZES}) for name in ("Exponential", "HalfNormal", "Poisson")},
    "Uniform": ("Uniform(a, a + b)", {"a": [-1.5, 0, 0.25, 3], "b": [0.5, 1, 6.5]}),
    "Bernoulli": ("Bernoulli(a)", {"a": CHANCES}),
    "Geometric": ("Geometric(a)", {"a": CHANCES[1:-1]}),
    "Binomial": ("Binomial(7, a)", {"a": CHANCES}),
    "ContinuousBernoulli": ("ContinuousBernoulli(a)", {"a": CHANCES[1:-1]}),
    "TransformedDistribution": ("LogNormal(a, b)", {"a": PLACES, "b": MILD}),
}
VECTOR_SIDES = {
    "Categorical": ("Categorical(a)", lambda *batch: {"a": np.resize(WEIGHTS, (*batch, 4))}),
    "OneHotCategorical": (
        "OneHotCategorical(logits=a)",
        lambda *batch: {"a": np.resize(SCORES, (*batch, 4))},
    ),
    "Dirichlet": ("Dirichlet(a)", lambda *batch: {"a": spread(*batch, 4)}),
    "Independent": (
        "Independent(Normal(a, b), 1)",
        lambda *batch: {"a": normal(*batch, 3), "b": spread(*batch, 3)},
    ),
    "MultivariateNormal": (
        "MultivariateNormal(a, b)",
        lambda *batch: {"a": normal(*batch, 3), "b": definite(*batch)},
    ),
    "LowRankMultivariateNormal": (
        LOW_RANK,
        lambda *batch: {"a": normal(3), "b": normal(*batch, 3, 2), "c": spread(*batch, 3)},
    ),
    "ExponentialFamily": ("Wishart(a, b)", lambda *_: {"a": 3 + spread(1), "b": definite()}),
}


def divergence(p_name, q_name):
    def of_q(made, arrays):
        for name in arrays:
            made = re.sub(rf"\b{name}\b", name.upper(), made)
        return made, {name.upper(): array for name, array in arrays.items()}

    if p_name in SIDES:
        (p, p_axes), (q, q_axes) = SIDES[p_name], of_q(*SIDES[q_name])
        return f"kl_divergence({p}, {q})", grid(**p_axes, **q_axes)
    (p, p_arrays), (q, q_arrays) = VECTOR_SIDES[p_name], VECTOR_SIDES[q_name]
    q, arrays = of_q(q, q_arrays(8, 1))
    return f"kl_divergence({p}, {q})", p_arrays(8) | arrays


LINE = {"x": np.array([-30.5, -6.5, -1.2, -1e-4, 0, 0.3, 2.5, 8.5, 30.5])}
VECTORS = {"x": normal(2, 4, 6)}
SQUARES = {"x": normal(4, 3, 3) / 2}
TRANSFORMS = {
    **dict.fromkeys(["ExpTransform()", "SigmoidTransform()", "SoftplusTransform()"], LINE),
    **dict.fromkeys(["AbsTransform()", "AffineTransform(2, -0.5)", "identity_transform"], LINE),
    "TanhTransform()": {"x": LINE["x"][1:-2]},
    "PowerTransform(a)": grid(a=[-2.5, -1, 0.3, 1, 4], x=AMOUNTS),
    "AffineTransform(a, b)": grid(a=PLACES, b=[-2.5, *SIZES], x=REALS),
    "AffineTransform(a, b, event_dim=2)": {"a": normal(6), "b": normal(4, 1), **VECTORS},
    "AffineTransform(1, 2 * a, 2)": {"a": np.arange(1, 25).reshape(4, 6), **VECTORS},
    "CumulativeDistributionTransform(Normal(a, 2))": {"a": normal(6), **VECTORS},
    **dict.fromkeys(
        [
            "SoftmaxTransform()",
            "StickBreakingTransform()",
            "CorrCholeskyTransform()",
            "ReshapeTransform((4, 6), (3, 8))",
            "IndependentTransform(TanhTransform(), 2)",
            "ComposeTransform([AffineTransform(1, 2), StickBreakingTransform(), ExpTransform()])",
            "ComposeTransform([ExpTransform(), ExpTransform().inv, CorrCholeskyTransform()], 1)",
            "CatTransform([ExpTransform(), TanhTransform()], -1, [2, 4])",
            "CatTransform([ExpTransform(), AffineTransform(1, 3, 1)], -1, [2, 4])",
            "CatTransform([ExpTransform(), AffineTransform(1, 3, 1)], 0)",
            "StackTransform([ExpTransform(), SigmoidTransform()])",
        ],
        VECTORS,
    ),
    **dict.fromkeys(["LowerCholeskyTransform()", "PositiveDefiniteTransform()"], SQUARES),
}

CONSTRAINTS = """
    real; real_vector; positive; nonnegative; greater_than(1.5); greater_than_eq(-2); less_than(0.5)
    unit_interval; interval(-1, 2.5); half_open_interval(0, 1); simplex; corr_cholesky; boolean
    lower_cholesky; lower_triangular; positive_definite; positive_semidefinite; square; symmetric
    one_hot; nonnegative_integer; positive_integer; integer_interval(0, 2); multinomial(2)
    independent(constraints.positive, 2); dependent; dependent(event_dim=1)
    cat([constraints.real, constraints.positive], -1, [1, 2])
    stack([constraints.real, constraints.positive, constraints.unit_interval], -1)
"""
CANDIDATES = np.array(
    [
        np.eye(3),
        np.ones((3, 3)) / 3,
        [[1, 0, 0], [0.6, 0.8, 0], [0, -0.6, 0.8]],
        [[2, 1, 0], [1, 2, 1], [0, 1, 2]],
        [[1, 2, 0], [2, 1, 0], [0, 0, -1]],
        [[0, 0, 0], [-2, 1.5, 0], [2.5, 0.5, 3]],
        [[np.nan, 0, 0], [0, np.inf, 0], [0, -np.inf, 1]],
    ]
)

# Mistakes, and odd calls that are none. `t` makes a tensor, and `ones` too.
CALLS = """
    Normal(0, -1); Normal(lib.nan, 1); Normal("a", 1); Normal(ones(2), ones(3)); Normal(0, 1).scale
    Normal(0, -1, validate_args=False).mean; Normal(0, 1).log_prob(1.0); Normal(0, 1).sample(2)
    Normal(ones(2), 1).log_prob(ones(3)); Normal(0, 1).log_prob(t(lib.nan)); repr(Normal(0, 1))
    Normal(ones(2), 1).expand((3,)); Normal(ones(2).double(), 1).sample([3]).dtype
    Normal(ones(2).half(), 1).rsample().dtype; Normal(ones(0), 1).sample((2,))
    Normal(ones(2), ones(2).double()).log_prob(ones(2)); Normal(0, 1).perplexity()
    Categorical(); Categorical(ones(2), ones(2)); Categorical(t(1.0)); Categorical(t([1.0, -2]))
    Categorical(ones(2) * 0); Categorical(t([1, 3])).probs; Categorical(logits=t([1, 3])).probs
    Categorical(logits=t([0, lib.nan])); Categorical(logits=t([0, lib.inf])); Categorical(ones(0))
    Categorical(ones(2)).log_prob(t(2)); Categorical(ones(2)).log_prob(t(0.5))
    Categorical(ones(2)).log_prob(t(-1)); Categorical(ones(3, 2)).log_prob(t([0, 1]))
    Categorical(ones(2), validate_args=False).log_prob(t(2)); Categorical(ones(2)).rsample()
    Categorical(ones(0, 2)).sample().shape; Categorical(ones(2)).log_prob(t([0, 1]).int())
    Categorical(t([0.0, 1])).sample((2, 3)); OneHotCategorical(ones(2)).log_prob(ones(2))
    OneHotCategorical(t([0.0, 1])).log_prob(t([0, 1])); Bernoulli(); Bernoulli(0.5, 0.0)
    Bernoulli(1.5); Bernoulli(0.5).log_prob(t(2.0)); Bernoulli(0.5).log_prob(t(1))
    Bernoulli(0.5).log_prob(t(True)); Bernoulli(1).sample((2,)); Bernoulli(logits=0).probs
    Binomial(-1, 0.5); Binomial(1.5, 0.5); Binomial(2, 0.5).log_prob(t(3.0))
    Binomial(t([2, 3]), t(0.5)).mean; Binomial(t([2, 3]), t(0.5)).enumerate_support()
    Binomial(2, 0.5).log_prob(t(1)); Binomial(2, t(0.5).double()).total_count; Geometric(0.0)
    Geometric(0.5).log_prob(t(2)); NegativeBinomial(2, 1.0); NegativeBinomial(-1, 0.5); Poisson(-1)
    NegativeBinomial(2, 0.5).log_prob(t(3)); Poisson(2).log_prob(t(3)); Poisson(2).log_prob(t(0.5))
    Multinomial(t(2), ones(2)); Multinomial(2, ones(2)).log_prob(t([2.0, 1]))
    Multinomial(3, ones(2)).log_prob(t([2, 1])); Multinomial(3, t([0.0, 1])).sample((2,))
    Uniform(1, 1); Uniform(2, 1); Uniform(0, 1).log_prob(t(2.0)); Uniform(0, 1, False).cdf(t(2.0))
    Uniform(0, 1, False).log_prob(t([-1, 0.5, 2])); Gamma(0, 1); Gamma(2, 1).log_prob(1.5); Chi2(0)
    Gamma(2, 1).log_prob(t(-1.0)); Gamma(2, 1).cdf(t(lib.inf)); Beta(0, 1); Exponential(0)
    Beta(1, 2).log_prob(t(1.5)); Dirichlet(t(1.0)); Dirichlet(ones(2)).log_prob(ones(2))
    Dirichlet(ones(2)).log_prob(ones(3) / 3); StudentT(0); FisherSnedecor(1, 0); VonMises(0, 0)
    LogNormal(0, 0); LogNormal(0, 1).log_prob(t(0.0)); HalfNormal(0); HalfCauchy(-1); Gumbel(0, 0)
    HalfNormal(1, False).log_prob(t(-1.0)); HalfCauchy(1, False).log_prob(2.0); Pareto(0, 1)
    Pareto(2, 1).log_prob(t(1.0)); Weibull(1, 0); Kumaraswamy(0, 1); InverseGamma(1, 0)
    GeneralizedPareto(0, 1, -1).log_prob(t(2.0)); ContinuousBernoulli(2.0); Laplace(0, 0)
    RelaxedBernoulli(t(1.0), 2.0); RelaxedOneHotCategorical(t(1.0), t([-1.0, 2])); LKJCholesky(1)
    LKJCholesky(2).log_prob(ones(2, 2)); LogisticNormal(0, 1).event_shape
    MultivariateNormal(ones(2)); MultivariateNormal(t(0.0), lib.eye(1))
    MultivariateNormal(ones(2), ones(2)); MultivariateNormal(ones(2), ones(2, 2) - 2 * lib.eye(2))
    MultivariateNormal(ones(2), scale_tril=ones(2, 2)); MultivariateNormal(ones(2), ones(2, 3))
    MultivariateNormal(ones(2), lib.eye(2), lib.eye(2))
    MultivariateNormal(ones(2), -lib.eye(2), None, None, False)
    MultivariateNormal(ones(2), lib.eye(2)).log_prob(ones(3)); Wishart(1, lib.eye(2))
    LowRankMultivariateNormal(ones(2), ones(3, 1), ones(2)); Wishart(3, ones(2))
    LowRankMultivariateNormal(ones(2), ones(2, 1), ones(3)); Wishart(3, -lib.eye(2))
    LowRankMultivariateNormal(ones(4, 2), ones(3, 2, 1), ones(2)); Independent(Normal(0, 1), 1)
    Independent(Bernoulli(ones(2)), 1).enumerate_support(); repr(Independent(Normal(0, 1), 0))
    MixtureSameFamily(Normal(0, 1), Normal(0, 1)); TransformedDistribution(Normal(0, 1), None)
    MixtureSameFamily(Categorical(ones(2)), Normal(ones(3), 1)); ExpTransform(2)
    MixtureSameFamily(Categorical(ones(3, 2)), Normal(ones(4, 2), 1))
    TransformedDistribution(Normal(0, 1), [1])
    TransformedDistribution(Normal(0, 1), SoftmaxTransform())
    ReshapeTransform((2,), (3,)); ReshapeTransform((2,), (2, 1)).forward_shape((3,))
    CorrCholeskyTransform().forward_shape((4,)); CorrCholeskyTransform().inverse_shape((2, 3))
    StickBreakingTransform().forward_shape(()); IndependentTransform(ExpTransform(), 1)(t(1.0))
    ExpTransform() == SigmoidTransform(); AffineTransform(1, 2) == AffineTransform(1, 3)
    AffineTransform(ones(2), 2) == AffineTransform(ones(2), 2); ExpTransform().inv == ExpTransform()
    kl_divergence(Normal(0, 1), Cauchy(0, 1)); kl_divergence(Gumbel(0, 1), Weibull(1, 1))
    kl_divergence(Binomial(2, 0.5), Binomial(3, 0.5))
    kl_divergence(Binomial(3, 0.5), Binomial(2, 0.5))
    kl_divergence(Chi2(3), Gamma(2, 1)); kl_divergence(Bernoulli(0.5), Normal(0, 1))
    kl_divergence(Independent(Normal(ones(2), 1), 1), Independent(Normal(ones(2), 1), 0))
    kl_divergence(MultivariateNormal(ones(2), lib.eye(2)), MultivariateNormal(ones(3), lib.eye(3)))
    register_kl(Normal(0, 1), Normal); biject_to.register(int, print)
    Distribution.set_default_validate_args(None); Distribution(validate_args=False).mean
    utils.broadcast_all(1, ones(2).double())[0]; utils.probs_to_logits(t([0, 0.3, 1]), True)
    utils.logits_to_probs(t([0, 0.3, 1])); utils.clamp_probs(t([0, 0.3, 1]).double())
    utils.vec_to_tril_matrix(ones(2, 6)); utils.vec_to_tril_matrix(ones(6), -1)
    utils.vec_to_tril_matrix(ones(8), 1); utils.vec_to_tril_matrix(ones(5))
    utils.tril_matrix_to_vec(lib.eye(3), -1); utils.tril_matrix_to_vec(lib.eye(3), 3)
"""


def lines(text):
    return [call.strip() for line in text.strip().splitlines() for call in line.split(";")]
