"""Sobol's sequence, whose points fill the unit cube more evenly than random ones."""

from __future__ import annotations

from operator import index
from typing import Any, Self

from . import _ops
from ._binding.late_import import import_late
from ._exchange.numpy import from_numpy
from ._tensor.tensor import Tensor
from ._types.dtype import dtype as _dtype
from ._types.dtype import get_default_dtype

__all__ = ["SobolEngine"]


class SobolEngine:
    """Needs SciPy, which has the sequence's large table of direction numbers.

    With `scramble` and no `seed`, the default generator chooses the scrambling.
    """

    MAXBIT = 30
    MAXDIM = 21201

    def __init__(self, dimension: int, scramble: bool = False, seed: int | None = None) -> None:
        if not 1 <= dimension <= self.MAXDIM:
            raise ValueError(f"SobolEngine: dimension must be 1 to {self.MAXDIM}, not {dimension}")
        self.dimension, self.scramble, self.seed = dimension, scramble, seed
        try:
            qmc = import_late("scipy.stats.qmc")
        except ModuleNotFoundError as error:
            raise ImportError("SobolEngine needs SciPy here: pip install scipy") from error
        if scramble and seed is None:
            seed = int(_ops.randint(2**62, (), device="cpu"))
        entropy = index(seed or 0) % 2**64
        self._points: Any = qmc.Sobol(dimension, scramble=scramble, bits=self.MAXBIT, rng=entropy)

    @property
    def num_generated(self) -> int:
        return int(self._points.num_generated)

    def _check_count(self, n: int) -> None:
        if not 0 <= n <= (left := 2**self.MAXBIT - self.num_generated):
            raise ValueError(f"SobolEngine: the count of points must be 0 to {left}, not {n}")

    def draw(self, n: int = 1, out: Tensor | None = None, dtype: _dtype | None = None) -> Tensor:
        """The next `n` points, one in each row."""
        self._check_count(n)
        # SciPy warns unless its first count is a power of two.
        parts = [from_numpy(self._points.random(k)) for k in ((1, n - 1) if n > 1 else (n,))]
        points = _ops.cat(parts).to(dtype or get_default_dtype())
        return points if out is None else out.resize_(points.shape).copy_(points)

    def draw_base2(self, m: int, out: Tensor | None = None, dtype: _dtype | None = None) -> Tensor:
        """The next 2**m points. All the points so far must then be a power of two in number."""
        if not 0 <= m <= self.MAXBIT or (self.num_generated + 2**m).bit_count() != 1:
            raise ValueError(f"SobolEngine: {self.num_generated} + 2**{m} must be a power of two")
        return self.draw(2**m, out, dtype)

    def reset(self) -> Self:
        self._points.reset()
        return self

    def fast_forward(self, n: int) -> Self:
        """Skips `n` points."""
        self._check_count(n)
        if n:
            self._points.fast_forward(n)
        return self

    def __repr__(self) -> str:
        options = ", scramble=True" if self.scramble else ""
        options += "" if self.seed is None else f", seed={self.seed}"
        return f"SobolEngine(dimension={self.dimension}{options})"
