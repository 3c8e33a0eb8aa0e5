"""The older spelling of `amp.GradScaler("cpu")`."""

from typing import Any

from ...amp import grad_scaler
from ...amp.grad_scaler import OptState as OptState

__all__ = ["GradScaler"]


class GradScaler(grad_scaler.GradScaler):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__("cpu", *args, **kwargs)
