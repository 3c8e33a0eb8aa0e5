"""Collectives that autograd follows. All ranks must run their backward, a collective too."""

from __future__ import annotations

from typing import Any

from ... import distributed as dist
from ..._tensor.tensor import Tensor
from ...autograd.function import Function
from .._groups import Group

__all__ = ["all_gather", "all_reduce"]


class _AllReduce(Function):
    @staticmethod
    def forward(ctx: Any, tensor: Tensor, op: dist.ReduceOp, group: Group) -> Tensor:
        ctx.op, ctx.group = op, group
        result = tensor.clone()
        dist.all_reduce(result, op, group)
        return result

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor, None, None]:
        if ctx.op not in (dist.ReduceOp.SUM, dist.ReduceOp.AVG):
            raise NotImplementedError(f"all_reduce has no derivative for {ctx.op.name}")
        return all_reduce(grad, ctx.op, ctx.group), None, None


class _AllGather(Function):
    @staticmethod
    def forward(ctx: Any, tensor: Tensor, group: Group) -> Tensor:
        ctx.group = group
        stacked = tensor.new_empty(dist.get_world_size(group), *tensor.shape)
        dist.all_gather_into_tensor(stacked, tensor, group)
        return stacked

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor, None]:
        return all_reduce(grad, group=ctx.group)[dist.get_rank(ctx.group)], None


def all_reduce(
    tensor: Tensor, op: dist.ReduceOp = dist.ReduceOp.SUM, group: Group = None
) -> Tensor:
    """The result, as a new tensor."""
    return _AllReduce.apply(tensor, op, group)  # type: ignore[no-any-return]


def all_gather(tensor: Tensor, group: Group = None) -> tuple[Tensor, ...]:
    """Each rank's tensor."""
    return tuple(_AllGather.apply(tensor, group).unbind())
