"""The small values that describe a tensor: dtypes, sizes, options and generators."""
