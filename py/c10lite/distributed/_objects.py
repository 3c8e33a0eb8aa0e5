"""Collectives of Python objects. They go as pickles through the hosts, whatever `device` is."""

from __future__ import annotations

import io
import pickle
from collections.abc import Sequence
from typing import Any

from .._functions.memory import frombuffer
from .._tensor.lists import tensor as make_tensor
from .._tensor.tensor import Tensor
from .._types.dtype import BY_NAME
from ._calls import is_outsider, refuse, root_in
from ._collectives import all_to_all_single, broadcast
from ._groups import Group, get_rank, get_world_size
from ._messages import recv, send


def _pickled(value: object, group: Group) -> bytearray:
    try:
        return bytearray(pickle.dumps(value))
    except Exception as error:
        raise refuse(group, error) from None


def _over(data: bytearray) -> Tensor:
    return frombuffer(data, dtype=BY_NAME["uint8"])


def _check_places(call: str, objects: object, group: Group) -> None:
    size = get_world_size(group)
    if not isinstance(objects, list) or len(objects) != size:
        raise refuse(group, ValueError(f"{call}: the list must have {size} places"))


def _broadcast_pickle(data: bytearray, root: int, group: Group) -> bytearray:
    size = make_tensor(len(data), device="cpu")
    broadcast(size, group=group, group_src=root)
    data = data if get_rank(group) == root else bytearray(int(size))
    broadcast(_over(data), group=group, group_src=root)
    return data


def _swap_objects(outgoing: Sequence[object], group: Group) -> list[Any]:
    """Sends each rank its object, and returns what came from each."""
    pickles = [_pickled(value, group) for value in outgoing]
    sent_sizes = make_tensor([len(data) for data in pickles], device="cpu")
    sizes = sent_sizes.clone()
    all_to_all_single(sizes, sent_sizes, group=group)
    received, sent = bytearray(int(sizes.sum())), bytearray().join(pickles)
    all_to_all_single(_over(received), _over(sent), sizes.tolist(), sent_sizes.tolist(), group)
    stream = io.BytesIO(received)
    return [pickle.load(stream) for _ in pickles]


def broadcast_object_list(
    object_list: list[Any],
    src: int | None = None,
    group: Group = None,
    device: object = None,
    group_src: int | None = None,
) -> None:
    """Replaces the list's items by those of `src`, by default rank 0."""
    if is_outsider(group):
        return
    root = root_in(group, "src", src, group_src, default=0)
    is_root = get_rank(group) == root
    data = _broadcast_pickle(_pickled(object_list if is_root else None, group), root, group)
    if not is_root:
        object_list[:] = pickle.loads(data)


def all_gather_object(object_list: list[Any], obj: object, group: Group = None) -> None:
    """The list, which has a place for each rank, gets a copy of each rank's object."""
    if is_outsider(group):
        return
    _check_places("all_gather_object", object_list, group)
    data = _pickled(obj, group)
    pickles = [_broadcast_pickle(data, rank, group) for rank in range(len(object_list))]
    object_list[:] = map(pickle.loads, pickles)


def gather_object(
    obj: object,
    object_gather_list: list[Any] | None = None,
    dst: int | None = None,
    group: Group = None,
    group_dst: int | None = None,
) -> None:
    """Like `all_gather_object`, but only `dst`, by default rank 0, gives a list."""
    if is_outsider(group):
        return
    root = root_in(group, "dst", dst, group_dst, default=0)
    is_root = get_rank(group) == root
    if is_root:
        _check_places("gather_object", object_gather_list, group)
    outgoing = [obj if rank == root else None for rank in range(get_world_size(group))]
    gathered = _swap_objects(outgoing, group)
    if is_root and object_gather_list:
        object_gather_list[:] = gathered


def scatter_object_list(
    scatter_object_output_list: list[Any],
    scatter_object_input_list: list[Any] | None = None,
    src: int | None = None,
    group: Group = None,
    group_src: int | None = None,
) -> None:
    """The first place of the output gets this rank's object from the list of `src`."""
    if is_outsider(group):
        return
    root = root_in(group, "src", src, group_src, default=0)
    if not isinstance(scatter_object_output_list, list) or not scatter_object_output_list:
        raise refuse(group, ValueError("scatter_object_list: the output list must have a place"))
    outgoing = [None] * get_world_size(group)
    if get_rank(group) == root:
        _check_places("scatter_object_list", scatter_object_input_list, group)
        outgoing = scatter_object_input_list or []
    scatter_object_output_list[0] = _swap_objects(outgoing, group)[root]


def send_object_list(
    object_list: list[Any],
    dst: int | None = None,
    group: Group = None,
    device: object = None,
    group_dst: int | None = None,
) -> None:
    if is_outsider(group):
        return
    data = bytearray(pickle.dumps(object_list))
    for part in (make_tensor(len(data), device="cpu"), _over(data)):
        send(part, dst, group, group_dst=group_dst)


def recv_object_list(
    object_list: list[Any],
    src: int | None = None,
    group: Group = None,
    device: object = None,
    group_src: int | None = None,
) -> int:
    """Replaces the list's items, and returns the sender."""
    if is_outsider(group):
        return -1
    size = make_tensor(0, device="cpu")
    sender = recv(size, src, group, group_src=group_src)
    data = bytearray(int(size))
    recv(_over(data), sender, group)
    object_list[:] = pickle.loads(data)
    return sender
