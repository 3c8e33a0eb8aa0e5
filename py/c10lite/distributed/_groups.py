"""Joining and leaving groups, and the numbers of their ranks."""

from __future__ import annotations

import atexit
import contextlib
import operator
import os
import sys
from collections.abc import Callable, Iterable
from datetime import timedelta
from typing import Any, ClassVar, TypeAlias
from urllib.parse import parse_qsl

from .._binding.arguments import DeviceLike
from .._binding.native import NULL, Handle, checked, context_for, ffi, installed_path, lib, own
from .._devices.device import device as Device

_LONGEST_NS = 2**62
_DEFAULT_TIMEOUT = timedelta(minutes=30)


class Backend(str):
    """The names of back ends, which are in lower case. `init_process_group` says which work."""

    GLOO, MPI, NCCL, UNDEFINED = "gloo", "mpi", "nccl", "undefined"
    default_device_backend_map: ClassVar[dict[str, str]] = {"cpu": GLOO, "cuda": GLOO}

    def __new__(cls, name: str) -> Any:
        if not isinstance(name, str):
            raise ValueError(f"the name of a back end is a string, not {type(name).__name__}")
        return name.lower()


class ProcessGroup:
    """Some ranks. `init_process_group` makes `group.WORLD`, and `new_group` any other."""

    def __init__(self, handle: Handle, backend: str, ranks: Iterable[int] | None = None) -> None:
        self._handle, self._backend = handle, backend
        self._ranks = list(range(self.size()) if ranks is None else ranks)
        self._wait_for_collectives: Callable[[], object] = lambda: None

    def rank(self) -> int:
        return int(lib.c10l_group_rank(handle_of(self)))

    def size(self) -> int:
        return int(lib.c10l_group_size(handle_of(self)))


class group:
    WORLD: ProcessGroup | None = None
    NON_GROUP_MEMBER = -100  # what `new_group` gives to the other ranks


GroupMember = group
Group: TypeAlias = ProcessGroup | int | None  # None is the world
_subgroups: list[ProcessGroup] = []


def resolve(group: Group) -> ProcessGroup:
    group = GroupMember.WORLD if group is None else group
    if group is None:
        raise ValueError("there is no process group; call init_process_group first")
    if not isinstance(group, ProcessGroup):
        if group == GroupMember.NON_GROUP_MEMBER:
            raise ValueError("this rank is not in the group")
        raise TypeError(f"group must be a ProcessGroup or None, not {type(group).__name__}")
    if group._handle is None:
        raise ValueError("the process group has been destroyed")
    return group


def handle_of(group: Group) -> Handle:
    return resolve(group)._handle


def is_available() -> bool:
    return True


def is_gloo_available() -> bool:
    return True


def is_mpi_available() -> bool:
    """Whether this build has the back end."""
    return os.path.exists(installed_path("lib", "libc10lite_mpi.so"))


def is_nccl_available() -> bool:
    """Whether this build has a GPU module, and that finds NCCL or RCCL."""
    status = lib.c10l_check_device_backend(b"nccl")
    lib.c10l_clear_error()
    return not status


def get_default_backend_for_device(device: DeviceLike) -> str:
    """It is "nccl" for a GPU, if that is available, and else "gloo", which takes any device."""
    return Backend.NCCL if Device(device).type == "cuda" and is_nccl_available() else Backend.GLOO


def is_initialized() -> bool:
    return GroupMember.WORLD is not None


def is_torchelastic_launched() -> bool:
    """Whether PyTorch's `torchrun` has started this process."""
    return "TORCHELASTIC_RUN_ID" in os.environ


def _place(init_method: str | None, rank: int, size: int) -> dict[str, Any]:
    """Those members of the options. A URL may end in "?rank=0&world_size=2"."""
    init_method = "env://" if init_method is None else init_method
    if not isinstance(init_method, str) or "://" not in init_method or "\0" in init_method:
        raise ValueError(f"init_method must be a URL such as 'env://', not {init_method!r}")
    name, _, query = init_method.partition("?")
    settings = dict(parse_qsl(query))
    return {
        "name": NULL if name == "env://" else ffi.new("char[]", os.fsencode(name)),
        "rank": int(settings.get("rank", -1)) if rank == -1 else rank,
        "size": int(settings.get("world_size", -1)) if size == -1 else size,
    }


def _transports(backend: str) -> dict[str, Handle]:
    """The members of the options for "gloo", "nccl" or "cpu:mpi,cuda:nccl", say."""
    if ":" not in backend:
        backend = f"cuda:{backend}" if backend == Backend.NCCL else f"cpu:{backend}"
    pairs = (part.strip().partition(":") for part in backend.split(","))
    by_device = {device: name.replace("gloo", "shm") for device, _, name in pairs}
    host = by_device.pop("cpu", "shm")
    others = set(by_device.values()) - {host, "shm"}
    if len(others) > 1:
        raise ValueError(f"a group has one back end for devices, not {sorted(others)}")
    device = ffi.new("char[]", others.pop().encode()) if others else NULL
    return {"backend": ffi.new("char[]", host.encode()), "device_backend": device}


