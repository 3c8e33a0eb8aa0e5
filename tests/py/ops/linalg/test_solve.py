"""Solvers, determinants and the triangular factorizations, against NumPy."""

import numpy as np
import pytest

import c10lite as torch
from c10lite import linalg
from support import assert_matches, random_array

DTYPES = [np.float32, np.float64, np.complex64, np.complex128]


def matrices(dtype, *shape):
    real, imaginary = random_array((2, *shape), np.float64, sum(shape))
    values = real + 1j * imaginary if np.dtype(dtype).kind == "c" else real
    return (values + 5 * np.eye(*shape[-2:])).astype(dtype)


def assert_near(tensor, expected):
    assert_matches(tensor, expected, atol=200 * np.finfo(expected.dtype).eps * abs(expected).max())


@pytest.mark.parametrize("dtype", DTYPES)
def test_square_systems(dtype):
    a, b = matrices(dtype, 2, 1, 5, 5), matrices(dtype, 3, 5, 2)
    x, y = torch.from_numpy(a), torch.from_numpy(b)
    solution = np.linalg.solve(a, b)
    assert_near(linalg.solve(x, y), solution)
    assert_near(linalg.solve(x.mT, y.mT, left=False).mT, solution)
    assert_near(linalg.solve(x, y[0, :, 0]), solution[:, :1, :, 0])
    assert_near(linalg.lu_solve(*linalg.lu_factor(x.mH), y, adjoint=True), solution)
    assert_near(y.lu_solve(*x.lu()), solution)
    assert_near(linalg.solve_triangular(x, y, upper=True), np.linalg.solve(np.triu(a), b))
    assert_near(x.inverse(), np.linalg.inv(a))
    assert_near(x.flip(-1).det(), np.linalg.det(a[..., ::-1]))
    for ours, expected in zip(linalg.slogdet(-x), np.linalg.slogdet(-a), strict=True):
        assert_near(ours, expected)
    for power in (-3, 0, 1, 2, 5, 6):
        assert_near(x.matrix_power(power), np.linalg.matrix_power(a, power))


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("upper", [False, True])
def test_cholesky(dtype, upper):
    a, b = matrices(dtype, 2, 4, 4), matrices(dtype, 4, 3)
    a = a @ a.conj().swapaxes(1, 2)
    factor = linalg.cholesky(torch.from_numpy(np.triu(a) if upper else np.tril(a)), upper=upper)
    assert_near(factor.mH if upper else factor, np.linalg.cholesky(a))
    assert_near(factor.cholesky_inverse(upper), np.linalg.inv(a))
    assert_near(torch.from_numpy(b).cholesky_solve(factor, upper), np.linalg.solve(a, b))


@pytest.mark.parametrize("shape", [(2, 5, 3), (3, 5), (4, 4)])
def test_lu(shape):
    a = matrices(np.float64, *shape)[..., ::-1, :].copy()
    p, lower, upper = linalg.lu(torch.from_numpy(a))
    assert_near(p @ lower.tril() @ upper.triu(), a)
    assert lower.abs().max() == 1


def test_systems_of_tensors():
    a = matrices(np.float64, 6, 6).reshape(2, 3, 6)
    x = torch.from_numpy(a)
    assert_near(linalg.tensorinv(x), np.linalg.tensorinv(a))
    assert_near(
        linalg.tensorsolve(x.permute(2, 0, 1), x[..., 0] + 1, [0]),
        np.linalg.tensorsolve(a, a[..., 0] + 1),
    )


def test_a_failure_names_its_matrix_and_writes_nothing():
    a = torch.stack([torch.eye(3), torch.ones(3, 3)])
    out = torch.zeros(2, 3, 3)
    with pytest.raises(linalg.LinAlgError, match="linalg_inv: matrix 1 of the batch is singular"):
        linalg.inv(a, out=out)
    with pytest.raises(linalg.LinAlgError, match=r"the matrix is not positive-definite.* size 2"):
        linalg.cholesky(a[1])
    with pytest.raises(linalg.LinAlgError, match="singular"):
        linalg.solve_ex(a, a, check_errors=True)
    assert not out.any()
    for lenient in (linalg.inv_ex, linalg.cholesky_ex, linalg.lu_factor_ex):
        assert lenient(a).info.tolist() == [0, 2]
    assert a.logdet().tolist() == [0, -torch.inf]
    assert linalg.cond(a, 1).tolist() == [1, torch.inf]


SQUARE, PIVOTS = torch.eye(2), torch.tensor([1, 3], dtype=torch.int32)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: linalg.inv(torch.ones(2, 3)), r"must be square, but has shape \[2, 3\]"),
        (lambda: linalg.det(torch.ones(2)), "at least 2 dimensions"),
        (lambda: linalg.det(SQUARE.long()), "floating-point or complex, but is int64"),
        (lambda: linalg.det(SQUARE.half()), "or complex128, but is float16"),
        (lambda: linalg.solve(SQUARE, SQUARE.double()), "float32 and float64"),
        (lambda: linalg.solve(SQUARE, torch.ones(3, 1)), r"\[2, 2\] and B of \[3, 1\]"),
        (lambda: linalg.lu_solve(SQUARE, PIVOTS, SQUARE), "from 1 to 2, but one is 3"),
        (lambda: linalg.lu_solve(SQUARE, PIVOTS[:1], SQUARE), r"pivots of shape \[1\]"),
        (lambda: torch.lu_unpack(SQUARE, PIVOTS), "from 1 to 2, but one is 3"),
        (lambda: torch.lu_unpack(SQUARE, PIVOTS.long()), "must be int32"),
        (lambda: linalg.lu(SQUARE, pivot=False), "pivot=False"),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises(RuntimeError, match=message):
        call()


def test_a_tolerance_is_not_rounded_to_the_matrix():
    a = torch.tensor([[4.0, 0], [0, 1]])
    for rtol in (1 - 1e-9, torch.tensor([1 - 1e-9], dtype=torch.float64)):
        assert_matches(torch.linalg.pinv(a[None], rtol=rtol), np.float32([[[0.25, 0], [0, 0]]]))
        assert torch.linalg.matrix_rank(a[None], rtol=rtol) == 1
