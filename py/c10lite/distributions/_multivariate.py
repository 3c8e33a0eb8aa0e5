"""Gaussian vectors, and the random matrices that are made of them."""

from __future__ import annotations

import math
import warnings
from collections.abc import Sequence

import c10lite
from c10lite import Size, Tensor

from . import constraints
from ._declared import Declared, normal_noise, require_dims, the_one_given
from ._special import LOG_SQRT_2PI, positive_gamma
from .distribution import Distribution
from .exp_family import ExponentialFamily
from .utils import broadcast_all, lazy_property

__all__ = ["LKJCholesky", "LowRankMultivariateNormal", "MultivariateNormal", "Wishart"]


def _diagonal(matrix: Tensor) -> Tensor:
    return matrix.diagonal(0, -2, -1)


def _identity_like(matrix: Tensor) -> Tensor:
    return c10lite.eye(matrix.shape[-1], dtype=matrix.dtype, device=matrix.device)


def _log_det_of_triangle(triangle: Tensor) -> Tensor:
    return _diagonal(triangle).log().sum(-1)


def _solve_lower(triangle: Tensor, columns: Tensor) -> Tensor:
    return c10lite.linalg.solve_triangular(triangle, columns, upper=False)


def _as_columns(vectors: Tensor, batch_dims: int) -> tuple[Tensor, Size]:
    """Vectors that share a matrix, as the columns of one operand, and the shape that they had."""
    leading = vectors.shape[: max(vectors.dim() - 1 - batch_dims, 0)]
    return vectors.reshape(leading.numel(), *vectors.shape[len(leading) :]).movedim(0, -1), leading


def _from_columns(columns: Tensor, leading: Size) -> Tensor:
    return columns.movedim(-1, 0).reshape((*leading, *columns.shape[:-1]))


def _times_vectors(matrix: Tensor, vectors: Tensor) -> Tensor:
    columns, leading = _as_columns(vectors, matrix.dim() - 2)
    return _from_columns(matrix @ columns, leading)


def _bartlett_triangle(concentrations: Tensor, shape: Size) -> Tensor:
    """Normal draws below the diagonal, and on it the roots of Chi2(2 concentrations) draws."""
    diagonal = (2 * positive_gamma(concentrations, shape[:-1])).sqrt()
    return normal_noise(diagonal, shape).tril(-1) + diagonal.diag_embed()


def _precision_to_scale_tril(precision: Tensor) -> Tensor:
    # With rows and columns reversed, the factorization is U Uᵀ, and U⁻ᵀ is lower.
    upper = c10lite.linalg.cholesky(precision.flip(-2, -1)).flip(-2, -1)
    return _solve_lower(upper.mT, _identity_like(precision))


class _OfCovariance(Declared):
    """Is given a covariance, its inverse or its Cholesky factor, and derives the other two."""

    _matrix_constraints = {
        "covariance_matrix": constraints.positive_definite,
        "precision_matrix": constraints.positive_definite,
        "scale_tril": constraints.lower_cholesky,
    }
    _batched = tuple(_matrix_constraints)
    _unbroadcasted_scale_tril: Tensor

    def _bind_matrix(
        self, name: str, matrix: Tensor, batch_shape: Size, event_shape: Size, validate: bool | None
    ) -> None:
        setattr(self, name, matrix.expand(*batch_shape, -1, -1))
        Distribution.__init__(self, batch_shape, event_shape, validate)
        if name == "covariance_matrix":
            matrix = c10lite.linalg.cholesky(matrix)
        elif name == "precision_matrix":
            matrix = _precision_to_scale_tril(matrix)
        self._unbroadcasted_scale_tril = matrix

    def _for_batch(self, matrix: Tensor) -> Tensor:
        return matrix.expand(*self._batch_shape, -1, -1)

    @lazy_property
    def scale_tril(self) -> Tensor:
        return self._for_batch(self._unbroadcasted_scale_tril)

    @lazy_property
    def covariance_matrix(self) -> Tensor:
        return self._for_batch(self._unbroadcasted_scale_tril @ self._unbroadcasted_scale_tril.mT)

    @lazy_property
    def precision_matrix(self) -> Tensor:
        return self._for_batch(c10lite.cholesky_inverse(self._unbroadcasted_scale_tril))

    def _half_log_det(self) -> Tensor:
        return _log_det_of_triangle(self._unbroadcasted_scale_tril)

    def _squared_norms(self, columns: Tensor) -> Tensor:
        """xᵀ Σ⁻¹ x for each column."""
        return _solve_lower(self._unbroadcasted_scale_tril, columns).square().sum(-2)


