"""The older spelling of `amp.autocast("cpu")`."""

from ..._types.dtype import BY_NAME, dtype
from ...amp import autocast_mode

__all__ = ["autocast"]


class autocast(autocast_mode.autocast):
    def __init__(
        self, enabled: bool = True, dtype: dtype = BY_NAME["bfloat16"], cache_enabled: bool = True
    ) -> None:
        super().__init__("cpu", dtype, enabled, cache_enabled)
