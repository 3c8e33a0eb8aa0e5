"""The training pass of SyncBatchNorm, over the batches of all ranks together."""

from __future__ import annotations

from ... import _ops
from ..._tensor.tensor import Tensor
from ..._threads.grad_mode import no_grad
from ...distributed.nn.functional import all_gather
from ..modules.batchnorm import SyncBatchNorm


def normalize(
    layer: SyncBatchNorm,
    input: Tensor,
    running_mean: Tensor | None,
    running_var: Tensor | None,
    momentum: float,
) -> Tensor:
    """The ranks' batches may differ in size, and some may be empty."""
    x = input.float() if input.element_size() < 4 else input
    dims, per_channel = [0, *range(2, x.ndim)], [-1] + [1] * (x.ndim - 2)
    own_count = x.numel() // x.size(1)
    own_mean = x.sum(dims) / max(own_count, 1)
    own_squares = (x - own_mean.view(per_channel)).square().sum(dims)
    moments = _ops.stack([_ops.full_like(own_mean, own_count), own_mean, own_squares])
    counts, means, squares = _ops.stack(all_gather(moments, layer.process_group), 1)
    # Chan's rule joins the moments, without the cancellation of a sum of squares.
    count = counts.sum(0)
    mean = (counts * means).sum(0) / count
    var = (squares + counts * (means - mean).square()).sum(0) / count
    if running_mean is not None and running_var is not None:
        with no_grad():
            running_mean.lerp_(mean.to(running_mean.dtype), momentum)
            running_var.lerp_((var * count / (count - 1)).to(running_var.dtype), momentum)
    scale = (var + layer.eps).rsqrt()
    scale = scale if layer.weight is None else scale * layer.weight
    output = (x - mean.view(per_channel)) * scale.view(per_channel)
    output = output if layer.bias is None else output + layer.bias.view(per_channel)
    return output.to(input.dtype)
