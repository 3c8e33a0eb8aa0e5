"""Training one model on several ranks, each with a part of the batch."""

from __future__ import annotations

import zlib
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any, NoReturn

from ... import _ops
from ... import distributed as dist
from ..._binding.arguments import DeviceLike
from ..._devices.device import device as Device
from ..._tensor.lists import tensor as make_tensor
from ..._tensor.tensor import Tensor
from ..._threads.blocks import Change, Step
from ..._threads.grad_mode import is_grad_enabled, no_grad
from ...utils._pytree import tree_map_only
from ..modules.batchnorm import SyncBatchNorm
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
    `static_graph` promises that all ranks use the same ones. The other hints change nothing.
    """

    # Older pickles lack these.
    device_ids: list[int | None] | None = None
    output_device: DeviceLike | None = None
    dim = 0
    find_unused_parameters = static_graph = False
    parameters_to_ignore: frozenset[str] = frozenset()
    _input_device: Device | None = None

    def __init__(
        self,
        module: Module,
        device_ids: Sequence[DeviceLike] | None = None,
        output_device: DeviceLike | None = None,
        dim: int = 0,
        broadcast_buffers: bool = True,
        init_sync: bool = True,
        process_group: dist.ProcessGroup | None = None,
        bucket_cap_mb: float | None = None,
        find_unused_parameters: bool = False,
        check_reduction: bool = False,
        gradient_as_bucket_view: bool = False,
        static_graph: bool = False,
    ) -> None:
        super().__init__()
        self.module, self.dim = module, dim
        ignored = getattr(module, "_ddp_params_and_buffers_to_ignore", ())
        self.parameters_to_ignore = frozenset(ignored)
        self._input_device = _input_device(module, device_ids)
        if self._input_device is not None:
            self.device_ids = [self._input_device.index]
            self.output_device = self.device_ids[0] if output_device is None else output_device
        self.broadcast_buffers, self.process_group = broadcast_buffers, process_group
        self.find_unused_parameters, self.static_graph = find_unused_parameters, static_graph
        self.bucket_bytes_cap = (25 if bucket_cap_mb is None else bucket_cap_mb) * 2**20
        self.require_backward_grad_sync = True
        self._buffers_may_differ = False
        parameters = self._shared(module.named_parameters())
        self.device = parameters[0].device if parameters else Device("cpu")
        self.device_type = self.device.type
        if init_sync:
            tensors = parameters + self._shared(module.named_buffers())
            self._check_same_model(tensors)
            self._broadcast(tensors)
        self._trained = [p for p in parameters if p.requires_grad]
        self._make_reducer()

    def _make_reducer(self) -> None:
        settings = self.process_group, self.bucket_bytes_cap, self.static_graph
        syncs = any(isinstance(x, SyncBatchNorm) for x in self.module.modules())
        self._reducer = Reducer(self._trained, *settings, syncs and self.find_unused_parameters)

    def _shared(self, tensors: Iterable[tuple[str, Tensor]]) -> list[Tensor]:
        return [x for name, x in tensors if name not in self.parameters_to_ignore]

    @staticmethod
    def _set_params_and_buffers_to_ignore_for_model(
        module: Module, params_and_buffers_to_ignore: Iterable[str]
    ) -> None:
        """Before it is wrapped, names the tensors of which each rank keeps its own."""
        module._ddp_params_and_buffers_to_ignore = list(params_and_buffers_to_ignore)

    def _set_static_graph(self) -> None:
        self.static_graph = self._reducer.is_static = True

    def join(self, *args: object, **kwargs: object) -> NoReturn:
        raise NotImplementedError(
            "DistributedDataParallel has no join; give all ranks the same number of batches, as "
            "DistributedSampler does"
        )

    def register_comm_hook(self, state: object, hook: object) -> NoReturn:
        raise NotImplementedError("DistributedDataParallel has no communication hooks")

    def _get_ddp_logging_data(self) -> dict[str, object]:
        """It keeps no statistics."""
        return {}

    def _check_same_model(self, tensors: Iterable[Tensor]) -> None:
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
            self._broadcast(self._shared(self.module.named_buffers()))
        self._buffers_may_differ = is_grad_enabled() and self.require_backward_grad_sync
        if is_grad_enabled():
            self._reducer.prepare(self.require_backward_grad_sync)
        if self._input_device is not None:
            move = partial(Tensor.to, device=self._input_device)
            args, kwargs = tree_map_only(Tensor, move, (args, kwargs))
        return self.module(*args, **kwargs)

    def __getstate__(self) -> dict[str, Any]:
        if dist.is_initialized() and self.process_group not in (None, dist.group.WORLD):
            raise RuntimeError(
                "DistributedDataParallel: only one of the default process group can be copied or "
                "pickled; take its `module`"
            )
        return {**super().__getstate__(), "process_group": None, "_reducer": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        self._make_reducer()
