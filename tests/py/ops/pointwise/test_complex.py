"""Complex arithmetic, and the views of real and imaginary parts."""

import math
import operator

import numpy as np
import pytest

import c10lite as torch
from support import assert_matches, random_array

each_dtype = pytest.mark.parametrize("dtype", [np.complex64, np.complex128])


def random_complex(shape, dtype=np.complex64, seed=0):
    parts = random_array((2, *shape), np.float64, seed)
    return (parts[0] + 1j * parts[1]).astype(dtype)


def assert_close(tensor, exact, dtype):
    assert_matches(tensor, np.asarray(exact).astype(dtype), rtol=4 * np.finfo(dtype).eps)


@each_dtype
@pytest.mark.parametrize("name", ["add", "sub", "mul", "truediv"])
def test_arithmetic_with_each_kind_of_operand(name, dtype):
    a, b = random_complex((301, 7), dtype).T, random_complex((301,), dtype, seed=1)
    op, z, exact = getattr(operator, name), torch.from_numpy(a), a.astype(np.complex128)
    for other in (b, b.real.astype(np.float16), np.arange(1, 302), 1.5 - 2j, 0.25, 3):
        theirs = torch.from_numpy(other) if isinstance(other, np.ndarray) else other
        assert_close(op(z, theirs), op(exact, other), dtype)
        assert_close(op(theirs, z), op(other, exact), dtype)
        assert_close(getattr(operator, f"i{name}")(z.clone(), theirs), op(exact, other), dtype)
    function = getattr(torch, name.removeprefix("true"))
    assert_close(function(z, z[0], out=torch.empty(0, dtype=z.dtype)), op(exact, exact[0]), dtype)


@each_dtype
@pytest.mark.parametrize("alpha", [2, -0.5, 1 - 2j])
def test_alpha(alpha, dtype):
    a, b = random_complex((2, 33), dtype).astype(np.complex128)
    z, w = torch.from_numpy(a.astype(dtype)), torch.from_numpy(b.astype(dtype))
    assert_close(torch.add(z, w, alpha=alpha), a + alpha * b, dtype)
    assert_close(z.sub_(w, alpha=alpha), a - alpha * b, dtype)


def test_a_complex_number_promotes_a_real_tensor():
    kinds = {torch.int8: torch.cfloat, torch.half: torch.chalf, torch.double: torch.cdouble}
    for real, expected in kinds.items():
        z = torch.tensor([3], dtype=real) + 4j
        assert z.dtype is expected
        assert (z * z / -z.conj()).item() == pytest.approx(4.68 - 1.76j, rel=1e-3)
        assert (abs(z).item(), z.sum().item()) == (5, 3 + 4j)


@each_dtype
def test_nothing_overflows_or_underflows_needlessly(dtype):
    limits = np.finfo(dtype)
    for unit in (2.0 ** (limits.maxexp - 3), float(limits.smallest_subnormal)):
        z = torch.from_numpy(np.array([3 + 4j, 7 + 7j, 7 - 7j], dtype) * unit)
        assert abs(z[0]).item() == 5 * unit
        assert_close(z / z[2], [(-1 + 7j) / 14, 1j, 1], dtype)


@each_dtype
def test_special_values(dtype):
    inf, nan = math.inf, math.nan
    z = torch.from_numpy(np.array([1 - 2j, 3, complex(inf, 1), complex(nan, -inf)], dtype))
    np.testing.assert_array_equal(torch.view_as_real(z[:2] / 0), [[inf, -inf], [inf, nan]])
    assert (z[0] / z[2]).item() == 0
    assert (z[0] + z[2]).item() == complex(inf, -1)
    assert abs(z[2:]).tolist() == [inf, inf]
    assert (z == z.clone()).tolist() == [True, True, True, False]


