"""Windows of `M` points: symmetric ones, or with `sym=False` periodic ones for spectral analysis.

Each also takes a factory's `dtype`, which is float32 or float64, `layout`, `device` and
`requires_grad`.
"""

from collections.abc import Iterable
from typing import TypedDict, Unpack

from .. import _ops
from .._binding.arguments import DeviceLike
from .._tensor.tensor import Tensor
from .._types.dtype import BY_NAME, get_default_dtype
from .._types.dtype import dtype as DType
from .._types.options import layout as Layout

__all__ = [
    "bartlett",
    "blackman",
    "cosine",
    "exponential",
    "gaussian",
    "general_cosine",
    "general_hamming",
    "hamming",
    "hann",
    "kaiser",
    "nuttall",
]


class _Options(TypedDict, total=False):
    dtype: DType | None
    layout: Layout | None
    device: DeviceLike | None
    requires_grad: bool


def _checked(name: str, length: int, options: _Options) -> _Options:
    """The options, with the dtype filled in."""
    dtype = options.get("dtype") or get_default_dtype()
    if length < 0:
        raise ValueError(f"{name}: the length must not be negative, but got M={length}")
    if dtype not in (BY_NAME["float32"], BY_NAME["float64"]):
        raise ValueError(f"{name}: expected float32 or float64, but got {dtype}")
    if options.get("layout") is Layout.sparse_coo:
        raise ValueError(f"{name}: a window is strided, but got the layout {Layout.sparse_coo}")
    return {**options, "dtype": dtype}


def bartlett(M: int, *, sym: bool = True, **options: Unpack[_Options]) -> Tensor:
    """A triangle that rises from 0 to 1 and falls back."""
    return _ops.bartlett_window(M, not sym, **_checked("bartlett", M, options))


def blackman(M: int, *, sym: bool = True, **options: Unpack[_Options]) -> Tensor:
    """0.42 - 0.5 cos(t) + 0.08 cos(2t), for t over one turn."""
    return _ops.blackman_window(M, not sym, **_checked("blackman", M, options))


def cosine(M: int, *, sym: bool = True, **options: Unpack[_Options]) -> Tensor:
    """One arch of a sine, which is 0 half a point beyond each end."""
    return _ops.cosine_window(M, not sym, **_checked("cosine", M, options))


def exponential(
    M: int,
    *,
    center: float | None = None,
    tau: float = 1.0,
    sym: bool = True,
    **options: Unpack[_Options],
) -> Tensor:
    """exp(-|n - center| / tau). Only a periodic one can have a center other than its middle."""
    return _ops.exponential_window(M, not sym, center, tau, **_checked("exponential", M, options))


def gaussian(M: int, *, std: float = 1.0, sym: bool = True, **options: Unpack[_Options]) -> Tensor:
    """A bell with its peak of 1 in the middle, and `std` counted in points."""
    return _ops.gaussian_window(M, not sym, std, **_checked("gaussian", M, options))


def general_cosine(
    M: int, *, a: Iterable[float], sym: bool = True, **options: Unpack[_Options]
) -> Tensor:
    """a[0] - a[1] cos(t) + a[2] cos(2t) and so on, for t over one turn."""
    if not isinstance(a, Iterable):
        raise TypeError(f"general_cosine: expected coefficients, but got {type(a).__name__}")
    return _ops.general_cosine_window(M, not sym, list(a), **_checked("general_cosine", M, options))


def general_hamming(
    M: int, *, alpha: float = 0.54, sym: bool = True, **options: Unpack[_Options]
) -> Tensor:
    """alpha - (1 - alpha) cos(t), for t over one turn."""
    checked = _checked("general_hamming", M, options)
    return _ops.hamming_window(M, not sym, alpha, 1 - alpha, **checked)


def hamming(M: int, *, sym: bool = True, **options: Unpack[_Options]) -> Tensor:
    """0.54 - 0.46 cos(t), for t over one turn."""
    return _ops.hamming_window(M, not sym, **_checked("hamming", M, options))


def hann(M: int, *, sym: bool = True, **options: Unpack[_Options]) -> Tensor:
    """0.5 - 0.5 cos(t), for t over one turn."""
    return _ops.hann_window(M, not sym, **_checked("hann", M, options))


def kaiser(M: int, *, beta: float = 12.0, sym: bool = True, **options: Unpack[_Options]) -> Tensor:
    """i0(beta sqrt(1 - x^2)) / i0(beta), for x from -1 to 1."""
    if beta < 0:
        raise ValueError(f"kaiser: beta must not be negative, but got {beta}")
    return _ops.kaiser_window(M, not sym, beta, **_checked("kaiser", M, options))


def nuttall(M: int, *, sym: bool = True, **options: Unpack[_Options]) -> Tensor:
    """Nuttall's four-term Blackman-Harris window with the lowest side lobes."""
    return _ops.nuttall_window(M, not sym, **_checked("nuttall", M, options))
