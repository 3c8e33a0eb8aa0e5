"""Importing a part of the package at its first use, which keeps `import c10lite` fast."""

import sys
from types import ModuleType

from .locks import fork_safe_lock

# A child that was forked during another thread's import would wait for that import for good.
_lock = fork_safe_lock()


def import_late(name: str) -> ModuleType:
    with _lock:
        __import__(name)
    return sys.modules[name]
