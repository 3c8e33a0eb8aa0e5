"""Dispatch keys: a call runs the highest of (its tensors' keys | included) - excluded."""

from ._dispatch.keys import (
    below_autograd,
    below_inplace_or_view,
    exclude_keys,
    excluded_keys,
    include_keys,
    included_keys,
    is_key_excluded,
    is_key_included,
    set_key_excluded,
    set_key_included,
)
from ._dispatch.operators import OpOverload, OpOverloadPacket, explain, find_overload

__all__ = [
    "OpOverload",
    "OpOverloadPacket",
    "below_autograd",
    "below_inplace_or_view",
    "exclude_keys",
    "excluded_keys",
    "explain",
    "find_overload",
    "include_keys",
    "included_keys",
    "is_key_excluded",
    "is_key_included",
    "set_key_excluded",
    "set_key_included",
]
