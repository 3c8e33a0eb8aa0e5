"""Dispatch keys: a call runs the highest of (its tensors' keys | included) - excluded."""

from ._keys import exclude_keys, excluded_keys, include_keys, included_keys

__all__ = ["exclude_keys", "excluded_keys", "include_keys", "included_keys"]
