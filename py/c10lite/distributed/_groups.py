"""Collectives, with the interface of torch.distributed. All calls block."""

from __future__ import annotations

import atexit
import os
import pickle
from collections.abc import Sequence
from datetime import timedelta
from enum import IntEnum, nonmember
from typing import Any, ClassVar

from . import _ops
from ._binding.handles import TensorBase
from ._binding.native import (
    NULL,
    Handle,
    check,
    checked,
    context_for,
    ffi,
    installed_path,
    lib,
    own,
    take_error,
)
from ._functions.memory import frombuffer
from ._tensor.lists import tensor as make_tensor
from ._tensor.tensor import Tensor
from ._threads.grad_mode import no_grad
from ._types.dtype import BY_NAME

__all__ = [
    "Backend",
    "ProcessGroup",
    "ReduceOp",
    "Work",
    "all_gather",
    "all_gather_into_tensor",
    "all_gather_object",
    "all_reduce",
    "barrier",
    "broadcast",
    "broadcast_object_list",
    "destroy_process_group",
    "get_backend",
    "get_rank",
    "get_world_size",
    "group",
    "init_process_group",
    "is_available",
    "is_gloo_available",
    "is_initialized",
    "is_mpi_available",
    "is_nccl_available",
    "is_torchelastic_launched",
    "recv",
    "reduce_scatter_tensor",
    "send",
]


class ReduceOp(IntEnum):
    SUM = lib.C10L_REDUCE_SUM
    AVG = lib.C10L_REDUCE_AVG
    PRODUCT = lib.C10L_REDUCE_PRODUCT
    MIN = lib.C10L_REDUCE_MIN
    MAX = lib.C10L_REDUCE_MAX
    # Libraries name these in their tables. Every collective refuses them.
    BAND, BOR, BXOR = nonmember("BAND"), nonmember("BOR"), nonmember("BXOR")


ReduceOp.RedOpType = ReduceOp  # type: ignore[attr-defined]  # PyTorch's class of the members


class Backend(str):
    """The names of back ends, which are in lower case. `init_process_group` says which work."""

    GLOO, MPI, NCCL, UNDEFINED = "gloo", "mpi", "nccl", "undefined"
    default_device_backend_map: ClassVar[dict[str, str]] = {"cpu": GLOO, "cuda": GLOO}

    def __new__(cls, name: str) -> Any:
        if not isinstance(name, str):
            raise ValueError(f"the name of a back end is a string, not {type(name).__name__}")
        return name.lower()


_QUANTIZATIONS = {
    None: lib.C10L_QUANTIZE_NONE,
    "float16": lib.C10L_QUANTIZE_FLOAT16,
    "int8": lib.C10L_QUANTIZE_INT8,
    "int6": lib.C10L_QUANTIZE_INT6,
    "int4": lib.C10L_QUANTIZE_INT4,
}
_LONGEST_NS = 2**62


class ProcessGroup:
    """All the ranks. `init_process_group` makes it, and it is `group.WORLD`."""

    def __init__(self, handle: Handle, backend: str) -> None:
        self._handle, self._backend = handle, backend

    def rank(self) -> int:
        return int(lib.c10l_group_rank(_handle_of(self)))

    def size(self) -> int:
        return int(lib.c10l_group_size(_handle_of(self)))


class group:
    WORLD: ProcessGroup | None = None


_world = group


class Work:
    """What `async_op=True` gives: a call that has already ended."""

    def wait(self, timeout: timedelta | None = None) -> bool:
        return True

    def is_completed(self) -> bool:
        return True


def _resolve(group: ProcessGroup | None) -> ProcessGroup:
    group = _world.WORLD if group is None else group
    if group is None:
        raise ValueError("there is no process group; call init_process_group first")
    if not isinstance(group, ProcessGroup):
        raise TypeError(f"group must be a ProcessGroup or None, not {type(group).__name__}")
    if group._handle is None:
        raise ValueError("the process group has been destroyed")
    return group


def _handle_of(group: ProcessGroup | None) -> Handle:
    return _resolve(group)._handle


def _instead_of_pending(error: Exception) -> BaseException:
    """Unless that is Ctrl-C or the like."""
    pending = take_error()
    return error if isinstance(pending, Exception) else pending


def _refuse(group: ProcessGroup | None, error: Exception) -> BaseException:
    """Shows up with a bad argument, so that the other ranks get an error too."""
    lib.c10l_all_reduce(_handle_of(group), NULL, ReduceOp.SUM)
    return _instead_of_pending(error)


def _not_a_tensor(value: object) -> TypeError:
    return TypeError(f"expected a Tensor, not {type(value).__name__}")


def _tensor(value: Any, group: ProcessGroup | None) -> Handle:
    if not isinstance(value, TensorBase):
        raise _refuse(group, _not_a_tensor(value))
    return value._handle


