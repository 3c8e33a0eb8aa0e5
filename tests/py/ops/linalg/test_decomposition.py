"""QR, eigenvalues, singular values and least squares, against their definitions and NumPy."""

import numpy as np
import pytest

import c10lite as torch
from c10lite import linalg
from support import assert_matches, random_array

DTYPES = [np.float32, np.float64, np.complex64, np.complex128]
SHAPES = [(2, 5, 3), (3, 5), (4, 4), (2, 0, 3), (3, 0), (0, 2, 2)]


def matrices(dtype, *shape):
    real, imaginary = random_array((2, *shape), np.float64, sum(shape))
    return (real + 1j * imaginary if np.dtype(dtype).kind == "c" else real).astype(dtype)


def assert_near(tensor, expected):
    assert_matches(tensor, expected, atol=500 * np.finfo(expected.dtype).eps)


def assert_orthonormal(columns):
    gram = columns.mH @ columns
    assert_near(gram, torch.eye(gram.shape[-1], dtype=gram.dtype).expand(gram.shape).numpy())


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("shape", SHAPES)
def test_qr_and_svd(dtype, shape):
    a = matrices(dtype, *shape)
    x, k = torch.from_numpy(a), min(shape[-2:])
    for is_full in (False, True):
        q, r = linalg.qr(x, "complete" if is_full else "reduced")
        u, s, vh = linalg.svd(x, is_full)
        assert q.shape[-1] == u.shape[-1] == (shape[-2] if is_full else k)
        assert_near(q @ r.triu(), a)
        assert_near(u[..., :k] * s[..., None, :] @ vh[..., :k, :], a)
        for columns in (q, u, vh.mH):
            assert_orthonormal(columns)
    assert_near(linalg.qr(x, "r").R, r[..., :k, :].numpy())
    assert_near(linalg.svdvals(x), s.numpy())


@pytest.mark.parametrize("dtype", DTYPES)
def test_eigenvalues(dtype):
    a = matrices(dtype, 2, 5, 5)
    x = torch.from_numpy(a)
    values, vectors = linalg.eig(x)
    assert values.imag.any()
    assert_near(x.to(values.dtype) @ vectors, (vectors * values[:, None]).numpy())
    assert_near(linalg.eigvals(x).sum(-1), np.trace(a, 0, 1, 2).astype(values.numpy().dtype))
    assert_near(linalg.eigvalsh(x, "U"), np.linalg.eigvalsh(a, "U"))
    values, vectors = linalg.eigh(x + x.mH)
    assert_near(vectors * values[:, None] @ vectors.mH, (x + x.mH).numpy())


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("shape", [(5, 3), (3, 5), (0, 2), (2, 0)])
@pytest.mark.parametrize("driver", ["gels", "gelsy", "gelsd", "gelss"])
def test_least_squares(dtype, shape, driver):
    a, b = matrices(dtype, *shape), matrices(dtype, shape[0], 2)
    solution, residuals, rank, singular_values = np.linalg.lstsq(a, b)
    ours = linalg.lstsq(torch.from_numpy(a), torch.from_numpy(b), driver=driver)
    assert_near(ours.solution, solution)
    assert_near(ours.residuals, residuals[: 0 if driver == "gelsy" else 2])
    assert ours.rank.tolist() == ([] if driver == "gels" else rank)
    assert_near(ours.singular_values, singular_values[: 3 * (driver in ("gelsd", "gelss"))])


def test_ranks_and_their_tolerances():
    x = torch.diag_embed(torch.tensor([[4, 1, 0.01], [1, 1, 0]]))
    assert linalg.matrix_rank(x).tolist() == [3, 2]
    assert linalg.matrix_rank(-x, hermitian=True).tolist() == [3, 2]
    assert linalg.matrix_rank(x, 2.0).tolist() == linalg.matrix_rank(x, tol=2).tolist() == [1, 0]
    assert linalg.matrix_rank(x, rtol=0.5).tolist() == [1, 2]
    assert linalg.matrix_rank(x, atol=torch.tensor([0.1, 2]), rtol=0.0).tolist() == [2, 0]
    assert linalg.pinv(x[0], rcond=0.1).diagonal().tolist() == [0.25, 1, 0]
    assert linalg.pinv(x, atol=torch.tensor([2, 2], dtype=torch.float64)).dtype == torch.float32
    assert x[1].pinverse().diagonal().tolist() == [1, 1, 0]
    assert linalg.lstsq(x[1], torch.ones(3)).solution.tolist() == [1, 1, 0]
    with pytest.raises(linalg.LinAlgError, match="full rank"):
        linalg.lstsq(x[1], torch.ones(3), driver="gels")


@pytest.mark.parametrize("shape", [(30, 8), (8, 30)])
def test_low_rank_approximations(shape):
    a = matrices(np.float64, shape[0], 3) @ matrices(np.float64, 3, shape[1])
    u, s, v = torch.svd_lowrank(torch.from_numpy(a), 4)
    assert_near(u * s @ v.mT, a)
    u, s, v = torch.pca_lowrank(torch.from_numpy(a))
    assert_near(u * s @ v.mT, a - a.mean(0))
    assert torch.svd_lowrank(torch.from_numpy(a), 2**40)[1].shape == (8,)
    with pytest.raises(ValueError, match="niter from 0 to 1000"):
        torch.pca_lowrank(torch.from_numpy(a), niter=2**40)


def test_bad_options():
    x = torch.eye(2)
    for call, message in [
        (lambda: linalg.qr(x, "full"), "reduced, complete or r, not 'full'"),
        (lambda: linalg.eigh(x, "X"), "UPLO must be 'L' or 'U', not 'X'"),
        (lambda: linalg.lstsq(x, x, driver="qr"), "not 'qr'"),
        (lambda: linalg.svd(x, driver="gesvdj"), "cuSOLVER"),
    ]:
        with pytest.raises(RuntimeError, match=message):
            call()
