"""Importing a part of the package at its first use, which keeps `import c10lite` fast."""

import os
import sys
from _thread import RLock
from types import ModuleType

# A child that was forked during another thread's import would wait for that import for good.
_lock = RLock()
os.register_at_fork(
    before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release
)


def import_late(name: str) -> ModuleType:
    with _lock:
        __import__(name)
    return sys.modules[name]
