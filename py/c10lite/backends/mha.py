"""The switch for PyTorch's second path through the Transformer modules. Here they have one path."""

from ._flags import switch

__all__ = ["get_fastpath_enabled", "set_fastpath_enabled"]

set_fastpath_enabled, get_fastpath_enabled = switch({"fastpath": True}, "fastpath")
