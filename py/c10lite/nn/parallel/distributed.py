"""Training one model on several ranks, each with a part of the batch."""

from __future__ import annotations

import weakref
import zlib
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

from ... import _ops
from ... import distributed as dist
from ..._binding.native import checked, hold, lib, own
from ..._tensor.lists import tensor as make_tensor
from ..._tensor.tensor import Tensor
from ..._threads.blocks import Change, Step
from ..._threads.grad_mode import is_grad_enabled, no_grad
from ..modules.module import Module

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


def _after_backward(tensors: Iterable[Tensor], method: Callable[[], None]) -> None:
    """Calls the method after each backward that reaches any of them, while its object lives."""
    reference = weakref.WeakMethod(method)

    def run() -> None:
        if alive := reference():
            alive()

    context = hold(run)
    for x in tensors:
        arguments = lib.c10l_python_call, lib.c10l_retain(context), lib.c10l_release
        checked(own(lib.c10l_register_final_hook, x._handle, *arguments))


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
        self.find_unused_parameters, self.static_graph = find_unused_parameters, static_graph
        self.bucket_bytes_cap = (25 if bucket_cap_mb is None else bucket_cap_mb) * 2**20
        self.require_backward_grad_sync = True
        self._buffers_may_differ = self._is_syncing = False
        self._check_same_model()
        self._broadcast([*module.parameters(), *module.buffers()])
        self._trained = [p for p in module.parameters() if p.requires_grad]
        _after_backward(self._trained, self._average_gradients)

    def _get_ddp_logging_data(self) -> dict[str, object]:
        """It keeps no statistics."""
        return {}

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
        for bucket in _buckets(self._trained if self._is_syncing else [], self.bucket_bytes_cap):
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

    def no_sync(self) -> Change[None]:
        """After a forward pass in this block, gradients add up locally, until one outside it."""
        assign = partial(vars(self).__setitem__, "require_backward_grad_sync")

        def prepare() -> tuple[Step, Step]:
            return partial(assign, False), partial(assign, self.require_backward_grad_sync)

        return Change(prepare, None)

    def forward(self, *args: Any, **kwargs: Any) -> Any:
        if self.broadcast_buffers and self._buffers_may_differ:
            self._broadcast(self.module.buffers())
        self._buffers_may_differ = is_grad_enabled() and self.require_backward_grad_sync
        if is_grad_enabled():
            self._is_syncing = self.require_backward_grad_sync
        return self.module(*args, **kwargs)

    def __getstate__(self) -> dict[str, Any]:
        return {**super().__getstate__(), "process_group": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        _after_backward([p for p in self._trained if p.requires_grad], self._average_gradients)
