"""The functions of complex numbers beyond arithmetic, and their reductions."""

import numpy as np
import pytest

import c10lite as torch
from gradients import check_expression, expressions, variable
from support import assert_matches

NAMED_AS_IN_NUMPY = """sqrt exp exp2 expm1 log log2 log10 log1p sin cos tan arcsin arccos arctan
    sinh cosh tanh reciprocal square angle isnan isinf isfinite isreal"""
FUNCTIONS = {name: getattr(np, name) for name in NAMED_AS_IN_NUMPY.split()} | {
    "rsqrt": lambda z: z**-0.5,
    "sigmoid": lambda z: 1 / (1 + np.exp(-z)),
    "sgn": lambda z: z / abs(z),
}
TOLERANCES = {"complex64": 1e-6, "complex128": 1e-13}


def numbers(dtype, shape=(37, 5), seed=0):
    rng = np.random.default_rng(seed)
    return (rng.standard_normal(shape) + 1j * rng.standard_normal(shape)).astype(dtype)


@pytest.mark.parametrize("dtype", TOLERANCES)
@pytest.mark.parametrize("name", FUNCTIONS)
def test_functions(name, dtype):
    z = numbers(dtype).T
    result = getattr(torch, name)(torch.from_numpy(z))
    assert_matches(result, FUNCTIONS[name](z), rtol=4 * TOLERANCES[dtype], atol=TOLERANCES[dtype])


def test_small_arguments_keep_their_digits():
    z = torch.tensor([1e-20 + 3e-20j], dtype=torch.complex128)
    for result in (z.expm1(), z.log1p()):
        assert result.item() == pytest.approx(z.item(), rel=1e-15, abs=0)


def test_small_whole_powers_are_exact():
    z = torch.tensor([1j, 1 + 1j, 0])
    assert (z**2).tolist() == [-1, 2j, 0]
    assert (z**0).tolist() == [1, 1, 1]
    assert (z[:2] ** -2).tolist() == [-1, -0.5j]
    assert (z[0] ** 1j).item() == pytest.approx(np.exp(-np.pi / 2))


@pytest.mark.parametrize("dim", [0, 1])
@pytest.mark.parametrize("dtype", TOLERANCES)
def test_reductions(dtype, dim):
    z = numbers(dtype, (4099, 5))
    x, wide = torch.from_numpy(z), z.astype("complex128")
    turns = np.exp(1j * z.real).astype(dtype)
    real, tolerance = z.real.dtype, {"rtol": 20 * TOLERANCES[dtype], "atol": 0}
    assert_matches(x.cumsum(dim), wide.cumsum(dim).astype(dtype), **tolerance)
    product = turns.astype("complex128").prod(dim).astype(dtype)
    assert_matches(torch.from_numpy(turns).prod(dim), product, **tolerance)
    assert_matches(x.var(dim), wide.var(dim, ddof=1).astype(real), **tolerance)
    assert_matches(x.std(dim), wide.std(dim, ddof=1).astype(real), **tolerance)
    for order in (1, 2, 3, np.inf):
        length = np.linalg.norm(wide, order, dim).astype(real)
        assert_matches(torch.linalg.vector_norm(x, order, dim), length, **tolerance)


def test_polar_undoes_abs_and_angle():
    z = torch.from_numpy(numbers("complex64"))
    assert torch.allclose(torch.polar(z.abs(), z.angle()), z, atol=1e-6)
    with pytest.raises(RuntimeError, match=r"polar: .*float32 and .*float64"):
        torch.polar(z.abs(), z.angle().double())


def test_what_has_nothing_to_do_returns_its_argument():
    x = torch.ones(2)
    assert x.conj_physical() is x
    assert x.resolve_neg() is x


def test_half_precision_stays_so():
    z = torch.tensor([3 + 4j]).chalf()
    for result in (z.exp(), z.sgn(), torch.polar(z.abs(), z.angle())):
        assert result.dtype == torch.complex32


@pytest.mark.parametrize("dtype", TOLERANCES)
def test_functions_made_of_exponentials(dtype):
    z, w = numbers(dtype), numbers(dtype, seed=1)
    x, y = torch.from_numpy(z), torch.from_numpy(w)
    error = 20 * TOLERANCES[dtype]
    assert_matches(torch.nn.functional.silu(x), z / (1 + np.exp(-z)), error)
    assert_matches(x.logaddexp(y).exp(), np.exp(z) + np.exp(w), error, error)
    for dim in (0, 1):
        assert_matches(x.logcumsumexp(dim).exp(), np.exp(z).cumsum(dim), error, error)


def test_sums_of_exponentials_do_not_overflow():
    z = torch.tensor([-np.inf, -np.inf, 1000 + 1j, 1000 + 1j, -1000], dtype=torch.complex128)
    twice = pytest.approx(1000 + np.log(2) + 1j)
    assert z.logcumsumexp(0).tolist() == [-np.inf, -np.inf, 1000 + 1j, twice, twice]
    assert z.logaddexp(z)[1:3].tolist() == [-np.inf, twice]
    with pytest.raises(NotImplementedError, match="complex128"):
        z.logaddexp2(z)


@pytest.mark.parametrize("dtype", TOLERANCES)
def test_either_part_makes_a_number_true(dtype):
    z = torch.from_numpy(np.array([[0, 0], [1j, 0], [1, 1j]], dtype))
    assert z.any(1).tolist() == [False, True, True]
    assert z.all(1).tolist() == [False, False, True]
    assert z.count_nonzero(0).tolist() == [2, 1]


@expressions(
    """F.silu(x); x.logaddexp(y); x.logcumsumexp(0); x[i]; x.index_add(0, i, y, alpha=2j);
    x.scatter(0, i, 1 + 2j, reduce='multiply'); x.scatter_reduce(0, i, y, 'prod');
    x.scatter_reduce(0, i, y, 'mean', include_self=False)"""
)
def test_derivatives(expression):
    x, y = (variable(4, seed=seed, dtype=torch.complex128) for seed in (0, 1))
    check_expression(expression, x=x, y=y, i=torch.tensor([2, 0, 2, 2]))
