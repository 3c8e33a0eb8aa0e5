import importlib
import sys
from collections import OrderedDict, UserDict, namedtuple

import numpy as np
import pytest

import c10lite as torch
from c10lite.utils import data
from c10lite.utils.data import DataLoader, default_collate, default_convert
from c10lite.utils.data._utils import collate

Point = namedtuple("Point", "x y")


class Stream(data.IterableDataset):
    """Its own iterator, which starts again in __iter__."""

    def __init__(self, count):
        self.count = count

    def __iter__(self):
        self.rest = iter(range(self.count))
        return self

    def __next__(self):
        return next(self.rest)

    def __len__(self):
        return self.count


def batches(*args, **options):
    return [batch.tolist() for batch in DataLoader(*args, **options)]


def test_datasets_join():
    joined = data.ConcatDataset([[0, 1], [], [2]]) + [3]  # noqa: RUF005
    assert (list(joined), joined[-1], len(joined)) == ([0, 1, 2, 3], 3, 4)
    assert list(Stream(2) + Stream(1)) == [0, 1, 0]
    assert data.StackDataset([1, 2], "ab")[1] == (2, "b")
    assert data.StackDataset(x=[1, 2], y="ab").__getitems__([1]) == [{"x": 2, "y": "b"}]


def test_random_split_is_a_partition():
    parts = data.random_split(range(11), [0.3, 0.3, 0.4])
    assert [len(part) for part in parts] == [4, 3, 4]
    assert sorted(x for part in parts for x in part) == list(range(11))


def test_a_batch_is_asked_for_at_once_also_through_a_subset():
    class Batched(data.Dataset):
        def __getitems__(self, indices):
            return [len(indices) * 100 + index for index in indices]

    assert batches(data.Subset(Batched(), [5, 6, 7]), 2) == [[205, 206], [107]]


def test_a_subset_with_its_own_getitem_is_followed():
    class Negated(data.Subset):
        def __getitem__(self, index):
            return -super().__getitem__(index)

    assert batches(Negated([1, 2, 3], [2, 0]), 2) == [[-3, -1]]


@pytest.mark.parametrize("wrap", [lambda x: x, lambda x: data.Subset(x, [3, -1, 0, 2])])
def test_gathered_rows_equal_collated_ones(wrap):
    features = torch.randn(3, 5, requires_grad=True)
    dataset = wrap(data.TensorDataset(features.T, torch.arange(5)))
    plain = DataLoader(dataset, 3, collate_fn=lambda samples: default_collate(samples))
    for got, expected in zip(DataLoader(dataset, 3), plain, strict=True):
        torch.testing.assert_close(got, expected)
        assert type(got) is list
        assert got[0].is_contiguous()
        assert got[0].requires_grad


def test_samplers():
    assert sorted(data.RandomSampler(range(3), num_samples=6)) == [0, 0, 1, 1, 2, 2]
    drawn = list(data.RandomSampler(range(3), True, 70))
    assert (len(drawn), set(drawn)) == (70, {0, 1, 2})
    assert sorted(data.SubsetRandomSampler([7, 3, 5])) == [3, 5, 7]
    assert list(data.WeightedRandomSampler([0, 2, 0], 3)) == [1, 1, 1]
    assert list(data.BatchSampler(range(5), 2, True)) == [[0, 1], [2, 3]]


def test_ranks_get_equal_shares_in_an_order_for_each_epoch():
    def shares(epoch=0, **options):
        samplers = [data.DistributedSampler(range(7), 3, rank, **options) for rank in range(3)]
        for sampler in samplers:
            sampler.set_epoch(epoch)
        return [list(sampler) for sampler in samplers]

    assert shares(shuffle=False) == [[0, 3, 6], [1, 4, 0], [2, 5, 1]]
    assert shares(shuffle=False, drop_last=True) == [[0, 3], [1, 4], [2, 5]]
    assert shares() == shares() != shares(epoch=1)
    assert {index for share in shares() for index in share} == set(range(7))


def test_a_seed_fixes_the_order_whatever_the_default_device():
    def order():
        torch.manual_seed(1)
        return list(DataLoader(range(20), None, shuffle=True))

    with torch.device("meta"):
        first = order()
    assert first == order() != sorted(first)


def test_collation_keeps_the_structure():
    sample = OrderedDict(p=Point(1, 0.5), t=(np.ones(2, "f"), "s"), u=UserDict(n=np.int8(3)))
    batch = default_collate([sample, sample])
    assert [type(x) for x in (batch, *batch.values())] == [OrderedDict, Point, list, UserDict]
    assert [x.dtype for x in batch["p"]] == [torch.int64, torch.float64]
    assert (batch["t"][0].shape, batch["t"][1]) == ((2, 2), ("s", "s"))
    assert batch["u"]["n"].dtype == torch.int8
    assert sample["u"]["n"] == 3
    converted = default_convert(sample)
    assert converted["p"] == (1, 0.5)
    assert converted["t"][0].tolist() == [1, 1]


def test_a_program_can_collate_its_own_types(monkeypatch):
    monkeypatch.setitem(collate.default_collate_fn_map, complex, lambda batch, **_: sum(batch))
    assert default_collate([[1j], [2j]]) == [3j]


def test_streams_are_batched():
    assert batches(Stream(5), 2) == [[0, 1], [2, 3], [4]]
    assert batches(Stream(5), 2, drop_last=True) == [[0, 1], [2, 3]]
    assert (len(DataLoader(Stream(5), 2)), list(DataLoader(Stream(2), None))) == (3, [0, 1])


def test_batches_are_pinned():
    loader = DataLoader([{"x": torch.ones(2)}], pin_memory=True, pin_memory_device="sim")
    assert next(iter(loader))["x"].is_pinned()


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda: DataLoader([1], shuffle=True, sampler=[0]), ValueError, "only one of"),
        (lambda: DataLoader([1], 2, batch_sampler=[[0]]), ValueError, "excludes"),
        (lambda: DataLoader([1], 0), ValueError, "batch_size must be a positive"),
        (lambda: DataLoader([1], prefetch_factor=2), ValueError, "needs num_workers"),
        (lambda: DataLoader([1], num_workers=1, multiprocessing_context="x"), ValueError, "start"),
        (lambda: DataLoader(Stream(1), shuffle=True), ValueError, "IterableDataset"),
        (lambda: setattr(DataLoader([1]), "batch_size", 2), ValueError, "cannot change"),
        (lambda: data.TensorDataset(torch.ones(1), torch.ones(2)), AssertionError, "differ"),
        (lambda: data.random_split(range(3), [4, -1]), ValueError, "do not split"),
        (lambda: data.DistributedSampler([1], 1, 1), ValueError, "no rank 1"),
        (lambda: default_collate([[1], [1, 2]]), RuntimeError, "differ in length"),
        (lambda: default_collate([None]), TypeError, "NoneType"),
        (lambda: default_collate([np.array(["a"])]), TypeError, "<U1"),
    ],
)
def test_mistakes_are_named(call, error, cause):
    with pytest.raises(error, match=cause):
        call()


def test_without_tensorboard_its_module_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "tensorboard", None)
    monkeypatch.delitem(sys.modules, "c10lite.utils.tensorboard", raising=False)
    with pytest.raises(ImportError, match="pip install tensorboard"):
        importlib.import_module("c10lite.utils.tensorboard")