def _given_matrix(
    covariance: Tensor | None, precision: Tensor | None, factor: Tensor | None
) -> tuple[str, Tensor]:
    name, matrix = the_one_given(
        covariance_matrix=covariance, precision_matrix=precision, scale_tril=factor
    )
    require_dims(name, matrix, 2)
    return name, matrix


class Gaussian(_OfCovariance):
    """What needs only a covariance's determinant and the norm that it defines."""

    support = constraints.real_vector
    has_rsample = True
    loc: Tensor

    def _matrix_batch_dims(self) -> int:
        return self._unbroadcasted_scale_tril.dim() - 2

    def _precision_diagonal(self) -> Tensor:
        return self._squared_norms(_identity_like(self.loc))

    def _relative_variance(self, other: Gaussian) -> Tensor:
        """The trace of this covariance times the other's precision."""
        return other._squared_norms(self._unbroadcasted_scale_tril).sum(-1)

    def _squared_distance(self, value: Tensor) -> Tensor:
        """Mahalanobis's, from the mean."""
        columns, leading = _as_columns(value - self.loc, self._matrix_batch_dims())
        return _from_columns(self._squared_norms(columns), leading)

    @property
    def mean(self) -> Tensor:
        return self.loc

    @property
    def mode(self) -> Tensor:
        return self.loc

    def log_prob(self, value: Tensor) -> Tensor:
        log_normalizer = self._half_log_det() + self._event_shape[0] * LOG_SQRT_2PI
        return self._squared_distance(self._checked(value)) / -2 - log_normalizer

    def entropy(self) -> Tensor:
        entropy = self._half_log_det() + self._event_shape[0] * (0.5 + LOG_SQRT_2PI)
        return entropy.expand(self._batch_shape)


class MultivariateNormal(Gaussian):
    """A Gaussian vector. Of the three matrices, `scale_tril` needs no factorization."""

    arg_constraints = {"loc": constraints.real_vector, **_OfCovariance._matrix_constraints}

    def __init__(
        self,
        loc: Tensor,
        covariance_matrix: Tensor | None = None,
        precision_matrix: Tensor | None = None,
        scale_tril: Tensor | None = None,
        validate_args: bool | None = None,
    ) -> None:
        require_dims("loc", loc, 1)
        name, matrix = _given_matrix(covariance_matrix, precision_matrix, scale_tril)
        batch_shape = c10lite.broadcast_shapes(loc.shape[:-1], matrix.shape[:-2])
        self.loc = loc.expand(*batch_shape, -1)
        self._bind_matrix(name, matrix, batch_shape, loc.shape[-1:], validate_args)

    @property
    def variance(self) -> Tensor:
        return self._unbroadcasted_scale_tril.square().sum(-1).expand_as(self.loc)

    def rsample(self, sample_shape: Sequence[int] = ()) -> Tensor:
        noise = normal_noise(self.loc, self._extended_shape(sample_shape))
        return self.loc + _times_vectors(self._unbroadcasted_scale_tril, noise)


