"""The calls in which all ranks of a group take part. With `async_op=True` each gives a `Work`."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from datetime import timedelta

from .. import _ops
from .._binding.handles import TensorBase
from .._binding.native import NULL, Handle, check, ffi, lib
from .._tensor.tensor import Tensor
from .._threads.grad_mode import no_grad
from ._calls import (
    ReduceOp,
    Work,
    is_outsider,
    reduction,
    refuse,
    root_in,
    submit,
    tensor_handle,
)
from ._groups import Group, get_rank, get_world_size, handle_of

_QUANTIZATIONS = {
    None: lib.C10L_QUANTIZE_NONE,
    "float16": lib.C10L_QUANTIZE_FLOAT16,
    "int8": lib.C10L_QUANTIZE_INT8,
    "int6": lib.C10L_QUANTIZE_INT6,
    "int4": lib.C10L_QUANTIZE_INT4,
}


def _tensors(group: Group, output: object, input: object) -> dict[str, Handle]:
    return {"output": tensor_handle(output, group), "input": tensor_handle(input, group)}


def _checked_list(
    call: str, tensors: object, group: Group, like: Tensor | None = None
) -> Sequence[Tensor]:
    """It needs a tensor for each rank, all of one dtype, or of the shape and dtype of `like`."""
    size = get_world_size(group)
    if (
        isinstance(tensors, Sequence)
        and len(tensors) == size
        and all(isinstance(x, Tensor) and x.dtype == tensors[0].dtype for x in tensors)
        and (like is None or all((x.shape, x.dtype) == (like.shape, like.dtype) for x in tensors))
    ):
        return tensors
    wanted = "one dtype" if like is None else f"shape {list(like.shape)} and dtype {like.dtype}"
    raise refuse(group, ValueError(f"{call}: the list must have {size} tensors of {wanted}"))


@no_grad()
def _joined(tensors: Sequence[Tensor]) -> Tensor:
    return _ops.cat([x.reshape(-1) for x in tensors])


def _room_for(tensors: Sequence[Tensor], like: Tensor) -> tuple[Tensor, Callable[[], None]]:
    """One tensor for the elements of them all, and a function that deals those out."""
    tensors = list(tensors)  # the caller may reuse its list before it waits
    counts = [x.numel() for x in tensors]
    room = _ops.empty(sum(counts), dtype=tensors[0].dtype, device=like.device)

    def deal_out() -> None:
        for target, part in zip(tensors, room.split(counts), strict=True):
            target.copy_(part.view(target.shape))

    return room, deal_out


def barrier(
    group: Group = None, async_op: bool = False, device_ids: Sequence[int] | None = None
) -> Work | None:
    """Under "nccl" it also waits for the group's device, whatever `device_ids` is."""
    return None if is_outsider(group) else submit(group, async_op, lib.C10L_COLLECTIVE_BARRIER)


def monitored_barrier(
    group: Group = None, timeout: timedelta | None = None, wait_all_ranks: bool = False
) -> None:
    """A barrier with a timeout of its own."""
    if work := barrier(group, async_op=True):
        work.wait(timeout)


def all_reduce(
    tensor: Tensor,
    op: ReduceOp = ReduceOp.SUM,
    group: Group = None,
    async_op: bool = False,
    *,
    quantize: str | None = None,
) -> Work | None:
    """In place. `quantize` compresses a sum or an average of floats between hosts or devices."""
    if is_outsider(group):
        return None
    if quantize is not None and not (isinstance(quantize, str) and quantize in _QUANTIZATIONS):
        message = f"quantize must be one of {list(_QUANTIZATIONS)}, not {quantize!r}"
        raise refuse(group, ValueError(message))
    output, op, level = tensor_handle(tensor, group), reduction(op, group), _QUANTIZATIONS[quantize]
    if async_op:
        kind = lib.C10L_COLLECTIVE_ALL_REDUCE
        return submit(group, True, kind, [tensor], output=output, op=op, quantization=level)
    # Describing the call would take as long as a small one does.
    check(lib.c10l_all_reduce_quantized(handle_of(group), output, op, level))
    return None


def reduce(
    tensor: Tensor,
    dst: int | None = None,
    op: ReduceOp = ReduceOp.SUM,
    group: Group = None,
    async_op: bool = False,
    group_dst: int | None = None,
) -> Work | None:
    """Only the tensor of `dst` changes."""
    if is_outsider(group):
        return None
    root, output = root_in(group, "dst", dst, group_dst), tensor_handle(tensor, group)
    kind = lib.C10L_COLLECTIVE_REDUCE
    return submit(
        group, async_op, kind, [tensor], output=output, op=reduction(op, group), peer=root
    )


def broadcast(
    tensor: Tensor,
    src: int | None = None,
    group: Group = None,
    async_op: bool = False,
    group_src: int | None = None,
) -> Work | None:
    if is_outsider(group):
        return None
    root, output = root_in(group, "src", src, group_src), tensor_handle(tensor, group)
    return submit(
        group, async_op, lib.C10L_COLLECTIVE_BROADCAST, [tensor], output=output, peer=root
    )


def all_gather_into_tensor(
    output_tensor: Tensor, input_tensor: Tensor, group: Group = None, async_op: bool = False
) -> Work | None:
    """The output gets each rank's input in turn, joined or stacked along the first dimension."""
    if is_outsider(group):
        return None
    tensors = _tensors(group, output_tensor, input_tensor)
    return submit(group, async_op, lib.C10L_COLLECTIVE_ALL_GATHER, [output_tensor], **tensors)


