"""Running ops on the CPU for a back end that has no kernel for them."""

from __future__ import annotations

from functools import partial
from typing import Any

from .._binding.native import check, ffi, lib
from .keys import key_number
from .operators import OpOverload, all_overloads

_POLICIES = {
    None: lib.C10L_FALLBACK_DEFAULT,
    "allow": lib.C10L_FALLBACK_ALLOW,
    "warn": lib.C10L_FALLBACK_WARN,
    "error": lib.C10L_FALLBACK_ERROR,
}


def cpu_fallback(
    op: OpOverload,
    args: tuple[Any, ...],
    kwargs: dict[str, Any] | None = None,
    *,
    error_on_views: bool = False,
    cpu_key: str = "CPU",
    keep_symbols: bool = False,
) -> Any:
    """For a device's kernel or fallback: runs the op on CPU copies, and copies its writes back.

    The call on the CPU gets numbers for SymInts, unless `keep_symbols` is true.
    """
    if not isinstance(op, OpOverload):
        raise TypeError(f"cpu_fallback: expected one overload of an op, not {op!r}")
    fields = [ffi.sizeof("c10l_fallback_options"), bool(error_on_views), key_number(cpu_key)]
    options = ffi.new("c10l_fallback_options *", fields)
    values = op._bind(args, kwargs or {})
    fall_back = lib.c10l_cpu_fallback_symint if keep_symbols else lib.c10l_cpu_fallback
    return op._results_of(partial(fall_back, options, op._handle, 0, values[0]))


def set_fallback_policy(policy: str | None) -> None:
    """Takes "allow", "warn" once for each op, or "error". None leaves it to each back end."""
    if policy not in _POLICIES:
        raise ValueError(f"set_fallback_policy: expected one of {list(_POLICIES)}, not {policy!r}")
    check(lib.c10l_set_fallback_policy(_POLICIES[policy]))


def get_fallback_policy() -> str | None:
    return next(name for name, code in _POLICIES.items() if code == lib.c10l_get_fallback_policy())


def fallback_counts() -> dict[str, int]:
    """How often each op has fallen back, the most frequent first."""
    counts = [(op.name(), lib.c10l_fallback_count(op._handle)) for op in all_overloads()]
    return {name: count for name, count in sorted(counts, key=lambda item: -item[1]) if count}


def reset_fallback_counts() -> None:
    lib.c10l_reset_fallback_counts()
