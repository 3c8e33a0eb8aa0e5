"""What a factorization leaves open: the signs, phases and order of its vectors.

Its judge holds our factors to their definition. Its derivatives are taken of what they determine.
"""

import torch

from compare import mismatch, tensors_in, widened
from convert import to_torch


def is_near(actual, expected, dtype):
    """As LAPACK promises: by a few roundings of the largest element, for each row."""
    if expected.numel() == 0:
        return actual.shape == expected.shape
    allowed = 16 * max(expected.shape[-2:]) * torch.finfo(dtype).eps * expected.abs().max()
    return not mismatch(actual, expected.to(actual.dtype), rtol=0, atol=allowed.item())


def is_orthonormal(columns, dtype):
    gram = columns.mH @ columns
    return is_near(gram, torch.eye(gram.shape[-1]).expand(gram.shape), dtype)


def on_all_results(rule):
    def judge(ours, theirs, call):
        results = [widened(to_torch(x)) for x in tensors_in(call.ours)]
        expected = [widened(x) for x in tensors_in(call.theirs)]
        return rule(call, call.args[0].dtype, widened(call.args[0]), results, expected)

    return judge


def in_order(values):
    """The places of complex numbers along a line that no conjugate pair is level on."""
    return (values.real + 0.37 * values.imag).detach().argsort(-1)


@on_all_results
def eig(call, dtype, matrix, results, expected):
    values, *vectors = results
    ordered, wanted = (x.gather(-1, in_order(x)) for x in (values, expected[0]))
    return is_near(ordered, wanted, dtype) and all(
        is_near(matrix.to(x.dtype) @ x, x * values.unsqueeze(-2), dtype)
        and is_near(x.norm(dim=-2), torch.ones(values.shape), dtype)
        for x in vectors
    )


@on_all_results
def eigh(call, dtype, matrix, results, expected):
    (values, vectors), (wanted, basis) = results, expected
    product = (vectors * values.unsqueeze(-2)) @ vectors.mH
    return (
        is_near(values, wanted, dtype)
        and is_orthonormal(vectors, dtype)
        and is_near(product, (basis * wanted.unsqueeze(-2)) @ basis.mH, dtype)
    )


def product_of(u, s, v):
    k = s.shape[-1]
    return (u[..., :k] * s.unsqueeze(-2)) @ v[..., :k].mH


def is_svd(dtype, ours, theirs):
    return (
        is_near(ours[1], theirs[1], dtype)
        and is_near(product_of(*ours), product_of(*theirs), dtype)
        and is_orthonormal(ours[0], dtype)
        and is_orthonormal(ours[2], dtype)
    )


def with_v(u, s, vh):
    return u, s, vh.mH


@on_all_results
def linalg_svd(call, dtype, matrix, results, expected):
    return is_svd(dtype, with_v(*results), with_v(*expected))


@on_all_results
def svd(call, dtype, matrix, results, expected):
    return is_svd(dtype, results, expected) if expected[0].any() else None


JUDGES = {
    "linalg.eig": eig,
    "linalg.eigvals": eig,
    "linalg.eigh": eigh,
    "linalg.svd": linalg_svd,
    **dict.fromkeys(["svd", "svd_lowrank", "pca_lowrank"], svd),
}


def low_rank(name):
    """Of a product whose rank is q, so that the random projection loses nothing."""

    def call(library, a, b, M=None, **kwargs):
        if M is None:
            return getattr(library, name)(a @ b.mT, **kwargs)
        return getattr(library, name)(a @ b.mT + M, M=M, **kwargs)

    return call


ADAPTERS = {
    "linalg.pinv.singular": lambda library, a, b: library.linalg.pinv(a @ b.mT),
    "linalg.lstsq.grad_oriented": lambda library, a, b, driver: library.linalg.lstsq(
        a, b, driver=driver
    )[:2],
    "svd_lowrank": low_rank("svd_lowrank"),
    "pca_lowrank": low_rank("pca_lowrank"),
}


def squares(vectors):
    return (vectors * vectors.conj()).real


def of_svd(u, s, v):
    k = s.shape[-1]
    u, v = u[..., :k], v[..., :k]
    return s, u @ v.mH, squares(u), squares(v)


def of_eig(values, vectors=None):
    order = in_order(values)
    if vectors is None:
        return values.gather(-1, order)
    columns = order.unsqueeze(-2).expand(vectors.shape)
    return values.gather(-1, order), squares(vectors).gather(-1, columns)


_DETERMINED = {
    "linalg.eig": of_eig,
    "linalg.eigvals": of_eig,
    "linalg.eigh": lambda values, vectors: (
        values,
        vectors[..., :1] @ vectors[..., :1].mH,
        squares(vectors),
    ),
    "linalg.svd": lambda *factors: of_svd(*with_v(*factors)),
    **dict.fromkeys(["svd", "svd_lowrank", "pca_lowrank"], of_svd),
}


def hermitian(args, kwargs):
    return ((args[0] + args[0].mH) / 2, *args[1:])


def triangular(position, flag, default=False):
    def restrict(args, kwargs):
        upper = args[flag] if flag < len(args) else kwargs.get("upper", default)
        triangle = args[position].triu() if upper else args[position].tril()
        return (*args[:position], triangle, *args[position + 1 :])

    return restrict


def with_real_diagonal(args, kwargs):
    factor, *rest = triangular(0, 1)(args, kwargs)
    diagonal = factor.tril().triu()
    return (factor - diagonal + diagonal.real, *rest)


# These read one triangle, so PyTorch defines their derivatives only among such matrices.
_DOMAINS = {
    **dict.fromkeys(["cholesky", "linalg.cholesky", "linalg.cholesky_ex"], hermitian),
    **dict.fromkeys(["linalg.eigh", "linalg.eigvalsh", "linalg.pinv.hermitian"], hermitian),
    "cholesky_solve": triangular(1, 2),
    "triangular_solve": triangular(1, 2, default=True),
    "cholesky_inverse": with_real_diagonal,
}


# PyTorch's are wrong or lose half their digits, so finite differences are the judge.
WRONG_IN_TORCH = {
    ("cholesky_inverse", "jvp"),
    ("cholesky_inverse", "tangent"),
    ("svd_lowrank", "gradgrad"),
    ("pca_lowrank", "gradgrad"),
}


def for_derivatives(name, form):
    def call(library, *args, **kwargs):
        args = _DOMAINS[name](args, kwargs) if name in _DOMAINS else args
        result = form(library, *args, **kwargs)
        return _DETERMINED[name](*tensors_in(result)) if name in _DETERMINED else result

    return call
