"""Automatic differentiation. docs/autograd.md is the guide."""

from .._tensor.graph import Node, backward, grad
from .._tensor.legacy import Variable
from .._threads.grad_mode import (
    enable_grad,
    inference_mode,
    is_forward_grad_enabled,
    is_multithreading_enabled,
    no_grad,
    set_forward_grad_enabled,
    set_grad_enabled,
    set_multithreading_enabled,
)
from . import forward_ad, function
from ._gradcheck import GradcheckError, gradcheck, gradgradcheck
from .function import Function

__all__ = [
    "Function",
    "GradcheckError",
    "Node",
    "Variable",
    "backward",
    "enable_grad",
    "forward_ad",
    "function",
    "grad",
    "gradcheck",
    "gradgradcheck",
    "inference_mode",
    "is_forward_grad_enabled",
    "is_multithreading_enabled",
    "no_grad",
    "set_forward_grad_enabled",
    "set_grad_enabled",
    "set_multithreading_enabled",
]
