"""PyTorch's older interface to the profiler."""

from typing import Any

from .. import profiler
from ..profiler import EventList, ProfilerAction, ProfilerActivity, record_function

__all__ = ["EventList", "profile", "record_function"]


class profile(profiler.profile):
    """A profile with a switch, so that a program can keep its `with` block when it wants none."""

    def __init__(
        self,
        enabled: bool = True,
        *,
        use_cuda: bool = False,
        use_device: str | None = None,
        **options: Any,
    ) -> None:
        if not enabled:
            options = {"schedule": lambda step: ProfilerAction.NONE}
        elif use_cuda or use_device == "cuda":
            options["activities"] = [ProfilerActivity.CPU, ProfilerActivity.CUDA]
        super().__init__(**options)
        self.enabled = enabled

    @property
    def function_events(self) -> EventList:
        return self.events()

    @property
    def self_cpu_time_total(self) -> float:
        return self.key_averages().self_cpu_time_total

    def __str__(self) -> str:
        return self.events().table() if self._handle and not self._tokens else repr(self)
