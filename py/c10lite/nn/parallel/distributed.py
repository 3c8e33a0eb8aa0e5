"""Training one model on several ranks, each with a part of the batch."""

from __future__ import annotations

import zlib
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

from ... import _ops
from ... import distributed as dist
from ..._binding.arguments import DeviceLike
from ..._devices.device import device as Device
from ..._tensor.lists import tensor as make_tensor
from ..._tensor.tensor import Tensor
from ..._threads.blocks import Change, Step
from ..._threads.grad_mode import is_grad_enabled, no_grad
from ...utils._pytree import tree_map_only
from ..modules.module import Module
from ._reducer import Reducer, in_buckets

__all__ = ["DistributedDataParallel"]


def _input_device(module: Module, device_ids: Sequence[DeviceLike] | None) -> Device | None:
    if not device_ids:
        return None
    devices = {p.device for p in module.parameters()}
    if len(device_ids) == len(devices) == 1:
        [device], [named] = devices, device_ids
        named = Device(device.type, named) if isinstance(named, int) else Device(named)
        if device.type != "cpu" and named in (device, Device(device.type)):
            return device
    raise ValueError(
        f"DistributedDataParallel: device_ids must be None or name the one accelerator that has "
        f"the parameters, but it is {device_ids} and they are on {sorted(map(str, devices))}"
    )


class DistributedDataParallel(Module):
    """Gives all ranks rank 0's parameters and buffers, and averages the gradients in each backward.

    With `device_ids`, the inputs are moved to that device. A parameter that only some ranks have
    used gets the average, with zeros for the others, even without `find_unused_parameters`.
    `output_device` and the other hints change nothing.
    """

    # Older pickles lack these.
    device_ids: list[int | None] | None = None
    output_device: DeviceLike | None = None
    _input_device: Device | None = None

    def __init__(
        self,
        module: Module,
        device_ids: Sequence[DeviceLike] | None = None,
        output_device: DeviceLike | None = None,
        *,
        broadcast_buffers: bool = True,
        init_sync: bool = True,
        process_group: dist.ProcessGroup | None = None,
        bucket_cap_mb: float | None = None,
        find_unused_parameters: bool = False,
        gradient_as_bucket_view: bool = False,
        static_graph: bool = False,
    ) -> None:
        super().__init__()
        self.module = module
        self._input_device = _input_device(module, device_ids)
        if self._input_device is not None:
            self.device_ids, self.output_device = [self._input_device.index], output_device
        self.broadcast_buffers, self.process_group = broadcast_buffers, process_group
        self.find_unused_parameters, self.static_graph = find_unused_parameters, static_graph
        self.bucket_bytes_cap = (25 if bucket_cap_mb is None else bucket_cap_mb) * 2**20
        self.require_backward_grad_sync = True
        self._buffers_may_differ = False
        if init_sync:
            self._check_same_model()
            self._broadcast([*module.parameters(), *module.buffers()])
        self._trained = [p for p in module.parameters() if p.requires_grad]
        self._make_reducer()

    def _make_reducer(self) -> None:
        settings = self.process_group, self.bucket_bytes_cap, self.find_unused_parameters
        self._reducer = Reducer(self._trained, *settings)

    def _get_ddp_logging_data(self) -> dict[str, object]:
        """It keeps no statistics."""
        return {}

    def _check_same_model(self) -> None:
        tensors = [*self.module.parameters(), *self.module.buffers()]
        layout = repr([(tuple(x.shape), x.dtype, x.requires_grad) for x in tensors])
        own = make_tensor(zlib.crc32(layout.encode()), device="cpu")
        digests = own.new_empty(dist.get_world_size(self.process_group))
        dist.all_gather_into_tensor(digests, own, self.process_group)
        if others := (digests != digests[0]).nonzero().flatten().tolist():
            raise RuntimeError(
                f"DistributedDataParallel: the parameters or buffers of rank {others[0]} differ "
                "from those of rank 0 in number, shape, dtype or requires_grad"
            )

    @no_grad()
    def _broadcast(self, tensors: Iterable[Tensor]) -> None:
        for bucket in in_buckets(tensors, self.bucket_bytes_cap):
            flat = _ops.cat([x.reshape(-1) for x in bucket])
            dist.broadcast(flat, group=self.process_group, group_src=0)
            for x, part in zip(bucket, flat.split([x.numel() for x in bucket]), strict=True):
                # Through `data`, since an earlier forward pass may have saved it.
                x.data.copy_(part.view(x.shape))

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
            self._reducer.prepare(self.require_backward_grad_sync)
        if self._input_device is not None:
            move = partial(Tensor.to, device=self._input_device)
            args, kwargs = tree_map_only(Tensor, move, (args, kwargs))
        return self.module(*args, **kwargs)

    def __getstate__(self) -> dict[str, Any]:
        return {**super().__getstate__(), "process_group": None, "_reducer": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        self._make_reducer()
