"""Making one batch, in the loader's own process or in a worker."""

from __future__ import annotations

from collections.abc import Callable
from itertools import repeat
from typing import Any

from .... import Tensor, tensor
from ..dataset import Subset, TensorDataset, _samples_at
from .collate import _BUILT_IN, default_collate, default_collate_fn_map


def _gather_rows(dataset: Any, indices: Any) -> list[Tensor] | None:
    """What collating the samples of a TensorDataset would give, by one op for each tensor.

    It is None for any other dataset, and wherever code of the program's could tell the difference.
    """
    if type(dataset) is Subset:
        inner = dataset.dataset
        if type(inner) is Subset or type(inner) is TensorDataset:
            return _gather_rows(inner, [dataset.indices[index] for index in indices])
    if type(dataset) is not TensorDataset or default_collate_fn_map != _BUILT_IN:
        return None
    if type(indices) is not list or set(map(type, indices)) != {int}:
        return None
    if any(type(source) is not Tensor for source in dataset.tensors):
        return None
    rows = tensor(indices, device="cpu")
    return [source[rows].contiguous() for source in dataset.tensors]


class _BaseDatasetFetcher:
    def __init__(
        self, dataset: Any, auto_collation: bool, collate_fn: Callable[[Any], Any], drop_last: bool
    ) -> None:
        self.dataset = dataset
        self.auto_collation = auto_collation
        self.collate_fn = collate_fn
        self.drop_last = drop_last


class _MapDatasetFetcher(_BaseDatasetFetcher):
    def fetch(self, possibly_batched_index: Any) -> Any:
        index = possibly_batched_index
        if not self.auto_collation:
            return self.collate_fn(self.dataset[index])
        if self.collate_fn is default_collate and (batch := _gather_rows(self.dataset, index)):
            return batch
        return self.collate_fn(_samples_at(self.dataset, index))


class _IterableDatasetFetcher(_BaseDatasetFetcher):
    def __init__(self, dataset: Any, *arguments: Any) -> None:
        super().__init__(dataset, *arguments)
        self.dataset_iter = iter(dataset)
        self.ended = False

    def fetch(self, possibly_batched_index: Any) -> Any:
        """Only the number of indices counts. Raises StopIteration at the end of the stream."""
        if self.ended:
            raise StopIteration
        if not self.auto_collation:
            return self.collate_fn(next(self.dataset_iter))
        # Only next() is called: a dataset that is its own iterator may start again in __iter__.
        wanted = len(possibly_batched_index)
        samples = list(map(next, repeat(self.dataset_iter, wanted)))
        self.ended = len(samples) < wanted
        if not samples or (self.ended and self.drop_last):
            raise StopIteration
        return self.collate_fn(samples)
