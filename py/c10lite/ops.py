"""Every op in the table, as `c10lite.ops.NAMESPACE.NAME`. The built-in ones are in `aten`."""

import os as _os

from ._binding import native as _native
from ._dispatch import operators as _operators


class _Namespace:
    def __init__(self, name: str) -> None:
        self.__name__ = name

    def __getattr__(self, name: str) -> _operators.OpOverloadPacket:
        if name == "__name__":
            raise AttributeError(name)
        return _operators.packet(self.__name__, name)

    def __dir__(self) -> list[str]:
        ops = _operators.all_overloads()
        return sorted({op._packet_name for op in ops if op.namespace == self.__name__})

    def __repr__(self) -> str:
        return f"<namespace c10lite.ops.{self.__name__}>"


def __getattr__(name: str) -> _Namespace:
    if name.startswith("__"):
        raise AttributeError(f"module 'c10lite.ops' has no attribute {name!r}")
    return _Namespace(name)


def load_library(path: str | _os.PathLike[str]) -> None:
    """Loads a shared library and calls its c10l_library_init, which registers its ops."""
    try:
        _native.check(_native.lib.c10l_load_library(_native.encode_path(path)))
    except OSError:
        _operators.unloadable_libraries.add(_os.fspath(path))
        raise
