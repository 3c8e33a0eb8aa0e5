"""The Tensor class, and the parts of it that the op table does not give."""

import sys


def __getattr__(name: str) -> object:
    """Release 0.1.0 pickled Tensor's methods under this module's name; see _moved.py."""
    if name != "Tensor":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return sys.modules["c10lite"].Tensor
