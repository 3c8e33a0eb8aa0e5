"""The reduction of a loss: as a name, as ATen's number, and as the two flags that came first."""

import warnings

_NAMES = ("none", "mean", "sum")


def code_for(loss: str, reduction: str) -> int:
    if reduction not in _NAMES:
        raise ValueError(f"{loss}: reduction must be 'none', 'mean' or 'sum', but is {reduction!r}")
    return _NAMES.index(reduction)


def get_enum(reduction: str) -> int:
    return code_for("get_enum", "mean" if reduction == "elementwise_mean" else reduction)


def legacy_get_string(
    size_average: bool | None, reduce: bool | None, emit_warning: bool = True
) -> str:
    """A flag of None counts as true."""
    if reduce is None or reduce:
        reduction = "mean" if size_average is None or size_average else "sum"
    else:
        reduction = "none"
    if emit_warning:
        message = f"size_average and reduce are deprecated; pass reduction={reduction!r}"
        warnings.warn(message, stacklevel=4)
    return reduction


def legacy_get_enum(
    size_average: bool | None, reduce: bool | None, emit_warning: bool = True
) -> int:
    return get_enum(legacy_get_string(size_average, reduce, emit_warning))