def _reduction(op: object, group: ProcessGroup | None) -> ReduceOp:
    if not isinstance(op, ReduceOp):
        raise _refuse(group, TypeError(f"op must be a ReduceOp, and no bitwise one, not {op!r}"))
    return op


def _finish(status: int, async_op: bool) -> Work | None:
    if status:
        raise take_error()
    return Work() if async_op else None


def _group_name(init_method: str | None) -> Handle:
    if init_method in (None, "env://"):
        return NULL
    if not isinstance(init_method, str) or "://" not in init_method or "\0" in init_method:
        raise ValueError(f"init_method must be a URL such as 'env://', not {init_method!r}")
    return ffi.new("char[]", os.fsencode(init_method))


def is_available() -> bool:
    return True


def is_gloo_available() -> bool:
    return True


def is_mpi_available() -> bool:
    """Whether this build has the back end."""
    return os.path.exists(installed_path("lib", "libc10lite_mpi.so"))


def is_nccl_available() -> bool:
    return False


def is_initialized() -> bool:
    return _world.WORLD is not None


def is_torchelastic_launched() -> bool:
    """Whether PyTorch's `torchrun` has started this process."""
    return "TORCHELASTIC_RUN_ID" in os.environ


def init_process_group(
    backend: str | None = None,
    init_method: str | None = None,
    timeout: timedelta | None = None,
    world_size: int = -1,
    rank: int = -1,
    *,
    device_id: object = None,
) -> None:
    """Waits for all ranks. The back end is "shm", for which "gloo" also stands, or "mpi".

    For "shm", what is not given comes from RANK, WORLD_SIZE, MASTER_ADDR and MASTER_PORT. The last
    two, or an `init_method`, only name the group. Each wait times out, by default in 30 minutes.
    A group serves every device, so the hint `device_id` changes nothing.
    """
    if is_initialized():
        raise ValueError("init_process_group: there is a process group already")
    timeout = timedelta(minutes=30) if timeout is None else timeout
    if not isinstance(timeout, timedelta):
        raise TypeError(f"timeout must be a timedelta, not {type(timeout).__name__}")
    if timeout <= timedelta(0):
        raise ValueError(f"timeout must be positive, but is {timeout.total_seconds()} s")
    backend = "shm" if backend is None else str(backend).lower()
    fields = {
        "struct_size": ffi.sizeof("c10l_group_options"),
        "backend": ffi.new("char[]", b"shm" if backend == "gloo" else backend.encode()),
        "name": _group_name(init_method),
        "rank": rank,
        "size": world_size,
        "timeout_ns": min(int(timeout.total_seconds() * 1e9), _LONGEST_NS),
        "poll": lib.c10l_python_call,
    }
    options = ffi.new("c10l_group_options *", fields)
    # Entering any Python function runs the signal handlers, and so lets Ctrl-C end a wait.
    options.poll_context, options.poll_deleter = context_for(lambda: None)
    _world.WORLD = ProcessGroup(checked(own(lib.c10l_group_join, options)), backend)


def destroy_process_group(group: ProcessGroup | None = None) -> None:
    """Leaves the group without waiting for the other ranks."""
    _resolve(group)._handle = None
    _world.WORLD = None


@atexit.register
def _leave_at_exit() -> None:
    if is_initialized():
        destroy_process_group()


def get_backend(group: ProcessGroup | None = None) -> str:
    return _resolve(group)._backend


def get_rank(group: ProcessGroup | None = None) -> int:
    return _resolve(group).rank()


def get_world_size(group: ProcessGroup | None = None) -> int:
    return _resolve(group).size()


def barrier(group: ProcessGroup | None = None, async_op: bool = False) -> Work | None:
    return _finish(lib.c10l_barrier(_handle_of(group)), async_op)


def all_reduce(
    tensor: Tensor,
    op: ReduceOp = ReduceOp.SUM,
    group: ProcessGroup | None = None,
    async_op: bool = False,
    *,
    quantize: str | None = None,
) -> Work | None:
    """In place. `quantize` compresses a sum or an average of floats on its way between hosts."""
    if not isinstance(quantize, str | None) or quantize not in _QUANTIZATIONS:
        message = f"quantize must be one of {list(_QUANTIZATIONS)}, not {quantize!r}"
        raise _refuse(group, ValueError(message))
    arguments = _tensor(tensor, group), _reduction(op, group), _QUANTIZATIONS[quantize]
    return _finish(lib.c10l_all_reduce_quantized(_handle_of(group), *arguments), async_op)


