"""Dtypes, layouts and dimensions for the tests of reductions."""

import itertools

import numpy as np

import c10lite as torch
from support import random_array

INTEGERS = [np.uint8, np.int8, np.int16, np.int32, np.int64]
FLOATS = [np.float16, np.float32, np.float64]
SHAPES = [(), (1,), (5000,), (3, 17), (300, 70), (1100, 3), (2, 1100), (4, 1, 19, 33), (2, 3, 2, 5)]
DIMS = [None, 0, -1, (0, 2)]
INF, NAN = float("inf"), float("nan")


def layouts(array):
    """The array, then views of it in another order, with gaps, and with a stride of 0."""
    tensor = torch.from_numpy(array)
    yield tensor, array
    if array.ndim:
        yield tensor.permute(list(range(array.ndim))[::-1]), array.T
        yield torch.from_numpy(array[..., ::2]), array[..., ::2]
        yield torch.from_numpy(array[:1]).expand(array.shape), array[[0] * len(array)]


def cases(dtype):
    for shape in SHAPES:
        for tensor, array in layouts(random_array(shape, dtype)):
            yield tensor, array, None
            for count in range(1, array.ndim + 1):
                for dims in itertools.combinations(range(array.ndim), count):
                    yield tensor, array, dims
