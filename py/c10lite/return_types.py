"""The named tuples that ops return, for annotations and isinstance."""

from . import _ops

max = _ops.max_dim_result
min = _ops.min_dim_result
sort = _ops.sort_result
topk = _ops.topk_result
