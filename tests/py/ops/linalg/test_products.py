import numpy as np
import pytest

import c10lite as torch
from gradients import check_expression, expressions, variable
from support import random_array


def numbers(dtype, *shape, seed=0):
    values = random_array(shape, "float64", seed) + 1j * random_array(shape, "float64", seed + 50)
    return (values if "complex" in dtype else values.real).astype(dtype)


CASES = {
    "matmul": (torch.matmul, np.matmul, [(2, 1, 37, 19), (3, 19, 41)]),
    "vector products": (torch.matmul, np.matmul, [(5,), (2, 5, 3)]),
    "addmm": (
        lambda *x: torch.addmm(*x, beta=2, alpha=3),
        lambda c, a, b: 2 * c + 3 * a @ b,
        [(4,), (3, 2), (2, 4)],
    ),
    "addmv": (torch.addmv, lambda c, a, b: c + a @ b, [(), (3, 2), (2,)]),
    "addr": (torch.addr, lambda c, a, b: c + np.outer(a, b), [(2,), (3,), (2,)]),
    "addbmm": (torch.addbmm, lambda c, a, b: c + (a @ b).sum(0), [(4,), (5, 3, 2), (5, 2, 4)]),
    "baddbmm": (torch.baddbmm, lambda c, a, b: c + a @ b, [(3, 1), (5, 3, 2), (5, 2, 4)]),
    "vdot": (torch.vdot, np.vdot, [(7,), (7,)]),
    "vecdot": (torch.linalg.vecdot, np.vecdot, [(2, 7), (7,)]),
    "inner": (torch.inner, np.inner, [(2, 3), (4, 5, 3)]),
    "tensordot": (torch.tensordot, np.tensordot, [(2, 3, 4), (3, 4, 5)]),
    "kron": (torch.kron, np.kron, [(2, 3), (2, 4, 5)]),
    "cross": (torch.linalg.cross, np.cross, [(4, 3), (1, 3)]),
    "multi_dot": (
        lambda *x: torch.linalg.multi_dot(x),
        lambda *x: np.linalg.multi_dot(x),
        [(9,), (9, 2), (2, 8), (8, 3)],
    ),
}


@pytest.mark.parametrize("dtype", ["float32", "complex64", "complex128"])
@pytest.mark.parametrize("case", CASES)
def test_against_numpy(case, dtype):
    ours, theirs, shapes = CASES[case]
    arrays = [np.asarray(numbers(dtype, *shape, seed=i)) for i, shape in enumerate(shapes)]
    result = ours(*map(torch.from_numpy, arrays))
    assert result.dtype == getattr(torch, dtype)
    np.testing.assert_allclose(result.numpy(), theirs(*arrays), rtol=1e-5, atol=1e-5)
    assert ours(*(torch.from_numpy(x).to("meta") for x in arrays)).shape == result.shape


@expressions("a @ b; a[0] @ b; torch.addmm(b, a, b, beta=1j, alpha=2j); torch.vdot(a[0], b[1])")
def test_complex_derivatives_are_conjugated(expression):
    a, b = (variable(2, 2, seed=seed, dtype=torch.complex128) for seed in (0, 1))
    check_expression(expression, a=a, b=b)


def test_a_term_whose_factor_is_0_is_not_read():
    nan, ones = torch.full((1, 2, 2), torch.nan), torch.ones(1, 2, 2)
    assert torch.baddbmm(nan, ones, ones, beta=0).tolist() == [[[2, 2], [2, 2]]]


def test_a_chain_is_multiplied_in_its_cheapest_order():
    column = torch.ones(1_000_000, 1)  # from the left, the first product would take 4 TB
    assert torch.linalg.multi_dot([column, column.T, column])[0].item() == 1_000_000
    assert torch.linalg.multi_dot([torch.full((1, 1), 2.0)] * 100).item() == 2.0**100


def test_the_exponential_of_each_matrix_is_scaled_by_itself():
    angles = torch.tensor([1e-9, 0.5, 300.0], dtype=torch.float64)
    turns = torch.linalg.matrix_exp(angles.view(3, 1, 1) * torch.tensor([[0, -1], [1, 0]]))
    np.testing.assert_allclose(turns[:, 1, 0].numpy(), np.sin(angles.numpy()), rtol=1e-12)
    assert torch.matrix_exp(torch.tensor([[-50.0]])).item() == pytest.approx(
        np.exp(-50), rel=1e-4, abs=0
    )


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda x: torch.addmv(x, x, x[0]), r"addmv: a term of shape \[2, 2\]"),
        (lambda x: torch.baddbmm(x, x, x), "batch1 must have 3 dimensions"),
        (lambda x: torch.cross(x, x), r"no dimension of shape \[2, 2\] has size 3"),
        (lambda x: torch.tensordot(x, x, 3), "cannot sum over 3 dimensions"),
        (lambda x: torch.linalg.multi_dot([x, x[0], x]), "tensor 1 must be a matrix"),
        (lambda x: torch.matrix_exp(x[:1]), r"square .* of shape \[1, 2\]"),
    ],
)
def test_errors_name_the_values(call, message):
    with pytest.raises(RuntimeError, match=message):
        call(torch.ones(2, 2))
