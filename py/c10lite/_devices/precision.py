"""PyTorch's settings that trade exactness for speed. They are kept, and no kernel needs them."""

import warnings

from .._threads.grad_mode import require_bool

__all__ = [
    "are_deterministic_algorithms_enabled",
    "get_deterministic_debug_mode",
    "get_float32_matmul_precision",
    "is_deterministic_algorithms_warn_only_enabled",
    "set_deterministic_debug_mode",
    "set_float32_matmul_precision",
    "use_deterministic_algorithms",
]

_DEBUG_MODES = ("default", "warn", "error")
_is_deterministic = _only_warns = False
_matmul_precision = "highest"


def use_deterministic_algorithms(mode: bool, *, warn_only: bool = False) -> None:
    """Every kernel is deterministic, whichever the mode."""
    global _is_deterministic, _only_warns
    _is_deterministic = require_bool("use_deterministic_algorithms", mode)
    _only_warns = bool(warn_only)


def are_deterministic_algorithms_enabled() -> bool:
    return _is_deterministic


def is_deterministic_algorithms_warn_only_enabled() -> bool:
    return _only_warns


def set_deterministic_debug_mode(debug_mode: int | str) -> None:
    """The same setting as 0 or "default", 1 or "warn", and 2 or "error"."""
    if debug_mode not in (*_DEBUG_MODES, 0, 1, 2):
        raise RuntimeError(f"the debug mode must be 0, 1, 2 or in {_DEBUG_MODES}: {debug_mode!r}")
    number = _DEBUG_MODES.index(debug_mode) if isinstance(debug_mode, str) else debug_mode
    use_deterministic_algorithms(number > 0, warn_only=number == 1)


def get_deterministic_debug_mode() -> int:
    return (1 if _only_warns else 2) if _is_deterministic else 0


def set_float32_matmul_precision(precision: str) -> None:
    """Products have the highest precision, whichever is allowed."""
    global _matmul_precision
    if precision in ("highest", "high", "medium"):
        _matmul_precision = precision
    else:
        message = f"the precision stays, since {precision!r} is not 'highest', 'high' or 'medium'"
        warnings.warn(message, stacklevel=2)


def get_float32_matmul_precision() -> str:
    return _matmul_precision
