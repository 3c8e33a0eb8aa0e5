"""Defining ops and registering kernels at run time. docs/extending.md is the guide."""

from .._binding.publish import publish as _publish
from .._dispatch.fallback import (
    cpu_fallback,
    fallback_counts,
    get_fallback_policy,
    reset_fallback_counts,
    set_fallback_policy,
)
from ._custom_op import (
    CustomOpDef,
    custom_op,
    register_autocast,
    register_fake,
    register_kernel,
    register_vmap,
)
from ._infer_schema import infer_schema
from ._opcheck import opcheck
from ._registration import (
    Library,
    Registration,
    define,
    fallback,
    fallthrough_kernel,
    impl,
    register_autograd,
)

__all__ = [
    "CustomOpDef",
    "Library",
    "Registration",
    "cpu_fallback",
    "custom_op",
    "define",
    "fallback",
    "fallback_counts",
    "fallthrough_kernel",
    "get_fallback_policy",
    "impl",
    "infer_schema",
    "opcheck",
    "register_autocast",
    "register_autograd",
    "register_fake",
    "register_kernel",
    "register_vmap",
    "reset_fallback_counts",
    "set_fallback_policy",
]

_publish(globals())
