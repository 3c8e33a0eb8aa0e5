"""The older spelling of `amp.autocast("cuda")`, and of its decorators."""

from functools import partial

from ..._types.dtype import BY_NAME, dtype
from ...amp import autocast_mode

__all__ = ["autocast", "custom_bwd", "custom_fwd"]

custom_fwd = partial(autocast_mode.custom_fwd, device_type="cuda")
custom_bwd = partial(autocast_mode.custom_bwd, device_type="cuda")


class autocast(autocast_mode.autocast):
    def __init__(
        self, enabled: bool = True, dtype: dtype = BY_NAME["float16"], cache_enabled: bool = True
    ) -> None:
        super().__init__("cuda", dtype, enabled, cache_enabled)
