"""The protocol of a transform, which other libraries subclass."""

from __future__ import annotations

import copy
import weakref
from collections.abc import Sequence
from typing import Any, ClassVar, NoReturn

from c10lite import Tensor

from ._declared import delegated


class Transform:
    """A map from `domain` to `codomain`. A subclass gives `_call`, `_inverse` and its Jacobian.

    With a `cache_size` of 1, the inverse of the last result is that result's own argument.
    """

    bijective = False
    domain: Any
    codomain: Any

    def __init__(self, cache_size: int = 0) -> None:
        if cache_size not in (0, 1):
            raise ValueError(f"cache_size is 0 or 1, not {cache_size}")
        self._cache_size = cache_size
        self._cached_x_y: tuple[Any, Any] = None, None
        self._inv: Any = None  # weak, since the inverse holds this one
        super().__init__()

    def __getstate__(self) -> dict[str, Any]:
        return {name: None if type(x) is weakref.ref else x for name, x in vars(self).items()}

    def _lacks(self, name: str) -> NoReturn:
        raise NotImplementedError(f"{type(self).__name__} has no {name}")

    @property
    def event_dim(self) -> int:
        count: int = self.domain.event_dim
        if count != self.codomain.event_dim:
            raise ValueError("the domain and the codomain differ in event_dim: ask one of them")
        return count

    @property
    def sign(self) -> Any:
        """1 where a map of scalars increases, and -1 where it decreases."""
        self._lacks("sign")

    def _new_inverse(self) -> Transform:
        return _InverseTransform(self)

    @property
    def inv(self) -> Transform:
        inverse: Transform | None = None if self._inv is None else self._inv()
        if inverse is None:
            inverse = self._new_inverse()
            self._inv = weakref.ref(inverse)
        return inverse

    def with_cache(self, cache_size: int = 1) -> Transform:
        if cache_size == self._cache_size:
            return self
        if type(self).__init__ is not Transform.__init__:
            self._lacks("with_cache")
        return type(self)(cache_size)

    def __call__(self, x: Tensor) -> Tensor:
        if not self._cache_size:
            return self._call(x)
        pair = self._cached_x_y
        if x is not pair[0]:
            pair = self._cached_x_y = x, self._call(x)
        y: Tensor = pair[1]
        return y

    def _inv_call(self, y: Tensor) -> Tensor:
        if not self._cache_size:
            return self._inverse(y)
        pair = self._cached_x_y
        if y is not pair[1]:
            pair = self._cached_x_y = self._inverse(y), y
        x: Tensor = pair[0]
        return x

    def _call(self, x: Tensor) -> Tensor:
        self._lacks("_call")

    def _inverse(self, y: Tensor) -> Tensor:
        self._lacks("inverse")

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        """log |det dy/dx| for each event, given x and its image y."""
        self._lacks("log_abs_det_jacobian")

    def forward_shape(self, shape: Sequence[int]) -> Sequence[int]:
        return shape

    def inverse_shape(self, shape: Sequence[int]) -> Sequence[int]:
        return shape

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"


def _are_same(a: Any, b: Any) -> bool:
    if isinstance(a, Tensor) and isinstance(b, Tensor):
        return a.shape == b.shape and bool((a == b).all())
    return isinstance(a, Tensor) == isinstance(b, Tensor) and bool(a == b)


class DeclaredTransform(Transform):
    """The base of this package's transforms, which derives equality and `with_cache`.

    A class that has its own __init__ names, in `_arguments`, the attributes that it is made from.
    """

    _arguments: ClassVar[tuple[str, ...]] = ()

    def _values(self) -> list[Any]:
        return [getattr(self, name) for name in self._arguments]

    def __eq__(self, other: Any) -> bool:
        is_alike = type(other) is type(self)
        return is_alike and all(map(_are_same, self._values(), other._values()))

    def __hash__(self) -> int:
        return hash(type(self))

    def with_cache(self, cache_size: int = 1) -> Transform:
        if cache_size == self._cache_size:
            return self
        twin = copy.copy(self)
        maker: Any = next(base for base in type(self).__mro__ if "_arguments" in vars(base))
        maker.__init__(twin, *self._values(), cache_size=cache_size)
        return twin


class _InverseTransform(DeclaredTransform):
    domain = delegated("_inv.codomain")
    codomain = delegated("_inv.domain")
    bijective = delegated("_inv.bijective")
    sign = delegated("_inv.sign")
    inv = delegated("_inv")
    _arguments = ("_inv",)
    _inv: Transform

    def __init__(self, transform: Transform) -> None:
        super().__init__(transform._cache_size)
        self._inv = transform

    def with_cache(self, cache_size: int = 1) -> Transform:
        return self._inv.with_cache(cache_size).inv

    def __call__(self, x: Tensor) -> Tensor:
        return self._inv._inv_call(x)

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        return -self._inv.log_abs_det_jacobian(y, x)

    def forward_shape(self, shape: Sequence[int]) -> Sequence[int]:
        return self._inv.inverse_shape(shape)

    def inverse_shape(self, shape: Sequence[int]) -> Sequence[int]:
        return self._inv.forward_shape(shape)

    def __repr__(self) -> str:
        return f"_InverseTransform({self._inv})"
