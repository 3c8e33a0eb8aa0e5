"""The derivatives of factorizations and solvers, against finite differences."""

import numpy as np
import pytest

import c10lite as torch
from c10lite import linalg
from support import assert_matches, random_array


def variable(dtype, *shape):
    real, imaginary = torch.from_numpy(random_array((2, *shape), np.float64, sum(shape)))
    values = torch.complex(real, imaginary) if dtype.is_complex else real
    return (values + 2 * torch.eye(*shape[-2:])).requires_grad_()


def magnitudes(factors):
    return tuple(x.abs() for x in factors)


SQUARE, TALL, WIDE = (2, 3, 3), (4, 2), (2, 4)
CASES = {
    "cholesky": (lambda a: linalg.cholesky(a @ a.mH), SQUARE),
    "cholesky_inverse": (lambda a: linalg.cholesky(a @ a.mH).cholesky_inverse(), SQUARE),
    "det": (linalg.det, SQUARE),
    "slogdet": (linalg.slogdet, SQUARE),
    "inv": (linalg.inv, SQUARE),
    "solve": (linalg.solve, (3, 3), (2, 3, 2)),
    "solve on the right": (lambda a, b: linalg.solve(a, b, left=False), SQUARE, (1, 3)),
    "lu_solve": (lambda a, b: b.lu_solve(*a.flip(0).lu()), (3, 3), (2, 3, 1)),
    "solve_triangular": (lambda a, b: linalg.solve_triangular(a, b, upper=True), SQUARE, (3, 2)),
    "eigh": (lambda a: magnitudes(linalg.eigh(a + a.mH)), SQUARE),
    "eig": (lambda a: magnitudes(linalg.eig(a)), (3, 3)),
    **{
        f"{name} of {shape}": (function, shape)
        for shape in (TALL, WIDE)
        for name, function in {
            "lu": lambda a: linalg.lu(a.flip(0))[1:],
            "qr": linalg.qr,
            "svd": lambda a: magnitudes(linalg.svd(a, False)),
            "pinv": linalg.pinv,
            "lstsq": lambda a: linalg.lstsq(a, a[:, :1] ** 2).solution,
        }.items()
    },
}


@pytest.mark.parametrize("dtype", [torch.float64, torch.complex128])
@pytest.mark.parametrize("name", CASES)
def test_against_finite_differences(name, dtype):
    function, *shapes = CASES[name]
    inputs = [variable(dtype, *shape) for shape in shapes]
    assert torch.autograd.gradcheck(function, inputs, fast_mode=True, check_forward_ad=True)
    assert torch.autograd.gradgradcheck(function, inputs, fast_mode=True)


def test_the_determinant_of_a_singular_matrix_has_its_cofactors():
    a = torch.tensor([[[1.0, 2], [2, 4]], [[1, 0], [0, 1]], [[0, 0], [0, 0]]], dtype=torch.float64)
    a.requires_grad_().det().sum().backward()
    assert_matches(a.grad, [[[4.0, -2], [-2, 1]], [[1, 0], [0, 1]], [[0, 0], [0, 0]]], atol=1e-12)
    assert torch.autograd.gradgradcheck(linalg.det, [a[:2].detach().requires_grad_()])


def test_equal_singular_values_do_not_harm_what_is_smooth():
    a = torch.eye(3, dtype=torch.float64, requires_grad=True)
    for function in (linalg.pinv, lambda x: linalg.norm(x, "nuc"), linalg.det):
        assert torch.autograd.gradcheck(function, [a])


def test_what_is_arbitrary_has_no_derivative():
    a = variable(torch.complex128, 3, 3)
    for vectors in (linalg.svd(a).U, linalg.eigh(a).eigenvectors, linalg.eig(a).eigenvectors):
        with pytest.raises(RuntimeError, match="depends on the phase"):
            vectors.imag.sum().backward()
    for mode in ("r", "complete"):
        with pytest.raises(RuntimeError, match=f"mode '{mode}' has no derivative"):
            linalg.qr(variable(torch.float64, *TALL), mode).R.sum().backward()
