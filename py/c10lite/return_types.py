"""The named tuples that ops return, for annotations and isinstance."""

from . import _ops

__all__ = ["max", "min", "sort", "topk"]

max = _ops.max_dim_result
min = _ops.min_dim_result
sort = _ops.sort_result
topk = _ops.topk_result

for _name in __all__:
    _class = globals()[_name]
    _class.__module__ = __name__
    _class.__name__ = _class.__qualname__ = _name
