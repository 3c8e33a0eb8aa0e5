"""DataParallel, for one device or none."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ... import accelerator
from ..._binding.arguments import DeviceLike
from ..._devices.device import device as Device
from ..._tensor.tensor import Tensor
from ..modules.module import Module

__all__ = ["DataParallel"]


def _moved(value: Any, device: Device) -> Any:
    if isinstance(value, dict):
        return type(value)([(key, _moved(item, device)) for key, item in value.items()])
    if isinstance(value, (list, tuple)):
        return getattr(value, "_make", type(value))([_moved(item, device) for item in value])
    return value.to(device) if isinstance(value, Tensor) else value


class DataParallel(Module):
    """Calls `module`, with its inputs moved to the accelerator if there is one.

    It uses one device. For several, start a rank for each, and use DistributedDataParallel.
    """

    def __init__(
        self,
        module: Module,
        device_ids: Sequence[DeviceLike] | None = None,
        output_device: DeviceLike | None = None,
        dim: int = 0,
    ) -> None:
        super().__init__()
        self.module, self.dim = module, dim
        self.device_ids: list[int] = []
        if not accelerator.is_available():
            return
        if device_ids is not None and len(device_ids) != 1:
            raise NotImplementedError(
                f"DataParallel takes one device, not {len(device_ids)}; use DistributedDataParallel"
            )
        self.src_device_obj = Device(device_ids[0] if device_ids else 0)
        self.device_ids = [self.src_device_obj.index or 0]
        self.output_device = self.device_ids[0] if output_device is None else output_device
        module.to(self.src_device_obj)

    def forward(self, /, *inputs: Any, **kwargs: Any) -> Any:
        if self.device_ids:
            inputs, kwargs = _moved((inputs, kwargs), self.src_device_obj)
        return self.module(*inputs, **kwargs)
