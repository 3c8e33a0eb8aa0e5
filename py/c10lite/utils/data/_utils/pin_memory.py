"""Pinning the tensors of a batch."""

from functools import partial
from typing import Any

from .... import Tensor
from .collate import _map_items


def pin_memory(data: Any, device: Any = None) -> Any:
    """Pins tensors, also within containers, and calls any other object's own pin_memory."""
    if isinstance(data, Tensor):
        return data.pin_memory(device)
    if hasattr(data, "pin_memory"):
        return data.pin_memory()
    return _map_items(partial(pin_memory, device=device), data)