def _join(join: Callable[..., Handle], *arguments: object, **fields: Any) -> Handle:
    """Calls `join` with the arguments, and then options of those fields."""
    timeout = fields.pop("timeout")
    timeout = _DEFAULT_TIMEOUT if timeout is None else timeout
    if not isinstance(timeout, timedelta):
        raise TypeError(f"timeout must be a timedelta, not {type(timeout).__name__}")
    if timeout <= timedelta(0):
        raise ValueError(f"timeout must be positive, but is {timeout.total_seconds()} s")
    options = ffi.new("c10l_group_options *", fields)
    options.struct_size = ffi.sizeof("c10l_group_options")
    options.timeout_ns = min(int(timeout.total_seconds() * 1e9), _LONGEST_NS)
    # Entering any Python function runs the signal handlers, and so lets Ctrl-C end a wait.
    options.poll = lib.c10l_python_call
    options.poll_context, options.poll_deleter = context_for(lambda: None)
    return checked(own(join, *arguments, options))


def init_process_group(
    backend: str | None = None,
    init_method: str | None = None,
    timeout: timedelta | None = None,
    world_size: int = -1,
    rank: int = -1,
    store: None = None,
    group_name: str = "",
    pg_options: object = None,
    device_id: object = None,
) -> None:
    """Waits for all ranks. The back end is "shm", for which "gloo" also stands, "mpi" or "nccl".

    "nccl" serves the tensors on GPUs and leaves the others to "shm"; "cpu:mpi,cuda:nccl" is for
    several hosts. For "shm", what is not given comes from RANK, WORLD_SIZE, MASTER_ADDR and
    MASTER_PORT. The last two, or an `init_method`, only name the group. Each wait times out, by
    default in 30 minutes. A group takes the device of its first tensor. The last three arguments
    change nothing.
    """
    if store is not None:
        raise NotImplementedError("init_process_group: there are no stores; give an init_method")
    if is_initialized():
        raise ValueError("init_process_group: there is a process group already")
    backend = "shm" if backend is None else str(backend).lower()
    place = _place(init_method, rank, world_size)
    handle = _join(lib.c10l_group_join, timeout=timeout, **place, **_transports(backend))
    GroupMember.WORLD = ProcessGroup(handle, backend)


def new_group(
    ranks: Iterable[int] | None = None,
    timeout: timedelta | None = None,
    backend: str | None = None,
    pg_options: object = None,
    use_local_synchronization: bool = False,
    group_desc: str | None = None,
    device_id: object = None,
) -> ProcessGroup | int:
    """A group of those ranks, in rising order. All ranks of the world call it alike.

    The others get `GroupMember.NON_GROUP_MEMBER`. `backend` chooses only what serves the GPUs.
    """
    if use_local_synchronization:
        raise NotImplementedError("new_group: all ranks must call it, so it cannot be local")
    world = resolve(None)
    members = world._ranks if ranks is None else sorted(map(operator.index, ranks))
    if not members or len(set(members)) < len(members) or not set(members) <= set(world._ranks):
        raise ValueError(
            f"new_group: {members} are not distinct ranks of a world of {world.size()}"
        )
    backend = world._backend if backend is None else str(backend).lower()
    bits = sum(1 << rank for rank in members)
    arguments = lib.c10l_group_subset, world._handle, bits
    handle = _join(*arguments, timeout=timeout, **_transports(backend))
    if world.rank() not in members:
        return GroupMember.NON_GROUP_MEMBER
    _subgroups.append(ProcessGroup(handle, backend, members))
    return _subgroups[-1]


def _destroy(group: ProcessGroup, waits: bool) -> None:
    for each in [*_subgroups, group] if group is GroupMember.WORLD else [group]:
        if waits:
            with contextlib.suppress(RuntimeError, TimeoutError):  # those are for its `Work`
                each._wait_for_collectives()
        each._handle = None
        if each is GroupMember.WORLD:
            GroupMember.WORLD = None
        else:
            _subgroups.remove(each)


def destroy_process_group(group: Group = None) -> None:
    """Leaves the group, or for the world all groups, once this rank's collectives have ended."""
    if group != GroupMember.NON_GROUP_MEMBER:
        _destroy(resolve(group), waits=True)


@atexit.register
def _leave_at_exit() -> None:
    if GroupMember.WORLD:
        has_failed = hasattr(sys, "last_value")  # set by an uncaught error
        _destroy(GroupMember.WORLD, waits=not has_failed)


def get_backend(group: Group = None) -> str:
    return resolve(group)._backend


def get_rank(group: Group = None) -> int:
    """It is -1 for a rank that is not in the group, as is the size."""
    return -1 if group == GroupMember.NON_GROUP_MEMBER else resolve(group).rank()


def get_world_size(group: Group = None) -> int:
    return -1 if group == GroupMember.NON_GROUP_MEMBER else resolve(group).size()


def get_process_group_ranks(group: Group) -> list[int]:
    """The world's numbers for the group's ranks."""
    return list(resolve(group)._ranks)


def get_global_rank(group: Group, group_rank: int) -> int:
    ranks = resolve(group)._ranks
    if not 0 <= group_rank < len(ranks):
        raise ValueError(f"there is no rank {group_rank} in a group of {len(ranks)}")
    return ranks[group_rank]


def get_group_rank(group: Group, global_rank: int) -> int:
    ranks = resolve(group)._ranks
    if global_rank not in ranks:
        raise ValueError(f"there is no rank {global_rank} in the group of {ranks}")
    return ranks.index(global_rank)
