"""The older spelling of `amp.autocast("cpu")`, and of its decorators."""

from functools import partial

from ..._types.dtype import BY_NAME, dtype
from ...amp import autocast_mode

__all__ = ["autocast", "custom_bwd", "custom_fwd"]

custom_fwd = partial(autocast_mode.custom_fwd, device_type="cpu")
custom_bwd = partial(autocast_mode.custom_bwd, device_type="cpu")


class autocast(autocast_mode.autocast):
    def __init__(
        self, enabled: bool = True, dtype: dtype = BY_NAME["bfloat16"], cache_enabled: bool = True
    ) -> None:
        super().__init__("cpu", dtype, enabled, cache_enabled)
