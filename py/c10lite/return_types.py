"""The named tuples that ops return, under the ops' names, for annotations and isinstance."""

from typing import Any

from . import _ops
from ._binding.late_import import import_late as _import_late
from ._binding.publish import RESULT_TYPES as _RESULT_TYPES

max = _ops.max_dim_result
min = _ops.min_dim_result
topk = _ops.topk_result


def __getattr__(name: str) -> Any:
    if name == "__all__":
        return __dir__()
    if name.startswith("__") or name not in __dir__():
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return _RESULT_TYPES[name]


def __dir__() -> list[str]:
    _import_late("c10lite._more_ops")
    return [*_RESULT_TYPES]
