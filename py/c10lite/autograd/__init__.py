"""The calling thread's autograd flags."""

from .._grad_mode import (
    enable_grad,
    inference_mode,
    is_forward_grad_enabled,
    is_multithreading_enabled,
    no_grad,
    set_forward_grad_enabled,
    set_grad_enabled,
    set_multithreading_enabled,
)

__all__ = [
    "enable_grad",
    "inference_mode",
    "is_forward_grad_enabled",
    "is_multithreading_enabled",
    "no_grad",
    "set_forward_grad_enabled",
    "set_grad_enabled",
    "set_multithreading_enabled",
]