@each_dtype
def test_unary_ops(dtype):
    a = random_complex((7, 33), dtype)[:, ::2]
    z = torch.from_numpy(a)
    assert_matches(-z, -a)
    assert_matches(z.conj().resolve_conj(), a.conj())
    assert_matches(z.clone().conj_physical_(), a.conj())
    assert_matches(z.real.conj_physical(), a.real)
    assert_close(z.abs(), abs(a), a.real.dtype)
    assert_close(torch.abs(z, out=torch.empty_like(z)), abs(a), dtype)
    assert_matches(torch.complex(z.imag, z.real[0]), a.imag + 1j * a.real[0])


@each_dtype
@pytest.mark.parametrize("dim", [None, 0, 1, (0, 2)])
def test_sum_and_mean(dim, dtype):
    a = random_complex((3, 701, 37), dtype) + (3 - 3j)
    z, exact = torch.from_numpy(a), a.astype(np.clongdouble)
    assert_close(z.sum(dim), exact.sum(dim), dtype)
    assert_close(z.mean(dim), exact.mean(dim), dtype)


def test_sums_change_dtype_and_may_be_empty():
    z = torch.tensor([1 + 2j, 3 - 1j])
    assert_matches(z.sum(dtype=torch.float64), np.float64(4))
    assert_matches(z.imag.sum(dtype=torch.cdouble), np.complex128(1))
    assert_matches(z[:0].sum(), np.complex64(0))


@each_dtype
def test_parts_are_views(dtype):
    a = random_complex((5, 4), dtype)[1:, ::2].T
    z, expected = torch.from_numpy(a), a.copy()
    parts = torch.view_as_real(z)
    assert_matches(parts, np.stack([a.real, a.imag], -1))
    back = torch.view_as_complex(parts[1:])
    assert (back.data_ptr(), back.stride()) == (z[1:].data_ptr(), z.stride())
    z.real += z.imag
    z.imag = 7
    assert_matches(z, expected.real + expected.imag + 7j)
    assert parts._version == z._version > 0
    assert torch.imag(z[0, 0]).item() == 7
    assert torch.real(z.to("meta")).shape == z.shape


def test_a_real_tensor_is_its_own_real_part_and_conjugate():
    x = torch.arange(3)
    assert x.real is x
    assert x.conj() is x


Z = torch.tensor([1j, 2])


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: Z.real.imag, RuntimeError, "complex tensor, but got float32"),
        (lambda: torch.view_as_real(Z.real), RuntimeError, "complex tensor"),
        (lambda: torch.view_as_real(Z.view([2] + [1] * 63)), RuntimeError, "not 65"),
        (lambda: torch.view_as_complex(torch.ones(3)), RuntimeError, "size 2"),
        (lambda: torch.view_as_complex(torch.ones(())), RuntimeError, "size 2"),
        (lambda: torch.view_as_complex(torch.ones(2, 2).T), RuntimeError, "stride"),
        (lambda: torch.view_as_complex(torch.ones(2, 3)[:, :2]), RuntimeError, "stride"),
        (lambda: torch.view_as_complex(torch.ones(3)[1:]), RuntimeError, "offset"),
        (lambda: torch.view_as_complex(torch.ones(2).bfloat16()), RuntimeError, "bfloat16"),
        (lambda: torch.complex(Z.real, Z.imag.double()), RuntimeError, "imag is float64"),
        (lambda: torch.complex(Z.real, Z.imag, out=Z.to(torch.cdouble)), RuntimeError, "`out`"),
        (lambda: Z.clone().abs_(), RuntimeError, "in place"),
        (lambda: torch.ones(2).mul_(Z), RuntimeError, "can't be cast"),
        (lambda: torch.add(Z.real, 1, alpha=1j), RuntimeError, "alpha"),
        (lambda: Z < Z, NotImplementedError, "complex64"),
        (lambda: Z // 2, NotImplementedError, "complex64"),
    ],
)
def test_errors(call, error, message):
    with pytest.raises(error, match=message):
        call()
