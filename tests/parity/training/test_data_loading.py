"""Collation and the order of batches, beside PyTorch's."""

from collections import OrderedDict, defaultdict, deque, namedtuple
from collections.abc import Mapping, Sequence
from types import MappingProxyType

import numpy as np
import pytest
import torch

import c10lite

Point = namedtuple("Point", "x y")
SAMPLES = [
    [1, 2.5],
    [2.5, 1],
    [True, False],
    [("a", b"b"), ("c", b"d")],
    [np.float16(1), np.float16(2)],
    [np.int64(1), 2.5],
    [np.bool_(True)],
    [np.str_("a")],
    [np.array(1), np.array(2)],
    [np.eye(2, 3, order="F"), np.ones((2, 3))],
    [np.ones(2, np.int64), np.ones(2, np.float32)],
    [np.ones(5000, np.int32)] * 2,
    [range(2), range(1, 3)],
    [deque([1, 2])] * 2,
    [Point(1, [np.ones(1), ()])] * 2,
    [OrderedDict(a=defaultdict(int, b=1), c=MappingProxyType({"d": 0.5}))] * 2,
]


def described(value):
    if isinstance(value, torch.Tensor | c10lite.Tensor):
        return str(value.dtype).partition(".")[2], value.stride(), value.tolist()
    if isinstance(value, Mapping):
        return type(value), {key: described(item) for key, item in value.items()}
    if isinstance(value, Sequence) and not isinstance(value, str | bytes):
        return type(value), [described(item) for item in value]
    return value


@pytest.mark.parametrize("function", ["default_collate", "default_convert"])
@pytest.mark.parametrize("samples", SAMPLES, ids=range(len(SAMPLES)))
def test_samples_become_the_same_batch(samples, function):
    ours, theirs = [getattr(x.utils.data, function)(samples) for x in (c10lite, torch)]
    assert described(ours) == described(theirs)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning", "ignore:This DataLoader will")
def test_uneven_streams_interleave_in_the_same_order():
    def batches(data):
        class Stream(data.IterableDataset):
            def __iter__(self):
                worker = data.get_worker_info().id
                return iter(range(100 * worker, 100 * worker + (3, 11, 6)[worker]))

        return list(data.DataLoader(Stream(), 2, num_workers=3, multiprocessing_context="fork"))

    assert described(batches(c10lite.utils.data)) == described(batches(torch.utils.data))
