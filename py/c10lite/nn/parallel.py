"""Training one model on several ranks, each with a part of the batch."""

from __future__ import annotations

import contextlib
import copy
import dataclasses
import weakref
import zlib
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from .. import _ops
from .. import distributed as dist
from .._grad_mode import is_grad_enabled, no_grad
from .._lists import tensor as make_tensor
from .._tensor import Tensor
from ..autograd.function import Function
from .modules import Module

__all__ = ["DistributedDataParallel"]


def _buckets(tensors: Iterable[Tensor], capacity: float) -> Iterator[list[Tensor]]:
    """Runs of one dtype and device, each of at most `capacity` bytes or of one tensor."""
    bucket: list[Tensor] = []
    size = 0
    for x in sorted(tensors, key=lambda x: str(x.dtype)):
        nbytes = x.numel() * x.element_size()
        is_alike = not bucket or (x.dtype, x.device) == (bucket[0].dtype, bucket[0].device)
        if bucket and (size + nbytes > capacity or not is_alike):
            yield bucket
            bucket, size = [], 0
        bucket.append(x)
        size += nbytes
    if bucket:
        yield bucket


def _map_tensors(function: Callable[[Tensor], Tensor], value: Any) -> Any:
    """The same nest of lists, tuples, dicts and dataclasses, with each tensor replaced."""
    if isinstance(value, Tensor):
        return function(value)
    if isinstance(value, list | tuple):
        items = [_map_tensors(function, item) for item in value]
        if all(new is old for new, old in zip(items, value, strict=True)):
            return value
        return type(value)(*items) if hasattr(value, "_fields") else type(value)(items)
    if isinstance(value, dict):
        mapped = copy.copy(value)
        for key, item in value.items():
            mapped[key] = _map_tensors(function, item)
        return mapped
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        record = copy.copy(value)
        for field in dataclasses.fields(value):
            item = _map_tensors(function, getattr(value, field.name))
            object.__setattr__(record, field.name, item)
        return record
    return value


class _AfterBackward(Function):
    """Backward runs nodes from the newest to the oldest, so this one, which is made before any
    forward pass, comes when the parameters have their gradients."""

    @staticmethod
    def forward(ctx: Any, anchor: Tensor, action: Callable[[], Callable[[], None] | None]) -> Any:
        ctx.action = action
        return anchor.clone()

    @staticmethod
    def backward(ctx: Any, *grad_outputs: Any) -> Any:
        if action := ctx.action():
            action()
        return None, None


class _Tie(Function):
    """A copy of a tensor, whose backward also reaches a token."""

    @staticmethod
    def forward(ctx: Any, x: Tensor, token: Tensor) -> Any:
        return x.clone()

    @staticmethod
    def backward(ctx: Any, *grad_outputs: Any) -> Any:
        return grad_outputs[0], _ops.zeros(())


class DistributedDataParallel(Module):
    """Gives all ranks rank 0's parameters and buffers, and averages the gradients in each backward.

    A parameter that only some ranks have used gets the average, with zeros for the others. So
    `find_unused_parameters` and the other hints change nothing.
    """

    def __init__(
        self,
        module: Module,
        device_ids: object = None,
        output_device: object = None,
        *,
        broadcast_buffers: bool = True,
        process_group: dist.ProcessGroup | None = None,
        bucket_cap_mb: float | None = None,
        find_unused_parameters: bool = False,
        gradient_as_bucket_view: bool = False,
        static_graph: bool = False,
    ) -> None:
        super().__init__()
        if device_ids is not None or output_device is not None:
            raise NotImplementedError("device_ids is not supported; move the inputs yourself")
        self.module = module
        self.broadcast_buffers, self.process_group = broadcast_buffers, process_group
        self.bucket_bytes_cap = (25 if bucket_cap_mb is None else bucket_cap_mb) * 2**20
        self.require_backward_grad_sync = True
        self._buffers_may_differ = False
        self._check_same_model()
        self._broadcast([*module.parameters(), *module.buffers()])
        self._token: Tensor | None = None

    def _check_same_model(self) -> None:
        tensors = [*self.module.parameters(), *self.module.buffers()]
        layout = repr([(tuple(x.shape), x.dtype, x.requires_grad) for x in tensors])
        digests = _ops.empty(dist.get_world_size(self.process_group), dtype=make_tensor(0).dtype)
        own = make_tensor(zlib.crc32(layout.encode()))
        dist.all_gather_into_tensor(digests, own, self.process_group)
        if others := (digests != digests[0]).nonzero().flatten().tolist():
            raise RuntimeError(
                f"DistributedDataParallel: the parameters or buffers of rank {others[0]} differ "
                "from those of rank 0 in number, shape, dtype or requires_grad"
            )

    @no_grad()
    def _broadcast(self, tensors: Iterable[Tensor]) -> None:
        for bucket in _buckets(tensors, self.bucket_bytes_cap):
            flat = _ops.cat([x.reshape(-1) for x in bucket])
            dist.broadcast(flat, 0, self.process_group)
            for x, part in zip(bucket, flat.split([x.numel() for x in bucket]), strict=True):
                # Through `data`, since an earlier forward pass may have saved it.
                x.data.copy_(part.view(x.shape))

    @no_grad()
    def _average_gradients(self) -> None:
        trained = (p for p in self.module.parameters() if p.requires_grad)
        for bucket in _buckets(trained, self.bucket_bytes_cap):
            grads = [p.grad for p in bucket]
            parts = [
                p.new_zeros(p.numel()) if grad is None else grad.reshape(-1)
                for p, grad in zip(bucket, grads, strict=True)
            ]
            flat = _ops.cat([*parts, bucket[0].new_tensor([grad is not None for grad in grads])])
            dist.all_reduce(flat, dist.ReduceOp.AVG, self.process_group)
            *means, uses = flat.split([p.numel() for p in bucket] + [len(bucket)])
            for p, grad, mean, is_used in zip(bucket, grads, means, uses.tolist(), strict=True):
                if grad is not None:
                    grad.copy_(mean.view(p.shape))
                elif is_used:
                    p.grad = _ops.empty_like(p).copy_(mean.view(p.shape))

    @contextlib.contextmanager
    def no_sync(self) -> Iterator[None]:
        """Gradients of the forward passes in this block add up locally, until one outside it."""
        before, self.require_backward_grad_sync = self.require_backward_grad_sync, False
        try:
            yield
        finally:
            self.require_backward_grad_sync = before

    def forward(self, *args: Any, **kwargs: Any) -> Any:
        if self.broadcast_buffers and self._buffers_may_differ:
            self._broadcast(self.module.buffers())
        self._buffers_may_differ = is_grad_enabled() and self.require_backward_grad_sync
        if self._token is None and is_grad_enabled():
            anchor = _ops.zeros((), requires_grad=True)
            self._token = _AfterBackward.apply(anchor, weakref.WeakMethod(self._average_gradients))
        output = self.module(*args, **kwargs)
        if not self._buffers_may_differ:
            return output
        return _map_tensors(lambda x: _Tie.apply(x, self._token) if x.requires_grad else x, output)

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_token": None, "process_group": None}
