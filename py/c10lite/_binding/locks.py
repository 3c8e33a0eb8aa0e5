"""Locks that a forked child finds free."""

import os
from _thread import RLock


def fork_safe_lock() -> RLock:
    """A lock that `fork` takes first. It lives as long as the process."""
    lock = RLock()
    os.register_at_fork(
        before=lock.acquire, after_in_parent=lock.release, after_in_child=lock.release
    )
    return lock
