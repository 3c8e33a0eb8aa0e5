"""The range and precision of each dtype."""

from __future__ import annotations

from .._binding.native import check, ffi, lib
from . import dtype

_DtypeLike = dtype.dtype | type[complex]


class finfo:
    """The limits of a floating-point dtype, or of a complex one's parts."""

    __module__ = "c10lite"
    __slots__ = ("bits", "dtype", "eps", "max", "min", "resolution", "smallest_normal", "tiny")

    def __init__(self, type: _DtypeLike | None = None) -> None:
        limits = ffi.new("c10l_float_limits *")
        check(
            lib.c10l_finfo(
                lib.c10l_get_default_dtype() if type is None else dtype.dtype_code(type), limits
            )
        )
        described: dtype.dtype = dtype.BY_CODE[limits.dtype]
        self.bits: int = 8 * described.itemsize
        self.dtype: str = described._name
        self.eps: float = limits.eps
        self.max: float = limits.max
        self.min: float = limits.min
        self.resolution: float = limits.resolution
        self.smallest_normal: float = limits.smallest_normal
        self.tiny: float = limits.smallest_normal

    def __eq__(self, other: object) -> bool:
        return isinstance(other, finfo) and self.dtype == other.dtype

    def __hash__(self) -> int:
        return hash(self.dtype)

    def __repr__(self) -> str:
        fields = ("resolution", "min", "max", "eps", "smallest_normal", "tiny")
        numbers = ", ".join(f"{field}={getattr(self, field):g}" for field in fields)
        return f"finfo({numbers}, dtype={self.dtype})"


class iinfo:
    """The limits of an integer dtype."""

    __module__ = "c10lite"
    __slots__ = ("bits", "dtype", "max", "min")

    def __init__(self, type: _DtypeLike) -> None:
        limits, code = ffi.new("c10l_int_limits *"), dtype.dtype_code(type)
        check(lib.c10l_iinfo(code, limits))
        self.bits: int = 8 * dtype.BY_CODE[code].itemsize
        self.dtype: str = dtype.BY_CODE[code]._name
        self.max: int = limits.max
        self.min: int = limits.min

    def __eq__(self, other: object) -> bool:
        return isinstance(other, iinfo) and self.dtype == other.dtype

    def __hash__(self) -> int:
        return hash(self.dtype)

    def __repr__(self) -> str:
        return f"iinfo(min={self.min:g}, max={self.max:g}, dtype={self.dtype})"
