"""The switch for PyTorch's second path through the Transformer modules. Here they have one path."""

__all__ = ["get_fastpath_enabled", "set_fastpath_enabled"]

_flags = {"fastpath": True}


def set_fastpath_enabled(value: bool) -> None:
    _flags["fastpath"] = bool(value)


def get_fastpath_enabled() -> bool:
    return _flags["fastpath"]