class LowRankMultivariateNormal(Gaussian):
    """A Gaussian vector with the covariance W Wᵀ + D, of `cov_factor` and `cov_diag`.

    By Woodbury's identity only the capacitance, I + Wᵀ D⁻¹ W, is factorized.
    """

    arg_constraints = {
        "loc": constraints.real_vector,
        "cov_factor": constraints.independent(constraints.real, 2),
        "cov_diag": constraints.independent(constraints.positive, 1),
    }

    def __init__(
        self, loc: Tensor, cov_factor: Tensor, cov_diag: Tensor, validate_args: bool | None = None
    ) -> None:
        require_dims("loc", loc, 1)
        require_dims("cov_factor", cov_factor, 2)
        shapes = loc.shape, cov_factor.shape[:-1], cov_diag.shape
        misfit = f"loc, cov_factor's rows and cov_diag do not fit: {[tuple(x) for x in shapes]}"
        if len({shape[-1:] for shape in shapes}) > 1:
            raise ValueError(misfit)
        try:
            shape = c10lite.broadcast_shapes(*shapes)
        except RuntimeError:
            raise ValueError(misfit) from None
        self.loc, self.cov_diag = loc.expand(shape), cov_diag.expand(shape)
        self.cov_factor = cov_factor.expand(*shape, -1)
        self._unbroadcasted_cov_factor, self._unbroadcasted_cov_diag = cov_factor, cov_diag
        Distribution.__init__(self, shape[:-1], shape[-1:], validate_args)
        capacitance = self._weighted_factor() @ cov_factor + _identity_like(cov_factor)
        self._capacitance_tril = c10lite.linalg.cholesky(capacitance)

    def _weighted_factor(self) -> Tensor:
        """Wᵀ D⁻¹"""
        return self._unbroadcasted_cov_factor.mT / self._unbroadcasted_cov_diag.unsqueeze(-2)

    def _covariance(self) -> Tensor:
        factor = self._unbroadcasted_cov_factor
        return factor @ factor.mT + self._unbroadcasted_cov_diag.diag_embed()

    @lazy_property
    def scale_tril(self) -> Tensor:
        return self._for_batch(c10lite.linalg.cholesky(self._covariance()))

    @lazy_property
    def covariance_matrix(self) -> Tensor:
        return self._for_batch(self._covariance())

    @lazy_property
    def precision_matrix(self) -> Tensor:
        root = _solve_lower(self._capacitance_tril, self._weighted_factor())
        return self._for_batch((1 / self._unbroadcasted_cov_diag).diag_embed() - root.mT @ root)

    def _matrix_batch_dims(self) -> int:
        return self._capacitance_tril.dim() - 2

    def _half_log_det(self) -> Tensor:
        of_diagonal = self._unbroadcasted_cov_diag.log().sum(-1) / 2
        return of_diagonal + _log_det_of_triangle(self._capacitance_tril)

    def _squared_norms(self, columns: Tensor) -> Tensor:
        by_diagonal = columns.square() / self._unbroadcasted_cov_diag.unsqueeze(-1)
        explained = _solve_lower(self._capacitance_tril, self._weighted_factor() @ columns)
        return by_diagonal.sum(-2) - explained.square().sum(-2)

    def _precision_diagonal(self) -> Tensor:
        root = _solve_lower(self._capacitance_tril, self._weighted_factor())
        return 1 / self._unbroadcasted_cov_diag - root.square().sum(-2)

    def _relative_variance(self, other: Gaussian) -> Tensor:
        of_diagonal = self._unbroadcasted_cov_diag * other._precision_diagonal()
        return of_diagonal.sum(-1) + other._squared_norms(self._unbroadcasted_cov_factor).sum(-1)

    @property
    def variance(self) -> Tensor:
        return self._unbroadcasted_cov_factor.square().sum(-1) + self.cov_diag

    def rsample(self, sample_shape: Sequence[int] = ()) -> Tensor:
        shape, factor = self._extended_shape(sample_shape), self._unbroadcasted_cov_factor
        shared = _times_vectors(factor, normal_noise(self.loc, shape[:-1] + factor.shape[-1:]))
        return (
            self.loc + shared + self._unbroadcasted_cov_diag.sqrt() * normal_noise(self.loc, shape)
        )


