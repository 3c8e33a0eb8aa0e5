"""The DataLoader, and its iterator in one process."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterable, Iterator
from itertools import repeat
from typing import Any, Generic, Self, TypeVar, cast

from ... import Generator, cuda
from ..._binding.late_import import import_late
from ._utils.collate import default_collate as default_collate
from ._utils.collate import default_convert as default_convert
from ._utils.fetch import _IterableDatasetFetcher, _MapDatasetFetcher
from ._utils.pin_memory import pin_memory
from ._utils.worker import get_worker_info as get_worker_info
from .dataset import Dataset as Dataset
from .dataset import IterableDataset as IterableDataset
from .sampler import BatchSampler as BatchSampler
from .sampler import RandomSampler as RandomSampler
from .sampler import Sampler as Sampler
from .sampler import SequentialSampler as SequentialSampler
from .sampler import _batch_count, _draw_seed

__all__ = ["DataLoader", "default_collate", "default_convert", "get_worker_info"]

_Sample = TypeVar("_Sample", covariant=True)
_collate_fn_t = Callable[[Any], Any]
_worker_init_fn_t = Callable[[int], None]

_PREFETCH = 2  # batches for each worker, by default
# These depend on each other, so none may change once the loader is made.
_FIXED = ("dataset", "batch_size", "sampler", "batch_sampler", "drop_last", "persistent_workers")


class _DatasetKind:
    Map = 0
    Iterable = 1

    @staticmethod
    def create_fetcher(kind: int, *arguments: Any) -> Any:
        fetcher = _MapDatasetFetcher if kind == _DatasetKind.Map else _IterableDatasetFetcher
        return fetcher(*arguments)


class _InfiniteConstantSampler(Sampler[None]):
    """For an iterable dataset, which has no indices."""

    def __iter__(self) -> Iterator[None]:
        return repeat(None)


def _refuse(is_wrong: object, reason: str) -> None:
    if is_wrong:
        raise ValueError(f"DataLoader: {reason}")


class DataLoader(Generic[_Sample]):
    """Iterates over a dataset in batches, which num_workers processes can make ahead of time."""

    __initialized = False

    def __init__(
        self,
        dataset: Dataset[_Sample],
        batch_size: int | None = 1,
        shuffle: bool | None = None,
        sampler: Iterable[Any] | None = None,
        batch_sampler: Iterable[list[Any]] | None = None,
        num_workers: int = 0,
        collate_fn: _collate_fn_t | None = None,
        pin_memory: bool = False,
        drop_last: bool = False,
        timeout: float = 0,
        worker_init_fn: _worker_init_fn_t | None = None,
        multiprocessing_context: Any = None,
        generator: Generator | None = None,
        *,
        prefetch_factor: int | None = None,
        persistent_workers: bool = False,
        pin_memory_device: str = "",
        in_order: bool = True,
    ) -> None:
        _refuse(num_workers < 0, f"num_workers must not be negative, but is {num_workers}")
        _refuse(timeout < 0, f"timeout must not be negative, but is {timeout}")
        _refuse(persistent_workers and not num_workers, "persistent_workers needs num_workers > 0")
        if prefetch_factor is not None:
            _refuse(not num_workers, "prefetch_factor needs num_workers > 0")
            _refuse(prefetch_factor < 1, f"prefetch_factor must be positive, not {prefetch_factor}")
        is_stream = isinstance(dataset, IterableDataset)
        orders = bool(shuffle) + (sampler is not None) + (batch_sampler is not None)
        _refuse(is_stream and orders, "an IterableDataset takes no shuffle, and no sampler")
        _refuse(orders > 1, "give only one of shuffle, sampler and batch_sampler")
        if batch_sampler is not None:
            _refuse(batch_size != 1 or drop_last, "batch_sampler excludes batch_size and drop_last")
            batch_size = None
        _refuse(batch_size is None and drop_last, "drop_last needs a batch_size")

        self.dataset = cast(Any, dataset)
        self.num_workers = num_workers
        self.prefetch_factor = prefetch_factor or (_PREFETCH if num_workers else None)
        self.pin_memory = pin_memory
        self.pin_memory_device = pin_memory_device
        self.timeout = timeout
        self.worker_init_fn = worker_init_fn
        self.multiprocessing_context = multiprocessing_context
        self.in_order = in_order
        self._dataset_kind = _DatasetKind.Iterable if is_stream else _DatasetKind.Map
        if is_stream:
            sampler = _InfiniteConstantSampler()
        elif shuffle:
            sampler = RandomSampler(self.dataset, generator=generator)
        elif sampler is None:
            sampler = SequentialSampler(self.dataset)
        if batch_size is not None:
            batch_sampler = BatchSampler(sampler, batch_size, drop_last)
        self.batch_size = batch_size
        self.drop_last = drop_last
        self.sampler = sampler
        self.batch_sampler = batch_sampler
        self.generator = generator
        if collate_fn is None:
            collate_fn = default_convert if batch_sampler is None else default_collate
        self.collate_fn = collate_fn
        self.persistent_workers = persistent_workers
        self.__initialized = True
        self._IterableDataset_len_called: int | None = None
        self._iterator: Any = None

    def __setattr__(self, attr: str, val: Any) -> None:
        _refuse(self.__initialized and attr in _FIXED, f"{attr} cannot change; make a new loader")
        super().__setattr__(attr, val)

    @property
    def multiprocessing_context(self) -> Any:
        """The context that starts the workers. The name of a start method can be assigned."""
        return self.__multiprocessing_context

    @multiprocessing_context.setter
    def multiprocessing_context(self, context: Any) -> None:
        if context is not None:
            _refuse(not self.num_workers, "multiprocessing_context needs num_workers > 0")
            standard = import_late("multiprocessing")
            if isinstance(context, str):
                methods = standard.get_all_start_methods()
                _refuse(context not in methods, f"the start method {context!r} is not in {methods}")
                context = standard.get_context(context)
            if not isinstance(context, standard.context.BaseContext):
                raise TypeError(f"DataLoader: {context!r} is no multiprocessing context")
        self.__multiprocessing_context = context

    @property
    def _auto_collation(self) -> bool:
        return self.batch_sampler is not None

    @property
    def _index_sampler(self) -> Any:
        return self.batch_sampler if self._auto_collation else self.sampler

    def _get_iterator(self) -> _BaseDataLoaderIter:
        if self.num_workers == 0:
            return _SingleProcessDataLoaderIter(self)
        return _MultiProcessingDataLoaderIter(self)

    def __iter__(self) -> _BaseDataLoaderIter:
        if not (self.persistent_workers and self.num_workers):
            return self._get_iterator()
        if self._iterator is None or not self._iterator._pool.is_usable:
            self._iterator = self._get_iterator()
        else:
            self._iterator._reset(self)
        return cast(_BaseDataLoaderIter, self._iterator)

    def __len__(self) -> int:
        """The number of batches. For an IterableDataset it is an estimate from its length."""
        if self._dataset_kind == _DatasetKind.Map:
            return len(self._index_sampler)
        samples = self._IterableDataset_len_called = len(self.dataset)
        return _batch_count(samples, self.batch_size or 1, self.drop_last)


def _pinning_device(loader: DataLoader[Any]) -> str | None:
    if not loader.pin_memory:
        return None
    if loader.pin_memory_device or cuda.is_available():
        return loader.pin_memory_device or "cuda"
    warnings.warn("DataLoader: pin_memory does nothing, as there is no accelerator", stacklevel=2)
    return None


class _BaseDataLoaderIter:
    """One pass over a loader. A subclass has _next_data."""

    def __init__(self, loader: DataLoader[Any]) -> None:
        self._dataset = loader.dataset
        self._index_sampler = loader._index_sampler
        self._num_workers = loader.num_workers
        self._pin_memory_device = _pinning_device(loader)
        self._fetcher_arguments = (
            loader._dataset_kind,
            loader.dataset,
            loader._auto_collation,
            loader.collate_fn,
            loader.drop_last,
        )
        _BaseDataLoaderIter._reset(self, loader)
        self._base_seed = _draw_seed(loader.generator)

    def _reset(self, loader: DataLoader[Any]) -> None:
        self._sampler_iter = iter(self._index_sampler)
        self._IterableDataset_len_called = loader._IterableDataset_len_called
        self._num_yielded = 0

    def _next_index(self) -> Any:
        return next(self._sampler_iter)

    def _next_data(self) -> Any:
        raise NotImplementedError

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Any:
        batch = self._next_data()
        self._num_yielded += 1
        if self._num_yielded - 1 == self._IterableDataset_len_called:
            warnings.warn(
                f"DataLoader: the dataset gives more than the {self._num_yielded - 1} samples of "
                "its len(). With workers, each must take its own share; see get_worker_info",
                stacklevel=2,
            )
        return pin_memory(batch, self._pin_memory_device) if self._pin_memory_device else batch

    def __len__(self) -> int:
        return len(self._index_sampler)

    def __getstate__(self) -> object:
        raise NotImplementedError("a DataLoader's iterator cannot be pickled or copied")


class _SingleProcessDataLoaderIter(_BaseDataLoaderIter):
    def __init__(self, loader: DataLoader[Any]) -> None:
        if loader.timeout:
            raise AssertionError("DataLoader: timeout needs num_workers > 0")
        super().__init__(loader)
        self._dataset_fetcher = _DatasetKind.create_fetcher(*self._fetcher_arguments)

    def _next_data(self) -> Any:
        return self._dataset_fetcher.fetch(self._next_index())


class _MultiProcessingDataLoaderIter(_BaseDataLoaderIter):
    def __init__(self, loader: DataLoader[Any]) -> None:
        super().__init__(loader)
        workers = import_late(f"{__package__}._utils.pool")  # with multiprocessing and NumPy
        job = workers.Job(
            self._fetcher_arguments, loader.worker_init_fn, loader.num_workers, self._base_seed
        )
        self._pool = workers.Pool(job, loader)
        self._workers = [worker.process for worker in self._pool.workers]
        self._pool.begin_epoch(self._sampler_iter, loader.prefetch_factor or _PREFETCH)

    def _reset(self, loader: DataLoader[Any]) -> None:
        super()._reset(loader)
        self._pool.begin_epoch(self._sampler_iter, loader.prefetch_factor or _PREFETCH)

    def _next_data(self) -> Any:
        return self._pool.next_batch()

    def _shutdown_workers(self) -> None:
        self._pool.stop()
