"""What a worker process knows of itself."""

from __future__ import annotations

from typing import Any, NamedTuple


class WorkerInfo(NamedTuple):
    id: int
    num_workers: int
    seed: int
    dataset: Any  # this process's copy


_worker_info: WorkerInfo | None = None


def _generate_state(base_seed: int, worker_id: int) -> list[int]:
    """NumPy's seed. It is hashed, or NumPy would give the same numbers as `random`."""
    import numpy.random  # slow to import

    high, low = divmod(base_seed, 2**32)
    return list(map(int, numpy.random.SeedSequence([worker_id, low, high, 0]).generate_state(4)))


def get_worker_info() -> WorkerInfo | None:
    """In a worker of a DataLoader: its id, num_workers, seed and dataset. Elsewhere None."""
    return _worker_info
