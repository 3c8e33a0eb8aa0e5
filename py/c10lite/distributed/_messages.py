"""Tensors from one rank to another. Those between two ranks arrive in their order."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from .._binding.native import check, lib
from .._tensor.tensor import Tensor
from ._calls import Work, describe, is_outsider, peer_in, submit, tensor_handle
from ._groups import Group, get_global_rank, handle_of


def _outgoing(
    tensor: Tensor, dst: int | None, group: Group, tag: int, group_dst: int | None
) -> dict[str, Any]:
    peer = peer_in(group, "dst", dst, group_dst)
    call = {"kind": lib.C10L_COLLECTIVE_SEND, "peer": peer, "tag": tag}
    return {**call, "input": tensor_handle(tensor, group, **call)}


def _incoming(
    tensor: Tensor, src: int | None, group: Group, tag: int, group_src: int | None
) -> dict[str, Any]:
    peer = -1 if src is None and group_src is None else peer_in(group, "src", src, group_src)
    call = {"kind": lib.C10L_COLLECTIVE_RECV, "peer": peer, "tag": tag}
    return {**call, "output": tensor_handle(tensor, group, **call)}


def send(
    tensor: Tensor,
    dst: int | None = None,
    group: Group = None,
    tag: int = 0,
    group_dst: int | None = None,
) -> None:
    """Returns once `dst` has received it."""
    if not is_outsider(group):
        submit(group, False, **_outgoing(tensor, dst, group, tag, group_dst))


def recv(
    tensor: Tensor,
    src: int | None = None,
    group: Group = None,
    tag: int = 0,
    group_src: int | None = None,
) -> int:
    """From `src` or, with None, from any rank. It returns the sender."""
    if is_outsider(group):
        return -1
    call = describe(**_incoming(tensor, src, group, tag, group_src))
    check(lib.c10l_group_run(handle_of(group), call))
    return get_global_rank(group, call.peer)


def isend(
    tensor: Tensor,
    dst: int | None = None,
    group: Group = None,
    tag: int = 0,
    group_dst: int | None = None,
) -> Work | None:
    if is_outsider(group):
        return None
    return submit(group, True, results=[tensor], **_outgoing(tensor, dst, group, tag, group_dst))


def irecv(
    tensor: Tensor,
    src: int | None = None,
    group: Group = None,
    tag: int = 0,
    group_src: int | None = None,
) -> Work | None:
    if is_outsider(group):
        return None
    return submit(group, True, results=[tensor], **_incoming(tensor, src, group, tag, group_src))


@dataclass
class P2POp:
    """A call of `isend` or `irecv`, for `batch_isend_irecv`."""

    op: Callable[..., Work | None]
    tensor: Tensor
    peer: int | None = None
    group: Group = None
    tag: int = 0
    group_peer: int | None = None

    def __post_init__(self) -> None:
        if self.op not in (isend, irecv):
            raise ValueError(f"P2POp: op must be isend or irecv, not {self.op!r}")


def batch_isend_irecv(p2p_op_list: Iterable[P2POp]) -> list[Work]:
    started = [x.op(x.tensor, x.peer, x.group, x.tag, x.group_peer) for x in p2p_op_list]
    return [work for work in started if work]