def broadcast(
    tensor: Tensor, src: int, group: ProcessGroup | None = None, async_op: bool = False
) -> Work | None:
    if not isinstance(src, int) or abs(src) >= 2**31:
        raise _refuse(group, ValueError(f"broadcast: src must be a rank, not {src!r}"))
    return _finish(lib.c10l_broadcast(_handle_of(group), _tensor(tensor, group), src), async_op)


def all_gather_into_tensor(
    output_tensor: Tensor,
    input_tensor: Tensor,
    group: ProcessGroup | None = None,
    async_op: bool = False,
) -> Work | None:
    """The output gets each rank's input in turn, joined or stacked along the first dimension."""
    tensors = _tensor(output_tensor, group), _tensor(input_tensor, group)
    return _finish(lib.c10l_all_gather(_handle_of(group), *tensors), async_op)


def all_gather(
    tensor_list: Sequence[Tensor],
    tensor: Tensor,
    group: ProcessGroup | None = None,
    async_op: bool = False,
) -> Work | None:
    """The list has a tensor for each rank, of the shape and dtype of `tensor`."""
    size = get_world_size(group)
    _tensor(tensor, group)
    if not (
        isinstance(tensor_list, Sequence)
        and len(tensor_list) == size
        and all(isinstance(x, TensorBase) for x in tensor_list)
        and all((x.shape, x.dtype) == (tensor.shape, tensor.dtype) for x in tensor_list)
    ):
        wanted = f"{size} tensors of shape {list(tensor.shape)} and dtype {tensor.dtype}"
        raise _refuse(group, ValueError(f"all_gather: the list must have {wanted}"))
    gathered = _ops.empty((size, *tensor.shape), dtype=tensor.dtype, device="cpu")
    work = all_gather_into_tensor(gathered, tensor, group, async_op)
    with no_grad():
        for target, part in zip(tensor_list, gathered.unbind(), strict=True):
            target.copy_(part)
    return work


def _pickled(value: object, group: ProcessGroup | None) -> bytearray:
    try:
        return bytearray(pickle.dumps(value))
    except Exception as error:
        raise _refuse(group, error) from None


def _broadcast_pickle(data: bytearray, src: int, group: ProcessGroup | None) -> bytearray:
    size = make_tensor(len(data), device="cpu")
    broadcast(size, src, group)
    data = data if get_rank(group) == src else bytearray(int(size))
    broadcast(frombuffer(data, dtype=BY_NAME["uint8"]), src, group)
    return data


def broadcast_object_list(
    object_list: list[Any], src: int = 0, group: ProcessGroup | None = None, device: object = None
) -> None:
    """Replaces the list's items by those of `src`. They go as pickles, whatever `device` is."""
    is_source = get_rank(group) == src
    data = _broadcast_pickle(_pickled(object_list if is_source else None, group), src, group)
    if not is_source:
        object_list[:] = pickle.loads(data)


def all_gather_object(
    object_list: list[Any], obj: object, group: ProcessGroup | None = None
) -> None:
    """The list, which has a place for each rank, gets a copy of each rank's object."""
    size = get_world_size(group)
    if not isinstance(object_list, list) or len(object_list) != size:
        raise _refuse(group, ValueError(f"all_gather_object: the list must have {size} places"))
    data = _pickled(obj, group)
    pickles = [_broadcast_pickle(data, rank, group) for rank in range(size)]
    object_list[:] = map(pickle.loads, pickles)


def reduce_scatter_tensor(
    output: Tensor,
    input: Tensor,
    op: ReduceOp = ReduceOp.SUM,
    group: ProcessGroup | None = None,
    async_op: bool = False,
) -> Work | None:
    """Reduces the inputs, and gives each rank its part of the result."""
    arguments = _tensor(output, group), _tensor(input, group), _reduction(op, group)
    return _finish(lib.c10l_reduce_scatter(_handle_of(group), *arguments), async_op)


def send(tensor: Tensor, dst: int, group: ProcessGroup | None = None, tag: int = 0) -> None:
    """Returns once `dst` has received it."""
    if not isinstance(tensor, TensorBase):
        lib.c10l_send(_handle_of(group), NULL, dst, tag)
        raise _instead_of_pending(_not_a_tensor(tensor))
    check(lib.c10l_send(_handle_of(group), tensor._handle, dst, tag))


def recv(
    tensor: Tensor, src: int | None = None, group: ProcessGroup | None = None, tag: int = 0
) -> int:
    """From `src` or, with None, from any rank. It returns the sender."""
    if src is not None and src < 0:
        raise ValueError(f"recv: src must be a rank or None, not {src}")
    source = ffi.new("int32_t *", -1 if src is None else src)
    if not isinstance(tensor, TensorBase):
        lib.c10l_recv(_handle_of(group), NULL, source, tag)
        raise _instead_of_pending(_not_a_tensor(tensor))
    check(lib.c10l_recv(_handle_of(group), tensor._handle, source, tag))
    return int(source[0])