def all_gather(
    tensor_list: Sequence[Tensor], tensor: Tensor, group: Group = None, async_op: bool = False
) -> Work | None:
    """The list has a tensor for each rank, of the shape and dtype of `tensor`."""
    if is_outsider(group):
        return None
    tensor_handle(tensor, group)
    results = _checked_list("all_gather", tensor_list, group, tensor)
    room, deal_out = _room_for(results, tensor)
    tensors = _tensors(group, room, tensor)
    return submit(group, async_op, lib.C10L_COLLECTIVE_ALL_GATHER, results, deal_out, **tensors)


def _check_no_list(call: str, tensors: object, group: Group) -> None:
    if isinstance(tensors, TensorBase) or tensors:
        raise refuse(group, ValueError(f"{call}: only the root may give a list"))


def gather(
    tensor: Tensor,
    gather_list: Sequence[Tensor] | None = None,
    dst: int | None = None,
    group: Group = None,
    async_op: bool = False,
    group_dst: int | None = None,
) -> Work | None:
    """Like `all_gather`, but only `dst`, by default rank 0, gives a list."""
    if is_outsider(group):
        return None
    root = root_in(group, "dst", dst, group_dst, default=0)
    kind, own_part = lib.C10L_COLLECTIVE_GATHER, tensor_handle(tensor, group)
    if root != get_rank(group):
        _check_no_list("gather", gather_list, group)
        return submit(group, async_op, kind, input=own_part, peer=root)
    results = _checked_list("gather", gather_list, group, tensor)
    room, deal_out = _room_for(results, tensor)
    tensors = _tensors(group, room, tensor)
    return submit(group, async_op, kind, results, deal_out, peer=root, **tensors)


def scatter(
    tensor: Tensor,
    scatter_list: Sequence[Tensor] | None = None,
    src: int | None = None,
    group: Group = None,
    async_op: bool = False,
    group_src: int | None = None,
) -> Work | None:
    """Gives each rank its tensor from the list, which only `src`, by default rank 0, has."""
    if is_outsider(group):
        return None
    root = root_in(group, "src", src, group_src, default=0)
    kind, own_part = lib.C10L_COLLECTIVE_SCATTER, tensor_handle(tensor, group)
    if root != get_rank(group):
        _check_no_list("scatter", scatter_list, group)
        return submit(group, async_op, kind, [tensor], output=own_part, peer=root)
    parts = _joined(_checked_list("scatter", scatter_list, group, tensor))
    return submit(group, async_op, kind, [tensor], peer=root, **_tensors(group, tensor, parts))


def reduce_scatter_tensor(
    output: Tensor,
    input: Tensor,
    op: ReduceOp = ReduceOp.SUM,
    group: Group = None,
    async_op: bool = False,
) -> Work | None:
    """Reduces the inputs, and gives each rank its part of the result."""
    if is_outsider(group):
        return None
    kind, tensors = lib.C10L_COLLECTIVE_REDUCE_SCATTER, _tensors(group, output, input)
    return submit(group, async_op, kind, [output], op=reduction(op, group), **tensors)


def reduce_scatter(
    output: Tensor,
    input_list: Sequence[Tensor],
    op: ReduceOp = ReduceOp.SUM,
    group: Group = None,
    async_op: bool = False,
) -> Work | None:
    if is_outsider(group):
        return None
    tensor_handle(output, group)
    parts = _joined(_checked_list("reduce_scatter", input_list, group, output))
    return reduce_scatter_tensor(output, parts, op, group, async_op)


def _element_counts(name: str, tensor: Tensor, rows: Sequence[int] | None, group: Group) -> Handle:
    size, length = get_world_size(group), tensor.shape[0] if tensor.ndim else -1
    if rows is None or len(rows) == 0:
        if length >= 0 and length % size == 0:
            return NULL
        rows = []
    if len(rows) != size or min(rows) < 0 or sum(rows) != length:
        parts = list(rows) or f"{size} equal parts"
        message = f"the {name} of shape {list(tensor.shape)} does not split into {parts}"
        raise refuse(group, ValueError(f"all_to_all_single: {message}"))
    return ffi.new("int64_t[]", [count * math.prod(tensor.shape[1:]) for count in rows])


def all_to_all_single(
    output: Tensor,
    input: Tensor,
    output_split_sizes: Sequence[int] | None = None,
    input_split_sizes: Sequence[int] | None = None,
    group: Group = None,
    async_op: bool = False,
) -> Work | None:
    """Sends each rank its rows of the input, and joins what arrives. Parts are equal by default."""
    if is_outsider(group):
        return None
    fields = _tensors(group, output, input)
    fields["output_counts"] = _element_counts("output", output, output_split_sizes, group)
    fields["input_counts"] = _element_counts("input", input, input_split_sizes, group)
    return submit(group, async_op, lib.C10L_COLLECTIVE_ALL_TO_ALL, [output], **fields)


def all_to_all(
    output_tensor_list: Sequence[Tensor],
    input_tensor_list: Sequence[Tensor],
    group: Group = None,
    async_op: bool = False,
) -> Work | None:
    """Each list has a tensor for each rank, and their shapes may differ."""
    if is_outsider(group):
        return None
    outputs = _checked_list("all_to_all", output_tensor_list, group)
    inputs = _checked_list("all_to_all", input_tensor_list, group)
    parts = _joined(inputs)
    room, deal_out = _room_for(outputs, parts)
    fields = _tensors(group, room, parts)
    fields["output_counts"] = ffi.new("int64_t[]", [x.numel() for x in outputs])
    fields["input_counts"] = ffi.new("int64_t[]", [x.numel() for x in inputs])
    return submit(group, async_op, lib.C10L_COLLECTIVE_ALL_TO_ALL, outputs, deal_out, **fields)
