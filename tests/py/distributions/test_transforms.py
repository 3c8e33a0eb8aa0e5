"""Transforms against their own Jacobians, and constraints against the transforms onto them."""

import pickle

import pytest

import c10lite as torch
from c10lite import distributions as D
from c10lite.distributions import constraints

X = torch.tensor([0.3, -1.2, 0.8, 2.0, -0.1, 0.5], dtype=torch.float64)
BIJECTIONS = [
    D.ExpTransform(),
    D.SigmoidTransform(),
    D.SoftplusTransform(),
    D.TanhTransform(),
    D.AffineTransform(1, -2),
    D.AffineTransform(X, torch.tensor([3.0]).double(), event_dim=1),
    D.CumulativeDistributionTransform(D.Laplace(X[0], 2)),
    D.ReshapeTransform((6,), (2, 3)),
    D.StickBreakingTransform(),
    D.CorrCholeskyTransform(),
    D.IndependentTransform(D.TanhTransform(), 1),
    D.CatTransform([D.ExpTransform(), D.TanhTransform()], -1, [2, 4]),
    D.StackTransform([D.ExpTransform(), D.TanhTransform()] * 3, -1),
    D.ComposeTransform([D.ExpTransform(), D.PowerTransform(X[1]), D.StickBreakingTransform()]),
    D.identity_transform,
]
each_bijection = pytest.mark.parametrize("f", BIJECTIONS, ids=lambda f: type(f).__name__)


@each_bijection
def test_the_inverse_and_the_jacobian(f):
    x = X.clone().requires_grad_()
    y = f(x)
    assert f.bijective
    assert f.domain.check(x).all()
    assert f.codomain.check(y).all()
    assert (f.forward_shape(x.shape), f.inv.forward_shape(y.shape)) == (y.shape, x.shape)
    torch.testing.assert_close(f.inv(y), x)
    is_factor = isinstance(f, D.CorrCholeskyTransform)
    free = D.utils.tril_matrix_to_vec(y, -1) if is_factor else y.flatten()[:6]
    jacobian = torch.stack([torch.autograd.grad(z, x, retain_graph=True)[0] for z in free])
    expected = torch.linalg.slogdet(jacobian).logabsdet
    torch.testing.assert_close(f.log_abs_det_jacobian(x, y).sum(), expected)
    torch.testing.assert_close(f.inv.log_abs_det_jacobian(y, x).sum(), -expected)


@each_bijection
def test_a_cache_returns_the_very_argument(f):
    cached = f.with_cache()
    assert cached == f
    assert cached.inv.inv is cached
    y = cached(X)
    assert cached(X) is y
    assert cached.inv(y) is X


def test_equality_and_pickles():
    inverse = D.AffineTransform(X, 2).inv
    assert pickle.loads(pickle.dumps(inverse)) == inverse != D.AffineTransform(X, 3).inv
    assert D.ExpTransform() != D.SigmoidTransform()
    assert b"distributions._" not in pickle.dumps(BIJECTIONS)


@pytest.mark.parametrize(
    "constraint",
    [
        constraints.real_vector,
        constraints.greater_than(3),
        constraints.less_than(-3),
        constraints.unit_interval,
        constraints.half_open_interval(torch.tensor(4.0), 5),
        constraints.simplex,
        constraints.corr_cholesky,
        constraints.lower_cholesky,
        constraints.positive_definite,
        constraints.positive_semidefinite,
        constraints.cat([constraints.positive, constraints.unit_interval], -1, [2, 4]),
        constraints.stack([constraints.nonnegative] * 6),
    ],
    ids=str,
)
def test_a_registered_transform_leads_into_its_constraint(constraint):
    x, onto = torch.outer(X, X.flip(0)) / 2, D.transform_to(constraint)
    assert constraint.check(onto(x)).all()
    assert not constraint.check(onto(x) * torch.nan).any()
    torch.testing.assert_close(onto(onto.inv(onto(x))), onto(x))


def test_each_matrix_of_a_batch_is_checked_by_itself():
    matrices = torch.tensor([[[2.0, 1], [1, 2]], [[1, 2], [2, 1]], [[2, 1], [0, 2]]])
    assert constraints.symmetric.check(matrices).tolist() == [True, True, False]
    assert constraints.positive_definite.check(matrices).tolist() == [True, False, False]
    assert constraints.positive_semidefinite.check(matrices).tolist() == [True, False, False]