class Wishart(_OfCovariance, ExponentialFamily):
    """The sum of x xᵀ over `df` Gaussian vectors with the mean 0 and the given covariance."""

    support = constraints.positive_definite
    has_rsample = True
    _mean_carrier_measure = 0
    _batched = ("df",)

    def __init__(
        self,
        df: Tensor | float,
        covariance_matrix: Tensor | None = None,
        precision_matrix: Tensor | None = None,
        scale_tril: Tensor | None = None,
        validate_args: bool | None = None,
    ) -> None:
        name, matrix = _given_matrix(covariance_matrix, precision_matrix, scale_tril)
        self._size = matrix.shape[-1]
        self.df = broadcast_all(df, matrix.new_empty(matrix.shape[:-2]))[0]
        self._require("the parameter df", self.df, self.arg_constraints["df"])
        if (self.df < self._size).any():
            warnings.warn("with df below the matrix's size, many draws are singular", stacklevel=2)
        self._bind_matrix(name, matrix, self.df.shape, matrix.shape[-2:], validate_args)

    @property
    def arg_constraints(self) -> dict[str, constraints.Constraint]:
        return {**self._matrix_constraints, "df": constraints.greater_than(self._size - 1)}

    @property
    def mean(self) -> Tensor:
        return self.df[..., None, None] * self.covariance_matrix

    @property
    def mode(self) -> Tensor:
        excess = self.df[..., None, None] - self._size - 1
        return excess.where(excess > 0, math.nan) * self.covariance_matrix

    @property
    def variance(self) -> Tensor:
        variances = _diagonal(self.covariance_matrix)
        products = variances.unsqueeze(-1) * variances.unsqueeze(-2)
        return self.df[..., None, None] * (products + self.covariance_matrix.square())

    def _half_dfs(self) -> Tensor:
        """(df - i) / 2 for each row i."""
        return (self.df.unsqueeze(-1) - c10lite.arange(self._size, device=self.df.device)) / 2

    def rsample(
        self, sample_shape: Sequence[int] = (), max_try_correction: int | None = None
    ) -> Tensor:
        """A draw that rounding makes singular is repeated, by default up to 10 times."""

        def draw() -> Tensor:
            triangle = _bartlett_triangle(self._half_dfs(), self._extended_shape(sample_shape))
            root = self._unbroadcasted_scale_tril @ triangle
            return root @ root.mT

        matrices = draw()
        for _ in range(10 if max_try_correction is None else max_try_correction):
            if (is_definite := self.support.check(matrices)).all():
                break
            matrices = matrices.where(is_definite[..., None, None], draw())
        return matrices

    def _log_partition(self, half_df: Tensor, half_log_det: Tensor) -> Tensor:
        return half_df * (self._size * math.log(2) + 2 * half_log_det) + half_df.mvlgamma(
            self._size
        )

    def log_prob(self, value: Tensor) -> Tensor:
        trace = (self.precision_matrix * self._checked(value)).sum((-2, -1))
        log_power = (self.df - self._size - 1) * c10lite.linalg.slogdet(value).logabsdet
        return (log_power - trace) / 2 - self._log_partition(self.df / 2, self._half_log_det())

    def entropy(self) -> Tensor:
        # For a large df the terms are far larger than their sum, so they are added in float64.
        df, size, digammas = self.df.double(), self._size, self._half_dfs().double().digamma()
        of_df = (df / 2).mvlgamma(size) + (df * size - (df - size - 1) * digammas.sum(-1)) / 2
        return of_df.to(self.df.dtype) + (size + 1) * (
            self._half_log_det() + size * math.log(2) / 2
        )

    @property
    def _natural_params(self) -> tuple[Tensor, ...]:
        return self.precision_matrix / -2, (self.df - self._size - 1) / 2

    def _log_normalizer(self, slopes: Tensor, power: Tensor) -> Tensor:
        half_log_det = c10lite.linalg.slogdet(-2 * slopes).logabsdet / -2
        return self._log_partition(power + (self._size + 1) / 2, half_log_det)


class LKJCholesky(Declared):
    """The factor of a correlation matrix C, whose density goes as det(C) ^ (concentration - 1)."""

    arg_constraints = {"concentration": constraints.positive}
    support = constraints.corr_cholesky

    def __init__(
        self, dim: int, concentration: Tensor | float = 1.0, validate_args: bool | None = None
    ) -> None:
        if dim < 2:
            raise ValueError(f"a correlation matrix needs a dim of 2 or more, got {dim}")
        self.dim, (self.concentration,) = dim, broadcast_all(concentration)
        super().__init__(self.concentration.shape, Size((dim, dim)), validate_args)

    def _rows(self) -> tuple[Tensor, Tensor]:
        """The rows are independent, and the square of the diagonal's element is Beta(a, b)."""
        b = c10lite.arange(self.dim, device=self.concentration.device).to(self.concentration) / 2
        return self.concentration.unsqueeze(-1) + b.flip(0), b

    def sample(self, sample_shape: Sequence[int] = ()) -> Tensor:
        rows = _bartlett_triangle(self._rows()[0].detach(), self._extended_shape(sample_shape))
        return rows / c10lite.linalg.vector_norm(rows, dim=-1, keepdim=True)

    def log_prob(self, value: Tensor) -> Tensor:
        a, b = (x[..., 1:] for x in self._rows())
        log_volumes = b * math.log(math.pi) + a.lgamma() - (a + b).lgamma()
        diagonal = _diagonal(self._checked(value))[..., 1:]
        return (2 * (a - 1) * diagonal.log() - log_volumes).sum(-1)
