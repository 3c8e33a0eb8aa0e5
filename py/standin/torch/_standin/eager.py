"""Private helpers of PyTorch that libraries call on tensors, modules and devices."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import c10lite
from c10lite._binding import handles


@contextmanager
def patch(*settings: Any, **more_settings: Any) -> Iterator[None]:
    """A block or a decorator for the compiler's settings, which mean nothing to eager code."""
    yield


def is_alias_of(first: Any, second: Any) -> bool:
    places = [(x.device, x.untyped_storage().data_ptr()) for x in (first, second)]
    return first is second or (places[0] == places[1] and places[0][1] != 0)


def flatten_dense_tensors(tensors: Any) -> Any:
    """A view, if there is one tensor and it is contiguous."""
    flat = [tensor.contiguous().view(-1) for tensor in tensors]
    return flat[0] if len(flat) == 1 else c10lite.cat(flat)


def unflatten_dense_tensors(flat: Any, tensors: Any) -> tuple[Any, ...]:
    parts, start = [], 0
    for tensor in tensors:
        parts.append(flat.narrow(0, start, tensor.numel()).view(tensor.shape))
        start += tensor.numel()
    return tuple(parts)


def swap_tensor(module: Any, name: str, tensor: Any) -> Any:
    """Gives the old one. A parameter's place takes any tensor."""
    old = getattr(module, name)
    for table in (module._parameters, module._buffers):
        if name in table:
            table[name] = tensor
            return old
    setattr(module, name, tensor)
    return old


def available_device_type() -> str | None:
    return "cuda" if c10lite.cuda.is_available() else None


def dispatch_modes() -> list[Any]:
    """Those of all threads, innermost last."""
    references: list[Any] = [*handles._live_modes.copy().values()]
    return [handler.__self__ for each in references if (handler := each()) is not None]
