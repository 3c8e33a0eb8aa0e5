"""The sampler that deals a dataset out among the ranks."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import cycle, islice
from typing import Any, TypeVar

from ... import Generator
from ..._binding.late_import import import_late
from .sampler import Sampler, _batch_count, _permutation

_Index = TypeVar("_Index", covariant=True)


class DistributedSampler(Sampler[_Index]):
    """Gives each rank as many indices. Some repeat to make that so, or with drop_last are left out.

    Call set_epoch before each epoch, or all epochs have one order.
    """

    def __init__(
        self,
        dataset: Any,
        num_replicas: int | None = None,
        rank: int | None = None,
        shuffle: bool = True,
        seed: int = 0,
        drop_last: bool = False,
    ) -> None:
        if num_replicas is None:
            num_replicas = import_late("c10lite.distributed").get_world_size()
        if rank is None:
            rank = import_late("c10lite.distributed").get_rank()
        if not 0 <= rank < num_replicas:
            raise ValueError(f"DistributedSampler: there is no rank {rank} among {num_replicas}")
        self.dataset = dataset
        self.num_replicas = num_replicas
        self.rank = rank
        self.epoch = 0
        self.drop_last = drop_last
        self.num_samples = _batch_count(len(dataset), num_replicas, drop_last)
        self.total_size = self.num_samples * num_replicas
        self.shuffle = shuffle
        self.seed = seed

    def __iter__(self) -> Iterator[_Index]:
        order: Any = range(len(self.dataset))
        if self.shuffle:
            order = _permutation(len(order), Generator().manual_seed(self.seed + self.epoch))
        return islice(cycle(order), self.rank, self.total_size, self.num_replicas)

    def __len__(self) -> int:
        return self.num_samples

    def set_epoch(self, epoch: int) -> None:
        self.epoch = epoch
