"""Batch norm."""

from __future__ import annotations

from typing import ClassVar

from ... import _ops
from ..._binding.arguments import DeviceLike
from ..._tensor.tensor import Tensor
from ..._types.dtype import BY_NAME
from ..._types.dtype import dtype as DType
from .. import functional as F
from ..parameter import Parameter
from ._weights import add_weights, reset_to_identity
from .module import Module, describe


class _BatchNorm(Module):
    weight: Parameter
    bias: Parameter
    running_mean: Tensor
    running_var: Tensor
    num_batches_tracked: Tensor
    _input_ndims: ClassVar[tuple[int, ...]]
    _optional_state = ("num_batches_tracked",)  # many published checkpoints are older than it

    def __init__(
        self,
        num_features: int,
        eps: float = 1e-5,
        momentum: float | None = 0.1,
        affine: bool = True,
        track_running_stats: bool = True,
        device: DeviceLike | None = None,
        dtype: DType | None = None,
        *,
        bias: bool = True,
    ) -> None:
        """With a momentum of None, the running statistics are the plain mean over all batches."""
        super().__init__()
        self.num_features, self.eps, self.momentum = num_features, eps, momentum
        self.affine, self.track_running_stats = affine, track_running_stats
        shape = (num_features,) if affine else None
        add_weights(self, device, dtype, weight=shape, bias=shape if bias else None)
        statistics = {
            "running_mean": _ops.empty(num_features, device=device, dtype=dtype),
            "running_var": _ops.empty(num_features, device=device, dtype=dtype),
            "num_batches_tracked": _ops.empty((), device=device, dtype=BY_NAME["int64"]),
        }
        for name, tensor in statistics.items():
            self.register_buffer(name, tensor if track_running_stats else None)
        self.reset_parameters()

    def reset_running_stats(self) -> None:
        if self.track_running_stats:
            self.running_mean.zero_()
            self.running_var.fill_(1)
            self.num_batches_tracked.zero_()

    def reset_parameters(self) -> None:
        self.reset_running_stats()
        reset_to_identity(self.weight, self.bias)

    def forward(self, input: Tensor) -> Tensor:
        if input.ndim not in self._input_ndims:
            raise ValueError(
                f"{type(self).__name__}: expected an input of "
                f"{' or '.join(map(str, self._input_ndims))} dimensions, but its shape is "
                f"{list(input.shape)}"
            )
        uses_running = self.track_running_stats or not self.training
        mean, var = (self.running_mean, self.running_var) if uses_running else (None, None)
        counts = self.training and uses_running and self.num_batches_tracked is not None
        momentum = self.momentum
        if momentum is None:
            momentum = 1 / (int(self.num_batches_tracked) + 1) if counts else 0.0
        uses_batch = self.training or (mean is None and var is None)
        output = F.batch_norm(
            input, mean, var, self.weight, self.bias, uses_batch, momentum, self.eps
        )
        if counts:
            self.num_batches_tracked.add_(1)
        return output

    def extra_repr(self) -> str:
        return (
            f"{self.num_features}, {describe(self, 'eps', 'momentum', 'affine')}, "
            f"bias={self.bias is not None}, {describe(self, 'track_running_stats')}"
        )


class BatchNorm1d(_BatchNorm):
    """Standardizes each channel of (batch, channels) or (batch, channels, width)."""

    _input_ndims = (2, 3)


class BatchNorm2d(_BatchNorm):
    """Standardizes each channel of (batch, channels, height, width)."""

    _input_ndims = (4,)
