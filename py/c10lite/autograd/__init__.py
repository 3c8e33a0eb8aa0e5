"""Automatic differentiation. docs/autograd.md is the guide."""

from typing import TYPE_CHECKING

from .._binding.late_import import import_late as _import_late
from .._tensor.graph import Node, backward, grad
from .._tensor.legacy import Variable
from .._threads.grad_mode import (
    _force_original_view_tracking as _force_original_view_tracking,
)
from .._threads.grad_mode import (
    enable_grad,
    enforce_grad_layout_policy,
    inference_mode,
    is_forward_grad_enabled,
    is_multithreading_enabled,
    is_view_replay_enabled,
    no_grad,
    set_forward_grad_enabled,
    set_grad_enabled,
    set_multithreading_enabled,
)
from . import anomaly_mode, forward_ad, function, graph
from ._gradcheck import GradcheckError, gradcheck, gradgradcheck
from .anomaly_mode import detect_anomaly, set_detect_anomaly
from .function import Function

__all__ = [
    "Function",
    "GradcheckError",
    "Node",
    "Variable",
    "anomaly_mode",
    "backward",
    "detect_anomaly",
    "enable_grad",
    "enforce_grad_layout_policy",
    "forward_ad",
    "function",
    "grad",
    "gradcheck",
    "gradgradcheck",
    "graph",
    "inference_mode",
    "is_forward_grad_enabled",
    "is_multithreading_enabled",
    "is_view_replay_enabled",
    "no_grad",
    "set_detect_anomaly",
    "set_forward_grad_enabled",
    "set_grad_enabled",
    "set_multithreading_enabled",
]

if TYPE_CHECKING:
    from . import functional as functional
    from . import profiler as profiler
else:

    def __getattr__(name: str) -> object:
        if name not in ("functional", "profiler"):
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return _import_late(f"{__name__}.{name}")
