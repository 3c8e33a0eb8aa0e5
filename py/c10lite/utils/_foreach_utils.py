"""What other libraries' optimizers use to prepare the lists for the `_foreach_*` functions."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any


def _group_tensors_by_device_and_dtype(
    tensorlistlist: Sequence[Sequence[Any]], with_indices: bool = False
) -> dict[Any, tuple[list[list[Any]], list[int]]]:
    """Splits lists that run in step, by the first one's tensors. An empty list stays empty."""
    groups: dict[Any, list[int]] = {}
    for i, tensor in enumerate(tensorlistlist[0]):
        groups.setdefault((tensor.device, tensor.dtype), []).append(i)
    return {
        key: (
            [[tensors[i] for i in indices] if tensors else [] for tensors in tensorlistlist],
            indices if with_indices else [],
        )
        for key, indices in groups.items()
    }
