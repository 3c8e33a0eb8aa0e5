"""The standard multiprocessing module, through which tensors pass in shared memory."""

import multiprocessing as _standard
import resource as _resource
from multiprocessing import *  # noqa: F403

from . import reductions as reductions
from .spawn import ProcessContext as ProcessContext
from .spawn import ProcessExitedException as ProcessExitedException
from .spawn import ProcessRaisedException as ProcessRaisedException
from .spawn import SpawnContext as SpawnContext
from .spawn import spawn as spawn
from .spawn import start_processes as start_processes

__all__ = [
    "ProcessContext",
    "ProcessExitedException",
    "ProcessRaisedException",
    "get_all_sharing_strategies",
    "get_sharing_strategy",
    "set_sharing_strategy",
    "spawn",
    "start_processes",
]
__all__ += _standard.__all__

_sharing_strategy = "file_descriptor"


def get_all_sharing_strategies() -> set[str]:
    return {"file_descriptor", "file_system"}


def get_sharing_strategy() -> str:
    return _sharing_strategy


def set_sharing_strategy(new_strategy: str) -> None:
    """Memory passes by descriptor under either name, so that a killed process leaves no file.

    Programs ask for "file_system" when descriptors run out, so it lifts the soft limit on those.
    """
    global _sharing_strategy
    if new_strategy not in get_all_sharing_strategies():
        raise ValueError(f"expected 'file_descriptor' or 'file_system', not {new_strategy!r}")
    if new_strategy == "file_system":
        _, most = _resource.getrlimit(_resource.RLIMIT_NOFILE)
        _resource.setrlimit(_resource.RLIMIT_NOFILE, (most, most))
    _sharing_strategy = new_strategy
