"""What the tests of indexing share."""

import numpy as np


def indices(shape, limit, dtype=np.int64):
    return np.random.default_rng(2).integers(0, limit, shape).astype(dtype)


def places(index, dim):
    """The key of the elements that gather reads."""
    key = list(np.indices(index.shape))
    key[dim] = index
    return tuple(key)
